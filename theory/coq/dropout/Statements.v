(** The claims whose goals are generated from their statements, and have no optimum. *)
From RankProof Require Import LemmaA1 LemmaA3 Families.
From RankProof Require Goals LawGoals.

Fact dropout_lemma_a3 : Goals.dropout_lemma_a3.
Proof. by start; rewrite -!scalemxAl (lemma_a3 r h1).2. Qed.

Fact dropout_lemma_a1 : LawGoals.dropout_lemma_a1.
Proof.
start; have lin := moments_linear mu_ Sigma_ mathcalDx__sort; set E := with_moments _ _ _ in h1 lin *.
have := root_is_root h5; rewrite {2}h1 => /(lemma_a1 theta_ U V lin) lemma.
rewrite /bernoulli masks_commute //; apply: etrans (etrans _ lemma) _.
  by apply: (mean_ext lin) => x; apply: (mean_ext (mask_linear _)) => b; rewrite trmxK sqr_spectral.
congr (_ * _ + _ * _); first by apply: (mean_ext lin) => x; rewrite sqr_spectral.
by rewrite from_one; apply: eq_bigr => j _; rewrite !sqr_spectral column_atE row_atE.
Qed.

Fact dropout_recursion_step : LawGoals.dropout_recursion_step.
Proof.
start; have lin := moments_linear mu_ Sigma_ mathcalDz__sort; set E := with_moments _ _ _ in h1 lin *.
rewrite -mulmxDl -mulmxDr addrA diagonalE [P + N]addrC h1 subrK; apply: dot_all => G.
rewrite -(mean_dot (bernoulli_linear _)); under (mean_ext (bernoulli_linear theta_)) => b do rewrite -(mean_dot lin).
rewrite /bernoulli masks_commute // -dot_conjugated dotDr dotZr -dot_diagonalC -!(mean_dot lin) -(meanZ lin) -(meanD lin).
apply: (mean_ext lin) => z; set V := (1 / theta_) *: W.
under (mean_ext (mask_linear theta_)) => b do rewrite trmxK -(mulmxA V) gram_mul -dot_conjugated.
rewrite (masked_quadratic (mask_linear _) (@mask_second _ theta_ _)) dot_diagonalC [in RHS]dot_diagonalC.
by rewrite /V [_^T]linearZ /= -!scalemxAl -scalemxAr !dotZl h2; by_field.
Qed.
