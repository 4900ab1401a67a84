(** Proposition 2.1: dropout adds an explicit regularizer to the loss.
    Both the average over masks and the sum over paths are quadratic forms in the input. Their matrices
    follow the same recursion from the last layer to the first. *)
From RankProof Require Export Means Norms NuProduct.

Section Prop21.
Context {R : rcfType} {m : nat}.
Implicit Types theta : R.

(** The matrix of the quadratic form x |-> E |output|^2. *)
Fixpoint gram theta n ds (N : network R m n ds) : 'M[R]_n :=
  match N with
  | Last _ W => W^T *m W
  | Layer _ _ _ W rest => W^T *m (gram theta rest + lambda theta *: diagonal_part (gram theta rest)) *m W
  end.

(** Its part that belongs to the set J. *)
Fixpoint subset_gram n ds (N : network R m n ds) (J : seq bool) : 'M[R]_n :=
  match N with
  | Last _ W => W^T *m W
  | Layer _ _ _ W rest =>
      let G := subset_gram rest (behead J) in W^T *m (if head false J then diagonal_part G else G) *m W
  end.

(** * The average over masks *)

Lemma masked_linear_mean theta n ds (N : network R m n ds) : linear_mean (masked_mean theta N).
Proof.
elim: N => [? W|? d ? W N IH] a f g h E /=; first exact: E.
by apply: mask_linear => b; apply: IH.
Qed.

Lemma masked_const theta n ds (N : network R m n ds) c : masked_mean theta N (fun=> c) = c.
Proof. by elim: N => //= ? d ? W N ->; rewrite mask_const. Qed.

