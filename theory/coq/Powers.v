(** Real powers, and the mean value theorem. These rest on MathComp's analysis library, and so on its classical axioms. *)
From RankProof Require Export Derivatives.
From mathcomp Require Import boolp classical_sets topology normedtype sequences derive realfun exp.
From mathcomp Require Export reals.
Import numFieldNormedType.Exports.

Section Powers.
Context {R : realType}.
Implicit Types x y p q : R.

(** x^p for x > 0. It is zero at x = 0, which is right for p > 0. *)
Definition power x p := if x == 0 then 0 else expR (p * ln x).

Lemma power0 p : power 0 p = 0.
Proof. by rewrite /power eqxx. Qed.

Lemma powerE x p : 0 < x -> power x p = expR (p * ln x).
Proof. by move=> x0; rewrite /power gt_eqF. Qed.

Lemma power_gt0 x p : 0 < x -> 0 < power x p.
Proof. by move/powerE ->; exact: expR_gt0. Qed.

Lemma power_ge0 x p : 0 <= power x p.
Proof. by rewrite /power; case: ifP => // _; exact/ltW/expR_gt0. Qed.

Lemma power_add x p q : power x (p + q) = power x p * power x q.
Proof. by rewrite /power; case: ifP => _; rewrite ?mulr0 // mulrDl expRD. Qed.

Lemma power_opp x p : power x (- p) = (power x p)^-1.
Proof. by rewrite /power; case: ifP => _; rewrite ?invr0 // mulNr expRN. Qed.

Lemma power_one x : 0 <= x -> power x 1 = x.
Proof. by rewrite le0r => /orP [/eqP ->|x0]; rewrite ?power0 // powerE // mul1r lnK. Qed.

Lemma power_times x p k : 0 < x -> power x (k%:R * p) = power x p ^+ k.
Proof. by move=> x0; rewrite !powerE // -mulrA expRMm. Qed.

Lemma power_mul x y p : 0 <= x -> 0 <= y -> power (x * y) p = power x p * power y p.
Proof.
rewrite !le0r => /orP [/eqP -> _|x0 /orP [/eqP ->|y0]]; rewrite ?(mul0r, mulr0, power0) //.
by rewrite !powerE ?mulr_gt0 // lnM // mulrDr expRD.
Qed.

Lemma power_inv x p : 0 < x -> power x^-1 p = power x (- p).
Proof. by move=> x0; rewrite !powerE ?invr_gt0 // lnV // mulrN mulNr. Qed.

Lemma power_le x y p : 0 <= p -> 0 <= x <= y -> power x p <= power y p.
Proof.
move=> p0 /andP []; rewrite le0r => /orP [/eqP -> _|x0 xy]; first by rewrite power0 power_ge0.
by have y0 := lt_le_trans x0 xy; rewrite !powerE // ler_expR ler_wpmul2l // ler_ln.
Qed.

Lemma power_lt x p q : 1 < x -> p < q -> power x p < power x q.
Proof. by move=> x1 pq; rewrite !powerE ?(lt_trans ltr01) // ltr_expR ltr_pmul2r // ln_gt0. Qed.

Lemma power_zero x : 0 < x -> power x 0 = 1.
Proof. by move=> x0; rewrite powerE // mul0r expR0. Qed.

Lemma power_of_one p : power 1 p = 1.
Proof. by rewrite powerE // ln1 mulr0 expR0. Qed.

Lemma power_eq1 x p : 0 < x -> 0 < p -> power x p = 1 -> x = 1.
Proof.
move=> x0 p0; rewrite powerE // -{1}expR0 => /expR_inj/eqP; rewrite mulf_eq0 gt_eqF //= => /eqP log0.
by rewrite -[x]lnK // log0 expR0.
Qed.

(** Our derivative is the library's. *)
Lemma library_derivative (f : R -> R) t v : has_derivative f t v <-> is_derive t 1 f v.
Proof.
rewrite is_derive1_caratheodory; split=> [small|[g [slope cont <-]] eps e0].
  exists (fun z => if z == t then v else (f z - f t) / (z - t)).
  split=> [z||]; last by rewrite eqxx.
    by case: eqP => [->|/eqP zt]; rewrite ?subrr ?mulr0 // mulfVK // subr_eq0.
  apply/(@cvgrPdist_le R _ R (nbhs t) _) => eps e0; have [delta d0 close] := small _ e0.
  apply/nbhs_ballP; exists delta => // z /= /ltW; rewrite eqxx distrC => /close.
  rewrite [t + (z - t)]addrC subrK; case: eqP => [_ _|/eqP]; first by rewrite subrr normr0 ltW.
  rewrite -subr_eq0 => zt; rewrite -ler_pdivr_mulr ?normr_gt0 // -normfV -normrM distrC.
  by rewrite [in X in X -> _]mulrBl [_ * v]mulrC mulfK.
move/cvgrPdist_le/(_ eps e0)/nbhs_ballP: cont => [delta /= d0 close].
exists (delta / 2%:R) => [|h short]; first by rewrite divr_gt0 ?ltr0n.
rewrite slope [t + h - t]addrC addKr [h * _]mulrC -mulrBl normrM ler_wpmul2r // distrC; apply: close.
by rewrite /ball /= opprD addNKr normrN (le_lt_trans short) // ltr_pdivr_mulr ?ltr0n // ltr_pmulr // ltr1n.
Qed.

Lemma power_derivative x p : 0 < x -> has_derivative (power^~ p) x (p * power x p / x).
Proof.
move=> x0; have /library_derivative/derivativeP log := is_derive1_ln x0.
have /library_derivative outer := is_derive_expR (p * ln x).
apply/derivativeP; apply: expansion_near (expansion_comp outer (expansion_mul (expansion_const id p) log)) _ _ _.
- exists (x / 2%:R) => [|h]; first by rewrite divr_gt0 ?ltr0n.
  rewrite ler_norml => /andP [/slack low _]; rewrite powerE //.
  by apply: ltr_by (ltr_paddl low (divr_gt0 x0 (ltr0Sn _ 1))) _; field.
- exact: powerE.
- by move=> h; rewrite powerE //; by_ring.
Qed.

Lemma at_rest (f : R -> R) b : 0 <= b -> (forall t, 0 <= t <= b -> has_derivative f t 0) -> f b = f 0.
Proof.
move=> b0 rest; have zero t : t \in `[0, b] -> is_derive t 1 f 0 by rewrite in_itv => /rest/library_derivative.
have inside t : t \in `]0, b[ -> is_derive t 1 f 0.
  by rewrite in_itv => /andP [/ltW low /ltW high]; apply: zero; rewrite in_itv /= low.
have ends : {within `[0, b], continuous f}%classic.
  apply: continuous_in_subspaceT => t /set_mem /zero [smooth _].
  exact/differentiable_continuous/derivable1_diffP.
have mean := @MVT_segment R f (fun=> 0) 0 b b0 inside ends.
by case: mean => c _; rewrite mul0r => /subr0_eq.
Qed.
End Powers.
