(** The claims whose goals are generated from their statements, and have no optimum. *)
From RankProof Require Import LemmaA1 LemmaA3 SchattenBound Theorem27 Stated Peeling.
From RankProof Require Claims.

Fact dropout_lemma_a3 : Claims.dropout_lemma_a3.
Proof. by start; rewrite -!scalemxAl (lemma_a3 r h1).2. Qed.

Fact dropout_lemma_a1 : Claims.dropout_lemma_a1.
Proof.
start; have lin := moments_linear mu_ Sigma_ mathcalDx__sort; set E := with_moments _ _ _ in h1 lin *.
have := root_is_root h5; rewrite {2}h1 => /(lemma_a1 theta_ U V lin) lemma.
rewrite /bernoulli masks_commute //; apply: etrans (etrans _ lemma) _.
  by apply: (mean_ext lin) => x; apply: (mean_ext (mask_linear _)) => b; rewrite trmxK sqr_spectral.
congr (_ * _ + _ * _); first by apply: (mean_ext lin) => x; rewrite sqr_spectral.
by rewrite from_one; apply: eq_bigr => j _; rewrite !sqr_spectral column_atE row_atE.
Qed.

Fact dropout_recursion_step : Claims.dropout_recursion_step.
Proof.
start; have lin := moments_linear mu_ Sigma_ mathcalDz__sort; set E := with_moments _ _ _ in h1 lin *.
rewrite -mulmxDl -mulmxDr addrA diagonalE [P + N]addrC h1 subrK; apply: dot_all => G.
rewrite -(mean_dot (bernoulli_linear _)); under (mean_ext (bernoulli_linear theta_)) => b do rewrite -(mean_dot lin).
rewrite /bernoulli masks_commute // -dot_conjugated dotDr dotZr -dot_diagonalC -!(mean_dot lin) -(meanZ lin) -(meanD lin).
apply: (mean_ext lin) => z; set V := (1 / theta_) *: W.
under (mean_ext (mask_linear theta_)) => b do rewrite trmxK -(mulmxA V) gram_mul -dot_conjugated.
rewrite (masked_quadratic (mask_linear _) (@mask_second _ theta_ _)) dot_diagonalC [in RHS]dot_diagonalC.
by rewrite /V [_^T]linearZ /= -!scalemxAl -scalemxAr !dotZl h2; set a := dot _ (z *m _); set b := dot _ (diagonal_part _); field.
Qed.

Fact dropout_lemma_3_1 : Claims.dropout_lemma_3_1.
Proof.
start; subst; rewrite [X in X * _]nuE [X in X *m _]mapE [X in _ <= X]regularizerE //.
by apply: (lemma_3_1 _ _ _ _).2; [exact/andP | exact: positive_family].
Qed.

Fact dropout_deep_is_rank_one : Claims.dropout_deep_is_rank_one.
Proof.
start; subst; move: h3.
rewrite [X in X * _]nuE [X in X *m _]mapE [X in _ = X]regularizerE // => /esym/deep_is_rank_one [] //.
- exact/andP.
- exact: positive_family.
- by rewrite size_widths.
Qed.

Fact dropout_lemma_a2_rescaling : Claims.dropout_lemma_a2_rescaling.
Proof.
start; have within j : (j <= k)%N -> j.+1 \in index_iota 1 (k + 1).+1 by rewrite mem_index_iota addn1.
apply: (@stated_rescaling _ _ _ _ _ _ _ (fun j => entry c j 0) t) => // [j /within/h13|j /within/h1|] //.
by rewrite from_one in h4; rewrite -addn1.
Qed.

Fact dropout_recursion : Claims.dropout_recursion.
Proof.
start; have rate : 0 < theta_ <= 1 by exact/andP.
have lin := joint_linear mathcalDx__sort mathcalDymidx__sort; set E := joint _ _ in lin.
have moment : C = input_moment E by rewrite -momentE.
have gap : Ltheta_ - L = dropout_loss theta_ E (net W k) - loss E (network_map (net W k)).
  by rewrite -dropout_lossE // -lossE // -mapE; subst.
have explicit : semidefinite C -> Ltheta_ - L = stated_regularizer theta_ k C W.
  move/root_is_root; rewrite {2}moment => root.
  by rewrite gap (prop_2_1 _ rate lin root) addrC addKr regularizerE.
suff trace : Ltheta_ - L = \tr (N k.+1) by split=> //; split=> // semi; rewrite -trace explicit.
move: h8 h9 h10 h11 => P1 N1 signal noise.
rewrite gap; clearbody E; clear -k_from1 rate lin moment signal noise P1 N1 h7; subst lambda_.
case: k k_from1 => // k _ in E lin moment signal noise *; rewrite [LHS]recursion // -moment -P1 -N1; congr mxtrace.
apply: (@stacked_noise _ _ (fun j => d j.+1) _ _ (fun j => P j.+1) (fun j => N j.+1)) => j jk.
by rewrite -diagonalE; split; [apply: signal | apply: noise]; rewrite mem_index_iota.
Qed.

Fact dropout_lemma_a4 : Claims.dropout_lemma_a4.
Proof.
start; move: h1 h2 h11 h12 h13 => pos nu0 few kept dropped.
have [E [lin inputs crosses losses]] := data_exists Cyx_ pos; have root := root_is_root (definite_semidefinite pos).
rewrite inverse_root //; set S := function_of _ C in root *.
have whitened : cross_moment E *m invmx S = U *m diag_mx sigma_^T *m V^T.
  by rewrite crosses; subst Cyx_ barM_ Sigma_; rewrite mulmxK ?(root_unit pos root).
