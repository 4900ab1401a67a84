(** The claims whose goals are generated from their statements. *)
From RankProof Require Import GradientFlow Selection Reals.
From RankProof Require RealGoals.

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

Fact spwnn_thm_2 : RealGoals.spwnn_thm_2.
Proof.
start; rewrite (integral_from h1 r' r) ler_add2l mulrC; have [/(rectangles h1)/andP [] //|/ltW/(rectangles h1)] := leP r' r.
by rewrite (integral_reversed h1 r r') -(opprB r' r) mulNr ler_opp2 => /andP [].
Qed.
