(** What the names in a generated goal mean, in any real closed field. Definitions.v has the spectral and
    nuclear norms and definiteness, Spectrum.v the singular values, Eigenvalues.v the eigenvalues, and Laws.v the means.
    A goal assumes the domain of each operator, so a value outside it plays no part. *)
From mathcomp Require Export mxtens.
From RankProof Require Export goals.Laws.

(** The whole numbers from a to b. *)
Definition integers (a b : int) := if a <= b then [seq a + Posz i | i <- iota 0 (absz (b - a)).+1] else [::].

Section Meanings.
Context {R : rcfType}.

Definition largest (s : seq R) := \big[Num.max/head 0 s]_(x <- s) x.
Definition least (s : seq R) := \big[Num.min/head 0 s]_(x <- s) x.

(** * Matrices. Indices count from zero. *)

Definition only_entry (A : 'M[R]_1) := A 0 0.
Definition entry m n (A : 'M[R]_(m, n)) (i j : nat) :=
  if (insub i, insub j) is (Some a, Some b) then A a b else 0.
Definition row_at m n (A : 'M[R]_(m, n)) i := \row_(j < n) entry A i j.
Definition column_at m n (A : 'M[R]_(m, n)) j := \col_(i < m) entry A i j.
Definition diagonal n (A : 'M[R]_n) := \col_i A i i.
Definition hadamard m n (A B : 'M[R]_(m, n)) := \matrix_(i, j) (A i j * B i j).

(** The columns of A, one below the other, which have p entries in all. *)
Definition stacked_columns p m n (A : 'M[R]_(m, n)) : 'cV[R]_p := \col_k entry A (k %% m) (k %/ m).
(** The same matrix, with its sizes spelled as p and q. *)
Definition resized p q m n (A : 'M[R]_(m, n)) := \matrix_(i < p, j < q) entry A i j.

Definition matrix_power n (A : 'M[R]_n) k := iter k (mulmx A) 1%:M.
Definition integer_power n (A : 'M[R]_n) (k : int) := matrix_power (if k < 0 then invmx A else A) (absz k).

(** It is the one matrix that meets Penrose's equations, whichever SVD is taken. *)
Definition pseudo_inverse m n (A : 'M[R]_(m, n)) :=
  let D := some_svd A in \sum_(i < terms D) (sigma D i)^-1 *: (right_vector D i *m (left_vector D i)^T).

(** The largest sum over a column, and over a row. *)
Definition one_norm m n (A : 'M[R]_(m, n)) := \big[Num.max/0]_j \sum_i `|A i j|.
Definition infinity_norm m n (A : 'M[R]_(m, n)) := one_norm A^T.

(** Both matrices are symmetric, as a semidefinite one is. *)
Definition loewner n (A B : 'M[R]_n) := A^T = A /\ semidefinite (B - A).
Definition strict_loewner n (A B : 'M[R]_n) := A^T = A /\ definite (B - A).

(** * Functions. A real argument is a matrix with one entry. *)

Definition non_increasing (c : 'M[R]_1 -> R) := forall a b, a <= b -> c b%:M <= c a%:M.

Context {m n : nat}.
Implicit Type f : 'M[R]_(m, n) -> R.

Definition convex f := forall x y t, 0 <= t <= 1 -> f ((1 - t) *: x + t *: y) <= (1 - t) * f x + t * f y.
Definition strongly_convex f mu := convex (fun x => f x - mu / 2%:R * sqnorm x).
Definition is_lipschitz f G := forall x y, `|f x - f y| <= G * norm (x - y).
Definition minimizes f x := forall y, f x <= f y.
Definition subgradient f x g := forall y, f x + dot g (y - x) <= f y.

(** * Sets *)

Implicit Type C : 'M[R]_(m, n) -> Prop.

Definition belongs x C := C x.
Definition is_nonempty C := exists x, C x.
Definition is_closed C := forall x, (forall e, 0 < e -> exists2 y, C y & norm (x - y) < e) -> C x.
Definition convex_set C := forall x y t, 0 <= t <= 1 -> C x -> C y -> C ((1 - t) *: x + t *: y).
End Meanings.
