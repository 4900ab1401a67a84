(** Eigenvalues and singular values. *)
From RankProof Require Import Singular.
From RankProof Require Goals.

Fact the_order_of_the_eigenvalues : Goals.the_order_of_the_eigenvalues.
Proof. by start; apply: eigen_descending; lia. Qed.

Fact the_extreme_eigenvalues : Goals.the_extreme_eigenvalues.
Proof. by start; do ![split | move=> ?]; apply: eigen_descending; lia. Qed.

Fact the_rayleigh_bounds : Goals.the_rayleigh_bounds.
Proof. by start; exact: rayleigh. Qed.

Fact the_rayleigh_quotient : Goals.the_rayleigh_quotient.
Proof. by start; rewrite only_form spectral_vector sqr_norm eigen_top ?eigen_bottom. Qed.

Fact the_eigenvalues_of_a_positive_semi_definite_matrix : Goals.the_eigenvalues_of_a_positive_semi_definite_matrix.
Proof. by start; exact: eigen_ge0. Qed.

Fact the_eigenvalues_of_a_positive_definite_matrix : Goals.the_eigenvalues_of_a_positive_definite_matrix.
Proof. by start; have [U [d [oU falls d0 ->]]] := definiteP h1; rewrite eigen_composed ?d0 ?prednK. Qed.

Fact a_matrix_without_negative_eigenvalues : Goals.a_matrix_without_negative_eigenvalues.
Proof. by start; split=> // x; rewrite (le_trans _ (eigen_bottom x h2)) // mulr_ge0 ?sqnorm_ge0. Qed.

Fact a_matrix_with_positive_eigenvalues : Goals.a_matrix_with_positive_eigenvalues.
Proof. by start; split=> // x x0; rewrite (lt_le_trans _ (eigen_bottom x h2)) // mulr_gt0 ?sqnorm_gt0. Qed.

Fact the_eigenvalues_of_the_identity : Goals.the_eigenvalues_of_the_identity.
Proof. by start; rewrite eigen1 ?prednK. Qed.

Fact the_eigenvalues_of_a_shifted_matrix : Goals.the_eigenvalues_of_a_shifted_matrix.
Proof. by start; rewrite eigen_shifted ?prednK. Qed.

Fact the_eigenvalues_of_a_multiple : Goals.the_eigenvalues_of_a_multiple.
Proof.
start; have [U [d [oU falls ->]]] := symmetricP h2; rewrite composedZ !eigen_composed ?prednK // => i j ij jn.
by rewrite ler_wpmul2l ?falls.
Qed.

Fact the_eigenvalues_of_a_negative_multiple : Goals.the_eigenvalues_of_a_negative_multiple.
Proof. by start; rewrite eigen_negated ?prednK //; congr (_ * eigen A _); lia. Qed.

Fact the_eigenvalues_of_the_inverse : Goals.the_eigenvalues_of_the_inverse.
Proof. by start; rewrite -[RHS](@eigen_inverse _ _ A k.-1) ?prednK //; congr (_ * eigen A _); lia. Qed.

Fact the_eigenvalues_of_a_gram_matrix : Goals.the_eigenvalues_of_a_gram_matrix.
Proof. by start; rewrite singular_gram. Qed.

Fact the_eigenvalues_of_a_low_rank_matrix : Goals.the_eigenvalues_of_a_low_rank_matrix.
Proof. by start; rewrite -singular_semidefinite ?prednK // singular_past // -ltnS prednK. Qed.

Fact weyls_monotonicity_theorem : Goals.weyls_monotonicity_theorem.
Proof.
start; case/loewnerP: h1 => a b le; rewrite -[eigen B _]addr0 eigen_near ?prednK // => x.
by rewrite mul0r addr0.
Qed.

Fact weyls_inequality : Goals.weyls_inequality.
Proof.
start; have sym := trD h2 h1; do ![split | move=> _].
- rewrite -ler_subr_addr eigen_near ?prednK // => x.
  by rewrite formD mulNr -addrA ler_addl subr_ge0 eigen_bottom.
