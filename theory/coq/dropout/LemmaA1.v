(** Lemma A.1: one dropout layer adds a sum over its units. *)
From RankProof Require Export Means Norms.

Section LemmaA1.
Context {R : rcfType}.

Lemma lemma_a1 (theta : R) d1 r d2 (U : 'M[R]_(d2, r)) (V : 'M[R]_(r, d1))
    (E : ('cV[R]_d1 -> R) -> R) (S : 'M[R]_d1) :
  linear_mean E -> is_root S (matrix_mean E (fun x => x *m x^T)) ->
  E (fun x => mask_mean theta (fun b => sqnorm (U *m diag_mx b *m V *m x)))
  = theta ^+ 2 * E (fun x => sqnorm (U *m V *m x))
    + (theta - theta ^+ 2) * \sum_j sqnorm (col j U) * sqnorm (S *m (row j V)^T).
Proof.
move=> Elin root; pose G := V^T *m diagonal_part (U^T *m U) *m V.
have -> : \sum_j sqnorm (col j U) * sqnorm (S *m (row j V)^T) = E (fun x => dot G (x *m x^T)).
  rewrite (mean_dot Elin) -(root_gram root) dot_conjugated -gram_mul dot_diagonal.
  apply: eq_bigr => j _; rewrite -sqnorm_tr tr_col sqnorm_row trmxK -sqnorm_tr trmx_mul trmxK.
  by rewrite {1}root.1.1 -row_mul sqnorm_row.
rewrite -!(meanZ Elin) -(meanD Elin); apply: (mean_ext Elin) => x.
rewrite dot_conjugated -gram_mul -mulmxA sqnorm_mul.
rewrite -(masked_quadratic (mask_linear theta) (@mask_second _ theta _)).
by apply: (mean_ext (mask_linear theta)) => b; rewrite -sqnorm_mul !mulmxA.
Qed.
End LemmaA1.
