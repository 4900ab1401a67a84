(** Lemma A.4: the convex optimum shrinks the model's singular values and drops the small ones. *)
From RankProof Require Export Means Norms.

Section LemmaA4.
Context {R : rcfType} {m n : nat}.
Implicit Types (M X : 'M[R]_(m, n)) (a nu : R).

(** The objective of Problem 17. *)
Definition convex_objective nu (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) (S : 'M[R]_n) M :=
  loss E M + nu * nuclear (M *m S) ^+ 2.
(** M minimizes it at rank at most r. *)
Definition convex_optimum nu E S r M :=
  (\rank M <= r)%N /\ forall X, (\rank X <= r)%N -> convex_objective nu E S M <= convex_objective nu E S X.

(** alpha_rho, for the singular values s 0, s 1, ... *)
Definition threshold nu (s : nat -> R) rho := nu * (\sum_(i < rho) s i) / (1 + rho%:R * nu).

(** Eq. 18, less the constant |M|^2. *)
Definition whitened nu M X := sqnorm X - 2%:R * dot M X + nu * nuclear X ^+ 2.

Lemma whiten nu E S M : linear_mean E -> definite (input_moment E) -> is_root S (input_moment E) ->
  convex_objective nu E S M = E (fun z => sqnorm z.2) + whitened nu (cross_moment E *m invmx S) (M *m S).
Proof.
move=> Elin pos root; rewrite /convex_objective /whitened loss_moments // sqnorm_mul (root_gram root).
by rewrite [dot _ (M *m S)]dotC (dot_mulr M) root.1.1 mulmxKV ?(root_unit pos root) //; by_ring.
Qed.

Lemma whitened_sum nu M (D : svd M) rho (w : nat -> R) :
  (rho <= terms D)%N -> (forall i, (i < rho)%N -> 0 <= w i) ->
  whitened nu M (\sum_(i < rho) w i *: (left_vector D i *m (right_vector D i)^T))
  = \sum_(i < rho) w i * (w i - 2%:R * sigma D i) + nu * (\sum_(i < rho) w i) ^+ 2.
Proof.
move=> few w0; have ou := orthonormal_prefix (left_orthonormal D) few.
have ov := orthonormal_prefix (right_orthonormal D) few.
rewrite /whitened nuclear_sum // /sqnorm (parseval (orthonormal_outer ou ov)) dot_sumr mulr_sumr -sumrB.
by congr (_ + _); apply: eq_bigr => i _; rewrite dotZr svd_coordinate ?(leq_trans _ few) //; by_ring.
Qed.

(** Weights in [0, 1] of total at most r do best on the r largest values. *)
Lemma top_weights q r (f x : nat -> R) : (forall i, 0 <= f i) -> (forall i j, (i <= j)%N -> f j <= f i) ->
  (forall i, (i < q)%N -> 0 <= x i <= 1) -> \sum_(i < q) x i <= r%:R ->
  \sum_(i < q) x i * f i <= \sum_(i < r) f i.
Proof.
move=> f0 falls x01 total.
have -> : \sum_(i < q) x i * f i = \sum_(i < q) x i * (f i - f r) + (\sum_(i < q) x i) * f r.
  by rewrite mulr_suml -big_split; apply: eq_bigr => i _ /=; by_ring.
have -> : \sum_(i < r) f i = \sum_(i < r) (f i - f r) + r%:R * f r.
  by rewrite sumrB sumr_const card_ord mulr_natl subrK.
apply: ler_add; last exact: ler_wpmul2r.
rewrite (big_ord_widen (q + r) (fun i => x i * (f i - f r)) (leq_addr _ _)).
rewrite (big_ord_widen (q + r) (fun i => f i - f r) (leq_addl _ _)) big_mkcond [X in _ <= X]big_mkcond.
apply: ler_sum => i _; case: ifP => [/x01/andP [x0 x1]|_]; case: ltnP => ir //.
- by rewrite ler_pimull // subr_ge0 falls // ltnW.
- by rewrite mulr_ge0_le0 // subr_le0 falls.
- by rewrite subr_ge0 falls // ltnW.
Qed.

(** The dual bound. Its core is von Neumann's trace inequality: the overlaps between the singular vectors
    of M and of X form a doubly substochastic matrix. *)
Lemma dual_bound nu a M (D : svd M) r X : 0 < nu -> 0 <= a -> largest_first D -> (\rank X <= r)%N ->
  - (\sum_(i < r) Num.max (sigma D i - a) 0 ^+ 2) - a ^+ 2 / nu <= whitened nu M X.
Proof.
move=> nu0 a0 sorted; rewrite -some_svd_terms; set K := some_svd X => few.
pose tau i := Num.max (sigma D i - a) 0; have tau0 i : 0 <= tau i by rewrite le_maxr lexx orbT.
pose w := sigma K; pose o i j :=
  (dot (left_vector D i) (left_vector K j) ^+ 2 + dot (right_vector D i) (right_vector K j) ^+ 2) / 2%:R.
have o0 i j : 0 <= o i j by rewrite divr_ge0 ?ler0n ?addr_ge0 ?sqr_ge0.
have half (x y : R) : x <= 1 -> y <= 1 -> (x + y) / 2%:R <= 1.
  by move=> x1 y1; rewrite ler_pdivr_mulr ?ltr0n // mul1r mulr2n ler_add.
have rows i : (i < terms D)%N -> \sum_(j < terms K) o i j <= 1.
  move=> ir; rewrite -mulr_suml big_split; apply: half.
    by rewrite -(orthonormal_unit (left_orthonormal D) ir) (bessel (left_orthonormal K)).
  by rewrite -(orthonormal_unit (right_orthonormal D) ir) (bessel (right_orthonormal K)).
have columns j : (j < terms K)%N -> \sum_(i < terms D) o i j <= 1.
  move=> jr; rewrite -mulr_suml big_split; apply: half; under eq_bigr do rewrite dotC.
    by rewrite -(orthonormal_unit (left_orthonormal K) jr) (bessel (left_orthonormal D)).
  by rewrite -(orthonormal_unit (right_orthonormal K) jr) (bessel (right_orthonormal D)).
have one j : (j < terms K)%N -> 2%:R * dot M (w j *: (left_vector K j *m (right_vector K j)^T))
    <= (w j * w j + 2%:R * a * w j) + \sum_(i < terms D) o i j * tau i ^+ 2.
  move=> jr; have w0 : 0 <= w j := sigma_ge0 K j.
  have c0 : 0 <= w j * w j + 2%:R * a * w j by rewrite addr_ge0 // !mulr_ge0 ?ler0n.
  apply: le_trans (ler_add (ler_pimull c0 (columns j jr)) (lexx _)).
  rewrite dotZr [X in dot X _](svd_sum D) dot_suml mulrA mulr_sumr mulr_suml -big_split.
  apply: ler_sum => i _ /=; rewrite dotZl dot_outer.
  have above : sigma D i <= tau i + a by rewrite -ler_subl_addr le_maxr lexx.
  apply: (@le_trans _ _ (2%:R * w j * ((tau i + a) * o i j))).
    apply: ler_wpmul2l; first by rewrite mulr_ge0 ?ler0n.
    exact: le_trans (ler_wpmul2l (sigma_ge0 D i) (product_le_squares _ _)) (ler_wpmul2r (o0 i j) above).
  by apply: ler_by (mulr_ge0 (o0 i j) (sqr_ge0 (w j - tau i))) _; by_ring.
have main : 2%:R * dot M X <= sqnorm X + 2%:R * a * nuclear X + \sum_(i < r) tau i ^+ 2.
  rewrite [Y in sqnorm Y](svd_sum K) [Y in dot M Y](svd_sum K) /sqnorm.
  rewrite (parseval (orthonormal_outer (left_orthonormal K) (right_orthonormal K))) dot_sumr mulr_sumr.
  apply: le_trans (ler_sum _ (fun (j : 'I__) _ => one j (ltn_ord j))) _.
  rewrite !big_split -mulr_sumr ler_add2l /= exchange_big /=; under eq_bigr do rewrite -mulr_suml.
  apply: (@top_weights _ _ (fun i => tau i ^+ 2) (fun i => \sum_(j < terms K) o i j)).
  - by move=> i; exact: sqr_ge0.
  - move=> i j ij; rewrite ler_sqr ?nnegrE // le_maxl tau0 le_maxr ler_add2r sorted //.
  - by move=> i ir; rewrite rows // sumr_ge0.
  rewrite exchange_big; apply: le_trans (ler_sum _ (fun (j : 'I__) _ => columns j (ltn_ord j))) _.
  by rewrite sumr_const card_ord ler_nat.
apply: ler_by (addr_ge0 (slack main) (mulr_ge0 (ltW nu0) (sqr_ge0 (nuclear X - a / nu)))) _.
by rewrite /whitened /tau; by_field; rewrite lt0r_neq0.
Qed.

Section Threshold.
Variables (nu : R) (M : 'M[R]_(m, n)) (D : svd M) (r rho : nat).
Hypotheses (nu0 : 0 < nu) (sorted : largest_first D) (few : (rho <= r)%N).
Let a := threshold nu (sigma D) rho.
Hypothesis kept : (0 < rho)%N -> a < sigma D rho.-1.
Hypothesis dropped : (rho < r)%N -> sigma D rho <= a.

Let positive k : 0 < 1 + k%:R * nu.
Proof. by rewrite ltr_paddr ?ltr01 // mulr_ge0 ?ler0n ?ltW. Qed.

Lemma shrunk_is_best X : (\rank X <= r)%N ->
  whitened nu M (\sum_(i < rho) (sigma D i - a) *: (left_vector D i *m (right_vector D i)^T))
  <= whitened nu M X.
Proof.
have a0 : 0 <= a.
  by rewrite divr_ge0 ?(ltW (positive _)) // mulr_ge0 ?(ltW nu0) // sumr_ge0 // => i _; exact: sigma_ge0.
have above i : (i < rho)%N -> a < sigma D i.
  by case: (rho) kept => // k /(_ isT) ak ik; exact: lt_le_trans ak (sorted _).
have within : (rho <= terms D)%N.
  by rewrite leqNgt; apply/negP => /above; rewrite sigma_past // ltNge a0.
move/(dual_bound nu0 a0 sorted); apply: le_trans.
rewrite (@whitened_sum _ _ _ _ (fun i => sigma D i - a)) // => [|i /above/ltW/slack //].
have total : \sum_(i < rho) (sigma D i - a) = a / nu.
  by rewrite sumrB sumr_const card_ord -mulr_natl /a /threshold; by_field; rewrite !lt0r_neq0.
have -> : \sum_(i < r) Num.max (sigma D i - a) 0 ^+ 2 = \sum_(i < rho) (sigma D i - a) ^+ 2.
  rewrite (big_ord_widen r (fun i => (sigma D i - a) ^+ 2) few) [RHS]big_mkcond; apply: eq_bigr => i _.
  case: ltnP => [/above/ltW/slack ge0|past]; first by rewrite max_l.
  by rewrite max_r ?expr0n // subr_le0 (le_trans (sorted past)) // dropped // (leq_ltn_trans past).
rewrite (eq_bigr (fun i : 'I_rho => - (sigma D i - a) ^+ 2 - 2%:R * a * (sigma D i - a))) => [|i _]; last by_ring.
by rewrite sumrB sumrN -mulr_sumr total; apply: ler_by (lexx 0) _; by_field; rewrite lt0r_neq0.
Qed.
End Threshold.

(** sigma D rho.-1 is the paper's sigma_rho, since indices count from zero. *)
Lemma lemma_a4 nu (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) S (D : svd (cross_moment E *m invmx S)) r rho :
  0 < nu -> linear_mean E -> definite (input_moment E) -> is_root S (input_moment E) -> largest_first D ->
  let qualifies k := (0 < k <= r)%N /\ threshold nu (sigma D) k < sigma D k.-1 in
  rho = 0%N \/ qualifies rho -> (forall k, qualifies k -> (k <= rho)%N) ->
  convex_optimum nu E S r ((\sum_(i < rho) (sigma D i - threshold nu (sigma D) rho)
    *: (left_vector D i *m (right_vector D i)^T)) *m invmx S).
Proof.
move=> nu0 Elin pos root sorted qualifies good largest.
have few : (rho <= r)%N by case: good => [->|[/andP []]].
split=> [|X rankX].
  exact: leq_trans (mxrankM_maxl _ _) (leq_trans (rank_outer_sum _ (fun i => sigma D i - _) _ _) few).
rewrite !whiten // ler_add2l mulmxKV ?(root_unit pos root) //.
apply: (@shrunk_is_best _ _ _ r) => //; last exact: leq_trans (mxrankM_maxl _ _) rankX.
  by case: good => [->|[]].
move=> room; rewrite leNgt; apply/negP => above; suff /largest : qualifies rho.+1 by rewrite ltnn.
have positive k : 0 < 1 + k%:R * nu by rewrite ltr_paddr ?ltr01 // mulr_ge0 ?ler0n ?ltW.
split=> //=; move: above; rewrite /threshold !ltr_pdivr_mulr // big_ord_recr /= -subr_gt0 => above.
by apply: ltr_by above _; rewrite mulrSr; by_ring.
Qed.

(** A largest count always exists, and so does a convex optimum. *)
Theorem convex_optimum_exists nu (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) S
    (D : svd (cross_moment E *m invmx S)) r :
  0 < nu -> linear_mean E -> definite (input_moment E) -> is_root S (input_moment E) -> largest_first D ->
  exists M, convex_optimum nu E S r M.
Proof.
move=> nu0 Elin pos root sorted.
pose good k := (k <= r)%N && ((k == 0%N) || (threshold nu (sigma D) k < sigma D k.-1)).
have some : exists k, good k by exists 0%N.
have [rho /andP [few kept] largest] := @ex_maxnP good r some (fun k q => (andP q).1).
eexists; apply: (@lemma_a4 _ _ _ D r rho) => // [|k [/andP [_ kr] above]].
  by case: rho few kept {largest} => [|k]; [left | right].
by rewrite largest // /good kr above orbT.
Qed.
End LemmaA4.
