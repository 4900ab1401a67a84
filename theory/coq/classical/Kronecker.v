(** The pseudo-inverse, and Kronecker products. *)
From mathcomp Require Import perm.
From RankProof Require Export Singular.

Section Penrose.
Context {R : rcfType}.

Definition penrose m n (A : 'M[R]_(m, n)) B :=
  [/\ A *m B *m A = A, B *m A *m B = B, (A *m B)^T = A *m B & (B *m A)^T = B *m A].

Lemma outer_sums m n p r (a b : nat -> R) (u : nat -> 'cV[R]_m) (v : nat -> 'cV_n) (w : nat -> 'cV_p) :
  orthonormal r v ->
  (\sum_(i < r) a i *: (u i *m (v i)^T)) *m (\sum_(i < r) b i *: (v i *m (w i)^T)) =
  \sum_(i < r) (a i * b i) *: (u i *m (w i)^T).
Proof.
move=> ov; rewrite mulmx_suml; apply: eq_bigr => i _; rewrite mulmx_sumr (bigD1 i) //= big1 => [|j ji].
  by rewrite -scalemxAr -scalemxAl mulmxA outer_mul ov // eqxx scale1r scalerA mulrC addr0.
by rewrite -scalemxAr -scalemxAl mulmxA outer_mul ov // eq_sym [_ == _](negPf ji) scale0r mul0mx !scaler0.
Qed.

Lemma pseudo_inverse_penrose m n (A : 'M[R]_(m, n)) :
  penrose A (pseudo_inverse A) /\ \tr (A *m pseudo_inverse A) = (\rank A)%:R.
Proof.
rewrite -some_svd_terms /pseudo_inverse; move: (some_svd A) (@some_svd_gt0 _ _ _ A).
case=> r s u v s0 past ou ov /= -> {s0 past} pos; have s0 (i : 'I_r) : s i != 0 by rewrite gt_eqF ?pos.
have sym q (c : nat -> R) (w : nat -> 'cV_q) : let X := \sum_(i < r) c i *: (w i *m (w i)^T) in X^T = X.
  by rewrite /= linear_sum; apply: eq_bigr => i _; rewrite linearZ /= trmx_mul trmxK.
pose t i := (s i)^-1; rewrite /penrose (outer_sums s t u u ov) (outer_sums t s v v ou).
rewrite (outer_sums (fun i => s i * t i) s u v ou) (outer_sums (fun i => t i * s i) t v u ov).
split; first split; try by [apply: eq_bigr => i _; rewrite /t ?divff ?mulVf ?mul1r].
- exact: (sym _ (fun i => s i * t i)).
- exact: (sym _ (fun i => t i * s i)).
rewrite linear_sum -[RHS]mulr1 -sum_const; apply: eq_bigr => i _.
by rewrite /= divff // scale1r -dot_trace ou // eqxx.
Qed.

Lemma penrose_unique m n (A : 'M[R]_(m, n)) B : penrose A B -> pseudo_inverse A = B.
Proof.
have [] := pseudo_inverse_penrose A; move: (pseudo_inverse A) => C [aca cac ac ca] _ [aba bab ab ba].
have right : A *m C = A *m B by rewrite -ac -{1}aba -mulmxA trmx_mul ac ab mulmxA aca.
have left : C *m A = B *m A by rewrite -ca -{1}aba -!mulmxA mulmxA trmx_mul ba ca -mulmxA (mulmxA A) aca.
by rewrite -cac left -mulmxA right mulmxA.
Qed.
End Penrose.

Section Kronecker.
Context {R : rcfType}.

Lemma tensor_ext m n p q (X Y : 'M[R]_(m * p, n * q)) :
  (forall i j k l, X (mxtens_index (i, j)) (mxtens_index (k, l)) = Y (mxtens_index (i, j)) (mxtens_index (k, l))) -> X = Y.
Proof. by move=> same; apply/matrixP => a b; case: (mxtens_indexP a) => i j; case: (mxtens_indexP b). Qed.

Lemma index_eq m n (i k : 'I_m) (j l : 'I_n) : (mxtens_index (i, j) == mxtens_index (k, l)) = (i == k) && (j == l).
Proof. by rewrite (can_eq (@mxtens_indexK m n)). Qed.

Lemma tensor1 m n : (1%:M : 'M[R]_m) *t (1%:M : 'M_n) = 1%:M.
Proof. by apply: tensor_ext => i j k l; rewrite tensmxE !mxE index_eq -natrM mulnb. Qed.

Lemma tensor_trace m n (A : 'M[R]_m) (B : 'M_n) : \tr (A *t B) = \tr A * \tr B.
Proof. by rewrite mulr_sum; apply: eq_bigr => i _; rewrite mxE. Qed.

Lemma tensor_gram m n p q (A : 'M[R]_(m, n)) (B : 'M_(p, q)) : (A *t B)^T *m (A *t B) = (A^T *m A) *t (B^T *m B).
Proof. by rewrite trmx_tens tensmx_mul. Qed.

Lemma tensor_semidefinite m n (A : 'M[R]_m) (B : 'M_n) : semidefinite A -> semidefinite B -> semidefinite (A *t B).
Proof. by move=> /semidefinite_gram [P ->] /semidefinite_gram [Q ->]; rewrite -tensor_gram; exact: gram_semidefinite. Qed.

Lemma tensor_pseudo_inverse m n p q (A : 'M[R]_(m, n)) (B : 'M_(p, q)) :
  pseudo_inverse (A *t B) = pseudo_inverse A *t pseudo_inverse B.
Proof.
have [[a1 a2 a3 a4] _] := pseudo_inverse_penrose A; have [[b1 b2 b3 b4] _] := pseudo_inverse_penrose B.
by apply: penrose_unique; split; rewrite !tensmx_mul ?trmx_tens; congr (_ *t _).
Qed.

Lemma tensor_norm m n p q (A : 'M[R]_(m, n)) (B : 'M_(p, q)) : norm (A *t B) = norm A * norm B.
Proof. by rewrite -sqrtrM ?sqnorm_ge0 // /norm /sqnorm !dot_trace trmx_tens tensmx_mul tensor_trace. Qed.

Lemma tensor_spectral m n p q (A : 'M[R]_(m, n)) (B : 'M_(p, q)) : spectral (A *t B) = spectral A * spectral B.
Proof.
apply: le_both.
  apply: gram_least; rewrite ?mulr_ge0 ?spectral_ge0 //; split; first exact: tr_gram.
  have level : semidefinite (spectral A ^+ 2 *: (1%:M : 'M_n)).
    exact/semidefiniteZ/definite_semidefinite/definite1/sqr_ge0.
  have := semidefiniteD (tensor_semidefinite (gram_bound A).2 (gram_semidefinite B)) (tensor_semidefinite level (gram_bound B).2).
  rewrite tensor_gram -tensor1; move: (A^T *m A) (B^T *m B) (1%:M : 'M[R]_n) (1%:M : 'M[R]_q) => X Y I J.
  by congr semidefinite; apply/matrixP => i j; rewrite !mxE; by_ring.
rewrite -[spectral A]ger0_norm ?spectral_ge0 // -spectralZ; apply: spectral_least (spectral_ge0 _) _ => y.
rewrite -scalemxAl normZ ger0_norm ?spectral_ge0 // mulrC -[norm (B *m y)]ger0_norm ?norm_ge0 // -spectralZ.
apply: spectral_least => [|x]; first by rewrite mulr_ge0 ?spectral_ge0 ?norm_ge0.
rewrite -scalemxAl normZ ger0_norm ?norm_ge0 // mulrC mulrAC -mulrA -!tensor_norm -tensmx_mul.
exact: normMl.
Qed.

Lemma tensor_nuclear m n p q (A : 'M[R]_(m, n)) (B : 'M_(p, q)) : nuclear (A *t B) = nuclear A * nuclear B.
Proof.
rewrite !nuclear_root -tensor_trace tensor_gram -{1}(root_squared (gram_semidefinite A)).
rewrite -{1}(root_squared (gram_semidefinite B)) -tensmx_mul root_unique //.
by apply: tensor_semidefinite; exact: root_semidefinite.
Qed.

Lemma tensor_triangular m n (A : 'M[R]_m) (B : 'M_n) : is_trig_mx A -> is_trig_mx B ->
  \det (A *t B) = \det A ^+ n * \det B ^+ m.
Proof.
move=> tA tB; rewrite !det_trig //; last first.
  apply/is_trig_mxP => a b; case: (mxtens_indexP a) => i j; case: (mxtens_indexP b) => k l /= lt; rewrite tensmxE.
  have [ik|ki] := ltnP i k; first by rewrite (is_trig_mxP tA) ?mul0r.
  by rewrite (is_trig_mxP tB) ?mulr0 //; move: (leq_mul ki (leqnn n)) lt; move: (k * n)%N (i * n)%N; lia.
rewrite (reindex (@mxtens_index m n)) /=; last by exists (@mxtens_unindex m n) => ? _; rewrite ?mxtens_indexK ?mxtens_unindexK.
rewrite (eq_bigr (fun ij => A ij.1 ij.1 * B ij.2 ij.2)) => [|[i j] _]; last exact: tensmxE.
rewrite -(pair_bigA _ (fun i j => A i i * B j j)) /=; under eq_bigr do rewrite big_split /= prodr_const card_ord.
by rewrite big_split /= prodr_const card_ord prodrXl.
Qed.

(** Triangular matrices and their transposes generate all, up to exchanges of rows, which are symmetric. *)
Lemma multiplicative_power n k (phi : 'M[R]_n -> R) : (0 < n)%N -> (forall A B, phi (A *m B) = phi A * phi B) ->
  (forall A, phi A^T = phi A) -> (forall A, is_trig_mx A -> phi A = \det A ^+ k) -> forall A, phi A = \det A ^+ k.
Proof.
case: n phi => // n phi _ mul tr trig A; have one : phi 1%:M = 1 by rewrite trig ?scalar_mx_is_trig // det1 expr1n.
have sym B : B^T = B -> phi B = \det B ^+ k.
  case/symmetricP => U [d [oU _ ->]]; rewrite !mul mulrAC -mul !det_mulmx (mulrAC (\det U)) -det_mulmx.
  by rewrite orthogonal_rows // one det1 !mul1r trig ?diag_mx_is_trig.
have permuted s : phi (perm_mx s) = \det (perm_mx s) ^+ k.
  have [ts -> _] := prod_tpermP s; elim: ts => [|t ts IH]; first by rewrite big_nil perm_mx1 one det1 expr1n.
  by rewrite big_cons perm_mxM mul det_mulmx exprMn IH sym // tr_perm_mx tpermV.
move: (cormen_lup_correct A) (cormen_lup_perm A) (cormen_lup_lower A) (cormen_lup_upper A).
case: (cormen_lup A) => -[P L] U /= PA /is_perm_mxP [s Ps] lower upper.
have -> : A = perm_mx (fingroup.invg s) *m (L *m U) by rewrite -[L *m U]PA Ps mulmxA -perm_mxM fingroup.mulVg perm_mx1 mul1mx.
rewrite !mul !det_mulmx !exprMn permuted -(tr U) -(det_tr U) !trig //; apply/is_trig_mxP => i j ij.
  by rewrite mxE upper.
by rewrite lower 1?ltnW // [_ == _]ltn_eqF.
Qed.

Lemma tensor_det m n (A : 'M[R]_m) (B : 'M_n) : (0 < m)%N -> (0 < n)%N -> \det (A *t B) = \det A ^+ n * \det B ^+ m.
Proof.
move=> m0 n0; rewrite tensmx_decr det_mulmx; congr (_ * _).
  apply: (@multiplicative_power _ _ (fun A => \det (A *t (1%:M : 'M_n)))) => // [X Y|X|X tX].
  - by rewrite -det_mulmx tensmx_mul mulmx1.
  - by rewrite -det_tr trmx_tens trmxK trmx1.
  - by rewrite tensor_triangular ?scalar_mx_is_trig // det1 expr1n mulr1.
apply: (@multiplicative_power _ _ (fun B => \det ((1%:M : 'M_m) *t B))) => // [X Y|X|X tX].
- by rewrite -det_mulmx tensmx_mul mulmx1.
- by rewrite -det_tr trmx_tens trmxK trmx1.
- by rewrite tensor_triangular ?scalar_mx_is_trig // det1 expr1n mul1r.
Qed.
End Kronecker.

Section Blocks.
Context {R : rcfType} {m n : nat}.
Implicit Types (A : 'M[R]_m) (B : 'M[R]_(m, n)) (C : 'M[R]_(n, m)) (D : 'M[R]_n).

Lemma schur_first A B C D : A \in unitmx -> \det (block_mx A B C D) = \det A * \det (D - C *m invmx A *m B).
Proof.
move=> uA; have -> : block_mx A B C D = block_mx 1%:M 0 (C *m invmx A) 1%:M *m block_mx A B 0 (D - C *m invmx A *m B).
  by rewrite mulmx_block !mul1mx !mul0mx !addr0 mulmxKV // addrC subrK.
by rewrite det_mulmx det_lblock det_ublock !det1 !mul1r.
Qed.

Lemma schur_last A B C D : D \in unitmx -> \det (block_mx A B C D) = \det D * \det (A - B *m invmx D *m C).
Proof.
move=> uD; have -> : block_mx A B C D = block_mx 1%:M (B *m invmx D) 0 1%:M *m block_mx (A - B *m invmx D *m C) 0 C D.
  by rewrite mulmx_block !mul1mx !mul0mx !add0r mulmxKV // subrK.
by rewrite det_mulmx det_lblock det_ublock !det1 !mul1r mulrC.
Qed.

Lemma determinant_lemma A B C : A \in unitmx -> \det (A + B *m C) = \det A * \det (1%:M + C *m invmx A *m B).
Proof.
move=> uA; have := schur_first B (- C) 1%:M uA; rewrite schur_last ?unitmx1 // det1 mul1r invmx1 mulmx1.
by rewrite mulmxN !mulNmx !opprK.
Qed.
End Blocks.
