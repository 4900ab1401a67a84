(** Eq. 13 for a family of layers. The masks are averaged from the last to the first. *)
From RankProof Require Export Stated.

Section Peeling.
Context {R : rcfType}.
Variables (theta : R) (d : nat -> nat) (W : forall j, 'M[R]_(d j, d j.-1)).

Let masked (b : forall j, 'cV[R]_(d j)) := layers d (fun j => diag_mx (b j)^T *m W j).
(** The mean of the form G at layer k, when Z enters after layer i. *)
Let energy k (G : 'M_(d k)) i p (Z : 'M_(d i, p)) :=
  masks theta d (index_iota 1 k.+1) (fun b => dot G ((masked b i k *m Z) *m (masked b i k *m Z)^T)).

Let energy_here k G p (Z : 'M_(d k, p)) : energy G Z = dot G (Z *m Z^T).
Proof.
rewrite /energy /masks; elim: (index_iota _ _) (fun j => 0) => [b|j s IH b] /=; first by rewrite /masked layers_same mul1mx.
by rewrite (mean_ext (bernoulli_linear theta) _ (fun x => IH _)) [LHS]mask_const.
Qed.

Let energy_step k (G : 'M_(d k.+1)) i p (Z : 'M_(d i, p)) : (i <= k)%N ->
  energy G Z = energy ((W k.+1)^T *m (theta ^+ 2 *: G + (theta - theta ^+ 2) *: diagonal_part G) *m W k.+1) Z.
Proof.
move=> ik; rewrite /energy /masks /index_iota !subn1 !succnK -[X in iota _ X]addn1 iotaD cats1 add1n drawn_last.
apply: drawn_ext => b; rewrite dot_conjugated -gram_mul dotDl !dotZl.
rewrite -(masked_quadratic (mask_linear _) (@mask_second _ theta _)); apply: (mean_ext (mask_linear theta)) => x.
rewrite /masked /= ik {1 3}/with_member eqxx conform_mx_id trmxK -!(mulmxA _ _ Z) -!(mulmxA (diag_mx x)).
by rewrite (@layers_ext _ _ _ (fun j => diag_mx (b j)^T *m W j)) // => j; rewrite -ltnS /with_member => /ltn_eqF ->.
Qed.

Let peeled k (G : 'M_(d k)) (S : 'M_(d 0%N)) :
  energy G S = theta ^+ (2 * k) * dot G ((layers d W 0 k *m S) *m (layers d W 0 k *m S)^T)
    + (1 - theta) * \sum_(1 <= i < k.+1) \sum_j
        theta ^+ (2 * i).-1 * energy G (delta_mx j 0 : 'cV_(d i)) * sqnorm (row j (layers d W 0 i *m S)).
Proof.
elim: k G => [|k IH] G; first by rewrite energy_here layers0 mul1mx big_geq // mulr0 addr0 mul1r.
rewrite energy_step // IH [in RHS]big_nat_recr //; set early := \sum_(1 <= i < k.+1) _.
rewrite -[X in _ = _ + _ * X]/(_ + _) (_ : \sum_(1 <= i < k.+1) _ = early); last first.
  by apply: eq_big_nat => i /andP [_ ik]; apply: eq_bigr => j _; rewrite energy_step.
rewrite dot_conjugated -gram_mul mulmxA -layersS dotDl !dotZl dot_diagonal.
under [in RHS]eq_bigr do rewrite energy_here dot_basis sqnorm_row -mulrA.
by rewrite -mulr_sumr mulnS add2n succnK !exprS; move: (dot _ _) (\sum_j _) (theta ^+ _) early => a b c e; ring.
Qed.

Lemma regularizer_layers k (S : 'M_(d 0%N)) : theta != 0 ->
  regularizer theta S (net W k) = (1 - theta) * \sum_(1 <= i < k.+1) \sum_j theta ^+ (2 * i).-1 / theta ^+ (2 * k)
    * masks theta d (index_iota 1 k.+1) (fun b => sqnorm (col j (W k.+1 *m masked b i k)))
    * sqnorm (row j (layers d W 0 i *m S)).
Proof.
move=> t0; pose G := (W k.+1)^T *m W k.+1.
have squares i p (Z : 'M_(d i, p)) :
    masks theta d (index_iota 1 k.+1) (fun b => sqnorm (W k.+1 *m masked b i k *m Z)) = energy G Z.
  by apply: drawn_ext => b; rewrite -mulmxA sqnorm_mul.
have := squares _ _ S; rewrite [LHS](@net_masked _ theta d W k (fun B => sqnorm (B *m S))) masked_second // size_widths peeled.
rewrite regularizer_gram dotDl dotNl -!sqnorm_mul mulmxA -layersS net_map => /(canRL (mulKf (expf_neq0 _ t0))) ->.
rewrite mulrDr mulKf ?expf_neq0 // addrC addKr mulrCA; congr (_ * _); rewrite mulr_sumr; apply: eq_bigr => i _.
rewrite mulr_sumr; apply: eq_bigr => j _; rewrite !mulrA [_^-1 * _]mulrC -squares; congr (_ * _ * _).
by apply: drawn_ext => b; rewrite colE.
Qed.
End Peeling.