have [||||D sorted [_ values lefts rights]] := stated_svd _ _ whitened; try by [].
have level l : threshold nu_ (sigma D) l = nu_ * (\sum_(1 <= i < l.+1) entry sigma_ i.-1 0) / (1 + l%:R * nu_).
  by rewrite /threshold values from_one.
rewrite -inputs in pos root; have [||low best] := lemma_a4 (D := D) (r := r) (rho := rho_) nu0 lin pos root sorted.
- have [|some] : rho_ = 0%N \/ (0 < rho_)%N by case: posnP; auto.
    by left.
  right; split; first by rewrite some (leq_trans few (geq_minl _ _)).
  by rewrite level values; apply: kept; rewrite mem_index_iota some /=.
- move=> l [/andP [l0 lr]]; apply: contraTleq => more; rewrite -leNgt; have [lp|past] := leqP l p.
    by rewrite level values; apply: dropped; rewrite mem_index_iota addn1 more ltnS leq_min lr.
  rewrite {1}values entry_past -1?ltnS ?prednK // divr_ge0 ?addr_ge0 ?mulr_ge0 ?ler01 ?ler0n ?(ltW nu0) //.
  by apply: sumr_ge0 => i _; exact: sigma_ge0.
set X := \sum_(_ <- _) _ *m invmx S; move: low best; rewrite (_ : _ *m invmx S = X) => [low best|].
  by split=> // M /best; rewrite /convex_objective !losses -!(addrA (E _)) ler_add2l.
rewrite /X big_add1 big_mkord mulmx_suml level; apply: eq_bigr => i _.
by rewrite values lefts rights scalemxAl.
Qed.

Fact dropout_thm_2_7 : Claims.dropout_thm_2_7.
Proof.
start; move: h1 h10 h11 => least gap pos.
have rate : 0 < theta_ < 1 by exact/andP.
have units := positive_family k d_sort; have deep : (0 < size (widths d k))%N by rewrite size_widths.
have nuE : nu_ = nu theta_ (widths d k) by rewrite -nuE; subst nu_ lambda_.
have [E [lin inputs crosses losses]] := data_exists Cyx_ pos; have root := root_is_root (definite_semidefinite pos).
have best := minimizerE (open_rate rate) pos lin inputs losses least.
rewrite inverse_root //; set S := function_of _ C in root *.
have whitened : cross_moment E *m invmx S = U *m diag_mx sigma_^T *m V^T.
  by rewrite crosses; subst Cyx_ barM_ Sigma_; rewrite mulmxK ?(root_unit pos root).
have [||||D sorted [_ values lefts rights]] := stated_svd _ _ whitened; try by [].
rewrite -inputs in pos root; have [|_ /(_ _ best)] := theorem_2_7 rate units lin pos root deep sorted; rewrite -nuE values.
  have [two|one] := ltnP 1 r; first by apply: (gap 2%N); rewrite mem_index_iota.
  by rewrite (entry_past _ _ one) mul0r subr0; have := sigma_ge0 D 0; rewrite values.
by rewrite lefts rights scalemxAl -mapE.
Qed.

Fact dropout_eq_10_14 : Claims.dropout_eq_10_14.
Proof.
start; have rate : 0 < theta_ <= 1 by exact/andP.
have t0 := lt0r_neq0 (andP rate).1.
have lin := joint_linear mathcalDx__sort mathcalDymidx__sort; set E := joint _ _ in lin.
have moment : C = input_moment E by rewrite -momentE.
have /root_is_root root : semidefinite C by apply: (h22 1%N); rewrite mem_index_iota.
set S := function_of _ C in root *; rewrite moment in root.
have -> : Ltheta_ = dropout_loss theta_ E (net W k) by rewrite -dropout_lossE //; subst.
have -> : L = loss E (network_map (net W k)) by rewrite -lossE // -mapE; subst.
rewrite (prop_2_1 _ rate lin root) -/(regularizer _ _ _) regularizer_layers //; congr (_ + _ * _).
apply: eq_big_nat => i /andP [i0 _]; rewrite from_one; apply: eq_bigr => j _; rewrite sqr_spectral sqnorm_tr row_atE row_mul.
congr (_ * _ * _); last by apply: drawn_ext => b; rewrite sqr_spectral column_atE.
rewrite -[_ ^- _]/((theta_ ^ Posz _)^-1) invr_expz -[_ ^+ _]/(theta_ ^ Posz _) -expfzDr //; congr (_ ^ _); lia.
Qed.

Fact dropout_nu_product : Claims.dropout_nu_product.
Proof.
start; rewrite h2 from_one; congr (_ - _); pose F (i : 'I_k) (x : bool) := if x then lambda_ / entry d i 0 else 1.
rewrite [RHS](eq_bigr (fun i => \sum_x F i x)) => [|i _]; last by rewrite big_bool addrC.
rewrite bigA_distr_bigA mulr_sumr; apply: eq_bigr => b _; rewrite from_one -[k in _ ^+ k]card_ord -prodr_const -!big_split.
apply: eq_bigr => i _; rewrite /F /= [entry _^T _ _]entry_vector !mxE; move: (lambda_ / _) => share.
by case: (b i); rewrite /=; field.
Qed.

Fact dropout_lemma_3_1_sets : Claims.dropout_lemma_3_1_sets.
Proof.
start; have root := root_is_root h7; subst RJ_; rewrite (chosen_widths h1 d) (chosen_trace root h3 h4) h2 [X in X *m _]mapE.
apply: subset_bound; first exact: positive_family.
by rewrite has_count -(ler_nat R) -(chosen_count h1).
Qed.
