(** The nuclear and spectral norms, their duality, and square roots of matrices. *)
From RankProof Require Export Definitions.

Section Norms.
Context {R : rcfType}.

Section Duality.
Context {m n : nat}.
Implicit Types (M Y : 'M[R]_(m, n)) (u : nat -> 'cV[R]_m) (v : nat -> 'cV[R]_n).

(** The spectral norm of Y is at most c. *)
Definition bounded Y c :=
  forall (p : 'cV_m) (q : 'cV_n), sqnorm p = 1 -> sqnorm q = 1 -> dot Y (p *m q^T) <= c.

Lemma bounded_sum r (s : nat -> R) u v c : orthonormal r u -> orthonormal r v -> 0 <= c ->
  (forall i, (i < r)%N -> 0 <= s i <= c) -> bounded (\sum_(i < r) s i *: (u i *m (v i)^T)) c.
Proof.
move=> ou ov c0 sc p q p1 q1; rewrite dot_suml.
apply: (@le_trans _ _ (\sum_(i < r) c * ((dot p (u i) ^+ 2 + dot q (v i) ^+ 2) / 2%:R))).
  apply: ler_sum => i _; have /andP [s0 le] := sc i (ltn_ord i).
  rewrite dotZl dotC dot_outer; apply: le_trans (ler_wpmul2l s0 (product_le_squares _ _)) _.
  by rewrite ler_wpmul2r // divr_ge0 ?ler0n ?addr_ge0 ?sqr_ge0.
rewrite -mulr_sumr -mulr_suml big_split ler_pimulr //= ler_pdivr_mulr ?ltr0n // mul1r mulr2n.
by apply: ler_add; [rewrite -p1 | rewrite -q1]; exact: bessel.
Qed.

Lemma dot_bounded_sum r (s : nat -> R) u v Y c : orthonormal r u -> orthonormal r v ->
  (forall i, (i < r)%N -> 0 <= s i) -> bounded Y c ->
  dot Y (\sum_(i < r) s i *: (u i *m (v i)^T)) <= c * \sum_(i < r) s i.
Proof.
move=> ou ov s0 Yc; rewrite dot_sumr mulr_sumr; apply: ler_sum => i _.
by rewrite dotZr mulrC ler_wpmul2r ?s0 // Yc ?(orthonormal_unit ou) ?(orthonormal_unit ov).
Qed.

(** Hoelder's inequality. *)
Lemma dot_le_nuclear Y c M : bounded Y c -> dot Y M <= c * nuclear M.
Proof.
rewrite [X in dot _ X](svd_sum (some_svd M)); apply: dot_bounded_sum.
- exact: left_orthonormal.
- exact: right_orthonormal.
- by move=> i _; exact: sigma_ge0.
Qed.

(** U V^T meets it. *)
Lemma polar r (s : nat -> R) u v c : orthonormal r u -> orthonormal r v -> 0 <= c ->
  exists2 Y, bounded Y c & dot Y (\sum_(i < r) s i *: (u i *m (v i)^T)) = c * \sum_(i < r) s i.
Proof.
move=> ou ov c0; exists (\sum_(i < r) c *: (u i *m (v i)^T)).
  by apply: (@bounded_sum r (fun=> c)) => // i _; rewrite c0 /=.
by rewrite (parseval (orthonormal_outer ou ov) (fun=> c)) mulr_sumr.
Qed.

Lemma nuclear_attained M c : 0 <= c -> exists2 Y, bounded Y c & dot Y M = c * nuclear M.
Proof.
pose D := some_svd M; move/(polar (sigma D) (left_orthonormal D) (right_orthonormal D)).
by rewrite -(svd_sum D).
Qed.

Lemma nuclear_le M t : (forall Y, bounded Y 1 -> dot Y M <= t) -> nuclear M <= t.
Proof. by have [Y Y1] := nuclear_attained M ler01; rewrite mul1r => <-; apply. Qed.

Lemma nuclear_sum r (s : nat -> R) u v : orthonormal r u -> orthonormal r v ->
  (forall i, (i < r)%N -> 0 <= s i) -> nuclear (\sum_(i < r) s i *: (u i *m (v i)^T)) = \sum_(i < r) s i.
Proof.
move=> ou ov s0; apply/eqP; rewrite eq_le; apply/andP; split.
  by apply: nuclear_le => Y /(dot_bounded_sum ou ov s0); rewrite mul1r.
have [Y Y1] := polar s ou ov ler01; rewrite mul1r => <-.
by rewrite -[nuclear _]mul1r dot_le_nuclear.
Qed.

(** Every SVD gives the same nuclear norm. *)
Theorem nuclear_svd M (D : svd M) : nuclear M = \sum_(i < terms D) sigma D i.
Proof.
rewrite [X in nuclear X](svd_sum D) (nuclear_sum (left_orthonormal D) (right_orthonormal D)) // => i _.
exact: sigma_ge0.
Qed.

Lemma nuclear_ge0 M : 0 <= nuclear M.
Proof. by apply: sumr_ge0 => i _; exact: sigma_ge0. Qed.

Lemma nuclear0 : nuclear (0 : 'M[R]_(m, n)) = 0.
Proof. by rewrite /nuclear some_svd_terms mxrank0 big_ord0. Qed.

Lemma nuclear_outer (p : 'cV[R]_m) (q : 'cV_n) : nuclear (p *m q^T) = norm p * norm q.
Proof.
have [->|p0] := eqVneq p 0; first by rewrite mul0mx nuclear0 norm0 mul0r.
have [->|q0] := eqVneq q 0; first by rewrite trmx0 mulmx0 nuclear0 norm0 mulr0.
have := @nuclear_sum 1 (fun=> norm p * norm q) (fun=> (norm p)^-1 *: p) (fun=> (norm q)^-1 *: q).
rewrite !big_ord1 [(_ *: q)^T]linearZ /= -scalemxAl -scalemxAr !scalerA mulrAC !mulfK ?norm_eq0 //.
rewrite divff ?norm_eq0 // scale1r; apply; try by move=> [|] // [|] // _ _; exact: sqnorm_normalized.
by move=> _ _; rewrite mulr_ge0 ?norm_ge0.
Qed.

Lemma nuclear_triangle I (s : seq I) (F : I -> 'M[R]_(m, n)) :
  nuclear (\sum_(i <- s) F i) <= \sum_(i <- s) nuclear (F i).
Proof.
apply: nuclear_le => Y Y1; rewrite dot_sumr; apply: ler_sum => i _.
by rewrite -[nuclear _]mul1r dot_le_nuclear.
Qed.

Lemma svd_coordinate M (D : svd M) i :
  (i < terms D)%N -> dot M (left_vector D i *m (right_vector D i)^T) = sigma D i.
Proof.
rewrite [X in dot X _](svd_sum D).
exact: (coordinate (orthonormal_outer (left_orthonormal D) (right_orthonormal D))).
Qed.

Let largest M (D : svd M) := \big[Num.max/0]_(i < terms D) sigma D i.

Let largest_ge0 M (D : svd M) : 0 <= largest D.
Proof. by rewrite /largest; elim/big_rec: _ => // i x _ x0; rewrite le_maxr x0 orbT. Qed.

Let largest_bounds M (D : svd M) : bounded M (largest D).
Proof.
rewrite [X in bounded X _](svd_sum D).
apply: bounded_sum (left_orthonormal D) (right_orthonormal D) (largest_ge0 D) _ => i ir.
rewrite sigma_ge0 /largest /=; elim: (index_enum _) (mem_index_enum (Ordinal ir)) => // j s IH.
by rewrite inE big_cons le_maxr => /orP [/eqP <-|/IH ->]; rewrite ?lexx ?orbT.
Qed.

Let largest_le M (D : svd M) c : 0 <= c -> bounded M c -> largest D <= c.
Proof.
move=> c0 Mc; rewrite /largest; elim/big_rec: _ => // i x _ xc; rewrite le_maxl xc -svd_coordinate //.
by rewrite Mc ?(orthonormal_unit (left_orthonormal D)) ?(orthonormal_unit (right_orthonormal D)).
Qed.

Lemma spectral_ge0 M : 0 <= spectral M.
Proof. exact: largest_ge0. Qed.
Lemma spectral_bounds M : bounded M (spectral M).
Proof. exact: largest_bounds. Qed.
Lemma spectral_le M c : 0 <= c -> bounded M c -> spectral M <= c.
Proof. exact: largest_le. Qed.

(** Every SVD gives the same spectral norm. *)
Theorem spectral_svd M (D : svd M) : spectral M = \big[Num.max/0]_(i < terms D) sigma D i.
Proof.
apply/eqP; rewrite eq_le (spectral_le (largest_ge0 D) (largest_bounds D)).
exact: largest_le (spectral_ge0 M) (spectral_bounds M).
Qed.
End Duality.

Lemma norm1 : norm (1%:M : 'M[R]_1) = 1.
Proof. by rewrite /norm /sqnorm /dot !big_ord1 mxE mulr1 sqrtr1. Qed.

Lemma nuclear_column m (p : 'cV[R]_m) : nuclear p = norm p.
Proof. by have := nuclear_outer p 1%:M; rewrite trmx1 mulmx1 norm1 mulr1. Qed.

Lemma nuclear_row n (q : 'rV[R]_n) : nuclear q = norm q.
Proof. by have := nuclear_outer 1%:M q^T; rewrite trmxK mul1mx norm1 mul1r norm_tr. Qed.

Section Roots.
Context {n : nat}.
Implicit Types S C : 'M[R]_n.

Lemma root_gram S C : is_root S C -> S *m S^T = C.
Proof. by case=> [[->]]. Qed.

Lemma definite_semidefinite C : definite C -> semidefinite C.
Proof.
by case=> sym pos; split=> // x; have [->|/pos/ltW //] := eqVneq x 0; rewrite dot0l.
Qed.

Lemma definite_unit C : definite C -> C \in unitmx.
Proof.
case=> sym pos; rewrite unitmxE unitfE; apply/det0P => -[x]; rewrite -trmx_eq0 => /pos + xC.
by rewrite -sym -trmx_mul xC trmx0 dot0r ltxx.
Qed.

Lemma root_unit S C : definite C -> is_root S C -> S \in unitmx.
Proof. by move/definite_unit => + [_ SC]; rewrite -SC unitmx_mul => /andP []. Qed.

Lemma semidefinite_vectors C i : semidefinite C -> (i < terms (some_svd C))%N ->
  right_vector (some_svd C) i = left_vector (some_svd C) i.
Proof.
set D := some_svd C => -[sym pos] ir; have := pos (right_vector D i - left_vector D i).
rewrite mulmxBr svd_right // -[X in _ - X *m _]sym svd_left // -scalerBr -[X in _ *: X]opprB.
rewrite dotZr dotNr pmulr_rge0 ?some_svd_gt0 // oppr_ge0 => le0.
by apply/eqP; rewrite -subr_eq0 -sqnorm_eq0 eq_le le0 sqnorm_ge0.
Qed.

(** The left and right singular vectors of a semidefinite matrix agree, so root its singular values. *)
Theorem root_exists C : semidefinite C -> exists S, is_root S C.
Proof.
move=> psd; pose D := some_svd C; pose u := left_vector D; have ou := left_orthonormal D.
have same i : (i < terms D)%N -> right_vector D i = u i by exact: semidefinite_vectors.
pose S := \sum_(i < terms D) Num.sqrt (sigma D i) *: (u i *m (u i)^T).
have Sx x : S *m x = \sum_(i < terms D) (Num.sqrt (sigma D i) * dot (u i) x) *: u i.
  by rewrite mulmx_suml; apply: eq_bigr => i _; rewrite -scalemxAl outer_mul scalerA.
exists S; split; first split.
- by rewrite linear_sum; apply: eq_bigr => i _; rewrite linearZ /= trmx_mul trmxK.
- move=> x; rewrite Sx dot_sumr sumr_ge0 // => i _.
  by rewrite dotZr (dotC x) -mulrA mulr_ge0 ?sqrtr_ge0 // sqr_ge0.
rewrite [RHS](svd_sum D) mulmx_sumr; apply: eq_bigr => i _.
rewrite same // -scalemxAr mulmxA Sx (bigD1 i) //= big1 => [|j ji].
  by rewrite ou // eqxx mulr1 addr0 -scalemxAl scalerA -expr2 sqr_sqrtr ?sigma_ge0.
by rewrite ou // [_ == _](negPf ji) mulr0 scale0r.
Qed.
End Roots.
End Norms.
