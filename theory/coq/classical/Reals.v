(** The mean value theorem, the inequalities of the exponential, the logarithm and powers, and integrals. *)
From RankProof Require Export Singular RealMeanings.
From mathcomp Require Import boolp classical_sets topology normedtype derive.
Import numFieldNormedType.Exports.

Section Margins.
Context {R : rcfType}.

Lemma le_by_margin (a b c : R) : 0 <= c -> (forall e, 0 < e <= 1 -> a <= b + e * c) -> a <= b.
Proof.
move=> c0 le; rewrite leNgt; apply/negP; rewrite -subr_gt0 => gap; have sum := ltr_paddr c0 gap.
have := le ((a - b) / (a - b + c)); rewrite divr_gt0 // ler_pdivr_mulr // mul1r ler_addl => /(_ c0).
by rewrite -ler_subl_addl -mulrA ler_pmulr // ler_pdivl_mull // mulr1 ger_addr leNgt gap.
Qed.

Lemma slope_le (g : R -> R) v a : has_derivative g 0 v -> (forall t, 0 < t <= 1 -> g t - g 0 <= t * a) -> v <= a.
Proof.
move=> slope le; apply: (le_by_margin ler01) => e /andP [/slope [delta d0 near] _].
have t0 : 0 < Num.min delta 1 by rewrite lt_minr d0 ltr01.
have := near (Num.min delta 1); have := le (Num.min delta 1); rewrite (gtr0_norm t0) t0 !le_minl !lexx orbT add0r.
move: (Num.min _ _) t0 => t t0 /(_ isT) /slack high /(_ isT); rewrite ler_norml => /andP [/slack low _].
by rewrite -(ler_pmul2l t0); apply: ler_by (addr_ge0 high low) _; by_ring.
Qed.

Lemma derivative_ext (f g : R -> R) t v w : has_derivative g t w -> f =1 g -> v = w -> has_derivative f t v.
Proof. by move=> small same ->; apply: negligible_ext small _ => h; rewrite !same. Qed.
Lemma derivativeB (f g : R -> R) t v w :
  has_derivative f t v -> has_derivative g t w -> has_derivative (fun s => f s - g s) t (v - w).
Proof. by move=> a /(negligible_scale (-1)) b; apply: negligible_ext (negligible_add a b) _ => h; by_ring. Qed.
End Margins.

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

Lemma le_by_halving a b c : (forall k, a <= b + c / 2%:R ^+ k) -> a <= b.
Proof.
move=> le; apply: (le_by_margin ler01) => e /andP [e0 _]; apply: le_trans (le (Num.bound (c / e))) _.
by rewrite ler_add2l mulr1 ler_pdivr_mulr ?exprn_gt0 ?ltr0n // -ler_pdivr_mull // mulrC ltW // upper_nthrootP.
Qed.

Lemma exp_secant a : expR a - 1 <= a * expR a.
Proof. by apply: ler_by (slack (exp_convex a 0)) _; rewrite expR0; by_ring. Qed.

Lemma exp_derivative (l : R) : has_derivative (fun p => expR (p * l)) 0 l.
Proof.
have /library_derivative outer := is_derive_expR (0 : R); apply/derivativeP.
have inner : expansion id (fun h : R => h * l) 0 (fun h => h * l).
  split; first by apply: (moderate_scale (a := l) (moderate_size id)) => h; rewrite mulrC.
  by apply: negligible_ext (negligible0 id) _ => h; rewrite subr0 subrr.
by apply: expansion_ext (expansion_comp outer inner) _ _ _ => [h||h]; rewrite ?add0r ?mul0r ?expR0 ?mul1r ?mulr1.
Qed.

Lemma derivativeM (f g : R -> R) t v w : has_derivative f t v -> has_derivative g t w ->
  has_derivative (fun s => f s * g s) t (v * g t + f t * w).
