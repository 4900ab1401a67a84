(** Norms. *)
From RankProof Require Import Kronecker.
From RankProof Require Goals.

Section ColumnSums.
Context {R : rcfType}.

Lemma one_norm_ge0 m n (A : 'M[R]_(m, n)) : 0 <= one_norm A.
Proof. by rewrite /one_norm; elim/big_rec: _ => // j x _ x0; rewrite le_maxr x0 orbT. Qed.
Lemma column_le m n (A : 'M[R]_(m, n)) j : \sum_i `|A i j| <= one_norm A.
Proof. exact: (le_maximum (fun j => \sum_i `|A i j|) 0 (mem_index_enum j)). Qed.
Lemma one_norm_le m n (A : 'M[R]_(m, n)) c : 0 <= c -> (forall j, \sum_i `|A i j| <= c) -> one_norm A <= c.
Proof. by move=> c0 le; rewrite /one_norm; elim/big_rec: _ => // j x _ xc; rewrite le_maxl le. Qed.
Lemma row_le m n (A : 'M[R]_(m, n)) i : \sum_j `|A i j| <= infinity_norm A.
Proof. by have := column_le A^T i; under eq_bigr do rewrite mxE. Qed.

Lemma one_normZ m n t (A : 'M[R]_(m, n)) : one_norm (t *: A) = `|t| * one_norm A.
Proof.
rewrite /one_norm; elim/big_rec2: _ => [|j x y _ ->]; rewrite ?mulr0 // maxr_pmulr // mulr_sumr.
by congr (Num.max _ _); apply: eq_bigr => i _; rewrite mxE normrM.
Qed.
Lemma one_normD m n (A B : 'M[R]_(m, n)) : one_norm (A + B) <= one_norm A + one_norm B.
Proof.
apply: one_norm_le => [|j]; rewrite ?addr_ge0 ?one_norm_ge0 // (le_trans _ (ler_add (column_le A j) (column_le B j))) //.
by rewrite -big_split ler_sum // => i _; rewrite mxE ler_norm_add.
Qed.
Lemma one_normM m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) : one_norm (A *m B) <= one_norm A * one_norm B.
Proof.
apply: one_norm_le => [|j]; rewrite ?mulr_ge0 ?one_norm_ge0 // (le_trans _ (ler_wpmul2l (one_norm_ge0 A) (column_le B j))) //.
apply: (@le_trans _ _ (\sum_i \sum_k `|A i k * B k j|)); first by apply: ler_sum => i _; rewrite mxE ler_norm_sum.
rewrite exchange_big mulr_sumr ler_sum // => k _; under eq_bigr do rewrite normrM.
by rewrite -mulr_suml ler_wpmul2r ?column_le.
Qed.
Lemma scaled_le m n (t c : R) (A : 'M[R]_(m, n)) :
  0 <= t -> 0 <= c -> (forall j, t * (\sum_i `|A i j|) <= c) -> t * one_norm A <= c.
Proof. by move=> t0 c0 le; rewrite /one_norm; elim/big_rec: _ => [|j x _ xc]; rewrite ?mulr0 // maxr_pmulr // le_maxl le. Qed.
Lemma one_norm_tensor m n p q (A : 'M[R]_(m, n)) (B : 'M_(p, q)) : one_norm (A *t B) = one_norm A * one_norm B.
Proof.
have sums k l : \sum_i `|(A *t B) i (mxtens_index (k, l))| = (\sum_i `|A i k|) * \sum_j `|B j l|.
  by rewrite mulr_sum; apply: eq_bigr => i _; rewrite mxE mxtens_indexK normrM.
apply: le_both.
  apply: one_norm_le => [|j]; rewrite ?mulr_ge0 ?one_norm_ge0 //; case: (mxtens_indexP j) => k l.
  by rewrite sums ler_pmul ?column_le ?sumr_ge0.
apply: scaled_le => [||l]; rewrite ?one_norm_ge0 // mulrC; apply: scaled_le => [||k]; rewrite ?one_norm_ge0 ?sumr_ge0 //.
by rewrite mulrC -sums column_le.
Qed.
Lemma one_norm_vector n (x : 'cV[R]_n) : one_norm x = \sum_i `|x i 0|.
Proof. by rewrite /one_norm big_ord_recl big_ord0 max_l // sumr_ge0. Qed.
Lemma entry_le_infinity n (x : 'cV[R]_n) i : `|x i 0| <= infinity_norm x.
Proof. by have := row_le x i; rewrite big_ord1. Qed.
Lemma infinity_le n (x : 'cV[R]_n) c : 0 <= c -> (forall i, `|x i 0| <= c) -> infinity_norm x <= c.
Proof. by move=> c0 le; apply: one_norm_le => // i; rewrite big_ord1 mxE. Qed.

Lemma square_le_sqnorm m n (A : 'M[R]_(m, n)) i j : A i j ^+ 2 <= sqnorm A.
Proof. by rewrite -real_normK ?num_real // -sqr_norm squares_le // (le_trans (entry_le_spectral A i j)) ?spectral_le_norm. Qed.
End ColumnSums.

Fact the_spectral_norm_is_not_negative : Goals.the_spectral_norm_is_not_negative.
Proof. by start; exact: spectral_ge0. Qed.

Fact the_spectral_norm_of_a_multiple : Goals.the_spectral_norm_of_a_multiple.
Proof. by start; exact: spectralZ. Qed.

Fact the_triangle_inequality_for_the_spectral_norm : Goals.the_triangle_inequality_for_the_spectral_norm.
Proof. by start; exact: triangles spectralZ spectralD. Qed.

Fact the_spectral_norm_is_submultiplicative : Goals.the_spectral_norm_is_submultiplicative.
Proof. by start; exact: spectralM. Qed.

Fact the_spectral_norm_of_a_kronecker_product : Goals.the_spectral_norm_of_a_kronecker_product.
Proof. by start; exact: tensor_spectral. Qed.

Fact the_nuclear_norm_is_not_negative : Goals.the_nuclear_norm_is_not_negative.
Proof. by start; exact: nuclear_ge0. Qed.

Fact the_nuclear_norm_of_a_multiple : Goals.the_nuclear_norm_of_a_multiple.
Proof. by start; exact: nuclearZ. Qed.

Fact the_triangle_inequality_for_the_nuclear_norm : Goals.the_triangle_inequality_for_the_nuclear_norm.
Proof. by start; exact: triangles nuclearZ nuclearD. Qed.

Fact the_nuclear_norm_is_submultiplicative : Goals.the_nuclear_norm_is_submultiplicative.
Proof.
start; rewrite (le_trans (nuclearMl A B)) // ler_wpmul2r ?nuclear_ge0 //.
exact: le_trans (spectral_le_norm A) (norm_le_nuclear A).
Qed.

Fact the_nuclear_norm_of_a_kronecker_product : Goals.the_nuclear_norm_of_a_kronecker_product.
Proof. by start; exact: tensor_nuclear. Qed.

Fact the_1_norm_is_not_negative : Goals.the_1_norm_is_not_negative.
Proof. by start; exact: one_norm_ge0. Qed.

Fact the_1_norm_of_a_multiple : Goals.the_1_norm_of_a_multiple.
Proof. by start; exact: one_normZ. Qed.

Fact the_triangle_inequality_for_the_1_norm : Goals.the_triangle_inequality_for_the_1_norm.
Proof. by start; exact: triangles (@one_normZ _ _ _) (@one_normD _ _ _). Qed.

Fact the_1_norm_is_submultiplicative : Goals.the_1_norm_is_submultiplicative.
Proof. by start; exact: one_normM. Qed.

Fact the_1_norm_of_a_kronecker_product : Goals.the_1_norm_of_a_kronecker_product.
Proof. by start; exact: one_norm_tensor. Qed.

Fact the_infinity_norm_is_not_negative : Goals.the_infinity_norm_is_not_negative.
Proof. by start; exact: one_norm_ge0. Qed.

Fact the_infinity_norm_of_a_multiple : Goals.the_infinity_norm_of_a_multiple.
Proof. by start; rewrite /infinity_norm linearZ one_normZ. Qed.

Fact the_triangle_inequality_for_the_infinity_norm : Goals.the_triangle_inequality_for_the_infinity_norm.
Proof. by start; rewrite /infinity_norm linearD; exact: triangles (@one_normZ _ _ _) (@one_normD _ _ _). Qed.

Fact the_infinity_norm_is_submultiplicative : Goals.the_infinity_norm_is_submultiplicative.
Proof. by start; rewrite /infinity_norm trmx_mul mulrC one_normM. Qed.

Fact the_infinity_norm_of_a_kronecker_product : Goals.the_infinity_norm_of_a_kronecker_product.
Proof. by start; rewrite /infinity_norm trmx_tens one_norm_tensor. Qed.

Fact the_cauchy_schwarz_inequality : Goals.the_cauchy_schwarz_inequality.
Proof. by start; exact: cauchy_schwarz. Qed.

Fact the_triangle_inequality : Goals.the_triangle_inequality.
Proof. by start; exact: triangles normZ (@norm_triangle _ _ _). Qed.

Fact the_frobenius_norm_of_a_multiple : Goals.the_frobenius_norm_of_a_multiple.
Proof. by start; exact: normZ. Qed.

Fact the_frobenius_norm_of_a_product : Goals.the_frobenius_norm_of_a_product.
Proof. by start; rewrite normMl normMr. Qed.

Fact the_frobenius_norm_of_a_product_from_below : Goals.the_frobenius_norm_of_a_product_from_below.
Proof. by start; rewrite (minn_idPr h1) norm_from_below. Qed.

Fact the_frobenius_norm_of_an_entrywise_product : Goals.the_frobenius_norm_of_an_entrywise_product.
Proof.
start; apply: ler_squares; rewrite ?mulr_ge0 ?norm_ge0 // exprMn !sqr_norm {2}/sqnorm /dot mulr_suml.
apply: ler_sum => i _; rewrite mulr_suml; apply: ler_sum => j _.
by rewrite mxE mulrACA; apply: ler_wpmul2l; [exact: sqr_ge0 | exact: square_le_sqnorm].
Qed.

Fact the_spectral_norm_of_an_entrywise_product : Goals.the_spectral_norm_of_an_entrywise_product.
Proof.
start; apply: spectral_le => [|x y x1 y1]; first by rewrite mulr_ge0 ?spectral_ge0.
have unit q (z : 'cV[R]_q) : sqnorm z = 1 -> norm (diag_mx z^T) = 1.
  move=> z1; rewrite -sqrtr1 -z1 /norm /sqnorm dot_trace tr_diag_mx mulmx_diag mxtrace_diag.
  by congr Num.sqrt; apply: eq_bigr => i _; rewrite big_ord1 !mxE.
have -> : dot (hadamard A B) (x *m y^T) = dot (diag_mx x^T *m A) (B *m diag_mx y^T).
  by rewrite mul_diag_mx mul_mx_diag; do 2![apply: eq_bigr => ? _]; rewrite !mxE big_ord1 !mxE; by_ring.
apply: le_trans (ler_norm _) (le_trans (cauchy_schwarz _ _) _); rewrite ler_pmul ?norm_ge0 //.
  by rewrite (le_trans (normMr _ _)) // unit // mul1r.
by rewrite (le_trans (normMl _ _)) // unit // mulr1.
Qed.

Fact the_nuclear_norm_of_a_product : Goals.the_nuclear_norm_of_a_product.
Proof. by start; rewrite nuclearMl -nuclear_tr trmx_mul mulrC -spectral_tr -(nuclear_tr A) nuclearMl. Qed.

Fact holders_inequality_for_schatten_norms : Goals.holders_inequality_for_schatten_norms.
Proof.
start; apply: nuclear_le => Y /(spectral_le ler01) Y1; rewrite dotC dot_mull.
rewrite (le_trans (ler_norm _)) // (le_trans (cauchy_schwarz _ _)) // mulrC ler_wpmul2r ?norm_ge0 //.
by rewrite (le_trans (normMr _ _)) // norm_tr ler_pimulr ?norm_ge0.
Qed.

Fact the_nuclear_norm_is_dual_to_the_spectral_norm : Goals.the_nuclear_norm_is_dual_to_the_spectral_norm.
Proof. by start; exact: dot_le_dual. Qed.

Fact the_trace_is_below_the_nuclear_norm : Goals.the_trace_is_below_the_nuclear_norm.
Proof. by start; have := dot_le_dual 1%:M A; rewrite spectral1 // mul1r dot_trace mul1mx mxtrace_tr. Qed.

Fact the_nuclear_norm_of_a_positive_semi_definite_matrix : Goals.the_nuclear_norm_of_a_positive_semi_definite_matrix.
Proof. by start; exact: nuclear_semidefinite. Qed.

Fact the_spectral_norm_is_below_the_frobenius_norm : Goals.the_spectral_norm_is_below_the_frobenius_norm.
Proof. by start; exact: spectral_le_norm. Qed.

Fact the_frobenius_norm_is_below_the_nuclear_norm : Goals.the_frobenius_norm_is_below_the_nuclear_norm.
Proof. by start; exact: norm_le_nuclear. Qed.

Fact the_frobenius_norm_and_the_rank : Goals.the_frobenius_norm_and_the_rank.
Proof.
start; rewrite sqr_norm (sqnorm_singular (leqnn _)) -sum_const ler_sum // => i _.
by rewrite squares_le ?singular_ge0 ?singular_le_spectral.
Qed.

Fact the_nuclear_norm_and_the_rank : Goals.the_nuclear_norm_and_the_rank.
Proof.
start; rewrite sqr_norm (sqnorm_singular (leqnn _)) (nuclear_singular (leqnn _)).
have := @sums_cauchy _ (\rank A) (fun=> 1) (singular A); rewrite sum_const expr1n mulr1.
by under eq_bigr do rewrite mul1r.
Qed.

Fact the_spectral_norm_of_the_identity : Goals.the_spectral_norm_of_the_identity.
Proof. by start; exact: spectral1. Qed.

Fact the_spectral_norm_of_a_gram_matrix : Goals.the_spectral_norm_of_a_gram_matrix.
Proof. by start; rewrite !spectral_singular singular_gram (singular_semidefinite (gram_semidefinite A)). Qed.

Fact the_spectral_norm_of_a_power : Goals.the_spectral_norm_of_a_power.
Proof.
start; elim: k {k_from1 h1 h2} => [|k IH]; first by rewrite spectral1.
by rewrite /= exprS (le_trans (spectralM _ _)) // ler_wpmul2l ?spectral_ge0.
Qed.

Fact the_spectral_norm_bounds_the_gram_matrix : Goals.the_spectral_norm_bounds_the_gram_matrix.
Proof. by start; have := gram_bound A^T; rewrite trmxK spectral_tr; split=> //; exact: gram_bound. Qed.

Fact the_spectral_norm_from_the_gram_matrix : Goals.the_spectral_norm_from_the_gram_matrix.
Proof. by start; exact: gram_least. Qed.

Fact the_spectral_norm_between_row_and_column_sums : Goals.the_spectral_norm_between_row_and_column_sums.
Proof.
start; have c0 : 0 <= one_norm A * infinity_norm A by rewrite mulr_ge0 ?one_norm_ge0.
rewrite -(sqr_sqrtr c0) squares_le ?spectral_ge0 //; apply: spectral_least (sqrtr_ge0 _) _ => x.
rewrite -sqrtrM // ler_wsqrtr // !sqnorm_vector.
apply: (@le_trans _ _ (\sum_i infinity_norm A * \sum_j `|A i j| * x j 0 ^+ 2)).
  apply: ler_sum => i _; apply: le_trans (ler_wpmul2r _ (row_le A i)); last first.
    by apply: sumr_ge0 => j _; rewrite mulr_ge0 ?sqr_ge0.
  have := sums_cauchy (fun j => Num.sqrt `|A i j|) (fun j => Num.sg (A i j) * (Num.sqrt `|A i j| * x j 0)).
  rewrite mxE; congr (_ ^+ 2 <= _ * _); apply: eq_bigr => j _; rewrite ?exprMn ?sqr_sqrtr //.
    by rewrite mulrCA (mulrA (Num.sqrt _)) -expr2 sqr_sqrtr // mulrA -numEsg.
  by rewrite sqr_sg; case: eqP => [->|_]; rewrite ?normr0 ?mul0r ?mul1r.
rewrite -mulr_sumr -mulrA [X in _ <= X]mulrCA; apply: (ler_wpmul2l (one_norm_ge0 _)).
rewrite exchange_big mulr_sumr ler_sum // => j _.
by rewrite -mulr_suml ler_wpmul2r ?sqr_ge0 ?column_le.
Qed.

Fact the_condition_number_is_at_least_one : Goals.the_condition_number_is_at_least_one.
Proof. by start; have := spectralM A (invmx A); rewrite mulmxV ?unit_det // spectral1. Qed.

Fact the_neumann_series : Goals.the_neumann_series.
Proof.
start; set X := invmx _; rewrite ler_pdivl_mulr ?subr_gt0 // mulrBr mulr1 ler_subl_addr.
have {1}-> : X = 1%:M + X *m A by rewrite -(mulVmx (unit_det h2)) -/X mulmxBr mulmx1 subrK.
by rewrite (le_trans (spectralD _ _)) // spectral1 // ler_add2l spectralM.
Qed.

Fact orthonormal_columns_keep_the_spectral_norm : Goals.orthonormal_columns_keep_the_spectral_norm.
Proof. by start; rewrite !spectral_singular singular_isometry. Qed.

Fact orthonormal_columns_keep_the_nuclear_norm : Goals.orthonormal_columns_keep_the_nuclear_norm.
Proof. by start; rewrite !(nuclear_singular (rank_leq_col _)); apply: eq_bigr => i _; exact: singular_isometry. Qed.

Fact an_entry_is_below_the_spectral_norm : Goals.an_entry_is_below_the_spectral_norm.
Proof.
start; rewrite -(prednK i_from1) in h1; rewrite -(prednK j_from1) in h2.
by rewrite (entryE A (Ordinal h1) (Ordinal h2)) entry_le_spectral.
Qed.

Fact the_euclidean_norm_and_the_1_norm : Goals.the_euclidean_norm_and_the_1_norm.
Proof.
start; rewrite spectral_vector one_norm_vector; split=> [|_].
  rewrite {1}[x]matrix_sum_delta (le_trans (norm_sum _ _)) // ler_sum // => i _.
  by rewrite big_ord1 normZ /norm sqnorm_delta sqrtr1 mulr1.
apply: ler_squares; rewrite ?mulr_ge0 ?sqrtr_ge0 // exprMn sqr_norm sqr_sqrtr ?ler0n // sqnorm_vector.
have := sums_cauchy (fun=> 1) (fun i => `|x i 0|); rewrite sum_const expr1n mulr1.
by congr (_ ^+ 2 <= _ * _); apply: eq_bigr => i _; rewrite ?mul1r ?real_normK ?num_real.
Qed.

Fact the_euclidean_norm_and_the_infinity_norm : Goals.the_euclidean_norm_and_the_infinity_norm.
Proof.
start; split=> [|_]; first by apply: infinity_le (spectral_ge0 _) _ => i; exact: entry_le_spectral.
apply: ler_squares; rewrite ?mulr_ge0 ?sqrtr_ge0 ?one_norm_ge0 // spectral_vector exprMn sqr_norm sqr_sqrtr ?ler0n //.
by rewrite sqnorm_vector -sum_const ler_sum // => i _; rewrite -real_normK ?num_real // squares_le ?entry_le_infinity.
Qed.

Fact holders_inequality : Goals.holders_inequality.
Proof.
start; rewrite only_dot one_norm_vector mulr_suml (le_trans (ler_norm_sum _ _ _)) // ler_sum // => i _.
by rewrite big_ord1 normrM ler_wpmul2l ?entry_le_infinity.
Qed.

Fact the_definition_of_the_1_norm : Goals.the_definition_of_the_1_norm.
Proof. by start; rewrite one_norm_vector from_one; apply: eq_bigr => i _; rewrite /= entry_vector. Qed.

Fact the_definition_of_the_infinity_norm : Goals.the_definition_of_the_infinity_norm.
Proof.
start; have [i -> top] := largestP (fun i => `|entry x i.-1 0|) n_from1.
apply: le_both; last by rewrite /= entry_vector entry_le_infinity.
by apply: infinity_le => // j; rewrite -entry_vector; exact: top.
Qed.
