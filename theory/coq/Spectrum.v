(** Singular values in falling order, and how they change when the matrix does. *)
From RankProof Require Export Norms.

Section Inequalities.
Context {R : rcfType}.

Lemma cauchy_schwarz m n (A B : 'M[R]_(m, n)) : `|dot A B| <= norm A * norm B.
Proof.
have [->|B0] := eqVneq B 0; first by rewrite dot0r normr0 norm0 mulr0.
have pos : 0 < norm B by rewrite lt_def norm_eq0 B0 norm_ge0.
have unit : orthonormal 1 (fun=> (norm B)^-1 *: B) by case=> // -[] // _ _; exact: sqnorm_normalized.
have := ler_wsqrtr (bessel unit A); rewrite big_ord1 sqrtr_sqr dotZr normrM normfV (gtr0_norm pos).
by rewrite ler_pdivr_mull // mulrC.
Qed.

Lemma norm_triangle m n (A B : 'M[R]_(m, n)) : norm (A + B) <= norm A + norm B.
Proof.
rewrite -ler_sqr ?nnegrE ?addr_ge0 ?norm_ge0 // sqrrD !sqr_norm sqnormD ler_add2r ler_add2l mulr_natl.
exact/ler_wmuln2r/(le_trans (ler_norm _) (cauchy_schwarz _ _)).
Qed.

Lemma norm_sum m n I (s : seq I) (F : I -> 'M[R]_(m, n)) : norm (\sum_(i <- s) F i) <= \sum_(i <- s) norm (F i).
Proof.
by elim/big_rec2: _ => [|i x X _ le]; rewrite ?norm0 // (le_trans (norm_triangle _ _)) // ler_add2l.
Qed.

Lemma norm_mul m n (A : 'M[R]_(m, n)) (x : 'cV_n) : norm (A *m x) <= norm A * norm x.
Proof.
have := cauchy_schwarz A (A *m x *m x^T); rewrite -dot_mulr [norm (_ *m x^T)]/norm /sqnorm dot_outer.
rewrite sqrtrM ?sqnorm_ge0 // ger0_norm ?sqnorm_ge0 // -!/(sqnorm _) -!/(norm _) -sqr_norm mulrCA.
have := norm_ge0 (A *m x); rewrite le0r => /orP [/eqP -> _|pos]; first by rewrite mulr_ge0 ?norm_ge0.
by rewrite expr2 ler_pmul2l.
Qed.
End Inequalities.

Section Sorted.
Context {R : rcfType} {m n : nat}.
Implicit Types A B M : 'M[R]_(m, n).

Theorem sorted_svd M : {D : svd M | largest_first D & terms D = \rank M}.
Proof.
rewrite -some_svd_terms; set K := some_svd M; set r := terms K.
pose above i j := sigma K j <= sigma K i; pose s := sort above (iota 0 r); pose k := nth r s.
have same : perm_eq s (iota 0 r) by rewrite perm_sort.
have sr : size s = r by rewrite size_sort size_iota.
have inside i : (i < r)%N -> (k i < r)%N by rewrite -{1}sr => /(mem_nth r); rewrite (perm_mem same) mem_iota.
have past i : (r <= i)%N -> sigma K (k i) = 0 by move=> ri; rewrite /k nth_default ?sr // sigma_past.
have ortho q (u : nat -> 'cV[R]_q) : orthonormal r u -> orthonormal r (fun i => u (k i)).
  by move=> ou i j ir jr; rewrite ou ?inside // nth_uniq ?sr // (perm_uniq same) iota_uniq.
have sum : M = \sum_(i < r) sigma K (k i) *: (left_vector K (k i) *m (right_vector K (k i))^T).
  pose F i := sigma K i *: (left_vector K i *m (right_vector K i)^T).
  rewrite [LHS](svd_sum K) -(big_mkord xpredT F) /index_iota subn0 -(perm_big _ same) /=.
  by rewrite (big_nth r) sr big_mkord.
exists (Svd (fun i => sigma_ge0 K (k i)) past (ortho _ _ (left_orthonormal K)) (ortho _ _ (right_orthonormal K)) sum) => //.
move=> i j ij /=; have [jr|/past ->] := ltnP j r; last exact: sigma_ge0.
apply: (@sorted_leq_nth _ above) => //; rewrite ?inE ?sr ?(leq_ltn_trans ij) //.
- by move=> y x z xy yz; exact: le_trans yz xy.
- by move=> x; exact: lexx.
- by apply: sort_sorted => x y; exact: le_total.
Qed.

(** The singular values, largest first and counted from zero. Every such SVD has these: see singular_svd. *)
Definition singular M := sigma (s2val (sorted_svd M)).

Lemma svd_apply M (D : svd M) x :
  M *m x = \sum_(i < terms D) (sigma D i * dot x (right_vector D i)) *: left_vector D i.
Proof.
rewrite [X in X *m _](svd_sum D) mulmx_suml; apply: eq_bigr => i _.
by rewrite -scalemxAl outer_mul scalerA dotC.
Qed.

Lemma svd_sqnorm M (D : svd M) x :
  sqnorm (M *m x) = \sum_(i < terms D) sigma D i ^+ 2 * dot x (right_vector D i) ^+ 2.
Proof.
pose c i := sigma D i * dot x (right_vector D i).
by rewrite (svd_apply D) /sqnorm (parseval (left_orthonormal D) c c); apply: eq_bigr => i _; rewrite -exprMn.
Qed.

Lemma svd_frobenius M (D : svd M) : sqnorm M = \sum_(i < terms D) sigma D i ^+ 2.
Proof.
rewrite [X in sqnorm X](svd_sum D) /sqnorm.
by rewrite (parseval (orthonormal_outer (left_orthonormal D) (right_orthonormal D))).
Qed.

(** Weyl's inequality. Some x is spanned by the first k + 1 right vectors of B, and orthogonal to the first k of A. *)
Lemma weyl A B (D : svd A) (K : svd B) k :
  largest_first D -> largest_first K -> sigma K k <= sigma D k + norm (B - A).
Proof.
move=> sD sK; have [kr|/sigma_past ->] := ltnP k (terms K); last by rewrite addr_ge0 ?sigma_ge0 ?norm_ge0.
pose O := \matrix_(j < k.+1, i < k) dot (right_vector K j) (right_vector D i).
have /rowV0Pn [c /sub_kermxP cO c0] : kermx O != 0.
  by rewrite -mxrank_eq0 mxrank_ker subn_eq0 -ltnNge ltnS rank_leq_col.
pose w j := c 0 (inord j); pose x := \sum_(j < k.+1) w j *: right_vector K j.
have ov := orthonormal_prefix (right_orthonormal K) kr; have ou := orthonormal_prefix (left_orthonormal K) kr.
have xE : sqnorm x = \sum_(j < k.+1) w j * w j by exact: parseval.
have x0 : 0 < norm x.
  rewrite lt_def norm_ge0 norm_eq0 -sqnorm_eq0 xE andbT; apply: contra c0; rewrite -sqnorm_eq0 /sqnorm /dot big_ord1.
  by move/eqP => zero; apply/eqP; rewrite -[RHS]zero; apply: eq_bigr => j _; rewrite /w inord_val.
have low : sigma K k * norm x <= norm (B *m x).
  rewrite -ler_sqr ?nnegrE ?mulr_ge0 ?sigma_ge0 ?norm_ge0 // exprMn !sqr_norm xE mulmx_sumr.
  under [X in sqnorm X]eq_bigr => j _ do rewrite -scalemxAr svd_right ?(leq_trans _ kr) // scalerA.
  rewrite /sqnorm (parseval ou (fun j => w j * sigma K j) (fun j => w j * sigma K j)) mulr_sumr.
  apply: ler_sum => j _; rewrite -!expr2 exprMn mulrC ler_wpmul2l ?sqr_ge0 // ler_sqr ?nnegrE ?sigma_ge0 //.
  by apply: sK; rewrite -ltnS.
have high : norm (A *m x) <= sigma D k * norm x.
  rewrite -ler_sqr ?nnegrE ?mulr_ge0 ?sigma_ge0 ?norm_ge0 // exprMn !sqr_norm (svd_sqnorm D).
  apply: le_trans (ler_wpmul2l (sqr_ge0 _) (bessel (right_orthonormal D) x)); rewrite mulr_sumr.
  apply: ler_sum => i _; have [ik|/sD ki] := ltnP i k; last by rewrite ler_wpmul2r ?sqr_ge0 // ler_sqr ?nnegrE ?sigma_ge0.
  suff -> : dot x (right_vector D i) = 0 by rewrite expr0n !mulr0.
  move/rowP/(_ (Ordinal ik)): cO; rewrite !mxE dot_suml; apply: etrans; apply: eq_bigr => j _.
  by rewrite dotZl mxE /w inord_val.
rewrite -(ler_pmul2r x0) mulrDl; apply: le_trans low (le_trans _ (ler_add high (norm_mul _ _))).
by apply: le_trans (norm_triangle _ _); rewrite -mulmxDl addrC subrK.
Qed.

Lemma singular_sorted M i j : (i <= j)%N -> singular M j <= singular M i.
Proof. exact: (s2valP (sorted_svd M)). Qed.

Lemma singular_ge0 M i : 0 <= singular M i.
Proof. exact: sigma_ge0. Qed.

Theorem singular_svd M (D : svd M) : largest_first D -> forall i, singular M i = sigma D i.
Proof.
move=> sD i; have sK := s2valP (sorted_svd M); have := weyl i sD sK; have := weyl i sK sD.
by rewrite subrr norm0 !addr0 => a b; apply/eqP; rewrite eq_le a b.
Qed.

Lemma singular_close A X i : `|singular (A + X) i - singular A i| <= norm X.
Proof.
have sD := s2valP (sorted_svd A); have sK := s2valP (sorted_svd (A + X)).
have := weyl i sD sK; have := weyl i sK sD; rewrite -opprB -scaleN1r normZ normrN1 mul1r.
by rewrite [A + X - A]addrC addKr ler_distl ler_subl_addr => -> ->.
Qed.

Lemma singular_gt0 M i : (0 < singular M i) = (i < \rank M)%N.
Proof.
apply/idP/idP => [|ir].
  by case: ltnP => //; rewrite -(s2valP' (sorted_svd M)) => /sigma_past; rewrite /singular => ->; rewrite ltxx.
rewrite lt_def singular_ge0 andbT; apply: contraTN ir => /eqP zero; rewrite -leqNgt.
pose D := s2val (sorted_svd M); have [few|/ltnW many] := leqP (terms D) i; first by rewrite -(s2valP' (sorted_svd M)).
apply: leq_trans (rank_outer_sum i (sigma D) (left_vector D) (right_vector D)).
rewrite (big_ord_widen _ (fun j => sigma D j *: (left_vector D j *m (right_vector D j)^T)) many) big_mkcond /=.
rewrite [X in (\rank X <= _)%N](svd_sum D); apply/eq_leq; congr mxrank; apply: eq_bigr => j _.
case: ltnP => // /(singular_sorted M); rewrite zero => le0.
by rewrite [sigma _ _](@le_anti _ _ _ 0) ?scale0r // le0 sigma_ge0.
Qed.

(** A sum over all singular values, whether or not the zeros are counted. *)
Lemma sum_singular M (D : svd M) q (f : nat -> R -> R) : largest_first D -> (\rank M <= q)%N -> (forall i, f i 0 = 0) ->
  \sum_(i < q) f i (singular M i) = \sum_(i < terms D) f i (sigma D i).
Proof.
move=> sD few f0; rewrite (big_ord_widen (q + terms D) (fun i => f i (singular M i)) (leq_addr _ _)).
rewrite (big_ord_widen (q + terms D) (fun i => f i (sigma D i)) (leq_addl _ _)) big_mkcond [RHS]big_mkcond.
apply: eq_bigr => i _; rewrite -(singular_svd sD); have := singular_ge0 M i; rewrite le0r.
case/orP => [/eqP ->|pos]; first by rewrite f0 !if_same.
rewrite (leq_trans _ few) -?singular_gt0 //; case: ltnP pos => // /sigma_past.
by rewrite (singular_svd sD) => ->; rewrite ltxx.
Qed.

Lemma rank_le_min M : (\rank M <= minn m n)%N.
Proof. by rewrite leq_min rank_leq_row rank_leq_col. Qed.

Lemma singular_frobenius M : sqnorm M = \sum_(i < minn m n) singular M i ^+ 2.
Proof.
rewrite (@sum_singular M _ _ (fun _ s => s ^+ 2) (s2valP (sorted_svd M)) (rank_le_min M)) -?svd_frobenius // => _.
by rewrite expr0n.
Qed.

Lemma singular_le_norm M i : singular M i <= norm M.
Proof.
have := singular_close 0 M i; rewrite add0r; apply: le_trans; apply: le_trans (ler_norm _).
by rewrite ler_addl oppr_ge0 leNgt singular_gt0 mxrank0.
Qed.

Lemma singular_scaled t M i : 0 <= t -> singular (t *: M) i = t * singular M i.
Proof.
move=> t0; pose D := s2val (sorted_svd M).
have past j : (terms D <= j)%N -> t * sigma D j = 0 by move/sigma_past ->; rewrite mulr0.
have sum : t *: M = \sum_(j < terms D) (t * sigma D j) *: (left_vector D j *m (right_vector D j)^T).
  by rewrite [X in t *: X](svd_sum D) scaler_sumr; apply: eq_bigr => j _; rewrite scalerA.
apply: (@singular_svd _ (Svd (fun j => mulr_ge0 t0 (sigma_ge0 D j)) past (left_orthonormal D) (right_orthonormal D) sum)).
by move=> a b ab; apply: ler_wpmul2l t0 _ _ (singular_sorted M ab).
Qed.
End Sorted.
