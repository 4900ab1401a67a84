(** The Loewner order, and the traces and determinants of definite matrices. *)
From RankProof Require Import Kronecker.
From RankProof Require Goals.

Fact the_loewner_order_is_of_symmetric_matrices : Goals.the_loewner_order_is_of_symmetric_matrices.
Proof. by start; case/loewnerP: h1. Qed.

Fact the_definition_of_the_loewner_order : Goals.the_definition_of_the_loewner_order.
Proof. by start; case: h1. Qed.

Fact the_definition_of_the_strict_loewner_order : Goals.the_definition_of_the_strict_loewner_order.
Proof. by start. Qed.

Fact the_identity_is_positive_definite : Goals.the_identity_is_positive_definite.
Proof. by start; exact: definite1. Qed.

Fact a_gram_matrix_is_positive_semi_definite : Goals.a_gram_matrix_is_positive_semi_definite.
Proof. by start; exact: gram_semidefinite. Qed.

Fact a_sum_of_positive_semi_definite_matrices : Goals.a_sum_of_positive_semi_definite_matrices.
Proof. by start; exact: semidefiniteD. Qed.

Fact a_sum_with_a_positive_definite_matrix : Goals.a_sum_with_a_positive_definite_matrix.
Proof. by start; exact: definiteD. Qed.

Fact a_multiple_of_a_positive_semi_definite_matrix : Goals.a_multiple_of_a_positive_semi_definite_matrix.
Proof. by start; exact: semidefiniteZ. Qed.

Fact a_multiple_of_a_positive_definite_matrix : Goals.a_multiple_of_a_positive_definite_matrix.
Proof. by start; exact: definiteZ. Qed.

Fact a_convex_combination_of_positive_definite_matrices : Goals.a_convex_combination_of_positive_definite_matrices.
Proof.
start; move: h1 h3; rewrite le0r => /orP [/eqP ->|t0 _]; first by rewrite scale0r !add0r => /definiteZ; exact.
exact: definiteD (definiteZ t0 h4) (semidefiniteZ h2 (definite_semidefinite h5)).
Qed.

Fact a_congruent_matrix_is_positive_semi_definite : Goals.a_congruent_matrix_is_positive_semi_definite.
Proof. by start; exact: congruent_semidefinite. Qed.

Fact the_inverse_of_a_positive_definite_matrix : Goals.the_inverse_of_a_positive_definite_matrix.
Proof.
start; have [U [d [oU _ d0 ->]]] := definiteP h1; rewrite orthogonal_inverse //.
by apply: composed_definite (orthogonal_unit oU) _ => i /d0; rewrite invr_gt0.
Qed.

Fact the_pseudo_inverse_of_a_positive_semi_definite_matrix :
  Goals.the_pseudo_inverse_of_a_positive_semi_definite_matrix.
Proof.
start; have [U [d [oU _ d0 ->]]] := semidefiniteP h1; rewrite (@penrose_unique _ _ _ _ (composed U (fun i => (d i)^-1))).
  by apply: composed_semidefinite => i /d0; rewrite invr_ge0.
split; rewrite !composedM ?composed_tr //; apply: composed_ext => i _.
all: by have [->|di] := eqVneq (d i) 0; rewrite ?invr0 ?mulr0 // ?divff ?mulVf ?mul1r.
Qed.

Fact a_matrix_above_a_positive_semi_definite_one : Goals.a_matrix_above_a_positive_semi_definite_one.
Proof. by start; rewrite -(subrK A B); exact: semidefiniteD h1.2 h2. Qed.

Fact a_matrix_above_a_positive_definite_one : Goals.a_matrix_above_a_positive_definite_one.
Proof. by start; rewrite -(subrK A B) addrC; exact: definiteD h2 h1.2. Qed.

Fact an_invertible_positive_semi_definite_matrix : Goals.an_invertible_positive_semi_definite_matrix.
Proof. by start; exact: invertible_definite. Qed.

Fact the_schur_product_theorem : Goals.the_schur_product_theorem.
Proof.
start; split=> [|x]; first by rewrite -[in RHS]h1.1 -[in RHS]h2.1; apply/matrixP => i j; rewrite !mxE.
have := trace_product_ge0 (congruent_semidefinite (diag_mx x^T) h1) h2; rewrite -{1}h2.1 -dot_trace.
congr (_ <= _); apply: eq_bigr => i _; rewrite big_ord1 [X in _ * X]mxE mulr_sumr; apply: eq_bigr => j _.
by rewrite tr_diag_mx mul_mx_diag mul_diag_mx !mxE; by_ring.
Qed.

