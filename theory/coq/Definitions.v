(** What the theorems on dropout speak of. R is any real closed field, such as the real numbers.
    Matrices.v defines dot, sqnorm and norm, and Svd.v what an SVD is. *)
From RankProof Require Export Svd.

Section Definitions.
Context {R : rcfType}.

(** * Matrices *)

(** The sum of the singular values. *)
Definition nuclear m n (M : 'M[R]_(m, n)) := \sum_(i < terms (some_svd M)) sigma (some_svd M) i.
(** The largest singular value. *)
Definition spectral m n (M : 'M[R]_(m, n)) :=
  \big[Num.max/0]_(i < terms (some_svd M)) sigma (some_svd M) i.

Definition semidefinite n (C : 'M[R]_n) := C^T = C /\ forall x : 'cV_n, 0 <= dot x (C *m x).
Definition definite n (C : 'M[R]_n) := C^T = C /\ forall x : 'cV_n, x != 0 -> 0 < dot x (C *m x).

(** S is C^1/2. Every semidefinite C has one: see root_exists. *)
Definition is_root n (S C : 'M[R]_n) := semidefinite S /\ S *m S = C.

Definition diagonal_part n (S : 'M[R]_n) := diag_mx (\row_i S i i).

(** * Data *)

(** E f is the expectation of f. All that we ask of it is linearity, so it may stand for any distribution
    with second moments, continuous or not. A data point z is the pair of the input z.1 and the target z.2. *)
Definition linear_mean T (E : (T -> R) -> R) :=
  forall a f g h, (forall t, h t = a * f t + g t) -> E h = a * E f + E g.
Definition matrix_mean T (E : (T -> R) -> R) m n (F : T -> 'M[R]_(m, n)) :=
  \matrix_(i, j) E (fun t => F t i j).

(** C = E[x x^T]. *)
Definition input_moment n m (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) := matrix_mean E (fun z => z.1 *m z.1^T).
(** C_yx = E[y x^T]. *)
Definition cross_moment n m (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) := matrix_mean E (fun z => z.2 *m z.1^T).

(** * Networks *)

(** A network m n ds has m outputs, n inputs, and hidden layers of the widths ds. W_1 comes first. *)
Inductive network (m : nat) : nat -> seq nat -> Type :=
| Last n (W : 'M[R]_(m, n)) : network m n [::]
| Layer n d ds (W : 'M[R]_(d, n)) (rest : network m d ds) : network m n (d :: ds).

(** Every hidden layer has a unit. *)
Definition positive_widths (ds : seq nat) := all (fun d => 0 < d)%N ds.

(** M = W_{k+1} ... W_1. *)
Fixpoint network_map m n ds (N : network m n ds) : 'M[R]_(m, n) :=
  match N with Last _ W => W | Layer _ _ _ W rest => network_map rest *m W end.

(** * The loss, with and without dropout *)

(** The average of f over all masks b of d units, each kept with probability theta. *)
Definition mask_mean (theta : R) d (f : 'rV[R]_d -> R) :=
  \sum_(b : {ffun 'I_d -> bool}) (\prod_i (if b i then theta else 1 - theta)) * f (\row_i (b i)%:R).

(** The average of f (W_{k+1} diag(b_k) W_k ... diag(b_1) W_1) over all masks of all hidden layers. *)
Fixpoint masked_mean (theta : R) m n ds (N : network m n ds) : ('M[R]_(m, n) -> R) -> R :=
  match N with
  | Last _ W => fun f => f W
  | Layer _ _ _ W rest => fun f =>
      mask_mean theta (fun b => masked_mean theta rest (fun B => f (B *m diag_mx b *m W)))
  end.

(** L. *)
Definition loss n m (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) (M : 'M[R]_(m, n)) :=
  E (fun z => sqnorm (z.2 - M *m z.1)).
(** L_theta. *)
Definition dropout_loss theta n m (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) ds (N : network m n ds) :=
  E (fun z => masked_mean theta N (fun B => sqnorm (z.2 - theta ^- size ds *: (B *m z.1)))).

Definition global_minimizer theta n m (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) ds (N : network m n ds) :=
  forall N' : network m n ds, dropout_loss theta E N <= dropout_loss theta E N'.

(** * The regularizer *)

Definition lambda (theta : R) := (1 - theta) / theta.
Definition nu theta (ds : seq nat) := \prod_(d <- ds) (1 + lambda theta / d%:R) - 1.

(** A set J of hidden layers is one boolean for each layer. So it is not empty if [has id J], and its size
    is [count id J]. This is the product of its layers' widths. *)
Definition width_product (J : seq bool) (ds : seq nat) : R := \prod_(d <- mask J ds) d%:R.

(** The list of |alpha beta ... beta gamma| over all paths through J, when A is C^1/2. Outside J, A gathers
    the product of the layers. In a layer of J the path picks a unit i, pays the norm of row i of the product
    so far, and starts again from the i-th basis vector. That norm is alpha the first time, and later the
    absolute value of one entry, beta. What is left at the end is a column, of norm gamma. *)
Fixpoint path_terms m n ds (N : network m n ds) (J : seq bool) p : 'M[R]_(n, p) -> seq R :=
  match N with
  | Last _ W => fun A => [:: norm (W *m A)]
  | Layer _ d _ W rest => fun A =>
      if head false J then
        [seq norm (row i (W *m A)) * t | i <- enum 'I_d, t <- path_terms rest (behead J) (delta_mx i 0 : 'cV_d)]
      else path_terms rest (behead J) (W *m A)
  end.

(** R_J, where S is C^1/2. *)
Definition subset_regularizer m n ds (S : 'M[R]_n) (N : network m n ds) J :=
  \sum_(t <- path_terms N J S) t ^+ 2.
(** R_l. *)
Definition order_regularizer theta m n ds S (N : network m n ds) l :=
  lambda theta ^+ l * \sum_(J : (size ds).-tuple bool | count id J == l) subset_regularizer S N J.
(** R. Proposition 2.1 shows that it is L_theta - L. *)
Definition regularizer theta m n ds S (N : network m n ds) :=
  \sum_(J : (size ds).-tuple bool | has id J) lambda theta ^+ count id J * subset_regularizer S N J.

Definition equalized m n ds (S : 'M[R]_n) (N : network m n ds) :=
  forall J : (size ds).-tuple bool, has id J ->
  forall t, t \in path_terms N J S -> t = nuclear (network_map N *m S) / width_product J ds.

(** * The induced regularizer and its conjugates *)

Definition is_inf (P : R -> Prop) t :=
  (forall x, P x -> t <= x) /\ forall s, (forall x, P x -> s <= x) -> s <= t.
Definition is_sup (P : R -> Prop) t :=
  (forall x, P x -> x <= t) /\ forall s, (forall x, P x -> x <= s) -> t <= s.

(** A function that may be infinite is given by its graph: [f M t] says that f(M) is finite and equals t.
    This is the graph of Theta. *)
Definition induced theta ds m n (S : 'M[R]_n) (M : 'M[R]_(m, n)) :=
  is_inf (fun x => exists2 N : network m n ds, network_map N = M & x = regularizer theta S N).
(** The graph of the Fenchel conjugate of the function whose graph is f. *)
Definition conjugate m n (f : 'M[R]_(m, n) -> R -> Prop) (Y : 'M[R]_(m, n)) :=
  is_sup (fun x => exists M t, f M t /\ x = dot Y M - t).
End Definitions.
Arguments network : clear implicits.
Arguments width_product : clear implicits.
Arguments path_terms {R m n ds} N J {p} A.
Arguments induced {R} theta ds {m n} S M _.
