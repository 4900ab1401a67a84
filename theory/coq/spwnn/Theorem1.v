(** Theorem 1, repaired: the gradient of the penalty, and the trajectory under it. Singular values may repeat. *)
From RankProof Require Export Lemma1 Selection.

Section Gradient.
Context {R : realType} {m n : nat}.
Implicit Types (M X : 'M[R]_(m, n)) (p lam : R).

Definition full_rank M := M != 0 /\ \rank M = minn m n.

(** R(X) = sum of c_i r_i + g(c_i, lambda) under hard pacing. Frozen weights w_i are those of M. *)
Definition penalty p lam (frozen : bool) M X := \sum_(i < minn m n)
  let w := power (singular (if frozen then M else X) i) (- p) in
  let r := w * singular X i / norm X in weight Hard r lam * r + pace_penalty Hard (weight Hard r lam) lam.

(** The theorem's formula for the gradient of R. *)
Definition penalty_gradient p lam (frozen : bool) M (D : svd M) :=
  let F := norm M in let kappa := if frozen then 1 else 1 - p in
  let cw i := weight Hard (cost p M i) lam * power (sigma D i) (- p) in
  F ^- 2 *: \sum_(i < terms D) (kappa * F * cw i - sigma D i / F * \sum_(l < terms D) cw l * sigma D l)
    *: (left_vector D i *m (right_vector D i)^T).

Notation expands := (expansion (@norm R m n)).

Lemma full_singular M (i : 'I_(minn m n)) : full_rank M -> 0 < singular M i.
Proof. by case=> _ rank; rewrite singular_gt0 rank. Qed.

Lemma norm_gt0 M : M != 0 -> 0 < norm M.
Proof. by move=> M0; rewrite lt_def norm_eq0 M0 norm_ge0. Qed.

Lemma singular_expands M i :
  expands (fun X => singular (M + X) i) (singular M i) (fun X => singular (M + X) i - singular M i).
Proof.
apply/expansion_exact/(moderate_scale (a := 1) (moderate_size _)) => X.
by rewrite mul1r (le_trans (singular_close _ _ _)) ?ler_norm.
Qed.

Lemma norm_power_expands M a : M != 0 ->
  expands (fun X => power (norm (M + X)) a) (power (norm M) a) (fun X => a * power (norm M) a / norm M ^+ 2 * dot M X).
Proof.
move/norm_gt0 => F0; have half Y : power (norm (Y : 'M_(m, n))) a = power (sqnorm Y) (a / 2%:R).
  by rewrite -sqr_norm power_mul ?norm_ge0 // -power_add -splitr.
have pos : 0 < sqnorm M by rewrite -sqr_norm exprn_gt0.
have /gradientP /(expansion_comp (power_derivative (a / 2%:R) pos)) /expansion_ext := gradient_sqnorm M.
by apply=> [X||X]; rewrite half // sqr_norm dotZl; by_field; rewrite lt0r_neq0.
Qed.

(** A function that changes, to first order, as a sum of singular values and a multiple of <M, X> do. *)
Lemma spectral_gradient (f : 'M_(m, n) -> R) M (D : svd M) (slope : R -> R) b : largest_first D -> slope 0 = 0 ->
  expands (fun X => f (M + X)) (f M)
    (fun X => \sum_(i < minn m n) slope (singular M i) * (singular (M + X) i - singular M i) + b * dot M X) ->
  has_gradient f M (\sum_(i < terms D) (slope (sigma D i) + b * sigma D i) *: (left_vector D i *m (right_vector D i)^T)).
Proof.
move=> sorted zero [_ small].
have ties i j : singular M i = singular M j -> slope (singular M i) = slope (singular M j) by move->.
have zeros i : singular M i = 0 -> slope (singular M i) = 0 by move->.
apply: negligible_ext (negligible_add small (gradient_singular sorted ties zeros)) _ => X.
under eq_bigr do rewrite scalerDl -scalerA -{1}(singular_svd sorted).
rewrite big_split -scaler_sumr -(svd_sum D) dotDl dotZl.
by rewrite (eq_bigr _ (fun (i : 'I_(minn m n)) _ => mulrBr (slope (singular M i)) _ _)) sumrB /=; by_ring.
Qed.

Lemma costE p M i : cost p M i = power (singular M i) (- p) * singular M i / norm M.
Proof. by rewrite /cost addrC power_add power_one ?singular_ge0. Qed.

Lemma gradient_of_penalty p lam frozen M (D : svd M) : full_rank M -> largest_first D ->
  (forall i, (i < minn m n)%N -> cost p M i != lam) ->
  has_gradient (penalty p lam frozen M) M (penalty_gradient p lam frozen D).
Proof.
move=> full sorted apart; have F0 := norm_gt0 full.1; have Fnz := lt0r_neq0 F0.
pose kappa := if frozen then 1 else 1 - p; pose cw s := weight Hard (power s (1 - p) / norm M) lam * power s (- p).
pose total := \sum_(i < minn m n) cw (singular M i) * singular M i.
apply: gradient_ext (@spectral_gradient _ M D (fun s => kappa * cw s / norm M) (- total / norm M ^+ 3) sorted _ _) (fun=> erefl) _.
- by rewrite /cw !power0 !mulr0 mul0r.
- pose c i := weight Hard (cost p M i) lam.
  pose l (i : 'I_(minn m n)) X := kappa * cw (singular M i) / norm M * (singular (M + X) i - singular M i)
    + cw (singular M i) * singular M i * (- dot M X / norm M ^+ 3).
  apply: (expansion_ext (k := fun X => \sum_i l i X) _ (fun=> erefl) erefl); last first.
    by move=> X; rewrite big_split -mulr_suml /= -/total; congr (_ + _); by_ring.
  apply: expansion_sum => i; cbv zeta; rewrite if_same -costE; have s0 := full_singular i full.
  pose r X := power (singular (if frozen then M else M + X) i) (- p) * singular (M + X) i / norm (M + X).
  have w : expands (fun X => power (singular (if frozen then M else M + X) i) (- p)) (power (singular M i) (- p))
      (fun X => (kappa - 1) * power (singular M i) (- p) / singular M i * (singular (M + X) i - singular M i)).
    rewrite /kappa; case: (frozen); first by apply: expansion_ext (expansion_const _ _) _ erefl _ => // X; rewrite subrr !mul0r.
    apply: expansion_ext (expansion_comp (power_derivative (- p) s0) (singular_expands M i)) _ _ _ => // X.
    by rewrite [1 - p - 1]addrC addKr.
  have inverse Y : power (norm (Y : 'M_(m, n))) (-1) = (norm Y)^-1 by rewrite power_opp power_one ?norm_ge0.
  have := expansion_mul (expansion_mul w (singular_expands M i)) (norm_power_expands (-1) full.1).
  rewrite inverse -costE => product.
  have same X : r X = power (singular (if frozen then M else M + X) i) (- p) * singular (M + X) i * power (norm (M + X)) (-1).
    by rewrite inverse.
  have {product same} moves := expansion_ext product same erefl (fun=> erefl).
  apply: expansion_near (expansion_add (expansion_mul (expansion_const _ (c i)) moves)
    (expansion_const _ (pace_penalty Hard (c i) lam))) _ _ _ => // [|X]; last first.
    by rewrite /l /cw -/(cost p M i) -/(c i); by_field; rewrite Fnz lt0r_neq0.
  have gap : 0 < `|cost p M i - lam| / 2%:R by rewrite divr_gt0 ?ltr0n // normr_gt0 subr_eq0 apart.
  apply: nearby1 (moderate_small (expansion_change moves) gap) _ => X; rewrite -/(r X) /c /=.
  suff same : `|r X - cost p M i| <= `|cost p M i - lam| / 2%:R -> (r X < lam) = (cost p M i < lam) by move/same ->.
  move: (r X) (cost p M i) => x y; rewrite ler_distl; case: (ltrP y lam) => [side|/slack side] /andP [/slack low /slack high].
    rewrite -subr_gt0 in side.
    by apply: ltr_by (ltr_paddl high (divr_gt0 side (ltr0Sn _ 1))) _; field.
  apply/negbTE; rewrite -leNgt.
  by apply: ler_by (addr_ge0 low (divr_ge0 side (ler0n _ 2))) _; field.
rewrite /penalty_gradient; cbv zeta; rewrite scaler_sumr; apply: eq_bigr => i _; rewrite scalerA; congr (_ *: _).
rewrite /total (@sum_singular _ _ _ _ D _ (fun _ s => cw s * s) sorted (rank_le_min _)) => [|_]; last exact: mulr0.
under eq_bigr do rewrite /cost (singular_svd sorted) -/(cw _).
by rewrite /cost (singular_svd sorted) -/(cw _) -/kappa; by_field.
Qed.
End Gradient.

Section Theorem1.
Context {R : realType}.

Theorem theorem_1 d N (L : 'M[R]_(d N, d 0%N) -> R) (W : R -> forall j, 'M[R]_(d j.+1, d j)) S t G p lam mu frozen :
  let M := layers (W t) 0 N in
  forall D : svd M, largest_first D -> full_rank M -> (forall i, (i < minn (d N) (d 0%N))%N -> cost p M i != lam) ->
  has_gradient (penalty p lam frozen M) M (penalty_gradient p lam frozen D) /\
  (has_gradient L M G -> layers_follow (fun X => L X + mu * penalty p lam frozen M X) W S t ->
   trajectory (fun s => layers (W s) 0 N) t (preconditioner N (W t) S) (G + mu *: penalty_gradient p lam frozen D)).
Proof.
move=> M D sorted full /(gradient_of_penalty frozen full sorted) pull; split=> // slope.
exact: follow_trajectory (gradient_add mu slope pull).
Qed.
End Theorem1.