Fact a_kronecker_product_of_semi_definite_matrices : Goals.a_kronecker_product_of_semi_definite_matrices.
Proof. by start; exact: tensor_semidefinite. Qed.

Fact the_inverse_reverses_the_loewner_order : Goals.the_inverse_reverses_the_loewner_order.
Proof.
start; have [_ sym _] := (loewnerP A B).1 h2; have [P [d [uP AE BE]]] := pencil h1 sym.
have d1 i : (i < n)%N -> 1 <= d i.
  by rewrite -subr_ge0; apply: (@composed_ge0 _ _ P (fun i => d i - 1)); rewrite // -composedB -AE -BE; case: h2.
have d0 i (i_n : (i < n)%N) := lt_le_trans ltr01 (d1 i i_n).
rewrite AE BE !composed_inverse // => [|i _|i /d0/lt0r_neq0 //]; last exact: oner_neq0.
split; rewrite ?composed_tr // composedB; apply: composed_semidefinite => i i_n.
by rewrite subr_ge0 invr1 invf_le1 ?d0 ?d1.
Qed.

Fact a_positive_semi_definite_quadratic_form : Goals.a_positive_semi_definite_quadratic_form.
Proof. by start; rewrite only_form h1.2. Qed.

Fact the_cauchy_schwarz_inequality_for_a_quadratic_form : Goals.the_cauchy_schwarz_inequality_for_a_quadratic_form.
Proof. by start; rewrite !only_form form_cauchy. Qed.

Fact the_cauchy_schwarz_inequality_with_an_inverse : Goals.the_cauchy_schwarz_inequality_with_an_inverse.
Proof. by start; rewrite !only_form only_dot inverse_cauchy. Qed.

Fact the_trace_of_a_positive_semi_definite_matrix : Goals.the_trace_of_a_positive_semi_definite_matrix.
Proof. by start; exact: trace_ge0. Qed.

Fact the_trace_of_a_positive_definite_matrix : Goals.the_trace_of_a_positive_definite_matrix.
Proof.
start; have [U [d [oU _ d0 ->]]] := definiteP h1; rewrite composed_trace //.
by apply: lt_le_trans (d0 _ n_from1) (term_le_sum (Ordinal n_from1) (fun i => ltW (d0 _ (ltn_ord i)))).
Qed.

Fact the_trace_of_a_product_of_positive_semi_definite_matrices :
  Goals.the_trace_of_a_product_of_positive_semi_definite_matrices.
Proof.
start; split; first exact: trace_product_ge0.
rewrite -{1}h2.1 -dot_trace (le_trans (dot_le_nuclear B (spectral_bounds A))) // -!nuclear_semidefinite //.
by rewrite ler_wpmul2r ?nuclear_ge0 // (le_trans (spectral_le_norm A)) ?norm_le_nuclear.
Qed.

Fact the_trace_against_a_positive_semi_definite_matrix : Goals.the_trace_against_a_positive_semi_definite_matrix.
Proof. by start; rewrite -{1}h1.1 -dot_trace -nuclear_semidefinite ?dot_le_dual. Qed.

Fact the_trace_against_a_semi_definite_matrix_is_monotone : Goals.the_trace_against_a_semi_definite_matrix_is_monotone.
Proof. by start; exact: trace_monotone. Qed.

Fact the_arithmetic_and_harmonic_means_of_eigenvalues : Goals.the_arithmetic_and_harmonic_means_of_eigenvalues.
Proof.
start; have [U [d [oU _ d0 ->]]] := definiteP h1; rewrite orthogonal_inverse // !composed_trace //.
by apply: harmonic_mean => i; exact: d0.
Qed.

Fact the_cauchy_schwarz_inequality_in_the_loewner_order : Goals.the_cauchy_schwarz_inequality_in_the_loewner_order.
Proof.
start; apply/loewnerP; split=> [||y]; [by rewrite trmx_mul trmxK | exact: trZ h1.1 |].
by rewrite formZ only_form outer_mul dotZr (dotC x y) [X in _ <= X]mulrC inverse_cauchy.
Qed.

Fact the_determinant_of_a_positive_semi_definite_matrix : Goals.the_determinant_of_a_positive_semi_definite_matrix.
Proof. by start; exact: semidefinite_det. Qed.

