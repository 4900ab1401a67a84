(** To first order, a change X of a matrix moves its singular value sigma_i by u_i^T X v_i. Where singular
    values are equal, that is true of their sum. *)
From RankProof Require Export Spectrum.

Section Perturbation.
Context {R : rcfType} {m n : nat}.
Variables (A : 'M[R]_(m, n)) (D : svd A).

Lemma positive_gap I (s : seq I) (f : I -> R) : exists2 g, 0 < g & all (fun i => (f i == 0) || (g <= `|f i|)) s.
Proof.
elim: s => [|i s [g g0 IH]] /=; first by exists 1; rewrite ?ltr01.
have [_|nz] := eqVneq (f i) 0; first by exists g.
exists (Num.min `|f i| g); first by rewrite lt_minr normr_gt0 nz.
by rewrite le_minl lexx; apply: sub_all IH => j /=; rewrite le_minl => /orP [] ->; rewrite ?orbT.
Qed.

(** How far (s, p, q) is from being a singular triple of A, in terms of A's singular vectors. *)
Let residual s (p : 'cV_m) (q : 'cV_n) :
  let a i := dot p (left_vector D i) in let b i := dot q (right_vector D i) in
  sqnorm p = 1 -> sqnorm q = 1 ->
  sqnorm (s *: p - A *m q) + sqnorm (s *: q - A^T *m p)
  = s ^+ 2 * ((1 - \sum_(i < terms D) a i ^+ 2) + (1 - \sum_(i < terms D) b i ^+ 2))
    + \sum_(i < terms D) ((s - sigma D i) ^+ 2 * (a i ^+ 2 + b i ^+ 2) + 2%:R * s * sigma D i * (a i - b i) ^+ 2).
Proof.
move=> a b p1 q1.
pose K := Svd (sigma_ge0 D) (@sigma_past _ _ _ _ D) (right_orthonormal D) (left_orthonormal D) (svd_sum_tr D).
rewrite !sqnormB !sqnormZ p1 q1 !dotZl (svd_sqnorm D) (svd_sqnorm K) -(dot_mull A q p) (dotC _ p) /=.
have -> : dot p (A *m q) = \sum_(i < terms D) sigma D i * a i * b i.
  by rewrite (svd_apply D) dot_sumr; apply: eq_bigr => i _; rewrite dotZr mulrAC.
rewrite [X in _ = _ + X](eq_bigr (fun i : 'I__ => s ^+ 2 * (a i ^+ 2 + b i ^+ 2) + (- 4%:R * s) * (sigma D i * a i * b i)
  + (sigma D i ^+ 2 * a i ^+ 2 + sigma D i ^+ 2 * b i ^+ 2))) => [|i _]; last by ring.
by rewrite !big_split -!mulr_sumr big_split /=; by_ring.
Qed.

Variable d : nat -> R.
Let Y := \sum_(i < terms D) d i *: (left_vector D i *m (right_vector D i)^T).

(** Near a singular triple of the weight w, the inner product with Y is w, up to second order. *)
Let overlap g c w s (p : 'cV_m) (q : 'cV_n) : 0 < g -> 0 <= s -> sqnorm p = 1 -> sqnorm q = 1 ->
  `|w| <= c -> (forall i, (i < terms D)%N -> `|d i| <= c) -> w = 0 \/ g <= s ->
  (forall i, (i < terms D)%N -> d i = w \/ g <= `|s - sigma D i|) ->
  `|w - dot Y (p *m q^T)| * g ^+ 2 <= 3%:R * c * (sqnorm (s *: p - A *m q) + sqnorm (s *: q - A^T *m p)).
Proof.
move=> g0 s0 p1 q1 wc dc large apart; have c0 := le_trans (normr_ge0 _) wc; rewrite residual //.
pose a i := dot p (left_vector D i); pose b i := dot q (right_vector D i); set rest := 1 - _ + _.
have rest0 : 0 <= rest.
  by rewrite addr_ge0 // subr_ge0; [rewrite -p1; exact: bessel (left_orthonormal D) _ | rewrite -q1; exact: bessel (right_orthonormal D) _].
have -> : w - dot Y (p *m q^T) = (w * rest + \sum_(i < terms D) (w * (a i - b i) ^+ 2 + (w - d i) * (2%:R * a i * b i))) / 2%:R.
  rewrite (eq_bigr (fun i : 'I__ => w * (a i ^+ 2 + b i ^+ 2)
    + (- 2%:R) * dot (d i *: (left_vector D i *m (right_vector D i)^T)) (p *m q^T))) => [|i _].
    by rewrite big_split -!mulr_sumr big_split -dot_suml /= /rest -/Y; by_field.
  by rewrite dotZl dotC dot_outer -/(a i) -/(b i); by_ring.
have wg : `|w| * g ^+ 2 <= c * s ^+ 2.
  case: large => [->|gs]; first by rewrite normr0 mul0r mulr_ge0 ?sqr_ge0.
  by rewrite ler_pmul ?sqr_ge0 // ler_sqr ?nnegrE // ltW.
rewrite normrM normfV normr_nat mulrAC ler_pdivr_mulr ?ltr0n //.
apply: le_trans (ler_wpmul2r (sqr_ge0 g) (le_trans (ler_norm_add _ _) (ler_add (lexx _) (ler_norm_sum _ _ _)))) _.
rewrite mulrDl [X in _ <= X]mulrAC [X in _ <= X]mulrDr; apply: ler_add.
  rewrite normrM (ger0_norm rest0); have five := mulr_ge0 (ler0n R 5) (mulr_ge0 c0 (sqr_ge0 s)).
  by apply: ler_by (mulr_ge0 rest0 (addr_ge0 (slack wg) five)) _; by_ring.
rewrite mulr_suml mulr_sumr; apply: ler_sum => i _; rewrite -/(a i) -/(b i); move: (a i) (b i) => x y.
have cross : `|w - d i| * g ^+ 2 <= (c + c) * (s - sigma D i) ^+ 2.
  case: (apart i (ltn_ord i)) => [->|far]; first by rewrite subrr normr0 mul0r mulr_ge0 ?sqr_ge0 ?addr_ge0.
  rewrite ler_pmul ?sqr_ge0 ?(le_trans (ler_norm_sub _ _)) ?ler_add ?dc //.
  by rewrite -[X in _ <= X]real_normK ?num_real // ler_sqr ?nnegrE // ltW.
have xy : `|2%:R * x * y| <= x ^+ 2 + y ^+ 2.
  by rewrite ler_norml; apply/andP; split; [apply: ler_by (sqr_ge0 (x + y)) _ | apply: ler_by (sqr_ge0 (x - y)) _]; ring.
apply: le_trans (ler_wpmul2r (sqr_ge0 g) (ler_norm_add _ _)) _.
rewrite mulrDl (normrM w) (normrM (w - _)) (ger0_norm (sqr_ge0 _)) !(mulrAC _ _ (g ^+ 2)).
apply: le_trans (ler_add (ler_wpmul2r (sqr_ge0 _) wg) (ler_pmul (mulr_ge0 (normr_ge0 _) (sqr_ge0 g)) (normr_ge0 _) cross xy)) _.
have t0 := sigma_ge0 D i; move: (sigma D i) t0 => t t0.
have one := mulr_ge0 (sqr_ge0 (s - t)) (addr_ge0 (sqr_ge0 (x + y)) (mulr_ge0 (ler0n R 2) (addr_ge0 (sqr_ge0 x) (sqr_ge0 y)))).
have two := mulr_ge0 (sqr_ge0 (x - y)) (addr_ge0 (sqr_ge0 t) (mulr_ge0 (ler0n R 10) (mulr_ge0 s0 t0))).
by apply: ler_by (mulr_ge0 c0 (addr_ge0 one two)) _; ring.
Qed.

Let k := minn m n.
Hypothesis sorted : largest_first D.
Hypothesis ties : forall i j, singular A i = singular A j -> d i = d j.
Hypothesis zeros : forall i, singular A i = 0 -> d i = 0.

Lemma singular_expansion : exists2 g, 0 < g & exists c, forall X, norm X <= g ->
  `|\sum_(i < k) d i * singular (A + X) i - \sum_(i < k) d i * singular A i - dot Y X| <= c * sqnorm X.
Proof.
pose q := (k + terms D).+1; pose top : 'I_q := ord_max.
have [G G0 /allP gaps] := positive_gap (enum [finType of 'I_q * 'I_q]) (fun p => singular A p.1 - singular A p.2).
pose g := G / 2%:R; have g0 : 0 < g by rewrite divr_gt0 ?ltr0n.
pose c := \sum_(i < q) `|d i|; have dc i : (i < q)%N -> `|d i| <= c.
  by move=> iq; rewrite /c (bigD1 (Ordinal iq)) //= ler_addl sumr_ge0.
have c0 : 0 <= c by exact: sumr_ge0.
exists g => //; exists (k%:R * ((norm A + g) * (6%:R * c / g ^+ 2))) => X small.
have [K sK rank] := sorted_svd (A + X); have few : (terms K <= k)%N by rewrite rank rank_le_min.
rewrite (@sum_singular _ _ _ _ K _ (fun i s => d i * s) sK (rank_le_min _)) => [|i]; last exact: mulr0.
rewrite (@sum_singular _ _ _ _ D _ (fun i s => d i * s) sorted (rank_le_min _)) => [|i]; last exact: mulr0.
rewrite -(parseval (orthonormal_outer (left_orthonormal D) (right_orthonormal D)) d (sigma D)) -(svd_sum D) -/Y.
rewrite -addrA -opprD -dotDr [Z in dot _ Z](svd_sum K) dot_sumr -sumrB -[Z in _ <= Z]mulrA.
apply: le_trans (ler_norm_sum _ _ _) _; set each := _ * sqnorm X.
have each0 : 0 <= each.
  by rewrite mulr_ge0 ?sqnorm_ge0 // mulr_ge0 ?addr_ge0 ?norm_ge0 ?(ltW g0) // divr_ge0 ?sqr_ge0 // mulr_ge0 ?ler0n.
apply: (@le_trans _ _ (\sum_(j < terms K) each)); last by rewrite sumr_const card_ord -mulr_natl ler_wpmul2r ?ler_nat.
apply: ler_sum => j _; have jq : (j < q)%N by rewrite ltnS (leq_trans _ (leq_addr _ _)) // ltnW // (leq_trans _ few).
have near : `|sigma K j - singular A j| <= g by rewrite -(singular_svd sK) (le_trans (singular_close _ _ _)).
have far i : (i < q)%N -> singular A j = singular A i \/ g <= `|sigma K j - singular A i|.
  move=> iq; have /orP [/eqP/subr0_eq|/= gap] := gaps (Ordinal jq, Ordinal iq) (mem_enum _ _); [by left | right].
  rewrite -(ler_add2l g) -splitr; apply: le_trans gap (le_trans (ler_dist_add (sigma K j) _ _) _).
  by rewrite ler_add2r distrC.
have p1 := orthonormal_unit (left_orthonormal K) (ltn_ord j).
have q1 := orthonormal_unit (right_orthonormal K) (ltn_ord j).
have inside i : (i < terms D)%N -> (i < q)%N by move=> ir; rewrite ltnS (leq_trans (ltnW ir)) ?leq_addl.
have moved r t (Z : 'M[R]_(r, t)) (x : 'cV_t) : sqnorm x = 1 -> sqnorm (Z *m x) <= sqnorm Z.
  by move=> x1; rewrite -!sqr_norm ler_sqr ?nnegrE ?norm_ge0 // (le_trans (norm_mul _ _)) // {2}/norm x1 sqrtr1 mulr1.
rewrite dotZr mulrC -mulrBr normrM (ger0_norm (sigma_ge0 _ _)) /each -[Z in _ <= Z]mulrA.
apply: ler_pmul (sigma_ge0 _ _) (normr_ge0 _) _ _.
  by rewrite -(singular_svd sK) (le_trans (singular_le_norm _ _)) // (le_trans (norm_triangle _ _)) // ler_add2l.
rewrite mulrAC ler_pdivl_mulr ?exprn_gt0 //.
apply: le_trans (overlap g0 (sigma_ge0 K j) p1 q1 (dc _ jq) (fun i ir => dc i (inside i ir)) _ _) _.
- have zero : singular A top = 0 by rewrite (singular_svd sorted) sigma_past //= leq_addl.
  case: (far top (ltn_ord _)); rewrite zero; first by move/zeros; left.
  by rewrite subr0 ger0_norm ?sigma_ge0 //; right.
- by move=> i /inside /far [/ties ->|]; [left | rewrite (singular_svd sorted); right].
rewrite -svd_right // -svd_left // -!mulmxBl -linearB /= [A + X - A]addrC addKr.
have := ler_add (moved _ _ X _ q1) (moved _ _ X^T _ p1); rewrite sqnorm_tr => /slack both.
by apply: ler_by (mulr_ge0 (mulr_ge0 (ler0n _ 3) c0) both) _; by_ring.
Qed.
End Perturbation.
