(** Singular values as the roots of eigenvalues, and what follows for the spectral and nuclear norms. *)
From RankProof Require Export Semidefinite.

Section Values.
Context {R : rcfType} {m n : nat}.
Implicit Types (A B : 'M[R]_(m, n)) (x : 'cV[R]_n).

(** The eigenvectors of A^T A are right singular vectors of A. *)
Lemma singular_gram A k : singular A k ^+ 2 = eigen (A^T *m A) k.
Proof.
have [U /(_ (tr_gram A)) [oU]] := diagonalization (A^T *m A); set d := eigen _ => E.
have d0 i : 0 <= d i by exact/eigen_ge0/gram_semidefinite.
have falls i j : (i <= j)%N -> d j <= d i.
  by move=> ij; case: (ltnP j n) => [|/(eigen_past (A^T *m A))]; [exact: eigen_descending | rewrite -/d => ->].
have dn : d n == 0 by rewrite /d eigen_past.
have [r /eqP dr first] := ex_minnP (ex_intro (fun i => d i == 0) n dn); have rn := first n dn.
have past i : (r <= i)%N -> d i = 0 by move/falls; rewrite dr => le0; exact: le_both.
have pos i : (i < r)%N -> Num.sqrt (d i) != 0.
  by move=> ir; rewrite gt_eqF // sqrtr_gt0 lt_def d0 andbT; apply: contraTN ir => /first; rewrite -leqNgt.