Proof.
by move=> /derivativeP a /derivativeP b; apply/derivativeP; apply: expansion_ext (expansion_mul a b) _ _ _ => // h; by_ring.
Qed.
Lemma derivative_const (c t : R) : has_derivative (fun=> c) t 0.
Proof. by apply: negligible_ext (negligible0 id) _ => h; by_ring. Qed.
Lemma derivative_sum n (f : 'I_n -> R -> R) t v : (forall i, has_derivative (f i) t (v i)) ->
  has_derivative (fun s => \sum_i f i s) t (\sum_i v i).
Proof.
move=> each; apply/derivativeP; apply: expansion_ext (expansion_sum (fun i => (derivativeP _ _ _).1 (each i))) _ _ _ => // h.
exact: mulr_sumr.
Qed.
End Reals.

Section Integrals.
Context {R : realType} (c : 'M[R]_1 -> R).
Hypothesis falls : non_increasing c.

Lemma lower_sum_le a b s : lower_sum c a b s -> a <= b /\ s <= (b - a) * c a%:M.
Proof.
elim=> [|x y t _ [ax le] xy]; first by rewrite subrr mul0r.
have ay := le_trans ax xy; split=> //.
by apply: le_trans (ler_add le (ler_wpmul2l (slack xy) (falls ay))) _; rewrite -mulrDl addrC addrA subrK.
Qed.

Lemma one_step a b : a <= b -> lower_sum c a b ((b - a) * c b%:M).
Proof. by move/(OneMoreStep (NoStep c a)); rewrite add0r. Qed.

Lemma below_integral a b s : lower_sum c a b s -> s <= falling_integral c a b.
Proof.
move=> sum; rewrite /falling_integral (lower_sum_le sum).1; apply: sup_ub sum.
by exists ((b - a) * c a%:M) => t /lower_sum_le [].
Qed.
Lemma integral_le a b t : a <= b -> (forall s, lower_sum c a b s -> s <= t) -> falling_integral c a b <= t.
Proof. by move=> ab le; rewrite /falling_integral ab; apply: sup_le_ub le; eexists; exact: one_step. Qed.

Lemma rectangles a b : a <= b -> (b - a) * c b%:M <= falling_integral c a b <= (b - a) * c a%:M.
Proof. by move=> ab; rewrite (below_integral (one_step ab)) integral_le // => s /lower_sum_le []. Qed.

Lemma integral_reversed a b : falling_integral c b a = - falling_integral c a b.
Proof.
have [ab|ba|->] := ltgtP a b; first by rewrite /falling_integral (ltW ab) leNgt ab.
  by rewrite /falling_integral (ltW ba) leNgt ba opprK.
by have := rectangles (lexx b); rewrite subrr !mul0r => /le_anti <-; rewrite oppr0.
Qed.

Lemma integral_split a x b : a <= x -> x <= b -> falling_integral c a b = falling_integral c a x + falling_integral c x b.
Proof.
move=> ax xb; apply: le_both.
  apply: integral_le (le_trans ax xb) _ => s sum.
  suff [p [q [/below_integral low /below_integral high /le_trans]]] :
    exists p q, [/\ lower_sum c a x p, lower_sum c x b q & s <= p + q] by apply; exact: ler_add.
  elim: sum xb => [xa|y z t sum IH yz xz].
    by rewrite (le_both xa ax); exists 0, 0; split; rewrite ?addr0 //; exact: NoStep.
  have [/IH [p [q [low high le]]]|/ltW yx] := leP x y.
    by exists p, (q + (z - y) * c z%:M); split; rewrite ?addrA ?ler_add2r //; exact: OneMoreStep.
  exists (t + (x - y) * c x%:M), ((z - x) * c z%:M); split; [exact: OneMoreStep | exact: one_step |].
  by apply: ler_by (mulr_ge0 (slack yx) (slack (falls xz))) _; by_ring.
rewrite -ler_subr_addr; apply: integral_le => // p low; rewrite ler_subr_addr -ler_subr_addl.
apply: integral_le => // q high; rewrite ler_subr_addl; apply: below_integral.
by elim: high => [|y z t _ IH yz]; rewrite ?addr0 // addrA; exact: OneMoreStep.
Qed.

Lemma integral_from a b t : falling_integral c t b = falling_integral c t a + falling_integral c a b.
Proof.
wlog ab : a b / a <= b.
  by move=> ordered; case/orP: (le_total a b) => /ordered // ->; rewrite (integral_reversed a b) subrK.
have [ta|/ltW a_t] := leP t a; first exact: integral_split.
have [tb|/ltW bt] := leP t b; first by rewrite (integral_split a_t tb) (integral_reversed a t) addKr.
by rewrite (integral_reversed a t) (integral_split ab bt) (integral_reversed b t); by_ring.
Qed.
End Integrals.
