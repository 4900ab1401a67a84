(** Inverses, powers, determinants and ranks. *)
From RankProof Require Import Kronecker.
From RankProof Require Goals.

Lemma matrix_powerD (R : rcfType) n (A : 'M[R]_n) j k : matrix_power A (j + k) = matrix_power A j *m matrix_power A k.
Proof. by elim: j => [|j IH]; rewrite ?mul1mx // addSn /= IH mulmxA. Qed.

Fact the_definition_of_the_inverse : Goals.the_definition_of_the_inverse.
Proof. by start; rewrite mulmxV ?mulVmx ?unit_det. Qed.

Fact uniqueness_of_the_inverse : Goals.uniqueness_of_the_inverse.
Proof. by start; exact: inverse_unique. Qed.

Fact the_penrose_equations : Goals.the_penrose_equations.
Proof. by start; have [[]] := pseudo_inverse_penrose A. Qed.

Fact uniqueness_of_the_pseudo_inverse : Goals.uniqueness_of_the_pseudo_inverse.
Proof. by start; exact: penrose_unique. Qed.

Fact a_one_sided_inverse_of_a_square_matrix : Goals.a_one_sided_inverse_of_a_square_matrix.
Proof. by start; exact: mulmx1C. Qed.

Fact the_inverse_of_a_kronecker_product : Goals.the_inverse_of_a_kronecker_product.
Proof. by start; apply: inverse_unique; rewrite tensmx_mul !mulmxV ?tensor1 // unit_det. Qed.

Fact the_pseudo_inverse_of_a_kronecker_product : Goals.the_pseudo_inverse_of_a_kronecker_product.
Proof. by start; exact: tensor_pseudo_inverse. Qed.

Fact the_definition_of_a_matrix_power : Goals.the_definition_of_a_matrix_power.
Proof. by start; rewrite h1 {1}matrix_powerD addn1 /= mulmx1. Qed.

Fact the_product_of_two_matrix_powers : Goals.the_product_of_two_matrix_powers.
Proof. by start; rewrite h1 matrix_powerD. Qed.

Fact the_definition_of_the_matrix_square_root : Goals.the_definition_of_the_matrix_square_root.
Proof. by start; exact: root_squared. Qed.

Fact uniqueness_of_the_matrix_square_root : Goals.uniqueness_of_the_matrix_square_root.
Proof. by start; rewrite -h2 root_unique. Qed.

Fact the_inverse_square_root : Goals.the_inverse_square_root.
Proof.
start; have [U [d [oU _ d0 ->]]] := definiteP h1; rewrite !function_of_composed // !composedM // (composed1 oU).
by split; apply: composed_ext => i /d0 di; rewrite ?mulVf ?divff // gt_eqF // sqrtr_gt0.
Qed.

Fact the_determinant_of_the_identity : Goals.the_determinant_of_the_identity.
Proof. by start; exact: det1. Qed.

Fact the_determinant_of_a_product : Goals.the_determinant_of_a_product.
Proof. by start; exact: det_mulmx. Qed.

Fact the_determinant_of_a_factored_matrix : Goals.the_determinant_of_a_factored_matrix.
Proof. by start; rewrite h1 det_mulmx. Qed.

Fact the_determinant_of_the_inverse : Goals.the_determinant_of_the_inverse.
Proof. by start; rewrite det_inv mulVf. Qed.

Fact the_determinant_of_a_multiple : Goals.the_determinant_of_a_multiple.
Proof. by start; exact: detZ. Qed.

Fact the_determinant_of_a_power : Goals.the_determinant_of_a_power.
Proof. by start; elim: k {k_from0 h1} => [|k IH]; rewrite ?det1 //= det_mulmx IH exprS. Qed.

Fact the_determinant_of_a_kronecker_product : Goals.the_determinant_of_a_kronecker_product.
Proof. by start; rewrite mulnC resized_id; exact: tensor_det. Qed.

Fact a_matrix_with_an_inverse_has_a_determinant_other_than_zero :
  Goals.a_matrix_with_an_inverse_has_a_determinant_other_than_zero.
Proof. by start; rewrite -unitfE -unitmxE; case: (mulmx1_unit h1). Qed.

Fact sylvesters_determinant_identity : Goals.sylvesters_determinant_identity.
Proof. by start; rewrite determinant_lemma ?unitmx1 // det1 mul1r invmx1 mulmx1. Qed.

Fact the_matrix_determinant_lemma : Goals.the_matrix_determinant_lemma.
Proof. by start; exact/determinant_lemma/unit_det. Qed.

Fact schurs_determinant_formula : Goals.schurs_determinant_formula.
Proof. by start; exact/schur_first/unit_det. Qed.

Fact schurs_determinant_formula_from_the_last_block : Goals.schurs_determinant_formula_from_the_last_block.
Proof. by start; exact/schur_last/unit_det. Qed.

Fact the_determinant_of_a_bordered_matrix : Goals.the_determinant_of_a_bordered_matrix.
Proof. by start; rewrite [LHS]schur_first ?unit_det // det_mx11 /only_entry; move: (_ *m x) => z; rewrite !mxE. Qed.

Fact the_determinant_of_a_block_triangular_matrix : Goals.the_determinant_of_a_block_triangular_matrix.
Proof. by start; exact: det_ublock. Qed.

Fact the_range_of_the_rank : Goals.the_range_of_the_rank.
Proof. by start; rewrite rank_le_min. Qed.

Fact the_rank_of_a_sum : Goals.the_rank_of_a_sum.
Proof. by start; exact: mxrank_add. Qed.

Fact the_rank_of_a_product : Goals.the_rank_of_a_product.
Proof. by start; rewrite leq_min mxrankM_maxl mxrankM_maxr. Qed.

Fact the_rank_of_a_multiple : Goals.the_rank_of_a_multiple.
Proof. by start; exact: mxrank_scale. Qed.

Fact the_rank_of_a_gram_matrix : Goals.the_rank_of_a_gram_matrix.
Proof.
start; have same k : (k < \rank (A^T *m A))%N = (k < \rank A)%N.
  have [kn|nk] := ltnP k n; last by rewrite !ltnNge !(leq_trans (rank_leq_col _)).
  rewrite -!singular_gt0 (singular_semidefinite (gram_semidefinite A)) // -singular_gram.
  by rewrite !lt_def sqr_ge0 singular_ge0 sqrf_eq0.
by apply/eqP; rewrite eqn_leq mxrankM_maxr leqNgt -same ltnn.
Qed.

Fact sylvesters_rank_inequality : Goals.sylvesters_rank_inequality.
Proof. by start; have := mxrank_mul_min A B; move: (\rank A) (\rank B) (\rank (A *m B)); lia. Qed.

Fact the_rank_of_an_invertible_matrix : Goals.the_rank_of_an_invertible_matrix.
Proof. by start; exact/mxrank_unit/unit_det. Qed.

Fact the_rank_of_a_projection : Goals.the_rank_of_a_projection.
Proof. by start; rewrite (pseudo_inverse_penrose A).2. Qed.

Fact the_rank_of_a_kronecker_product : Goals.the_rank_of_a_kronecker_product.
Proof.
start; apply/eqP; rewrite -(eqr_nat R) natrM -!(pseudo_inverse_penrose _).2.
by rewrite tensor_pseudo_inverse tensmx_mul tensor_trace.
Qed.

Fact the_next_power : Goals.the_next_power.
Proof. by start; rewrite h1 addn1 exprSr. Qed.

Fact the_definition_of_the_sign : Goals.the_definition_of_the_sign.
Proof. by start; rewrite -normrEsg; split=> //; case: sgzP. Qed.

Fact the_sign_of_a_positive_number : Goals.the_sign_of_a_positive_number.
Proof. by start; exact: gtr0_sgz. Qed.

Fact the_sign_is_monotone : Goals.the_sign_is_monotone.
Proof.
start; case: (sgzP a) h1 => [->|a0|a0]; case: (sgzP b) => // b0; rewrite ?b0 leNgt ?a0 ?b0 //.
by rewrite (lt_trans b0 a0).
Qed.

Fact the_arithmetic_and_harmonic_means : Goals.the_arithmetic_and_harmonic_means.
Proof.
by start; rewrite !from_one; under [X in _ * X]eq_bigr do rewrite mul1r; apply: harmonic_mean => i; exact/h1/in_range.
Qed.

Fact a_function_that_does_not_rise : Goals.a_function_that_does_not_rise.
Proof. by start; exact: h1. Qed.