pose v i := column_at U i; pose u i := (Num.sqrt (d i))^-1 *: (A *m v i).
have vE (i : 'I_n) : v i = U *m delta_mx i 0 by rewrite -colE; apply/colP => a; rewrite !mxE entryE.
have images i j : (i < n)%N -> (j < n)%N -> dot (A *m v i) (A *m v j) = d i *+ (i == j).
  move=> i_n jn; rewrite (vE (Ordinal i_n)) (vE (Ordinal jn)) 2!dot_mull (mulmxA A^T) E /composed !mulmxA.
  by rewrite oU mul1mx -(mulmxA _ U^T) oU mulmx1 dot_deltas !mxE.
have ov : orthonormal r v.
  move=> i j /leq_trans/(_ rn) i_n /leq_trans/(_ rn) jn.
  by rewrite (vE (Ordinal i_n)) (vE (Ordinal jn)) dot_mull mulmxA oU dot_deltas mxE.
have ou : orthonormal r u.
  move=> i j ir jr; rewrite dotZl dotZr images ?(leq_trans _ rn) //; case: eqP => [<-|_]; last by rewrite !mulr0.
  by rewrite mulr1n -{3}(sqr_sqrtr (d0 i)) expr2 mulKf ?mulVf ?pos.
have sum : A = \sum_(i < r) Num.sqrt (d i) *: (u i *m (v i)^T).
  rewrite (big_ord_widen n (fun i => Num.sqrt (d i) *: (u i *m (v i)^T)) rn) big_mkcond /=.
  rewrite -[LHS]mulmx1 (composed1 oU) composed_sum mulmx_sumr; apply: eq_bigr => i _.
  rewrite scale1r colE -vE mulmxA; case: ltnP => ir; first by rewrite scalemxAl scalerKV ?pos.
  by move/eqP: (images i i (ltn_ord i) (ltn_ord i)); rewrite past // mul0rn sqnorm_eq0 => /eqP ->; rewrite mul0mx.
have zeros i : (r <= i)%N -> Num.sqrt (d i) = 0 by move/past ->; exact: sqrtr0.
rewrite (@singular_svd _ _ _ A (Svd (fun i => sqrtr_ge0 (d i)) zeros ou ov sum)) /= ?sqr_sqrtr //.
by move=> i j /falls/ler_wsqrtr.
Qed.

Lemma singular_past A k : (\rank A <= k)%N -> singular A k = 0.
Proof. by move=> rk; apply: le_both (singular_ge0 _ _); rewrite leNgt singular_gt0 -leqNgt. Qed.

Lemma singular_caps A k :
  exists2 K : 'M_n, (\rank K <= k)%N & forall x, K *m x = 0 -> norm (A *m x) <= singular A k * norm x.
Proof.
have [kn|nk] := ltnP k n; last first.
  by exists 1%:M => [|x]; rewrite ?mxrank1 // mul1mx => ->; rewrite mulmx0 !norm0 mulr0.
have [K rK cap] := eigen_caps (tr_gram A) kn; exists K => // x /cap le.
by apply: ler_squares; rewrite ?mulr_ge0 ?singular_ge0 ?norm_ge0 // exprMn !sqr_norm singular_gram -form_gram.
Qed.

Lemma singular_le A k c r (K : 'M_(r, n)) : 0 <= c -> (\rank K <= k)%N ->
  (forall x, K *m x = 0 -> norm (A *m x) <= c * norm x) -> singular A k <= c.
Proof.
move=> c0 rK cap; have [kn|nk] := ltnP k n; last by rewrite singular_past // (leq_trans (rank_leq_col A)).
apply: ler_squares => //; rewrite singular_gram; apply: (eigen_le (tr_gram A) kn rK) => x /cap le.
by rewrite form_gram -!sqr_norm -exprMn squares_le ?norm_ge0.
Qed.

Lemma singular_tr A k : singular A^T k = singular A k.
Proof.
pose D := s2val (sorted_svd A).
pose K := Svd (sigma_ge0 D) (@sigma_past _ _ _ _ D) (right_orthonormal D) (left_orthonormal D) (svd_sum_tr D).
exact: (@singular_svd _ _ _ _ K (s2valP (sorted_svd A))).
Qed.

Lemma spectral_singular A : spectral A = singular A 0.
Proof.
pose D := s2val (sorted_svd A); rewrite (spectral_svd D); apply: le_both.
  by elim/big_rec: _ => [|i a _ le]; rewrite ?singular_ge0 // le_maxl le andbT; exact: singular_sorted.
rewrite /singular -/D; have := @sigma_past _ _ _ _ D 0%N; case: (terms D) => [->|r _]; rewrite ?big_ord0 //.
by rewrite big_ord_recl le_maxr lexx.
Qed.

Lemma spectral_apply A x : norm (A *m x) <= spectral A * norm x.
Proof.
have [K] := singular_caps A 0; rewrite leqn0 mxrank_eq0 spectral_singular => /eqP ->.
by apply; rewrite mul0mx.
Qed.
Lemma spectral_least A c : 0 <= c -> (forall x, norm (A *m x) <= c * norm x) -> spectral A <= c.
Proof. by move=> c0 le; rewrite spectral_singular (@singular_le A 0 c 0 0) ?mxrank0. Qed.

Lemma singularZ t A k : singular (t *: A) k = `|t| * singular A k.
Proof.
rewrite -singular_scaled //; apply: le_both; apply: ler_squares (singular_ge0 _ _) _.
all: by rewrite !singular_gram ![(_ *: _)^T]linearZ /= -!scalemxAl -!scalemxAr !scalerA -!expr2 real_normK ?num_real.
Qed.

Lemma singularD A B j k : singular (A + B) (j + k) <= singular A j + singular B k.
Proof.
have [K rK capA] := singular_caps A j; have [L rL capB] := singular_caps B k.
apply: (singular_le _ (leq_trans (rank_stacked K L) (leq_add rK rL))); first by rewrite addr_ge0 ?singular_ge0.
by move=> x /stacked_zero [/capA a /capB b]; rewrite mulmxDl mulrDl (le_trans (norm_triangle _ _)) ?ler_add.
Qed.

Lemma spectralZ t A : spectral (t *: A) = `|t| * spectral A.
Proof. by rewrite !spectral_singular singularZ. Qed.
Lemma spectralN A : spectral (- A) = spectral A.
Proof. by rewrite -scaleN1r spectralZ normrN1 mul1r. Qed.
Lemma spectralD A B : spectral (A + B) <= spectral A + spectral B.
Proof. by rewrite !spectral_singular (singularD A B 0 0). Qed.
Lemma singular_le_spectral A k : singular A k <= spectral A.
Proof. by rewrite spectral_singular singular_sorted. Qed.

Lemma nuclear_singular A q : (\rank A <= q)%N -> nuclear A = \sum_(i < q) singular A i.
Proof. by move=> rq; rewrite (@sum_singular _ _ _ A _ q (fun _ s => s) (s2valP (sorted_svd A))) -?nuclear_svd. Qed.
Lemma sqnorm_singular A q : (\rank A <= q)%N -> sqnorm A = \sum_(i < q) singular A i ^+ 2.
Proof.
move=> rq; rewrite (@sum_singular _ _ _ A _ q (fun _ s => s ^+ 2) (s2valP (sorted_svd A))) -?svd_frobenius // => _.
by rewrite expr0n.
Qed.

Lemma nuclearZ t A : nuclear (t *: A) = `|t| * nuclear A.
Proof. by rewrite !(nuclear_singular (rank_leq_col _)) mulr_sumr; apply: eq_bigr => i _; exact: singularZ. Qed.
Lemma nuclearD A B : nuclear (A + B) <= nuclear A + nuclear B.
Proof. by have := nuclear_triangle [:: A; B] id; rewrite !big_cons !big_nil !addr0. Qed.

Lemma dot_le_dual A B : `|dot A B| <= spectral A * nuclear B.
Proof.
rewrite ler_norml ler_oppl -dotNl -{1}spectralN.
by apply/andP; split; apply/dot_le_nuclear/spectral_bounds.
Qed.

Lemma spectral_form A (y : 'cV_m) x : `|dot y (A *m x)| <= spectral A * (norm y * norm x).
Proof. by rewrite (le_trans (cauchy_schwarz _ _)) // mulrCA ler_wpmul2l ?norm_ge0 ?spectral_apply. Qed.

Lemma entry_le_spectral A i j : `|A i j| <= spectral A.
Proof. by rewrite -dot_deltas (le_trans (spectral_form _ _ _)) // /norm !sqnorm_delta sqrtr1 !mulr1. Qed.

Lemma gram_bound A : loewner (A^T *m A) (spectral A ^+ 2 *: 1%:M).
Proof.
apply/loewnerP; split; rewrite ?tr_gram ?tr_level // => x.
by rewrite form_gram formZ form1 -!sqr_norm -exprMn squares_le ?norm_ge0 ?spectral_apply.
Qed.
Lemma gram_least A t : 0 <= t -> loewner (A^T *m A) (t ^+ 2 *: 1%:M) -> spectral A <= t.
Proof.
move=> t0 /loewnerP [_ _ le]; apply: spectral_least => // x; apply: ler_squares; rewrite ?mulr_ge0 ?norm_ge0 //.
by move: (le x); rewrite form_gram formZ form1 exprMn !sqr_norm.
Qed.

Lemma nuclear_root A : nuclear A = \tr (root (A^T *m A)).
Proof.
rewrite (nuclear_singular (rank_leq_col A)) composed_trace; last by case: diagonalization => U /= /(_ (tr_gram A)) [].
by apply: eq_bigr => i _; rewrite -singular_gram sqrtr_sqr ger0_norm ?singular_ge0.
Qed.

(** A homogeneous function with the triangle inequality has it from below too. *)
Lemma triangles (N : 'M[R]_(m, n) -> R) A B : (forall t A, N (t *: A) = `|t| * N A) ->
  (forall A B, N (A + B) <= N A + N B) -> `|N A - N B| <= N (A + B) /\ N (A + B) <= N A + N B.
Proof.
move=> scale add; have low X Y : N X <= N (X + Y) + N Y.
  by have := add (X + Y) (- Y); rewrite addrK -scaleN1r scale normrN1 mul1r.
by split=> //; rewrite ler_norml ler_oppl opprB !ler_subl_addr low (addrC A) low.
Qed.
End Values.

Section Products.
Context {R : rcfType}.

Lemma spectral_tr m n (A : 'M[R]_(m, n)) : spectral A^T = spectral A.
Proof. by rewrite !spectral_singular singular_tr. Qed.
Lemma nuclear_tr m n (A : 'M[R]_(m, n)) : nuclear A^T = nuclear A.
Proof.
rewrite (nuclear_singular (rank_leq_row A^T)) (nuclear_singular (rank_leq_col A)).
by apply: eq_bigr => i _; exact: singular_tr.
Qed.

Lemma singularMl m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) k : singular (A *m B) k <= spectral A * singular B k.
Proof.
have [K rK cap] := singular_caps B k; apply: singular_le rK _ => [|x /cap le].
  by rewrite mulr_ge0 ?spectral_ge0 ?singular_ge0.
by rewrite -mulmxA (le_trans (spectral_apply _ _)) // -mulrA ler_wpmul2l ?spectral_ge0.
Qed.
Lemma singularMr m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) k : singular (A *m B) k <= singular A k * spectral B.
Proof. by rewrite -singular_tr trmx_mul mulrC -spectral_tr -(singular_tr A) singularMl. Qed.
Lemma spectralM m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) : spectral (A *m B) <= spectral A * spectral B.
Proof. by rewrite spectral_singular (spectral_singular B) singularMl. Qed.

Lemma sqnorm_columns m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) : sqnorm (A *m B) = \sum_j sqnorm (A *m col j B).
Proof. by rewrite -sqnorm_tr sqnorm_rows; apply: eq_bigr => j _; rewrite -tr_col sqnorm_tr !colE mulmxA. Qed.

Lemma normMl m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) : norm (A *m B) <= spectral A * norm B.
Proof.
apply: ler_squares; rewrite ?mulr_ge0 ?spectral_ge0 ?norm_ge0 // exprMn !sqr_norm -{2}[B]mul1mx !sqnorm_columns mulr_sumr.
by apply: ler_sum => j _; rewrite mul1mx -!sqr_norm -exprMn squares_le ?norm_ge0 ?spectral_apply.
Qed.
Lemma normMr m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) : norm (A *m B) <= norm A * spectral B.
Proof. by rewrite -norm_tr trmx_mul mulrC -spectral_tr -(norm_tr A) normMl. Qed.

Lemma norm_from_below m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) : singular A n.-1 * norm B <= norm (A *m B).
Proof.
apply: ler_squares (norm_ge0 _) _; rewrite exprMn !sqr_norm -{1}[B]mul1mx !sqnorm_columns mulr_sumr.
by apply: ler_sum => j _; rewrite mul1mx singular_gram -form_gram eigen_bottom ?tr_gram.
Qed.
Lemma singular_from_below m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) k :
  singular A n.-1 * singular B k <= singular (A *m B) k.
Proof.
have [K rK cap] := singular_caps (A *m B) k; rewrite -singular_scaled ?singular_ge0 //.
apply: singular_le (singular_ge0 _ _) rK _ => x /cap; apply: le_trans.
by rewrite -scalemxAl normZ ger0_norm ?singular_ge0 // -mulmxA norm_from_below.
Qed.

Lemma nuclearMl m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) : nuclear (A *m B) <= spectral A * nuclear B.
Proof. by rewrite !(nuclear_singular (rank_leq_col _)) mulr_sumr ler_sum // => i _; exact: singularMl. Qed.

Lemma spectral_le_norm m n (A : 'M[R]_(m, n)) : spectral A <= norm A.
Proof. by rewrite spectral_singular singular_le_norm. Qed.
Lemma norm_le_nuclear m n (A : 'M[R]_(m, n)) : norm A <= nuclear A.
Proof.
have := norm_ge0 A; rewrite le0r => /orP [/eqP ->|pos]; first exact: nuclear_ge0.
rewrite -(ler_pmul2l pos) -expr2 sqr_norm (le_trans (dot_le_nuclear A (spectral_bounds A))) //.
by rewrite ler_wpmul2r ?nuclear_ge0 ?spectral_le_norm.
Qed.
Lemma spectral_vector n (x : 'cV[R]_n) : spectral x = norm x.
Proof. by apply: le_both (spectral_le_norm x) _; have := spectral_apply x 1%:M; rewrite mulmx1 norm1 mulr1. Qed.

Lemma singular_isometry m n p (U : 'M[R]_(m, n)) (A : 'M_(n, p)) k :
  U^T *m U = 1%:M -> singular (U *m A) k = singular A k.
Proof.
move=> oU; apply: le_both; apply: ler_squares (singular_ge0 _ _) _.
all: by rewrite !singular_gram trmx_mul -mulmxA (mulmxA U^T) oU mul1mx.
Qed.

Lemma singular_semidefinite n (A : 'M[R]_n) k : semidefinite A -> (k < n)%N -> singular A k = eigen A k.
Proof.
case/semidefiniteP => U [d [oU falls d0 ->]] kn; apply/eqP; rewrite -(@eqr_expn2 _ 2) ?singular_ge0 //.
  rewrite singular_gram composed_tr composedM // !eigen_composed // => i j ij jn.
  by apply: squares_le; rewrite ?d0 ?falls.
by rewrite eigen_composed ?d0.
Qed.

Lemma eigen1 n k : (k < n)%N -> eigen (1%:M : 'M[R]_n) k = 1.
Proof. by move=> kn; rewrite (composed1 orthogonal1) eigen_composed //; exact: orthogonal1. Qed.
Lemma spectral1 n : (0 < n)%N -> spectral (1%:M : 'M[R]_n) = 1.
Proof. by move=> n0; rewrite spectral_singular singular_semidefinite ?eigen1 //; exact/definite_semidefinite/definite1. Qed.

Lemma form_le_spectral n (A : 'M[R]_n) (x : 'cV_n) : `|form A x| <= spectral A * sqnorm x.
Proof. by rewrite -sqr_norm spectral_form. Qed.

Lemma nuclear_semidefinite n (A : 'M[R]_n) : semidefinite A -> nuclear A = \tr A.
Proof. by move=> psd; rewrite nuclear_root psd.1 root_unique. Qed.

(** * Von Neumann's inequality *)

Lemma abel (s a b : nat -> R) r : (forall i, 0 <= s i) -> (forall i, s i.+1 <= s i) ->
  (forall k, (k <= r)%N -> \sum_(i < k) a i <= \sum_(i < k) b i) -> \sum_(i < r) s i * a i <= \sum_(i < r) s i * b i.
Proof.
move=> s0 falls partial; rewrite -subr_ge0.
suff : s r * (\sum_(i < r) b i - \sum_(i < r) a i) <= \sum_(i < r) s i * b i - \sum_(i < r) s i * a i.
  by apply: le_trans; rewrite mulr_ge0 // subr_ge0 partial.
elim: r partial => [|r IH] partial; first by rewrite !big_ord0 subrr mulr0.
apply: le_trans (ler_wpmul2r (slack (partial _ (leqnn _))) (falls r)) _; rewrite !big_ord_recr /=.
by apply: ler_by (slack (IH (fun k kr => partial k (leqW kr)))) _; by_ring.
Qed.

Lemma sum_before r k (t : nat -> R) : \sum_(j < r) t j * (j < k)%N%:R = \sum_(j < minn r k) t j.
Proof.
rewrite (big_ord_widen r t (geq_minl r k)) [RHS]big_mkcond; apply: eq_bigr => j _.
by rewrite leq_min ltn_ord /=; case: ifP => _; rewrite ?mulr1 ?mulr0.
Qed.

Lemma von_neumann m n (A B : 'M[R]_(m, n)) : dot A B <= \sum_(i < minn m n) singular A i * singular B i.
Proof.
rewrite (@sum_singular _ _ _ A _ _ (fun i s => s * singular B i) (s2valP (sorted_svd A)) (rank_le_min A)) => [|i]; last exact: mul0r.
have := s2valP (sorted_svd A); have := s2valP (sorted_svd B); rewrite /singular.
move: (s2val (sorted_svd A)) (s2val (sorted_svd B)) => D K sK sD.
pose w i j := (dot (left_vector D i) (left_vector K j) ^+ 2 + dot (right_vector D i) (right_vector K j) ^+ 2) / 2%:R.
have half r (p q : 'I_r -> R) : \sum_i p i <= 1 -> \sum_i q i <= 1 -> \sum_i (p i + q i) / 2%:R <= 1.
  by move=> p1 q1; rewrite -mulr_suml big_split ler_pdivr_mulr ?ltr0n // mul1r mulr2n ler_add.
have one q r r' (u v : nat -> 'cV[R]_q) i l : orthonormal r u -> orthonormal r' v -> (i < r)%N -> (l <= r')%N ->
    \sum_(j < l) dot (u i) (v j) ^+ 2 <= 1.
  by move=> ou ov ir lr; rewrite -(orthonormal_unit ou ir); exact/bessel/(orthonormal_prefix ov).
apply: (@le_trans _ _ (\sum_(i < terms D) sigma D i * \sum_(j < terms K) sigma K j * w i j)).
  rewrite [X in dot X _](svd_sum D) dot_suml; apply: ler_sum => i _; rewrite dotZl ler_wpmul2l ?sigma_ge0 //.
  rewrite [X in dot _ X](svd_sum K) dot_sumr; apply: ler_sum => j _.
  by rewrite dotZr ler_wpmul2l ?sigma_ge0 // dot_outer product_le_squares.
apply: (@abel (sigma D) (fun i => \sum_(j < terms K) sigma K j * w i j) (sigma K)) => [i|i|k kr]; rewrite ?sigma_ge0 ?sD //.
rewrite exchange_big /=; under eq_bigr do rewrite -mulr_sumr.
apply: le_trans (@abel (sigma K) (fun j => \sum_(i < k) w i j) (fun j => (j < k)%N%:R) _ _ _ _) _ => [j|j|l lr|]; rewrite ?sigma_ge0 ?sK //.
  have := sum_before l k (fun=> 1); under eq_bigr do rewrite mul1r; move=> ->; case: (leqP l k) => _.
    apply: ler_sum => j _; apply: half; under eq_bigr do rewrite dotC.
      exact: one (left_orthonormal K) (left_orthonormal D) (leq_trans (ltn_ord j) lr) kr.
    exact: one (right_orthonormal K) (right_orthonormal D) (leq_trans (ltn_ord j) lr) kr.
  rewrite exchange_big; apply: ler_sum => i _; apply: half.
    exact: one (left_orthonormal D) (left_orthonormal K) (leq_trans (ltn_ord i) kr) lr.
  exact: one (right_orthonormal D) (right_orthonormal K) (leq_trans (ltn_ord i) kr) lr.
rewrite sum_before (big_ord_widen k (sigma K) (geq_minr _ _)) big_mkcond; apply: ler_sum => j _.
by case: ifP => _; rewrite ?sigma_ge0.
Qed.

Lemma mirsky m n (A B : 'M[R]_(m, n)) : \sum_(i < minn m n) (singular A i - singular B i) ^+ 2 <= sqnorm (A - B).
Proof.
under eq_bigr do rewrite sqrrB; rewrite big_split sumrB sumrMnl /= -!singular_frobenius sqnormB mulr_natl.
by rewrite ler_add2r ler_add2l ler_opp2 ler_wmuln2r ?von_neumann.
Qed.
End Products.
