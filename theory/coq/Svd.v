(** Every matrix has a singular value decomposition. *)
From mathcomp Require Import complex.
From RankProof Require Export Matrices.

Section Svd.
Context {R : rcfType}.

(** M is the sum of sigma i * u i * (v i)^T over i < terms. Indices count from zero. Singular values may be
    zero and may come in any order, and those past the last term are zero. *)
Record svd m n (M : 'M[R]_(m, n)) := Svd {
  terms : nat;
  sigma : nat -> R;
  left_vector : nat -> 'cV[R]_m;
  right_vector : nat -> 'cV[R]_n;
  sigma_ge0 : forall i, 0 <= sigma i;
  sigma_past : forall i, (terms <= i)%N -> sigma i = 0;
  left_orthonormal : orthonormal terms left_vector;
  right_orthonormal : orthonormal terms right_vector;
  svd_sum : M = \sum_(i < terms) sigma i *: (left_vector i *m (right_vector i)^T) }.

Definition largest_first m n (M : 'M[R]_(m, n)) (D : svd M) :=
  forall i j, (i <= j)%N -> sigma D j <= sigma D i.

Lemma svd_right m n (M : 'M[R]_(m, n)) (D : svd M) j :
  (j < terms D)%N -> M *m right_vector D j = sigma D j *: left_vector D j.
Proof.
move=> jr; rewrite [X in X *m _](svd_sum D) mulmx_suml (bigD1 (Ordinal jr)) //= big1 => [|i ij].
  by rewrite -scalemxAl outer_mul right_orthonormal // eqxx scale1r addr0.
by rewrite -scalemxAl outer_mul right_orthonormal // [_ == _](negPf ij) scale0r scaler0.
Qed.

Lemma svd_sum_tr m n (M : 'M[R]_(m, n)) (D : svd M) :
  M^T = \sum_(i < terms D) sigma D i *: (right_vector D i *m (left_vector D i)^T).
Proof.
rewrite [X in X^T](svd_sum D) linear_sum; apply: eq_bigr => i _.
by rewrite linearZ /= trmx_mul trmxK.
Qed.

Lemma svd_left m n (M : 'M[R]_(m, n)) (D : svd M) j :
  (j < terms D)%N -> M^T *m left_vector D j = sigma D j *: right_vector D j.
Proof.
exact: (@svd_right _ _ _ (Svd (sigma_ge0 D) (@sigma_past _ _ _ D) (@right_orthonormal _ _ _ D)
  (@left_orthonormal _ _ _ D) (svd_sum_tr D))).
Qed.

(** The real and imaginary parts of a complex eigenvector span an invariant plane. *)
Lemma invariant_plane r (K : 'M[R]_r) : (0 < r)%N -> exists a b (p q : 'rV_r),
  [/\ (p != 0) || (q != 0), p *m K = a *: p - b *: q & q *m K = b *: p + a *: q].
Proof.
move=> r0; have [[a b] /eigenvalueP [w Kw w0]] := Theorem7' (map_mx (real_complex R) K) r0.
exists a, b, (map_mx (@complex.Re R) w), (map_mx (@complex.Im R) w); split.
- rewrite -negb_and; apply: contra w0 => /andP [/eqP/rowP re /eqP/rowP im].
  by apply/eqP/rowP => j; move: (re j) (im j); rewrite !mxE; case: (w 0 j) => ? ? /= -> ->.
- apply/rowP => j; move/rowP/(_ j)/(congr1 (@complex.Re R)): Kw; rewrite !mxE.
  case: (w 0 j) => x y /= <-; elim/big_rec2: _ => // i [c d] z _ ->.
  by rewrite !mxE; case: (w 0 i) => ? ? /=; rewrite mulr0 subr0.
- apply/rowP => j; move/rowP/(_ j)/(congr1 (@complex.Im R)): Kw; rewrite !mxE (addrC (b * _)).
  case: (w 0 j) => x y /= <-; elim/big_rec2: _ => // i [c d] z _ ->.
  by rewrite !mxE; case: (w 0 i) => ? ? /=; rewrite mulr0 add0r.
Qed.

(** A symmetric matrix has an eigenvector in each nonzero invariant subspace. *)
Lemma symmetric_eigenvector m n (S : 'M[R]_n) (M : 'M_(m, n)) :
  S^T = S -> M != 0 -> (M *m S <= M)%MS ->
  exists a (x : 'rV_n), [/\ x != 0, (x <= M)%MS & x *m S = a *: x].
Proof.
move=> sym M0 stable; pose Q := row_base M.
have /submxP [K QS] : (Q *m S <= Q)%MS by rewrite (eqmxMr S (eq_row_base M)) eq_row_base.
have [|a [b [p [q [pq Kp Kq]]]]] := invariant_plane K; first by rewrite lt0n mxrank_eq0.
have sub (z : 'rV__) : (z *m Q <= M)%MS by rewrite -(eq_row_base M) submxMl.
have Sp : p *m Q *m S = a *: (p *m Q) - b *: (q *m Q).
  by rewrite -mulmxA QS mulmxA Kp mulmxBl -!scalemxAl.
have Sq : q *m Q *m S = b *: (p *m Q) + a *: (q *m Q).
  by rewrite -mulmxA QS mulmxA Kq mulmxDl -!scalemxAl.
have {pq} : (p *m Q != 0) || (q *m Q != 0) by rewrite !mulmx_free_eq0 ?row_base_free.
move: (p *m Q) (q *m Q) (sub p) (sub q) Sp Sq => x y xM yM Sx Sy xy.
have : b * (sqnorm x + sqnorm y) = dot x (y *m S^T) - dot (x *m S) y.
  by rewrite sym Sx Sy dotDl dotDr dotNl !dotZl !dotZr /sqnorm; ring.
move/eqP; rewrite dot_mulr subrr mulf_eq0 paddr_eq0 ?sqnorm_ge0 // !sqnorm_eq0.
rewrite -[_ && _]negbK negb_and xy orbF => /eqP b0.
move: Sx Sy; rewrite b0 !scale0r subr0 add0r.
by case/orP: xy; [exists a, x | exists a, y].
Qed.

Lemma singular_triple m n (M : 'M[R]_(m, n)) : M != 0 -> exists t : R * 'cV_m * 'cV_n,
  is_true (let: (s, u, v) := t in
    [&& 0 < s, sqnorm u == 1, sqnorm v == 1, M *m v == s *: u & M^T *m u == s *: v]).
Proof.
move=> M0; have [||a [x [x0 /submxP [y xy] Sx]]] := @symmetric_eigenvector _ _ (M^T *m M) M _ M0.
- by rewrite trmx_mul trmxK.
- by rewrite mulmxA submxMl.
pose v := (norm x^T)^-1 *: x^T; have v1 : sqnorm v = 1 by rewrite sqnorm_normalized ?trmx_eq0.
have Sv : M^T *m (M *m v) = a *: v.
  move/(congr1 trmx): Sx; rewrite !trmx_mul trmxK linearZ /= -mulmxA => Sx.
  by rewrite -!scalemxAr Sx !scalerA mulrC.
have Mv0 : M *m v != 0.
  rewrite -scalemxAr scaler_eq0 invr_eq0 norm_eq0 trmx_eq0 (negPf x0) /=.
  apply: contra x0 => /eqP Mx; rewrite -sqnorm_eq0 /sqnorm {1}xy dot_mulr.
  by rewrite -[x]trmxK -trmx_mul Mx trmx0 dot0r.
have s0 : norm (M *m v) != 0 by rewrite norm_eq0.
have as2 : a = norm (M *m v) ^+ 2 by rewrite sqr_norm /sqnorm dot_mull Sv dotZr [dot _ _]v1 mulr1.
clearbody v; exists (norm (M *m v), (norm (M *m v))^-1 *: (M *m v), v).
rewrite lt_def s0 norm_ge0 sqnorm_normalized // v1 scalerKV // -scalemxAr Sv scalerA as2.
by rewrite expr2 mulKf // !eqxx.
Qed.

Let push T (x : T) (f : nat -> T) i := if i is j.+1 then f j else x.

Let orthonormal_push n r (x : 'cV[R]_n) u : sqnorm x = 1 -> orthonormal r u ->
  (forall i, (i < r)%N -> dot (u i) x = 0) -> orthonormal r.+1 (push x u).
Proof. by move=> x1 ou ux [|i] [|j] //= ir jr; [rewrite dotC ux | rewrite ux | rewrite ou]. Qed.

(** Take one singular triple away, and go on with a matrix of lower rank. *)
Theorem compact_svd m n (M : 'M[R]_(m, n)) :
  {D : svd M | (terms D <= \rank M)%N & forall i, (i < terms D)%N -> 0 < sigma D i}.
Proof.
have [k] : {k | (\rank M < k)%N} by exists (\rank M).+1.
elim: k M => // k IH M rk; have [M0|M0] := eqVneq M 0; last have [[[s u] v]] := sigW (singular_triple M0).
  have E : M = \sum_(i < 0) 0 *: ((0 : 'cV_m) *m (0 : 'cV_n)^T) by rewrite big_ord0.
  by unshelve eexists (@Svd _ _ M 0 (fun=> 0) (fun=> 0) (fun=> 0) _ _ _ _ E).
case/and5P => s0 /eqP u1 /eqP v1 /eqP Mv /eqP Mu; pose N := M - s *: (u *m v^T).
have Nv : N *m v = 0 by rewrite mulmxBl -scalemxAl outer_mul [dot _ _]v1 scale1r Mv subrr.
have Nu : N^T *m u = 0.
  by rewrite linearB linearZ /= trmx_mul trmxK mulmxBl -scalemxAl outer_mul [dot _ _]u1 scale1r Mu subrr.
have lower : (\rank N < \rank M)%N.
  apply: rank_ltmx; rewrite ltmxE; apply/andP; split.
    rewrite /N scalemxAr -linearZ /= -Mu trmx_mul trmxK mulmxA -{1}[M]mul1mx -mulmxBl.
    exact: submxMl.
  apply/submxP => -[X MX]; move/eqP: Mv; rewrite MX -mulmxA Nv mulmx0 eq_sym scaler_eq0.
  by rewrite gt_eqF // -sqnorm_eq0 u1 oner_eq0.
have [D Dr Dpos] := IH N (leq_trans lower rk).
unshelve eexists (@Svd _ _ M (terms D).+1 (push s (sigma D)) (push u (left_vector D))
  (push v (right_vector D)) _ _ _ _ _) => /=.
- by case=> [|i] /=; [exact: ltW | exact: sigma_ge0].
- by case=> // i; exact: sigma_past.
- apply: orthonormal_push u1 (@left_orthonormal _ _ _ D) _ => i ir.
  by apply: (mulfI (lt0r_neq0 (Dpos i ir))); rewrite -dotZl -svd_right // dot_mull Nu dot0r mulr0.
- apply: orthonormal_push v1 (@right_orthonormal _ _ _ D) _ => i ir.
  by apply: (mulfI (lt0r_neq0 (Dpos i ir))); rewrite -dotZl -svd_left // dot_mull trmxK Nv dot0r mulr0.
- by rewrite big_ord_recl /= -(svd_sum D) addrC subrK.
- exact: leq_trans lower.
- by case=> // i; exact: Dpos.
Qed.
End Svd.

Section Choice.
Context {R : rcfType}.

(** One such decomposition of each matrix. Nothing depends on which: see nuclear_svd and spectral_svd. *)
Definition some_svd m n (M : 'M[R]_(m, n)) : svd M := s2val (compact_svd M).

Lemma some_svd_terms m n (M : 'M[R]_(m, n)) : terms (some_svd M) = \rank M.
Proof.
apply/eqP; rewrite eqn_leq (s2valP (compact_svd M)).
by rewrite [X in \rank X](svd_sum (some_svd M)) rank_outer_sum.
Qed.

Lemma some_svd_gt0 m n (M : 'M[R]_(m, n)) i : (i < terms (some_svd M))%N -> 0 < sigma (some_svd M) i.
Proof. exact: (s2valP' (compact_svd M)). Qed.
End Choice.
Arguments left_orthonormal {R m n M} s.
Arguments right_orthonormal {R m n M} s.
