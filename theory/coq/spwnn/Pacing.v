(** Definition 1: hard, linear and mixture pacing all meet it. *)
From RankProof Require Export Matrices.

Section Pacing.
Context {R : rcfType}.

Inductive pacing := Hard | Linear | Mixture of R.

(** The mixture's gamma is positive. *)
Definition proper_pacing p := if p is Mixture gamma then 0 < gamma else true.

(** g(c, lambda). *)
Definition pace_penalty p (c lam : R) :=
  match p with
  | Hard => - lam * c
  | Linear => lam * (c ^+ 2 / 2%:R - c)
  | Mixture gamma => gamma ^+ 2 / (c + gamma / lam)
  end.
(** c(r, lambda). *)
Definition weight p (r lam : R) : R :=
  match p with
  | Hard => if r < lam then 1 else 0
  | Linear => Num.max (1 - r / lam) 0
  | Mixture gamma => if r == 0 then 1 else Num.min (Num.max (gamma * ((Num.sqrt r)^-1 - lam^-1)) 0) 1
  end.

Variable p : pacing.
Hypothesis proper : proper_pacing p.

Lemma weight_range r lam : 0 <= r -> 0 < lam -> 0 <= weight p r lam <= 1.
Proof.
move=> r0 /ltW l0; case: p => [||gamma] /=; try case: ifP => _; rewrite ?lexx ?ler01 //.
  by rewrite le_maxr lexx orbT le_maxl ler01 ger_addl oppr_le0 divr_ge0.
by rewrite le_minr le_maxr le_minl !lexx !orbT ler01.
Qed.

Lemma weight_at_zero lam : 0 < lam -> weight p 0 lam = 1.
Proof. by move=> l0; case: p => [||gamma] /=; rewrite ?l0 ?eqxx // mul0r subr0 max_l ?ler01. Qed.

Lemma weight_monotone r s lam mu : 0 <= s <= r -> 0 < lam <= mu -> weight p r lam <= weight p s mu.
Proof.
move=> /andP [s0 sr] /andP [l0 lm]; have m0 := lt_le_trans l0 lm; have r0 := le_trans s0 sr.
have [->|snz] := eqVneq s 0; first by rewrite weight_at_zero //; case/andP: (weight_range r0 l0).
have {}s0 : 0 < s by rewrite lt_def snz.
have inv : mu^-1 <= lam^-1 by rewrite lef_pinv.
case: p proper => [||gamma] /= g0.
- by case: ifP => [rl|_]; [rewrite (le_lt_trans sr (lt_le_trans rl lm)) | case: ifP; rewrite ?ler01].
- by rewrite le_maxl !le_maxr lexx orbT ler_add2l ler_opp2 ler_pmul ?invr_ge0 ?(ltW s0) ?(ltW m0).
have {}r0 := lt_le_trans s0 sr; rewrite (negPf snz) gt_eqF // le_minr !le_minl lexx orbT andbT.
rewrite le_maxl !le_maxr lexx orbT ler_pmul2l // ler_sub // lef_pinv ?posrE ?sqrtr_gt0 //.
exact: ler_wsqrtr.
Qed.

Lemma penalty_convex lam a b t : 0 < lam -> 0 <= a -> 0 <= b -> 0 <= t <= 1 ->
  pace_penalty p (t * a + (1 - t) * b) lam <= t * pace_penalty p a lam + (1 - t) * pace_penalty p b lam.
Proof.
move=> l0 a0 b0 /andP [t0 /slack t1]; have spread := mulr_ge0 (mulr_ge0 t0 t1) (sqr_ge0 (a - b)).
case: p proper => [||gamma] /= g0.
- by apply: ler_by (lexx 0) _; by_ring.
- by apply: ler_by (mulr_ge0 spread (divr_ge0 (ltW l0) (ler0n _ 2))) _; by_field.
have := divr_gt0 g0 l0; move: (gamma / lam) => k k0.
have ak := ltr_paddl a0 k0; have bk := ltr_paddl b0 k0.
have mk := ltr_paddl (addr_ge0 (mulr_ge0 t0 a0) (mulr_ge0 t1 b0)) k0.
apply: ler_by (mulr_ge0 spread (divr_ge0 (sqr_ge0 gamma) (ltW (mulr_gt0 (mulr_gt0 ak bk) mk)))) _.
by by_field; rewrite !lt0r_neq0.
Qed.

Lemma weight_best r lam c : 0 <= r -> 0 < lam -> 0 <= c <= 1 ->
  weight p r lam * r + pace_penalty p (weight p r lam) lam <= c * r + pace_penalty p c lam.
Proof.
move=> r0 l0 /andP [c0 c1]; have := weight_range r0 l0; have lnz := lt0r_neq0 l0.
case: p proper => [||gamma] /= g0.
- case: ltrP => [/ltW|] /slack side _.
    by apply: ler_by (mulr_ge0 side (slack c1)) _; by_ring.
  by apply: ler_by (mulr_ge0 side c0) _; by_ring.
- have curve x := divr_ge0 (mulr_ge0 (ltW l0) (sqr_ge0 x)) (ler0n _ 2).
  case: (lerP 0 (1 - r / lam)) => [_|/ltW/slack side] _.
    by apply: ler_by (curve (c - (1 - r / lam))) _; by_field.
  by apply: ler_by (addr_ge0 (curve c) (mulr_ge0 (mulr_ge0 (ltW l0) c0) side)) _; by_field.
(* The first-order condition suffices, since the penalty is convex. *)
set w := if _ then _ else _; case/andP => w0 _; have k0 := divr_gt0 g0 l0.
have ck := ltr_paddl c0 k0; have wk := ltr_paddl w0 k0.
suff order : 0 <= (c - w) * (r * (w + gamma / lam) ^+ 2 - gamma ^+ 2).
  move: (gamma / lam) ck wk order => k ck wk order; clearbody w.
  apply: ler_by (divr_ge0 (addr_ge0 order (divr_ge0 (sqr_ge0 (gamma * (c - w))) (ltW ck))) (sqr_ge0 (w + k))) _.
  by by_field; rewrite !lt0r_neq0.
rewrite /w in wk *; case: eqP wk => [-> _|/eqP rnz].
  by rewrite mul0r sub0r mulr_le0 ?subr_le0 ?oppr_le0 ?sqr_ge0.
have s0 : 0 < Num.sqrt r by rewrite sqrtr_gt0 lt_def rnz.
set free := gamma * (_ - _); set x := Num.min _ _ => xk.
have -> : r * (x + gamma / lam) ^+ 2 - gamma ^+ 2
    = (x - free) * (Num.sqrt r * (Num.sqrt r * (x + gamma / lam) + gamma)).
  by rewrite -{1}(sqr_sqrtr r0) /free; by_field; rewrite lnz lt0r_neq0.
rewrite mulrA; apply: mulr_ge0 (ltW (mulr_gt0 s0 (addr_gt0 (mulr_gt0 s0 xk) g0))).
rewrite /x; case: (lerP 0 free) => [_|/ltW low]; last by rewrite min_l ?ler01 // mulr_ge0 ?subr_ge0.
by case: (lerP free 1) => [_|/ltW high]; rewrite ?subrr ?mulr0 // mulr_le0 ?subr_le0.
Qed.

(** f x tends to l as x falls to zero. *)
Definition limit_at_zero (f : R -> R) l :=
  forall eps, 0 < eps -> exists2 delta, 0 < delta & forall x, 0 < x <= delta -> `|f x - l| <= eps.
(** f x tends to l as x grows without bound. *)
Definition limit_at_infinity (f : R -> R) l :=
  forall eps, 0 < eps -> exists b, forall x, b <= x -> `|f x - l| <= eps.

Lemma weight_vanishes r lam : 0 < lam -> lam <= r -> lam ^+ 2 <= r -> weight p r lam = 0.
Proof.
move=> l0 above far; have r0 := lt_le_trans l0 above; case: p proper => [||gamma] /= g0.
- by rewrite le_gtF.
- by rewrite max_r // subr_le0 ler_pdivl_mulr // mul1r.
rewrite gt_eqF // max_r ?min_l ?ler01 // pmulr_rle0 // subr_le0 lef_pinv ?posrE ?sqrtr_gt0 //.
by rewrite -(gtr0_norm l0) -sqrtr_sqr ler_wsqrtr.
Qed.

Lemma weight_near_one lam eps : 0 < lam -> 0 < eps -> exists2 r, 0 < r & 1 - eps <= weight p r lam.
Proof.
move=> l0 e0; have less : 1 - eps <= 1 by rewrite ger_addl oppr_le0 ltW.
case: p proper => [||gamma] /= g0.
- by exists (lam / 2%:R); rewrite ?divr_gt0 ?ltr0n // ltr_pdivr_mulr ?ltr0n // ltr_pmulr // ltr1n.
- by exists (eps * lam); rewrite ?mulr_gt0 // mulfK ?lt0r_neq0 // le_maxr lexx.
have s0 : 0 < (gamma^-1 + lam^-1)^-1 by rewrite invr_gt0 addr_gt0 ?invr_gt0.
exists ((gamma^-1 + lam^-1)^-1 ^+ 2); first exact: exprn_gt0.
case: ifP => // _; rewrite sqrtr_sqr gtr0_norm // invrK addrK divff ?lt0r_neq0 //.
by rewrite le_minr le_maxr less.
Qed.

Lemma weight_supremum r : 0 <= r -> exists l, [/\ l <= 1, forall lam, 0 < lam -> weight p r lam <= l
  & forall eps, 0 < eps -> exists2 lam, 0 < lam & l - eps <= weight p r lam].
Proof.
have less (x eps : R) : 0 < eps -> x - eps <= x by move=> e0; rewrite ger_addl oppr_le0 ltW.
rewrite le0r => /orP [/eqP ->|r0].
  by exists 1; split=> // [lam /weight_at_zero -> //|eps e0]; exists eps; rewrite // weight_at_zero // less.
have most lam (l0 : 0 < lam) := (andP (weight_range (ltW r0) l0)).2.
case: p proper most => [||gamma] /= g0 most.
- by exists 1; split=> // eps e0; exists (r + r); rewrite ?addr_gt0 // ltr_addl r0 less.
- exists 1; split=> // eps e0; exists (r / eps); first exact: divr_gt0.
  by rewrite invf_div mulrCA divff ?lt0r_neq0 // mulr1 le_maxr lexx.
have top : 0 <= gamma / Num.sqrt r by rewrite divr_ge0 ?sqrtr_ge0 ?ltW.
rewrite gt_eqF //; exists (Num.min (gamma / Num.sqrt r) 1); split=> [|lam l0|eps e0].
- by rewrite le_minl lexx orbT.
- by rewrite le_minr !le_minl lexx orbT le_maxl top mulrBr less ?divr_gt0.
exists (gamma / eps); first exact: divr_gt0.
rewrite mulrBr invf_div [gamma * (eps / _)]mulrCA divff ?lt0r_neq0 // mulr1 le_minr le_maxr ler_add2r.
by rewrite le_minl lexx /= (le_trans (less _ _ e0)) // le_minl lexx orbT.
Qed.

(** The four limits in conditions 2 and 3 of the definition. *)
Theorem definition_1_limits :
  (forall lam, 0 < lam ->
     limit_at_zero (fun r => weight p r lam) 1 /\ limit_at_infinity (fun r => weight p r lam) 0) /\
  (forall r, 0 < r -> limit_at_zero (fun lam => weight p r lam) 0) /\
  (forall r, 0 <= r -> exists2 l, l <= 1 & limit_at_infinity (fun lam => weight p r lam) l).
Proof.
have near (x l eps : R) : x <= l -> l - eps <= x -> `|x - l| <= eps.
  by move=> below; rewrite distrC ger0_norm ?subr_ge0 // !ler_subl_addr addrC.
split=> [lam l0|]; [split=> eps e0 | split=> [r r0 eps e0|r r0]].
- have [s s0 close] := weight_near_one l0 e0; exists s => // r /andP [/ltW r0 rs].
  apply: near; first by case/andP: (weight_range r0 l0).
  by apply: le_trans close _; rewrite weight_monotone ?r0 ?l0 ?lexx.
- exists (Num.max lam (lam ^+ 2)) => r; rewrite le_maxl => /andP [above far].
  by rewrite weight_vanishes // subrr normr0 ltW.
- exists (Num.min r 1) => [|lam]; first by rewrite lt_minr r0 ltr01.
  rewrite le_minr => /and3P [l0 lr l1]; rewrite weight_vanishes ?subrr ?normr0 ?(ltW e0) //.
  by apply: le_trans lr; rewrite expr2 ger_pmulr.
have [l [l1 upper reached]] := weight_supremum r0; exists l => // eps /reached [b b0 close].
exists b => lam large; apply: near; first exact/upper/(lt_le_trans b0).
by apply: le_trans close _; rewrite weight_monotone ?r0 ?b0 ?lexx.
Qed.
End Pacing.
Arguments pacing : clear implicits.
