(** The claims whose goals are generated from their statements. *)
From RankProof Require Import GradientFlow ScaleFree Flows.
From RankProof Require Claims RealClaims.

Lemma hard_weight (R : realType) (r lam : R) : Num.max (sgz (lam - r)) 0 = (r < lam)%R.
Proof. by rewrite -subr_gt0; case: sgzP. Qed.

Fact spwnn_depth_separates : RealClaims.spwnn_depth_separates.
Proof.
start; have large := lt_trans h2 h1; rewrite -mulrSr !as_power; try by left; exact: lt0r_neq0.
by apply: depth_separates; rewrite ?h2.
Qed.

Fact spwnn_selection_order : RealClaims.spwnn_selection_order.
Proof.
start; rewrite !hard_weight !as_power; try by right; rewrite subr_eq0 gt_eqF.
have le := cost_le (ltW h2) h3; split=> //; rewrite -!/(cost _ _ _); case: (ltP (cost p M i.-1)) => // low.
by rewrite (le_lt_trans le (lt_le_trans low h5)).
Qed.

Fact spwnn_pacing_inactive : RealClaims.spwnn_pacing_inactive.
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

Fact spwnn_thm_2 : RealClaims.spwnn_thm_2.
Proof. by start; exact: below_tangent. Qed.

Fact spwnn_mm_descent : RealClaims.spwnn_mm_descent.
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

Fact spwnn_def_1 : Claims.spwnn_def_1.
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

Fact spwnn_lemma_1 : RealClaims.spwnn_lemma_1.
Proof.
start; subst Q; split=> [_ _ smooth|].
  by rewrite [X in gradient L X](moved0 W S L); exact: (stated_flow S (own_gradient _ smooth)).
rewrite -[X in semidefinite X]/(stated_preconditioner N W S _) mulnC preconditionerE.
apply: preconditioner_semidefinite => j a b jN; rewrite -entryE.
by apply: (h1 j.+1 _ a.+1 (in_range a) b.+1 (in_range b)); rewrite mem_index_iota.
Qed.

Fact spwnn_lemma_1_singular_values : RealClaims.spwnn_lemma_1_singular_values.
Proof.
start; have product : M + 0 *: dotM_ = U *m diag_mx s^T *m V^T by rewrite scale0r addr0 -h1.
have [D sorted [_ values lefts rights]] := stated_svd h2 h3 product h5 h4; rewrite only_form -lefts -rights.
apply: derivative_atE; apply: (@singular_velocity _ _ _ (fun t => M + t *: dotM_) 0 dotM_ D _ _ sorted); first exact: velocity_line.
split=> [|j]; rewrite !(singular_svd sorted) values ?lt0r_neq0 //; case: (ltngtP j i.-1) => // side /eqP.
  by rewrite gt_eqF //; apply: (h9 (Posz j.+1)); apply: in_integers; lia.
have [jr|/entry_past ->] := ltnP j r; last by rewrite lt_eqF.
by rewrite lt_eqF //; apply: (h10 j.+1); rewrite mem_index_iota; lia.
Qed.

Fact spwnn_depth_one : RealClaims.spwnn_depth_one.
Proof.
start; subst G dotM_; split.
  by move: (gradient_at _ _) => G; rewrite mulnC !vecE -vec_hadamard; apply/colP => k; rewrite !mxE.
have a1 : (a.-1 < m)%N by lia.
have b1 : (b.-1 < n)%N by lia.
move: h4; rewrite !(entryE _ (Ordinal a1) (Ordinal b1)) !(mxE, big_ord1) mulr1 -[RHS]subr0 => /addrI/oppr_inj hidden.
rewrite (gradient_atE (gradient_ext (completion_gradient (fun i j => Omega_ i j == 1) Y M) _ erefl)) => [|X].
  by rewrite mxE hidden eq_sym oner_eq0 mul0r mulr0 oppr0.
rewrite sqr_norm; apply: eq_bigr => i _; rewrite [RHS]big_mkcond; apply: eq_bigr => j _; rewrite !mxE.
by have := h1 _ (in_range i) _ (in_range j); rewrite entryE; case=> ->; rewrite ?eqxx 1?eq_sym ?oner_eq0; by_ring.
Qed.