- by rewrite eigen_near ?prednK // => x; rewrite formD ler_add2l eigen_top.
- by rewrite ler_add2l; apply: eigen_descending; lia.
Qed.

Fact weyls_inequality_for_two_indices : Goals.weyls_inequality_for_two_indices.
Proof.
start; have -> : (absz (Posz j + Posz k - Posz 1)%R).-1 = (j.-1 + k.-1)%N by lia.
by apply: eigenD => //; lia.
Qed.

Fact interlacing_under_a_change_of_low_rank : Goals.interlacing_under_a_change_of_low_rank.
Proof.
start; have [|K rK cap] := @eigen_caps _ _ A j.-1 h3; first by lia.
apply: (eigen_le (trD h3 h2) _ (leq_trans (rank_stacked K B) (leq_trans (leq_add rK h1) _))) => [||x]; [lia | lia |].
by case/stacked_zero => /cap le zero; rewrite formD zero dot0r addr0.
Qed.

Fact weyls_perturbation_theorem : Goals.weyls_perturbation_theorem.
Proof.
start; have near (X Y : 'M[R]_n) : X^T = X -> Y^T = Y -> eigen X k.-1 - eigen Y k.-1 <= spectral (X - Y).
  move=> a b; rewrite ler_subl_addl eigen_near ?prednK // => x.
  by rewrite -ler_subl_addl -formB (le_trans (ler_norm _)) ?form_le_spectral.
by rewrite ler_norml ler_oppl opprB near // -spectralN opprB near.
Qed.

Fact the_trace_between_the_extreme_eigenvalues : Goals.the_trace_between_the_extreme_eigenvalues.
Proof.
start; rewrite eigen_trace // -!sum_const; split; apply: ler_sum => -[i i_n] _.
all: by apply: eigen_descending => /=; lia.
Qed.

Fact the_trace_of_a_product_between_the_extreme_eigenvalues :
  Goals.the_trace_of_a_product_between_the_extreme_eigenvalues.
Proof.
start; have [/trace_monotone/(_ h1) + /trace_monotone/(_ h1)] := rayleigh h2.
by rewrite -!scalemxAl !mxtraceZ mul1mx.
Qed.

Fact the_largest_eigenvalue_is_below_the_trace : Goals.the_largest_eigenvalue_is_below_the_trace.
Proof. by start; rewrite eigen_trace ?h1.1 //; exact: (term_le_sum (Ordinal n_from1) (fun i => eigen_ge0 i h1)). Qed.

Fact the_diagonal_between_the_extreme_eigenvalues : Goals.the_diagonal_between_the_extreme_eigenvalues.
Proof.
start; rewrite -(prednK k_from1) /=; split; [move=> kn | split=> [kn|]; last by apply: eigen_descending; lia].
all: rewrite (entryE A (Ordinal kn) (Ordinal kn)) -dot_deltas -[eigen _ _]mulr1 -(sqnorm_delta (Ordinal kn)).
  exact: eigen_bottom.
exact: eigen_top.
Qed.

Fact poincares_separation_theorem : Goals.poincares_separation_theorem.
Proof. by start; rewrite eigen_compressed ?prednK. Qed.

Fact poincares_separation_theorem_from_below : Goals.poincares_separation_theorem_from_below.
Proof.
start; have mn : (m <= n)%N by rewrite -(mxrank1 R m) -h1 mulmx_max_rank.
have := @eigen_compressed _ _ _ (-1 *: A) U (m - k) h1 (trZ _ h2).
rewrite -scalemxAr -scalemxAl !eigen_negated ?tr_congruent ?lerN10 // ?mulN1r ?ler_opp2; try lia.
have -> : (m - (m - k).+1 = k.-1)%N by lia.
have -> : (n - (m - k).+1)%N = (absz (Posz k + Posz n - Posz m)%R).-1 by lia.
by apply; lia.
Qed.

Fact the_trace_is_the_sum_of_the_eigenvalues : Goals.the_trace_is_the_sum_of_the_eigenvalues.
Proof. by start; rewrite from_one eigen_trace. Qed.

Fact the_determinant_is_the_product_of_the_eigenvalues : Goals.the_determinant_is_the_product_of_the_eigenvalues.
Proof. by start; rewrite from_one eigen_det. Qed.

Fact the_spectral_norm_of_a_symmetric_matrix : Goals.the_spectral_norm_of_a_symmetric_matrix.
Proof.
start; have n1 : (n.-1 < n)%N by lia.
have bounded k : (k < n)%N -> `|eigen A k| <= spectral A.
  have [U [d [oU falls E]]] := symmetricP h1; move=> kn; rewrite {1}E eigen_composed //.
  have := form_le_spectral A (U *m delta_mx (Ordinal kn) 0); rewrite sqnorm_isometry // sqnorm_delta mulr1.
  by rewrite -form_congruent {1}E /composed !mulmxA oU mul1mx -(mulmxA _ U^T) oU mulmx1 dot_deltas !mxE eqxx.
apply: le_both; last by rewrite le_maxl; apply/andP; split; apply: le_trans (ler_norm _) _; rewrite ?normrN bounded.
have [U [d [oU falls E]]] := symmetricP h1; set c := Num.max _ _.
have each i : (i < n)%N -> `|d i| <= c.
  move=> i_n; rewrite ler_norml ler_oppl !le_maxr E !eigen_composed // ler_opp2 (falls 0%N i) ?(falls i n.-1) ?orbT //.
  by lia.
apply: gram_least (le_trans (normr_ge0 _) (each _ n1)) _; split; first exact: tr_gram.
clearbody c; rewrite h1 E composedM // (composed1 oU) composedZ composedB; apply: composed_semidefinite => i /each le.
by rewrite mulr1 subr_ge0 -expr2 -real_normK ?num_real // squares_le.
Qed.

Fact the_hoffman_wielandt_inequality : Goals.the_hoffman_wielandt_inequality.
Proof.
start; pose c := norm A + norm B + 1; have := mirsky (A + c *: 1%:M) (B + c *: 1%:M).
have pd X : X^T = X -> norm X <= norm A + norm B -> semidefinite (X + c *: 1%:M : 'M_n).
  by move=> sym le; apply/definite_semidefinite/shifted_definite; rewrite // (le_lt_trans le) // ltr_addl ltr01.
rewrite minnn from_one sqr_norm opprD addrACA subrr addr0; congr (_ <= _); apply: eq_bigr => i _ /=.
rewrite !singular_semidefinite ?eigen_shifted //; first by rewrite opprD addrACA subrr addr0.
all: by apply: pd; rewrite // ?ler_addl ?ler_addr norm_ge0.
Qed.

Fact the_range_of_the_singular_values : Goals.the_range_of_the_singular_values.
Proof. by start; rewrite singular_ge0 singular_le_spectral spectral_ge0. Qed.

Fact the_order_of_the_singular_values : Goals.the_order_of_the_singular_values.
Proof. by start; apply: singular_sorted; lia. Qed.

Fact the_singular_values_of_a_multiple : Goals.the_singular_values_of_a_multiple.
Proof. by start; exact: singularZ. Qed.

Fact the_singular_values_of_a_positive_semi_definite_matrix :
  Goals.the_singular_values_of_a_positive_semi_definite_matrix.
Proof. by start; rewrite singular_semidefinite ?prednK. Qed.

Fact the_singular_values_of_the_inverse : Goals.the_singular_values_of_the_inverse.
Proof.
start; have uA := unit_det h1; have pd : definite (A^T *m A).
  by apply: invertible_definite (gram_semidefinite A) _; rewrite det_mulmx det_tr mulf_neq0.
apply/eqP; rewrite -(@eqr_expn2 _ 2) ?mulr_ge0 ?singular_ge0 ?ler01 // exprMn -singular_tr !singular_gram trmxK expr1n.
rewrite -(@inverse_unique _ _ (A^T *m A) (invmx A *m _)); last by rewrite mulmxA mulmxK // -trmx_mul mulVmx // trmx1.
by apply/eqP; rewrite -[RHS](@eigen_inverse _ _ _ k.-1 pd) ?prednK //; congr (_ * eigen _ _); lia.
Qed.

Fact the_singular_values_of_a_low_rank_matrix : Goals.the_singular_values_of_a_low_rank_matrix.
Proof. by start; rewrite singular_past // -ltnS prednK. Qed.

Fact the_singular_values_of_a_product : Goals.the_singular_values_of_a_product.
Proof. by start; exact: singularMr. Qed.

Fact the_singular_values_of_a_product_from_the_right : Goals.the_singular_values_of_a_product_from_the_right.
Proof. by start; exact: singularMl. Qed.

Fact the_singular_values_of_a_product_from_below : Goals.the_singular_values_of_a_product_from_below.
Proof.
start; rewrite singular_from_below mulrC -(singular_tr (A *m B)) trmx_mul.
by rewrite -(singular_tr A) -(singular_tr B) singular_from_below.
Qed.

Fact weyls_perturbation_theorem_for_singular_values : Goals.weyls_perturbation_theorem_for_singular_values.
Proof.
start; have near (X Y : 'M[R]_(m, n)) : singular X k.-1 - singular Y k.-1 <= spectral (X - Y).
  by have := singularD (X - Y) Y 0 k.-1; rewrite subrK spectral_singular ler_subl_addr.
by rewrite ler_norml ler_oppl opprB near -spectralN opprB near.
Qed.

Fact weyls_inequality_for_singular_values : Goals.weyls_inequality_for_singular_values.
Proof.
start; have -> : (absz (Posz j + Posz k - Posz 1)%R).-1 = (j.-1 + k.-1)%N by lia.
exact: singularD.
Qed.

Fact the_definition_of_the_nuclear_norm : Goals.the_definition_of_the_nuclear_norm.
Proof. by start; rewrite from_one (nuclear_singular (rank_le_min A)). Qed.

Fact the_frobenius_norm_from_the_singular_values : Goals.the_frobenius_norm_from_the_singular_values.
Proof. by start; rewrite from_one sqr_norm singular_frobenius. Qed.

Fact the_determinant_from_the_singular_values : Goals.the_determinant_from_the_singular_values.
Proof.
start; apply/eqP; rewrite from_one -(@eqr_expn2 _ 2) ?prodr_ge0 // => [|i _]; last exact: singular_ge0.
rewrite real_normK ?num_real // expr2 -{1}det_tr -det_mulmx eigen_det ?tr_gram // -prodrXl.
by apply/eqP/eq_bigr => i _; rewrite singular_gram.
Qed.

Fact von_neumanns_trace_inequality : Goals.von_neumanns_trace_inequality.
Proof.
start; rewrite from_one ler_norml ler_oppl von_neumann -dotNl -scaleN1r (le_trans (von_neumann _ _)) //.
by apply: ler_sum => i _; rewrite singularZ normrN1 mul1r.
Qed.

Fact mirskys_inequality : Goals.mirskys_inequality.
Proof. by start; rewrite from_one sqr_norm mirsky. Qed.

Fact the_eckart_young_theorem : Goals.the_eckart_young_theorem.
Proof.
start; rewrite sqr_norm (le_trans _ (mirsky A B)) // addn1 big_add1 /= big_geq_mkord big_mkcond.
apply: ler_sum => i _ /=; case: ifP => [ki|_]; last exact: sqr_ge0.
by rewrite (singular_past (leq_trans h1 ki)) subr0.
Qed.

Fact the_eigenvalues_of_a_matrix_with_an_upper_bound : Goals.the_eigenvalues_of_a_matrix_with_an_upper_bound.
Proof.
start; case/loewnerP: h1 => sym _ le; apply: (@eigen_le _ _ A _ t 0 0); rewrite ?prednK ?mxrank0 // => x _.
by rewrite -form1 -formZ.
Qed.

Fact the_eigenvalues_of_a_matrix_with_a_lower_bound : Goals.the_eigenvalues_of_a_matrix_with_a_lower_bound.
Proof.
start; case/loewnerP: (h1) => _ sym _; have := eigen_ge0 k.-1 h1.2.
by rewrite -scaleNr eigen_shifted ?prednK // subr_ge0.
Qed.
