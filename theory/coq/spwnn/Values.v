(** The definitions, evaluated on small rational cases. tests/theory/coq/test_values.py reads the
    matrices and the values from this file, and holds them against rankproof.numerics. *)
From RankProof Require Export dropout.Values Theorem1 GradientFlow.

Section Values.
Context {R : realType}.

(** * Pacing *)

Example value_linear_weight : weight Pacing.Linear 1 (4%:R : R) = 3%:R / 4%:R.
Proof. by rewrite /= max_l; [field | rewrite subr_ge0 mul1r invf_le1 ?ltr0n ?ler1n]. Qed.

Example value_linear_penalty : pace_penalty Pacing.Linear 2%:R^-1 (4%:R : R) = - 3%:R / 2%:R.
Proof. by rewrite /=; field. Qed.

Example value_mixture_weight : weight (Mixture 2%:R) 4%:R (3%:R : R) = 1 / 3%:R.
Proof.
rewrite /= pnatr_eq0 /= (natrX _ 2 2) sqrtr_sqr normr_nat (_ : 2%:R * _ = 3%:R^-1); last by field.
by rewrite max_l ?min_l ?mul1r ?invr_ge0 ?ler0n // invf_le1 ?ltr0n ?ler1n.
Qed.

Example value_mixture_penalty : pace_penalty (Mixture 2%:R) 2%:R^-1 (3%:R : R) = 24%:R / 7%:R.
Proof. by rewrite /=; field. Qed.

(** * The penalty at p = 1/2, for the matrix target of dropout/Values.v *)

Lemma target_singular i : singular (target : 'M[R]_2) i = nth 0 [:: 10%:R; 5%:R] i.
Proof.
have [D _ values] := @target_svd R; rewrite (@singular_svd _ _ _ _ D) ?values // /largest_first values.
by move=> [|[|[|a]]] [|[|[|b]]] //= _; rewrite ?ler0n ?ler_nat.
Qed.

Let square_root (x : R) : 0 <= x -> power x 2%:R^-1 ^+ 2 = x.
Proof. by move=> x0; rewrite expr2 -power_add -[2%:R^-1]mul1r -splitr power_one. Qed.

Let cost_squared i : cost 2%:R^-1 target i ^+ 2 = nth 0 [:: 10%:R; 5%:R] i / 125%:R :> R.
Proof.
rewrite /cost (_ : 1 - _ = 2%:R^-1); last by field.
by rewrite expr_div_n square_root ?singular_ge0 // sqr_norm target_singular; congr (_ / _); rewrite /sqnorm; inner_product.
Qed.

Example value_cost : cost 2%:R^-1 (target : 'M[R]_2) 1 = 1 / 5%:R.
Proof. by apply/eqP; rewrite -(@eqr_expn2 _ 2) ?cost_ge0 ?divr_ge0 ?ler01 ?ler0n // cost_squared /=; apply/eqP; field. Qed.

Lemma target_costs : cost 2%:R^-1 target 1 < (4%:R^-1 : R) < cost 2%:R^-1 target 0.
Proof.
rewrite value_cost mul1r ltf_pinv ?posrE ?ltr0n ?ltr_nat //= -ltr_sqr ?nnegrE ?cost_ge0 ?invr_ge0 ?ler0n // cost_squared /=.
by apply: (@ltr_by _ (7%:R / 400%:R)); [rewrite divr_gt0 ?ltr0n | field].
Qed.

Example value_penalty : penalty 2%:R^-1 4%:R^-1 false target (target : 'M[R]_2) = - 1 / 20%:R.
Proof.
have /andP [small /lt_gtF large] := target_costs; rewrite /penalty !big_ord_recl big_ord0; cbv zeta.
by rewrite -!costE /= small large value_cost; by_field.
Qed.

(** * The dynamics *)

Example value_gain : gain 4 (9%:R : R) = 108%:R.
Proof.
rewrite /gain (_ : 2%:R - _ = 3%:R * 2%:R^-1) ?power_times ?ltr0n //; last by field.
rewrite (_ : power _ _ = 3%:R); first by ring.
by apply/eqP; rewrite -(@eqr_expn2 _ 2) ?power_ge0 ?ler0n // square_root ?ler0n // -natrX.
Qed.

Definition M1 : 'M[R]__ := mx 2 2 [:: [:: 1; 2]; [:: 3; -1]].
Definition M2 : 'M[R]__ := mx 2 2 [:: [:: 2; -1]; [:: 1; 4]].
Definition S1 : 'M[R]__ := mx 2 2 [:: [:: 1; 2]; [:: 3; 5]].
Definition S2 : 'M[R]__ := mx 2 2 [:: [:: 7; 1]; [:: 2; 3]].
Definition two (A B : 'M[R]_2) (j : nat) := if j is 0%N then A else B.
Let Q := @preconditioner R (fun=> 2%N) 2 (two M1 M2) (two S1 S2).

Let entry_of_Q a b : Q a b = \sum_k ((1%:M *t M2) a k * vec S1 k 0 * (1%:M *t M2^T) k b
  + (M1^T *t 1%:M) a k * vec S2 k 0 * (M1 *t 1%:M) k b).
Proof.
rewrite /Q /preconditioner summxE 2!big_ord_recl big_ord0 addr0 /= !pid_mx_1 !mulmx1 !trmx1 big_split /=.
by congr (_ + _); rewrite mul_mx_diag mxE; apply: eq_bigr => k _; rewrite mxE [(vec _)^T _ _]mxE.
Qed.

Ltac one_entry :=
  rewrite entry_of_Q !big_ord_recl big_ord0 (_ : 1%:M = mx 2 2 [:: [:: 1; 0]; [:: 0; 1]]);
  [rewrite !mxE -!intrM -!intrD addr0 -!intrD; numerals | entries].

Example value_q_0_1 : Q (@Ordinal 4 0 isT) (@Ordinal 4 1 isT) = - 10%:R.
Proof. by one_entry. Qed.

Example value_q_1_3 : Q (@Ordinal 4 1 isT) (@Ordinal 4 3 isT) = - 5%:R.
Proof. by one_entry. Qed.
End Values.
