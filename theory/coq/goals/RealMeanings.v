(** What the names in a generated goal mean that need the real numbers. expR, ln, sin, cos, tan and pi are MathComp's. *)
From RankProof Require Export goals.Meanings Powers.
From mathcomp Require Import boolp classical_sets topology normedtype sequences.
From mathcomp Require Export exp trigo.
Import numFieldNormedType.Exports.

Notation expR := sequences.expR.

Section Meanings.
Context {R : realType}.

(** x^p for x >= 0, with 0^0 = 1. *)
Definition real_power (x p : R) := if x == 0 then (p == 0)%:R else expR (p * ln x).
Definition tanh (x : R) := (expR x - expR (- x)) / (expR x + expR (- x)).

(** Gauss's limit of k! k^x / (x (x + 1) ... (x + k)), for x > 0. *)
Definition gauss_term (x : R) k := k`!%:R * real_power k%:R x / \prod_(i < k.+1) (x + i%:R).
Definition gamma x : R := lim (gauss_term x).

(** Some nearest point. Nothing more is known of which. *)
Definition projection m n (C : 'M[R]_(m, n) -> Prop) x :=
  xget 0 (fun p => C p /\ forall y, C y -> norm (x - p) <= norm (x - y)).

(** The sum of A^k / k!, entry by entry. *)
Definition exponential n (A : 'M[R]_n) : 'M[R]_n :=
  \matrix_(i, j) lim (series (fun k => matrix_power A k i j / k`!%:R)).

(** The areas of the staircases from a to b whose steps take their heights at their right ends. *)
Inductive lower_sum (c : 'M[R]_1 -> R) (a : R) : R -> R -> Prop :=
| NoStep : lower_sum c a a 0
| OneMoreStep b b' s : lower_sum c a b s -> b <= b' -> lower_sum c a b' (s + (b' - b) * c b'%:M).
(** Darboux's integral of a function that does not rise. *)
Definition falling_integral c a b := if a <= b then sup (lower_sum c a b) else - sup (lower_sum c b a).

(** The least upper and the greatest lower bound of the values. That they exist is a part of what a goal claims. *)
Definition supremum_of (values : R -> Prop) := sup values.
Definition infimum_of (values : R -> Prop) := inf values.

(** A derivative that does not exist has a value of its own, of which nothing can be proved. *)
Lemma no_value T : T -> R. Proof. by move=> _; exact: 0. Qed.
Definition derivative_at (f : R -> R) t := xget (no_value (f, t)) (has_derivative f t).
Definition velocity_at m n (X : R -> 'M[R]_(m, n)) t := \matrix_(i, j) derivative_at (fun s => X s i j) t.
Definition gradient_at m n (f : 'M[R]_(m, n) -> R) X :=
  xget (\matrix_(i, j) no_value (f, X, i, j)) (has_gradient f X).

Section Gradients.
Context {m n : nat}.
Implicit Type f : 'M[R]_(m, n) -> R.

(** In Fréchet's sense, at every point. *)
Definition is_differentiable f := forall x, exists G, has_gradient f x G.
Definition gradient f x := xget 0 (has_gradient f x).
Definition twice_differentiable f := forall i j, is_differentiable (fun x => gradient f x i j).
Definition smooth f L := forall x y, norm (gradient f x - gradient f y) <= L * norm (x - y).
End Gradients.

Definition hessian n (f : 'cV[R]_n -> R) x := \matrix_(i, j) gradient (fun y => gradient f y i 0) x j 0.
End Meanings.