Fact the_determinant_of_a_positive_definite_matrix : Goals.the_determinant_of_a_positive_definite_matrix.
Proof. by start; exact: definite_det. Qed.

Fact the_determinant_is_monotone : Goals.the_determinant_is_monotone.
Proof. by start; rewrite -(subrK A B) addrC; exact: det_monotone h1 h2.2. Qed.

Fact the_determinant_is_superadditive : Goals.the_determinant_is_superadditive.
Proof.
start; have sum := semidefinite_det (semidefiniteD h1 h2).
case: (shared_determinant h1 h2) => [[-> ->]|[d [d01 -> ->]]]; rewrite ?addr0 // -mulrDr ler_pimulr //.
have first (e : nat -> R) : (forall i, (i < n)%N -> 0 <= e i <= 1) -> \prod_(i < n) e i <= e 0%N.
  move=> e01; rewrite (bigD1 (Ordinal n_from1)) //= ler_pimulr //; first by case/andP: (e01 _ n_from1).
  by apply: le_trans (ler_prod _ (fun (i : 'I_n) _ => e01 i (ltn_ord i))) _; rewrite big1.
apply: le_trans (ler_add (first d d01) (first (fun i => 1 - d i) _)) _; last by rewrite addrC subrK.
by move=> i /d01; rewrite subr_ge0 ger_addl oppr_le0 andbC.
Qed.

Fact hadamards_inequality : Goals.hadamards_inequality.
Proof.
start; rewrite from_one /=; under eq_bigr do rewrite entryE.
have [->|/(invertible_definite h1) pd] := eqVneq (\det A) 0; first by apply: prodr_ge0 => i _; exact: diagonal_ge0.
have pos i : 0 < A i i by rewrite -dot_deltas pd.2 ?delta_neq0.
have scale i : (Num.sqrt (A i i))^-1 * (Num.sqrt (A i i))^-1 = (A i i)^-1 by rewrite -invfM -expr2 sqr_sqrtr // ltW.
have := det_le_trace (congruent_semidefinite (diag_mx (\row_i (Num.sqrt (A i i))^-1)) h1).
rewrite tr_diag_mx !det_mulmx mulrAC det_diag -big_split /= /mxtrace mul_mx_diag mul_diag_mx.
under eq_bigr do rewrite mxE scale; under [\sum_i _]eq_bigr => i _ do rewrite !mxE mulrAC scale (mulVf (lt0r_neq0 (pos i))).
by rewrite sum_const mulr1 divff ?pnatr_eq0 -?lt0n // expr1n prodfV ler_pdivr_mull ?mulr1 // prodr_gt0.
Qed.

Fact fischers_inequality : Goals.fischers_inequality.
Proof.
start; rewrite -/(block_mx A B B^T C) in h1 *.
have corner q (X : 'M_(m, q)) (Y : 'M_(n, q)) : semidefinite (X^T *m (A *m X + B *m Y) + Y^T *m (B^T *m X + C *m Y)).
  by have := congruent_semidefinite (col_mx X Y) h1; rewrite -mulmxA mul_block_col tr_col_mx mul_row_col.
have := corner _ 1%:M 0; have := corner _ 0 1%:M; rewrite !trmx0 !trmx1 !(mul0mx, mulmx0, addr0, add0r, mul1mx, mulmx1) => c a.
have [->|/(invertible_definite h1) pd] := eqVneq (\det (block_mx A B B^T C)) 0; first by rewrite mulr_ge0 ?semidefinite_det.
have uA : A \in unitmx.
  apply: definite_unit; split=> [|x x0]; first exact: a.1.
  have := pd.2 (col_mx x 0); rewrite col_mx_eq0 (negPf x0) -!only_dot mul_block_col tr_col_mx mul_row_col.
  by rewrite trmx0 mul0mx mulmx0 !addr0; exact.
have := corner _ (- (invmx A *m B)) 1%:M; rewrite !mulmxN mulKVmx // !mulmx1 addNr mulmx0 add0r trmx1 mul1mx addrC mulmxA => rest.
have := congruent_semidefinite (invmx A *m B) a; rewrite -mulmxA mulKVmx // trmx_mul trmx_inv a.1.
by move/(det_monotone rest); rewrite subrK schur_first //; apply: ler_wpmul2l; exact: semidefinite_det.
Qed.