Lemma masked_first theta n ds (N : network R m n ds) p Y (A : 'M_(n, p)) :
  masked_mean theta N (fun B => dot Y (B *m A)) = theta ^+ size ds * dot Y (network_map N *m A).
Proof.
elim: N A => [? W|? d ds' W N IH] A /=; first by rewrite mul1r.
rewrite exprSr -mulrA -mulmxA [dot Y _]dotC dot_mull dotC.
rewrite -(masked_linear (mask_linear theta) (@mask_first _ theta _)) -(meanZ (mask_linear theta)).
apply: (mean_ext (mask_linear theta)) => b; rewrite dotC -dot_mull dotC -IH.
by apply: (mean_ext (masked_linear_mean theta N)) => B; rewrite !mulmxA.
Qed.

Lemma masked_second theta n ds (N : network R m n ds) p (A : 'M_(n, p)) : theta != 0 ->
  masked_mean theta N (fun B => sqnorm (B *m A)) = theta ^+ (2 * size ds) * dot (gram theta N) (A *m A^T).
Proof.
move=> t0; elim: N A => [? W|? d ds' W N IH] A /=; first by rewrite mul1r sqnorm_mul.
rewrite (mean_ext (mask_linear theta) (fun b => theta ^+ (2 * size ds')
  * dot (gram theta N) ((diag_mx b *m (W *m A)) *m (diag_mx b *m (W *m A))^T))) => [|b].
  rewrite (meanZ (mask_linear theta)) (masked_quadratic (mask_linear theta) (@mask_second _ theta _)).
  by rewrite dot_conjugated -gram_mul dotDl dotZl mulnS exprD /lambda; by_field.
by rewrite -IH; apply: (mean_ext (masked_linear_mean theta N)) => B; rewrite !mulmxA.
Qed.

(** Eq. 10, for one data point. *)
Lemma masked_error theta n ds (N : network R m n ds) (x : 'cV_n) y : theta != 0 ->
  masked_mean theta N (fun B => sqnorm (y - theta ^- size ds *: (B *m x)))
  = sqnorm y - 2%:R * dot y (network_map N *m x) + dot (gram theta N) (x *m x^T).
Proof.
move=> t0; have lin := masked_linear_mean theta N; set c := theta ^- _.
rewrite (mean_ext lin (fun B => sqnorm y + (- 2%:R * c) * dot y (B *m x) + c ^+ 2 * sqnorm (B *m x))).
  rewrite !(meanD lin) !(meanZ lin) masked_const masked_first masked_second // mulnC exprM /c.
  by field; rewrite expf_neq0.
by move=> B; rewrite sqnormB sqnormZ dotZr; by_ring.
Qed.

Lemma dropout_loss_gram theta n E ds (N : network R m n ds) : linear_mean E -> theta != 0 ->
  dropout_loss theta E N = loss E (network_map N)
    + dot (gram theta N - (network_map N)^T *m network_map N) (input_moment E).
Proof.
move=> Elin t0; rewrite -(mean_dot Elin) -(meanD Elin); apply: (mean_ext Elin) => z.
by rewrite masked_error // sqnormB dotDl dotNl -sqnorm_mul; by_ring.
Qed.

(** * The sum over paths *)

Lemma dot_basis n (G : 'M[R]_n) i : dot G ((delta_mx i 0 : 'cV_n) *m (delta_mx i 0)^T) = G i i.
Proof. by rewrite trmx_delta mul_delta_mx dot_delta. Qed.

Lemma sum_paths n ds (N : network R m n ds) J p (A : 'M_(n, p)) :
  \sum_(t <- path_terms N J A) t ^+ 2 = dot (subset_gram N J) (A *m A^T).
Proof.
elim: N J p A => [? W|? d ds' W N IH] J p A /=; first by rewrite big_seq1 sqr_norm sqnorm_mul.
rewrite dot_conjugated -gram_mul; case: ifP => _ //.
rewrite big_allpairs_dep big_enum dot_diagonal; apply: eq_bigr => i _.
rewrite -dot_basis -IH -sqnorm_row mulr_suml; apply: eq_bigr => t _.
by rewrite exprMn sqr_norm mulrC.
Qed.

Lemma subset_gram_empty n ds (N : network R m n ds) :
  subset_gram N (nseq (size ds) false) = (network_map N)^T *m network_map N.
Proof. by elim: N => //= ? d ? W N ->; rewrite trmx_mul !mulmxA. Qed.

Lemma sum_subset_grams theta n ds (N : network R m n ds) C :
  \sum_(J : (size ds).-tuple bool) lambda theta ^+ count id J * dot (subset_gram N J) C
  = dot (gram theta N) C.
Proof.
elim: N C => [? W|? d ds' W N IH] C.
  by rewrite (sum_sets0 (fun J => _ ^+ count id J * dot (subset_gram _ J) C)) mul1r.
rewrite (sum_setsS _ (fun J => _ ^+ count id J * dot (subset_gram _ J) C)) /=.
rewrite dot_conjugated dotDl dotZl dot_diagonalC -!IH mulr_sumr -big_split; apply: eq_bigr => J _ /=.
by rewrite !dot_conjugated dot_diagonalC add0n exprS mulrA.
Qed.

Lemma regularizer_gram theta n ds S (N : network R m n ds) :
  regularizer theta S N = dot (gram theta N - (network_map N)^T *m network_map N) (S *m S^T).
Proof.
rewrite /regularizer (sum_nonempty _ (fun J => _ ^+ count id J * subset_regularizer S N J)) dotDl dotNl.
rewrite -sum_subset_grams -subset_gram_empty count_nseq mul1r -sum_paths; congr (_ - _).
by apply: eq_bigr => J _; rewrite -sum_paths.
Qed.

Theorem prop_2_1 theta n (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) S ds (N : network R m n ds) :
  0 < theta <= 1 -> linear_mean E -> is_root S (input_moment E) ->
  dropout_loss theta E N = loss E (network_map N)
    + \sum_(J : (size ds).-tuple bool | has id J)
        lambda theta ^+ count id J * \sum_(t <- path_terms N J S) t ^+ 2.
Proof.
move=> /andP [/lt0r_neq0 t0 _] Elin /root_gram SC.
by rewrite dropout_loss_gram // -SC -regularizer_gram.
Qed.
End Prop21.
