(** The mean value theorem, and the inequalities of the exponential, the logarithm and powers. *)
From RankProof Require Export Singular RealMeanings.
From mathcomp Require Import boolp classical_sets topology normedtype derive.
Import numFieldNormedType.Exports.

Section Reals.
Context {R : realType}.
Implicit Types a b p q : R.

Lemma mean_value (f f' : R -> R) a b : a <= b -> (forall t, has_derivative f t (f' t)) ->
  exists2 c, a <= c <= b & f b - f a = f' c * (b - a).
Proof.
move=> ab slope; have each t : is_derive t 1 f (f' t) by exact/library_derivative.
have ends : {within `[a, b], continuous f}%classic.
  by apply: continuous_in_subspaceT => t _; have [smooth _] := each t; exact/differentiable_continuous/derivable1_diffP.
by have [c] := @MVT_segment R f f' a b ab (fun t _ => each t) ends; rewrite in_itv; exists c.
Qed.

Lemma exp_tangent a : 1 + a <= expR a.
Proof.
have [/expR_ge1Dx //|/ltW a0] := leP 0 a.
have [t|c /andP [_]] := @mean_value expR expR a 0 a0; first exact/library_derivative.
rewrite -ler_expR expR0 sub0r => c1 E; rewrite -oppr_ge0 in a0.
by apply: ler_by (slack (ler_pimull a0 c1)) _; rewrite -E; by_ring.
Qed.

Lemma sin_le a : `|sin a| <= `|a|.
Proof.
wlog a0 : a / 0 <= a.
  by move=> pos; case: (leP 0 a) => [/pos //|/ltW]; rewrite -oppr_ge0 => /pos; rewrite sinN !normrN.
have [t|c _] := @mean_value sin cos 0 a a0; first exact/library_derivative.
by rewrite sin0 !subr0 => ->; rewrite normrM ler_pimull ?cos_max.
Qed.

Lemma exp_convex a b : expR a * (1 + b - a) <= expR b.
Proof. by rewrite -ler_pdivl_mull ?expR_gt0 // mulrC -expRB -addrA exp_tangent. Qed.
Lemma ln_tangent a : 0 < a -> ln a <= a - 1.
Proof. by move=> a0; rewrite ler_subr_addl -{2}[a]lnK ?exp_tangent. Qed.
Lemma ln_prod n (d : 'I_n -> R) : (forall i, 0 < d i) -> ln (\prod_i d i) = \sum_i ln (d i).
Proof.
move=> d0; rewrite -[RHS]expK (big_morph _ (@expRD R) (@expR0 R)); congr ln.
by apply: eq_bigr => i _; rewrite lnK ?posrE.
Qed.
Lemma ln_le a b : 0 < b -> expR a <= b -> a <= ln b.
Proof. by move=> b0 le; rewrite -ler_expR lnK. Qed.

Lemma exp_chord a p : 0 <= p -> p <= 1 -> expR (p * a) <= 1 + p * (expR a - 1).
Proof.
move=> p0 /slack p1; have := ler_add (ler_wpmul2l p0 (exp_convex (p * a) a)) (ler_wpmul2l p1 (exp_convex (p * a) 0)).
by rewrite expR0; congr (_ <= _); by_ring.
Qed.

Lemma exp_jensen n (x : 'I_n -> R) : (0 < n)%N -> expR (1 / n%:R * \sum_i x i) <= 1 / n%:R * \sum_i expR (x i).
Proof.
rewrite -(ltr0n R) !div1r => n0; rewrite ler_pdivl_mull //; set c := _^-1 * _.
apply: le_trans (ler_sum _ (fun i _ => exp_convex c (x i))); rewrite -mulr_sumr sumrB big_split /= !sum_const.
by rewrite mulVKf ?lt0r_neq0 // addrK mulr1 mulrC.
Qed.

Lemma real_powerE a p : 0 < a -> real_power a p = expR (p * ln a).
Proof. by move=> a0; rewrite /real_power gt_eqF. Qed.
Lemma real_power0 p : real_power 0 p = (p == 0)%:R.
Proof. by rewrite /real_power eqxx. Qed.
Lemma real_power1 p : real_power 1 p = 1.
Proof. by rewrite real_powerE // ln1 mulr0 expR0. Qed.
Lemma real_power_zero a : real_power a 0 = 1.
Proof. by rewrite /real_power eqxx mul0r expR0 if_same. Qed.
Lemma real_power_one a : 0 <= a -> real_power a 1 = a.
Proof. by rewrite le0r => /orP [/eqP ->|a0]; rewrite ?real_power0 ?oner_eq0 // real_powerE // mul1r lnK. Qed.
Lemma real_power_gt0 a p : 0 < a -> 0 < real_power a p.
Proof. by move/real_powerE ->; exact: expR_gt0. Qed.
Lemma real_power_ge0 a p : 0 <= real_power a p.
Proof. by rewrite /real_power; case: ifP => _; rewrite ?ler0n // ltW ?expR_gt0. Qed.
Lemma real_powerD a p q : 0 < a -> real_power a (p + q) = real_power a p * real_power a q.
Proof. by move=> a0; rewrite !real_powerE // mulrDl expRD. Qed.

Lemma real_powerM a b p : 0 <= a -> 0 <= b -> real_power (a * b) p = real_power a p * real_power b p.
Proof.
have [->|p0] := eqVneq p 0; first by rewrite !real_power_zero mulr1.
rewrite !le0r => /orP [/eqP -> _|a0 /orP [/eqP ->|b0]]; rewrite ?(mul0r, mulr0, real_power0, negPf p0) //.
by rewrite !real_powerE ?mulr_gt0 // lnM // mulrDr expRD.
Qed.

Lemma real_power_lt a b p : 0 <= a -> a < b -> 0 < p -> real_power a p < real_power b p.
Proof.
rewrite le0r => /orP [/eqP -> b0 p0|a0 ab p0]; first by rewrite real_power0 gt_eqF ?real_power_gt0.
by have b0 := lt_trans a0 ab; rewrite !real_powerE // ltr_expR ltr_pmul2l // ltr_ln.
Qed.
Lemma real_power_le a b p : 0 <= a -> a <= b -> 0 <= p -> real_power a p <= real_power b p.
Proof.
move=> a0; rewrite le_eqVlt le0r => /orP [/eqP -> //|ab /orP [/eqP ->|p0]]; first by rewrite !real_power_zero.
exact/ltW/real_power_lt.
Qed.

Lemma root_le n a b : (0 < n)%N -> 0 <= a -> 0 <= b -> a <= b ^+ n -> real_power a (1 / n%:R) <= b.
Proof.
move=> n0 a0 b0 le; rewrite div1r; apply: le_trans (real_power_le a0 le _) _; first by rewrite invr_ge0 ler0n.
have nR : n%:R != 0 :> R by rewrite pnatr_eq0 -lt0n.
move: b0; rewrite le0r => /orP [/eqP ->|b0]; first by rewrite expr0n gtn_eqF // real_power0 invr_eq0 (negPf nR).
by rewrite real_powerE ?exprn_gt0 // lnX // -[ln b *+ n]mulr_natl mulKf // lnK.
Qed.
Lemma root_mean n (d : 'I_n -> R) : (0 < n)%N -> (forall i, 0 <= d i) ->
  real_power (\prod_i d i) (1 / n%:R) <= (\sum_i d i) / n%:R.
Proof. by move=> n0 d0; rewrite root_le ?prodr_ge0 ?divr_ge0 ?sumr_ge0 ?ler0n ?geometric_mean. Qed.

Lemma bernoulli_root a p : 0 <= a -> 0 <= p -> p <= 1 -> real_power a p <= 1 + p * (a - 1).
Proof.
rewrite le0r => /orP [/eqP ->|a0] p0 p1; last by rewrite real_powerE // -{2}[a]lnK ?exp_chord.
by rewrite real_power0; case: eqP => [->|_]; rewrite ?mul0r ?addr0 // sub0r mulrN1 subr_ge0.
Qed.
End Reals.