Fact spwnn_scale_free : RealClaims.spwnn_scale_free.
Proof.
start; have some : 1%N \in index_iota 1 (minn m n).+1 by rewrite mem_index_iota; lia.
have p1 : 1 - p != 0 by rewrite subr_eq0 gt_eqF.
have PhiE (X : 'M[R]_(m, n)) : \sum_(1 <= i < (minn m n).+1) real_power (singular X i.-1 / norm X) (1 - p) = Phi p X.
  by rewrite from_one; apply: eq_bigr => i _; rewrite as_power //; right.
rewrite !PhiE; split=> [_ _ _ /(_ _ some) + _ _|]; first by rewrite norm_eq0 => /(@scale_free _ _ _ p t 0) [] //; rewrite h1.
split=> [/(_ _ some) + _ _|]; first by rewrite norm_eq0 => /Phi_ge1; apply.
split=> [_ nonzero /(_ _ some) F0 _ _ _ _ _|/(_ _ some) + _ _]; last by rewrite norm_eq0 => /Phi_ge1; apply.
have pos (i : 'I_(minn m n)) : 0 < singular M i.
  by rewrite lt_def singular_ge0 andbT; case: (nonzero _ (in_range i)); rewrite // oppr_ge0 leNgt h1.
have full := positive_full m_from1 n_from1 pos; have [D sorted count] := sorted_svd M; have {}F0 := norm_gt0 full.1.
rewrite (gradient_atE (gradient_ext (weighted_gradient (fun s => power s (- p)) 1 (-1) full sorted) _ erefl)) => [|X]; last first.
  rewrite from_one; apply: eq_bigr => i _; rewrite as_power ?(power_opp _ 1) ?power_one ?norm_ge0 ?singular_ge0 //.
  by left; exact: lt0r_neq0 (pos i).
rewrite (gradient_atE (gradient_ext (weighted_gradient (fun=> 1) (1 - p) (- (1 - p)) full sorted) _ erefl)) => [|X]; last first.
  rewrite PhiE; apply: eq_bigr => i _; rewrite mul1r power_mul ?singular_ge0 ?invr_ge0 ?norm_ge0 //.
  by have := norm_ge0 X; rewrite le0r => /orP [/eqP ->|/power_inv ->] //; rewrite invr0 !power0.
rewrite scaler_sumr; apply: eq_bigr => i _; rewrite scalerA; congr (_ *: _).
have lower s : power s (1 - p) = power s (- p) * power s 1 by rewrite addrC power_add.
under [in RHS]eq_bigr do rewrite mul1r lower.
rewrite lower opprB power_add (power_opp (norm M) 1) (power_one (ltW F0)) as_power; last by left; exact: lt0r_neq0.
have := power_gt0 p F0; move: (\sum_(_ < _) _) (power (norm M) p) (power _ (- p)) (power _ 1) (sigma D i)^-1 => x y u v z y0.
by by_field; rewrite p1 !lt0r_neq0.
Qed.

Fact spwnn_thm_1 : RealClaims.spwnn_thm_1.
Proof.
start; pose Reg (Y : 'M[R]_(d N, d 0%N)) := \sum_(1 <= i < r.+1)
  entry c i.-1 0 * real_power (entry sigma_ i.-1 0) (1 - p - kappa_) * real_power (singular Y i.-1) kappa_ / norm Y.
suff pull : has_gradient Reg M D.
  split=> [_ _ _ _ _ _ _ smooth|_ _ _ _ _]; last exact: gradient_atE.
  by have := gradient_add mu_ (own_gradient M smooth) pull; rewrite {1}h2 h18; exact: stated_flow.
have k0 : kappa_ != 0.
  move/eqP: h17; rewrite /only_entry !mxE mulr1n -subr_eq0 -{3}[s]mulr1 -mulrBr mulf_eq0 subr_eq0 h16.
  by case/orP => /eqP ->; rewrite ?mul0r ?subr0 ?oner_eq0 // mul1r subr_eq0 gt_eqF.
rewrite h4 in h9; have [K sorted [count values lefts rights]] := stated_svd h5 h6 h9 h8 h7.
have sing i : singular M i = entry sigma_ i 0 by rewrite (singular_svd sorted) values.
have pos (i : 'I_r) : 0 < entry sigma_ i 0 := h10 _ (in_range i).
have full : full_rank M by apply: positive_full => //; rewrite -h3 => i; rewrite sing.
pose keep (x : R) := let g := Num.sg (lambda_ - power x (- p) * x / F) in (g ^+ 2 + g) / 2%:R.
have wE (i : 'I_r) : entry w i 0 = power (entry sigma_ i 0) (- p).
  by rewrite (h11 _ (in_range i)) as_power //; left; exact: lt0r_neq0 (pos i).
have cE (i : 'I_r) : entry c i 0 = keep (entry sigma_ i 0) by rewrite (h13 _ (in_range i)) wE.
have whole (i : 'I_r) : power (entry sigma_ i 0) (1 - p - kappa_) * power (entry sigma_ i 0) kappa_ = entry w i 0 * entry sigma_ i 0.
  by rewrite -power_add subrK addrC power_add power_one ?wE // ltW.
apply: gradient_ext (weighted_gradient (fun x => keep x * power x (1 - p - kappa_)) kappa_ (-1) full sorted) _ _ => [Y|].
  rewrite /Reg from_one -h3; apply: eq_bigr => i _; rewrite sing cE (power_opp _ 1) power_one ?norm_ge0 // !as_power //; first by right.
  by left; exact: lt0r_neq0 (pos i).
rewrite h19 from_one -h3 count values lefts rights (power_opp _ 1) power_one ?norm_ge0 // -h12.
under [in RHS]eq_bigr do (under eq_bigr do rewrite sing -cE -mulrA whole mulrA).
set total := \sum_(i < r) entry c _ _ * _ * _.
rewrite [X in _ *m X *m _](_ : _ = diag_mx ((kappa_ * F) *: hadamard c w - (total / F) *: sigma_)^T); last first.
  by rewrite h4 scalerA; apply/matrixP => i j; rewrite !mxE; case: eqP => _; by_ring.
rewrite -!scalemxAl diagonal_factor scaler_sumr; apply: eq_bigr => i _; rewrite scalerA; congr (_ *: _).
have -> : keep (entry sigma_ i 0) * power (entry sigma_ i 0) (1 - p - kappa_) * kappa_ * power (entry sigma_ i 0) kappa_
  = entry c i 0 * kappa_ * (entry w i 0 * entry sigma_ i 0) by rewrite -whole cE; by_ring.
by have := lt0r_neq0 (pos i); rewrite !entry_vector !mxE => nonzero; by_field; rewrite h27 nonzero.
Qed.
