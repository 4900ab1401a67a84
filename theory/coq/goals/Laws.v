(** What laws, means and products of layers mean in a generated goal.
    A law is given by its mean, which takes a function of the outcome to a number. *)
From RankProof Require Export goals.Eigenvalues.

Section Laws.
Context {R : rcfType}.

(** * Any law *)

(** Every finite law is one, and by Richter's theorem some finite law has the means that a statement speaks of. *)
Definition is_law T (E : (T -> R) -> R) :=
  [/\ linear_mean E, E (fun=> 1) = 1 & forall f, (forall t, 0 <= f t) -> 0 <= E f].

(** It has the mean 0 and the covariance I. *)
Definition is_standard n (E : ('cV[R]_n -> R) -> R) :=
  [/\ is_law E, matrix_mean E id = 0 & matrix_mean E (fun z => z *m z^T) = 1%:M].

(** The law of mu + Sigma^1/2 z, where z has the law E. *)
Definition with_moments n (mu : 'cV[R]_n) (Sigma : 'M[R]_n) (E : ('cV[R]_n -> R) -> R) (f : 'cV[R]_n -> R) :=
  E (fun z => f (mu + function_of Num.sqrt Sigma *m z)).

(** * Bernoulli's law *)

(** Of a vector whose entries are independent, and are 1 with the probability theta. *)
Definition bernoulli (theta : R) n (f : 'cV[R]_n -> R) := mask_mean theta (fun b => f b^T).
(** Its outcomes that have a probability other than zero. *)
Definition possible (theta : R) n (b : 'cV[R]_n) := forall i, b i 0 = 1 /\ theta != 0 \/ b i 0 = 0 /\ theta != 1.

(** * Families whose shapes vary *)

Variable d : nat -> nat.

(** F b ... F (a + 1), which is the identity if a = b. *)
Fixpoint layers (F : forall j, 'M[R]_(d j, d j.-1)) a b : 'M[R]_(d b, d a) :=
  match b with
  | 0%N => pid_mx (d a)
  | b'.+1 => if (a <= b')%N then F b'.+1 *m layers F a b' else pid_mx (d a)
  end.

(** The family b, with x as its j-th member. *)
Definition with_member (e : nat -> nat) (b : forall i, 'M[R]_(d i, e i)) j (x : 'M[R]_(d j, e j)) i :=
  if i == j then conform_mx (b i) x else b i.

(** The members of b whose indices are in s are drawn independently, each from Bernoulli's law. *)
Fixpoint drawn theta s b (f : (forall j, 'cV[R]_(d j)) -> R) :=
  if s is j :: rest then bernoulli theta (fun x : 'cV_(d j) => drawn theta rest (@with_member (fun=> 1%N) b j x) f) else f b.
End Laws.
Arguments bernoulli {R} theta {n} f.
Arguments layers {R} d F a b.
Arguments with_member {R d e} b j x i.
Arguments drawn {R d} theta s b f.

(** The law of a family of masks, whose lengths are d and whose indices are s. *)
Definition masks {R : rcfType} (theta : R) d s f := @drawn R d theta s (fun j => 0) f.
Arguments masks {R} theta d s f.
