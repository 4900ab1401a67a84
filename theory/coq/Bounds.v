(** The optima of generated goals are the suprema and infima of Definitions.v. *)
From RankProof Require Export RealMeanings.
From mathcomp Require Import boolp classical_sets.

Section Bounds.
Context {R : realType}.
Implicit Types P Q : R -> Prop.

Lemma sup_exists P x c : P x -> (forall y, P y -> y <= c) -> is_sup P (supremum_of P).
Proof. by move=> Px above; split=> [|s]; [apply: sup_ub; exists c | apply: sup_le_ub; exists x]. Qed.

Lemma inf_exists P x c : P x -> (forall y, P y -> c <= y) -> is_inf P (infimum_of P).
Proof. by move=> Px below; split=> [|s]; [apply: inf_lb; exists c | apply: lb_le_inf; exists x]. Qed.

Lemma sup_inhabited P t : is_sup P t -> exists x, P x.
Proof.
case=> _ least; apply: contrapT => none.
by have := least (t - 1) (fun x Px => False_ind _ (none (ex_intro _ x Px))); rewrite ler_addl oppr_ge0 ler10.
Qed.

Lemma inf_inhabited P t : is_inf P t -> exists x, P x.
Proof.
case=> _ most; apply: contrapT => none.
by have := most (t + 1) (fun x Px => False_ind _ (none (ex_intro _ x Px))); rewrite ger_addl ler10.
Qed.

Lemma supremumE P Q t : is_sup Q t -> (forall x, P x <-> Q x) -> supremum_of P = t.
Proof.
move=> best /predeqP ->; have [x /sup_exists/(_ best.1) [upper least]] := sup_inhabited best.
by apply/eqP; rewrite eq_le (least _ best.1) (best.2 _ upper).
Qed.

Lemma infimumE P Q t : is_inf Q t -> (forall x, P x <-> Q x) -> infimum_of P = t.
Proof.
move=> best /predeqP ->; have [x /inf_exists/(_ best.1) [lower most]] := inf_inhabited best.
by apply/eqP; rewrite eq_le (most _ best.1) (best.2 _ lower).
Qed.

Lemma maximumE P t : P t -> (forall x, P x -> x <= t) -> supremum_of P = t.
Proof. by move=> Pt upper; apply: (@supremumE P P) => //; split=> // s; apply. Qed.

Lemma minimumE P t : P t -> (forall x, P x -> t <= x) -> infimum_of P = t.
Proof. by move=> Pt lower; apply: (@infimumE P P) => //; split=> // s; apply. Qed.
End Bounds.
