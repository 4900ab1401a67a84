(** The claims whose goals are generated from their statements. *)
From RankProof Require Import GradientFlow Selection Reals.
From RankProof Require Goals RealGoals.

Lemma as_power (R : realType) (x p : R) : x != 0 \/ p != 0 -> real_power x p = power x p.
Proof. by rewrite /real_power /power; case=> /negPf ->. Qed.

Lemma hard_weight (R : realType) (r lam : R) : Num.max (sgz (lam - r)) 0 = (r < lam)%R.
Proof. by rewrite -subr_gt0; case: sgzP. Qed.

Fact spwnn_depth_separates : RealGoals.spwnn_depth_separates.
Proof.
start; have large := lt_trans h2 h1; rewrite -mulrSr !as_power; try by left; exact: lt0r_neq0.
by apply: depth_separates; rewrite ?h2.
Qed.

Fact spwnn_selection_order : RealGoals.spwnn_selection_order.
Proof.
start; rewrite !hard_weight !as_power; try by right; rewrite subr_eq0 gt_eqF.
have le := cost_le (ltW h2) h3; split=> //; rewrite -!/(cost _ _ _); case: (ltP (cost p M i.-1)) => // low.
by rewrite (le_lt_trans le (lt_le_trans low h5)).
Qed.

Fact spwnn_pacing_inactive : RealGoals.spwnn_pacing_inactive.
Proof.
start; have [||bound /(_ h3 h4)] := @pacing_inactive _ _ _ p lambda_ M i.-1; rewrite -?norm_eq0 ?h1 //.
rewrite hard_weight !as_power; try by right; rewrite ?oppr_eq0 ?subr_eq0 gt_eqF.
by rewrite /= -/(cost _ _ _); case: ifP => // _ /esym/eqP; rewrite oner_eq0.
Qed.

Lemma below_tangent (R : realType) (c : 'M[R]_1 -> R) r r' : non_increasing c ->
  falling_integral c 0 r <= falling_integral c 0 r' + c r'%:M * (r - r').
Proof.
move=> falls; rewrite (integral_from falls r' r) ler_add2l mulrC.
have [/(rectangles falls)/andP [] //|/ltW/(rectangles falls)] := leP r' r.
by rewrite (integral_reversed falls r r') -(opprB r' r) mulNr ler_opp2 => /andP [].
Qed.

Fact spwnn_thm_2 : RealGoals.spwnn_thm_2.
Proof. by start; exact: below_tangent. Qed.

Fact spwnn_mm_descent : RealGoals.spwnn_mm_descent.
Proof.
start; have change (a b x y : R) : a + mu_ * x - (b + mu_ * y) = a - b + mu_ * (x - y) by ring.
rewrite !change ler_add2l ler_pmul2l // -!sumrB; apply: ler_sum => i _; rewrite ler_subl_addl -mulrBr.
exact: below_tangent.
Qed.

Section Pacing.
Context {R : rcfType}.
Variables (s : nat) (gamma : R).
Hypothesis positive : 0 < gamma.

Definition stated_pacing := if s == 1%N then Hard else if s == 2%N then Pacing.Linear else Mixture gamma.
Definition stated_weight (r lam : R) :=
  if s == 1%N then (Num.sg (lam - r) ^+ 2 + Num.sg (lam - r)) / 2%:R
  else if s == 2%N then Num.max (1 - r / lam) 0
  else Num.max (gamma / Num.max (Num.sqrt r) (gamma * lam / (gamma + lam)) - gamma / lam) 0.
Definition stated_penalty (c lam : R) :=
  if s == 1%N then - (lam * c) else if s == 2%N then lam * (c ^+ 2 / 2%:R - c) else gamma ^+ 2 / (`|c| + gamma / lam).

Lemma stated_proper : proper_pacing stated_pacing.
Proof. by rewrite /stated_pacing; case: ifP => // _; case: ifP. Qed.

Lemma penaltyE c lam : 0 <= c -> stated_penalty c lam = pace_penalty stated_pacing c lam.
Proof. by rewrite /stated_penalty /stated_pacing => /ger0_norm ->; case: ifP => _ /=; rewrite ?mulNr //; case: ifP. Qed.

Lemma weightE r lam : 0 <= r -> 0 < lam -> stated_weight r lam = weight stated_pacing r lam.
Proof.
move=> r0 l0; rewrite /stated_weight /stated_pacing; case: ifP => _ /=.
  by rewrite -subr_gt0; case: sgrP => _; field.
case: ifP => _ //=; set knee := gamma * lam / _; have k0 : 0 < knee by rewrite divr_gt0 ?mulr_gt0 ?addr_gt0.
have top : gamma / knee - gamma / lam = 1 by rewrite /knee; field; rewrite !lt0r_neq0 ?addr_gt0.
have [->|nonzero] := eqVneq r 0; first by rewrite sqrtr0 (max_r (ltW k0)) top max_l ?ler01.
have s0 : 0 < Num.sqrt r by rewrite sqrtr_gt0 lt_def nonzero.
rewrite mulrBr; have [low|/ltW high] := lerP (Num.sqrt r) knee.
  by rewrite top (max_l ler01) min_r // le_maxr -top ler_add2r ler_pmul2l // lef_pinv ?posrE ?low.
by rewrite min_l // le_maxl ler01 -top ler_add2r ler_pmul2l // lef_pinv ?posrE ?high.
Qed.
End Pacing.

Fact spwnn_def_1 : Goals.spwnn_def_1.
Proof.
start; rewrite -!/(stated_weight s gamma_ _ _) -!/(stated_penalty s gamma_ _ _) !weightE //.
have proper := stated_proper s h5; have /andP [low high] := weight_range (stated_pacing s gamma_) h1 h3.
have falls a b x y : 0 <= b -> b <= a -> 0 < x -> x <= y ->
    weight (stated_pacing s gamma_) a x <= weight (stated_pacing s gamma_) b y.
  by move=> *; apply: weight_monotone => //; exact/andP.
do ![split|move=> ? ]; rewrite //; try exact: falls.
- by rewrite lt0r_neq0 // ltr_paddl ?divr_gt0.
- by rewrite -/(stated_penalty s gamma_ _ _) !penaltyE // weight_best //; exact/andP.
- rewrite !penaltyE ?addr_ge0 ?mulr_ge0 ?subr_ge0 //; apply: penalty_convex => //; exact/andP.
Qed.
