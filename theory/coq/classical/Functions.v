(** Convex, smooth and Lipschitz functions. *)
From RankProof Require Import Reals.
From RankProof Require Goals RealGoals.
From mathcomp Require classical_sets.

Section Slopes.
Context {R : rcfType}.

Lemma derivative_parabola (a b t : R) : has_derivative (fun s => a * s + b / 2%:R * s ^+ 2) t (a + b * t).
Proof.
have square := negligible_mul (moderate_size (@id R)) (moderate_size id).
by apply: negligible_ext (negligible_scale (b / 2%:R) square) _ => h; by_field.
Qed.

Lemma line_derivative m n (f : 'M[R]_(m, n) -> R) x v t G :
  has_gradient f (x + t *: v) G -> has_derivative (fun s => f (x + s *: v)) t (dot G v).
Proof. by move=> slope; apply: (chain_rule (X := fun s => x + s *: v)) slope _; exact: velocity_line. Qed.

Lemma on_segment m n (x y : 'M[R]_(m, n)) t : (1 - t) *: x + t *: y = x + t *: (y - x).
Proof. by apply/matrixP => i j; rewrite !mxE; by_ring. Qed.

Lemma strong_chord m n (f : 'M[R]_(m, n) -> R) mu x y t : strongly_convex f mu -> 0 <= t <= 1 ->
  f ((1 - t) *: x + t *: y) <= (1 - t) * f x + t * f y - mu / 2%:R * t * (1 - t) * sqnorm (x - y).
Proof.
move=> strong /(strong x y) /slack gap; apply: ler_by gap _.
by rewrite sqnormB sqnormD !sqnormZ dotZl dotZr; by_ring.
Qed.
Lemma convex_strongly m n (f : 'M[R]_(m, n) -> R) : convex f -> strongly_convex f 0.
Proof. by move=> chord x y t; rewrite !mul0r !subr0; exact: chord. Qed.
End Slopes.

Section Gradients.
Context {R : realType} {n : nat}.
Implicit Types (f : 'cV[R]_n -> R) (x y v : 'cV[R]_n).

Lemma gradientE f x : is_differentiable f -> has_gradient f x (gradient f x).
Proof. by move/(_ x); exact: classical_sets.xgetPex. Qed.

Lemma along f x v t : is_differentiable f -> has_derivative (fun s => f (x + s *: v)) t (dot (gradient f (x + t *: v)) v).
Proof. by move=> df; exact/line_derivative/gradientE. Qed.

Lemma gradient_le f x v a b : is_differentiable f ->
  (forall t, 0 < t <= 1 -> f (x + t *: v) - f x <= t * a + b / 2%:R * t ^+ 2) -> dot (gradient f x) v <= a.
Proof.
move=> df le; have := derivativeB (along x v 0 df) (derivative_parabola 0 b 0).
rewrite scale0r mulr0 !addr0 subr0 => /slope_le; apply=> t /le /slack gap; rewrite scale0r addr0.
by apply: ler_by gap _; by_field.
Qed.

(** f lies above, or below, the parabola of this curvature that touches it at any point. *)
Definition above f mu := forall x y, f x + dot (gradient f x) (y - x) + mu / 2%:R * sqnorm (y - x) <= f y.
Definition below f L := forall x y, f y <= f x + dot (gradient f x) (y - x) + L / 2%:R * sqnorm (y - x).

Lemma sqnormC x y : sqnorm (x - y) = sqnorm (y - x).
Proof. by rewrite -!sqr_norm -normN opprB. Qed.

Lemma strong_above f mu : is_differentiable f -> strongly_convex f mu -> above f mu.
Proof.
move=> df strong x y; rewrite -ler_subr_addr -ler_subr_addl; apply: (gradient_le (b := mu * sqnorm (y - x)) df).
move=> t /andP [/ltW t0 t1]; have := @strong_chord _ _ _ f mu x y t strong; rewrite t0 on_segment => /(_ t1) /slack gap.
by apply: ler_by gap _; rewrite (sqnormC x y); by_field.
Qed.
Lemma convex_above f : is_differentiable f -> convex f -> above f 0.
Proof. by move=> df /convex_strongly; exact: strong_above. Qed.

Lemma smooth_between f L : is_differentiable f -> smooth f L -> above f (- L) /\ below f L.
Proof.
move=> df lip; have step x y b : exists2 c, 0 <= c & exists2 e, `|e| <= c * (L * sqnorm (y - x)) &
    f y = f x + dot (gradient f x) (y - x) + b / 2%:R + (e - b * c).
  have := mean_value ler01 (fun t => derivativeB (along x (y - x) t df) (derivative_parabola (dot (gradient f x) (y - x)) b t)).
  case=> c /andP [c0 _]; rewrite scale0r scale1r addr0 (addrC x (y - x)) subrK => /(canRL (subrK _))/(canRL (subrK _)) ->.
  exists c => //; exists (dot (gradient f (x + c *: (y - x)) - gradient f x) (y - x)); last by rewrite dotBl; by_field.
  apply: le_trans (cauchy_schwarz _ _) (le_trans (ler_wpmul2r (norm_ge0 _) (lip _ _)) _).
  by rewrite (addrC x) addrK normZ ger0_norm // -sqr_norm (@ler_by _ 0) //; by_ring.
split=> x y.
  have [c _ [e]] := step x y (- L * sqnorm (y - x)); rewrite ler_norml => /andP [/slack gap _] ->.
  by apply: ler_by gap _; by_field.
have [c _ [e]] := step x y (L * sqnorm (y - x)); rewrite ler_norml => /andP [_ /slack gap] ->.
by apply: ler_by gap _; by_field.
Qed.

Lemma curvatures_le f mu L : (0 < n)%N -> above f mu -> below f L -> mu <= L.
Proof.
move=> n0 low high; have := le_trans (low 0 (delta_mx (Ordinal n0) 0)) (high 0 _).
by rewrite ler_add2l subr0 sqnorm_delta !mulr1 ler_pmul2r // invr_gt0 ltr0n.
Qed.

(** Compare the two parabolas at a step from y against w. *)
Lemma interpolation f mu L x y : (0 < n)%N -> above f mu -> below f L ->
  sqnorm (gradient f y - gradient f x - mu *: (y - x)) <=
  2%:R * (L - mu) * (f y - f x - dot (gradient f x) (y - x) - mu / 2%:R * sqnorm (y - x)).
Proof.
move=> n0 low high; set w := _ - mu *: _; set gap := f y - _ - _ - _.
have each t : t * sqnorm w - (L - mu) / 2%:R * t ^+ 2 * sqnorm w <= gap.
  have /slack room := le_trans (low x (y - t *: w)) (high y _); apply: ler_by room _.
  have -> : gradient f y = w + mu *: (y - x) + gradient f x by rewrite !subrK.
  rewrite (addrAC y _ (- x)) (addrAC y _ (- y)) subrr /gap; clearbody w; move: (y - x) (gradient f x) => d g.
  by rewrite /sqnorm !(dotDl, dotDr, dotNl, dotNr, dotZl, dotZr, dot0l, dot0r) (dotC w d); by_field.
clearbody w gap; have /slack := curvatures_le n0 low high; move: (L - mu) each => k each; rewrite le0r => /orP [/eqP k0|k0].
  rewrite k0 mulr0 mul0r leNgt; apply/negP => pos; have := each ((gap + 1) / sqnorm w).
  by rewrite k0 !mul0r subr0 mulfVK ?lt0r_neq0 // ger_addl ler10.
rewrite -ler_pdivr_mull ?mulr_gt0 ?ltr0n //; move: (each k^-1); congr (_ <= _); by_field.
exact: lt0r_neq0.
Qed.

Lemma gradient_entry f x i : gradient f x i 0 = dot (gradient f x) (delta_mx i 0).
Proof. by rewrite dot_delta. Qed.

(** Young's theorem: both mixed derivatives are the limit of one second difference. *)
Lemma hessian_symmetric f x : is_differentiable f -> twice_differentiable f -> (hessian f x)^T = hessian f x.
Proof.
move=> df ddf; pose e i : 'cV[R]_n := delta_mx i 0.
pose second i j t := f (x + t *: e j + t *: e i) - f (x + t *: e i) - (f (x + t *: e j) - f x).
have close i j eps : 0 < eps -> exists2 delta, 0 < delta &
    forall t, 0 < t -> t + t <= delta -> `|second i j t - t * (t * hessian f x i j)| <= t * (eps * (t + t) + eps * (t + t)).
  move=> e0; have [delta d0 near] := gradientE x (ddf i 0) e0; exists delta => // t t0 small.
  have := mean_value (ltW t0) (fun s => derivativeB (along (x + t *: e j) (e i) s df) (along x (e i) s df)).
  case=> c /andP [c0 ct]; rewrite !scale0r !addr0 subr0 -/(second i j t) => ->.
  have size k s : 0 <= s -> norm (s *: e k) = s by move=> s0; rewrite normZ /norm sqnorm_delta sqrtr1 mulr1 ger0_norm.
  set H := gradient (fun y => gradient f y i 0) x in near; rewrite -!gradient_entry mxE -/H.
  have bound h : norm h <= t + t -> `|gradient f (x + h) i 0 - gradient f x i 0 - dot H h| <= eps * (t + t).
    move=> short; have := near h; rewrite (ger0_norm (norm_ge0 h)) => /(_ (le_trans short small))/le_trans; apply.
    by rewrite ler_pmul2l.
  rewrite [_ * t]mulrC -mulrBr normrM (gtr0_norm t0) ler_pmul2l //.
  apply: le_trans (ler_add (bound (t *: e j + c *: e i) _) (bound (c *: e i) _)).
  - apply: le_trans (ler_norm_sub _ _); rewrite dotDr !dotZr !dot_delta (addrA x) le_eqVlt; apply/orP; left.
    by apply/eqP; congr `|_|; by_ring.
  - by rewrite (le_trans (norm_triangle _ _)) // !size ?ler_add2l // ltW.
  - by rewrite size // ler_paddl // ltW.
suff le i j : hessian f x i j <= hessian f x j i by apply/matrixP => i j; rewrite mxE; exact: le_both.
apply: (le_by_margin (ler0n _ 8)) => eps /andP [e0 _]; have [a a0 one] := close i j _ e0; have [b b0 other] := close j i _ e0.
have [t t0] : exists2 t, 0 < t & t + t <= Num.min a b.
  by exists (Num.min a b / 2%:R); rewrite -?splitr // divr_gt0 ?ltr0n // lt_minr a0.
rewrite le_minr => /andP [/(one t t0) + /(other t t0)]; rewrite !ler_norml => /andP [/slack low _] /andP [_ /slack high].
rewrite -(ler_pmul2l (mulr_gt0 t0 t0)); apply: ler_by (addr_ge0 (low) (high)) _.
by rewrite /second (addrAC x (t *: e i)); by_ring.
Qed.

Lemma hessian_along f x v : twice_differentiable f ->
  has_derivative (fun s => dot (gradient f (x + s *: v)) v) 0 (form (hessian f x) v).
Proof.
move=> ddf; have each i := along x v 0 (ddf i 0); rewrite scale0r addr0 in each.
have := expansion_sum (fun i => expansion_mul ((derivativeP _ _ _).1 (each i)) (expansion_const id (v i 0))).
move=> sum; apply/derivativeP; apply: expansion_ext sum _ _ _ => [h||h]; try by apply: eq_bigr => i _; rewrite big_ord1.
rewrite mulr_sumr; apply: eq_bigr => i _; rewrite big_ord1 [(_ *m v) i 0]mxE.
set G := dot _ v; have -> : \sum_j hessian f x i j * v j 0 = G by apply: eq_bigr => j _; rewrite big_ord1 mxE.
by_ring.
Qed.

Lemma hessian_above f mu x : is_differentiable f -> twice_differentiable f -> above f mu ->
  loewner (mu *: 1%:M) (hessian f x).
Proof.
move=> df ddf low; apply/loewnerP; split; rewrite ?tr_level ?hessian_symmetric // => v.
rewrite formZ form1 -subr_le0; have := derivativeB (derivative_parabola (mu * sqnorm v) 0 0) (hessian_along x v ddf).
rewrite mulr0 addr0 => /slope_le; apply=> t /andP [t0 _]; rewrite -(ler_pmul2l t0) scale0r addr0.
apply: ler_by (addr_ge0 (slack (low x (x + t *: v))) (slack (low (x + t *: v) x))) _.
by rewrite (sqnormC x) -(opprB (x + _) x) (addrC x) addrK sqnormZ dotNr !dotZr; by_field.
Qed.

Lemma hessian_below f L x : is_differentiable f -> twice_differentiable f -> below f L ->
  loewner (hessian f x) (L *: 1%:M).
Proof.
move=> df ddf high; apply/loewnerP; split; rewrite ?tr_level ?hessian_symmetric // => v.
rewrite formZ form1; apply: slope_le (hessian_along x v ddf) _ => t /andP [t0 _]; rewrite -(ler_pmul2l t0) scale0r addr0.
apply: ler_by (addr_ge0 (slack (high x (x + t *: v))) (slack (high (x + t *: v) x))) _.
by rewrite (sqnormC x) -(opprB (x + _) x) (addrC x) addrK sqnormZ dotNr !dotZr; by_field.
Qed.
End Gradients.

Ltac lengths := rewrite ?spectral_vector ?sqr_norm.

Fact a_convex_function_lies_above_its_tangents : RealGoals.a_convex_function_lies_above_its_tangents.
Proof. by start; have := convex_above h2 h1 x y; rewrite !mul0r addr0. Qed.

Fact a_convex_function_lies_below_its_chords : Goals.a_convex_function_lies_below_its_chords.
Proof.
start; have sE : s = 1 - t by rewrite -h4 addrC addKr.
by rewrite sE h1 // h2 -subr_ge0 -sE.
Qed.

Fact jensens_inequality : Goals.jensens_inequality.
Proof.
start; rewrite from_one div1r big_add1 /= big_mkord; move: (column_at x) => p; case: m m_from1 {x h2} => // m _.
elim: m => [|m IH]; first by rewrite !big_ord1 invr1 scale1r mul1r.
rewrite big_ord_recr [X in _ * X]big_ord_recr /=; set S := \sum_(i < m.+1) p i in IH *; pose t : R := m.+2%:R^-1.
have t0 : 0 <= t by rewrite invr_ge0 ler0n.
have t1 : t <= 1 by rewrite invf_le1 ?ltr0n ?ler1n.
have rest : (1 - t) / m.+1%:R = t.
  by rewrite -{1}(@divff _ m.+2%:R) ?pnatr_eq0 // -/t -{2}[t]mul1r -mulrBl mulrSr addrK mulrAC divff ?mul1r ?pnatr_eq0.
have := h1 (m.+1%:R^-1 *: S) (p m.+1) t; rewrite t0 scalerA rest -scalerDr => /(_ t1)/le_trans; apply.
by rewrite mulrDr ler_add2r -/t -{2}rest -mulrA ler_wpmul2l // subr_ge0.
Qed.

Fact the_hessian_of_a_convex_function : RealGoals.the_hessian_of_a_convex_function.
Proof. by start; have [_] := hessian_above x h2 h3 (convex_above h2 h1); rewrite scale0r subr0. Qed.

Fact a_stationary_point_of_a_convex_function : RealGoals.a_stationary_point_of_a_convex_function.
Proof. by start; have := convex_above h3 h1 x y; rewrite h2 dot0l !mul0r !addr0. Qed.

Fact a_strongly_convex_function_lies_above_a_parabola : RealGoals.a_strongly_convex_function_lies_above_a_parabola.
Proof. by start; lengths; exact: strong_above. Qed.

Fact a_strongly_convex_function_lies_well_below_its_chords :
  Goals.a_strongly_convex_function_lies_well_below_its_chords.
Proof.
start; have sE : s = 1 - t by rewrite -h5 addrC addKr.
by lengths; rewrite sE strong_chord // h3 -subr_ge0 -sE.
Qed.

Fact a_strongly_convex_function_grows_from_its_minimum : Goals.a_strongly_convex_function_grows_from_its_minimum.
Proof.
start; lengths; apply: (@le_by_margin _ _ _ (mu_ / 2%:R * sqnorm (y - x))) => [|t /andP [t0 t1]].
  by rewrite mulr_ge0 ?divr_ge0 ?ler0n ?sqnorm_ge0.
have := @strong_chord _ _ _ f mu_ x y t h1; rewrite (ltW t0) => /(_ t1)/(le_trans (h2 _))/slack gap.
by rewrite -(ler_pmul2l t0); apply: ler_by gap _; rewrite -!sqr_norm -(normN (x - y)) opprB; by_field.
Qed.

Fact the_hessian_of_a_strongly_convex_function : RealGoals.the_hessian_of_a_strongly_convex_function.
Proof. by start; exact/hessian_above/strong_above. Qed.

Fact the_definition_of_smoothness : RealGoals.the_definition_of_smoothness.
Proof. by start; rewrite !spectral_vector -exprMn squares_le ?norm_ge0. Qed.

Fact the_descent_lemma : RealGoals.the_descent_lemma.
Proof. by start; lengths; exact: (smooth_between h2 h1).2. Qed.

Fact the_descent_lemma_from_below : RealGoals.the_descent_lemma_from_below.
Proof. by start; lengths; rewrite -!mulNr; exact: (smooth_between h2 h1).1. Qed.

Fact the_hessian_of_a_smooth_function : RealGoals.the_hessian_of_a_smooth_function.
Proof.
start; have [low high] := smooth_between h2 h1; rewrite -scaleNr.
split=> [ddf|]; first exact: hessian_above.
split=> [ddf|]; first exact: hessian_below.
apply/loewnerP; split; rewrite ?tr_level // => v.
by rewrite !formZ form1 ler_wpmul2r ?sqnorm_ge0 // (curvatures_le n_from1 low).
Qed.

Fact the_interpolation_of_smooth_convex_functions : RealGoals.the_interpolation_of_smooth_convex_functions.
Proof.
start; have := interpolation x y n_from1 (convex_above h3 h2) (smooth_between h3 h1).2.
rewrite scale0r !mul0r !subr0 -ler_pdivr_mull ?mulr_gt0 ?ltr0n // => /slack gap.
by lengths; rewrite sqnormC; apply: ler_by gap _; by_field; exact: lt0r_neq0.
Qed.

Fact the_interpolation_of_smooth_functions : RealGoals.the_interpolation_of_smooth_functions.
Proof.
start; have [low high] := smooth_between h2 h1; have := interpolation x y n_from1 low high.
rewrite opprK -ler_pdivr_mull ?mulr_gt0 ?ltr0n ?addr_gt0 // => /slack gap; apply: ler_by gap _; lengths.
rewrite (sqnormC x) (sqnormC (gradient f x)) (sqnormB (_ - _)) sqnormZ dotZr dotBl (dotDl (gradient f x)).
by by_field; rewrite lt0r_neq0 ?lt0r_neq0 ?addr_gt0.
Qed.

Fact the_interpolation_of_smooth_strongly_convex_functions :
  RealGoals.the_interpolation_of_smooth_strongly_convex_functions.
Proof. by start; lengths; exact: interpolation (strong_above h4 h2) (smooth_between h4 h1).2. Qed.

Fact strong_convexity_is_at_most_smoothness : RealGoals.strong_convexity_is_at_most_smoothness.
Proof. by start; exact: curvatures_le (strong_above h4 h2) (smooth_between h4 h1).2. Qed.

Fact the_definition_of_a_lipschitz_function : Goals.the_definition_of_a_lipschitz_function.
Proof. by start; rewrite spectral_vector. Qed.

Fact the_gradient_of_a_lipschitz_function : RealGoals.the_gradient_of_a_lipschitz_function.
Proof.
start; rewrite squares_le ?spectral_ge0 // spectral_vector; set g := gradient f x.
have := norm_ge0 g; rewrite le0r => /orP [/eqP -> //|g0]; rewrite -(ler_pmul2r g0) -expr2 sqr_norm.
apply: (gradient_le (b := 0) h3) => t /andP [t0 _]; rewrite (le_trans (ler_norm _)) // (le_trans (h1 _ _)) //.
by rewrite (addrC x) addrK normZ gtr0_norm // !mul0r addr0 mulrCA.
Qed.

Fact the_definition_of_a_minimizer : Goals.the_definition_of_a_minimizer.
Proof. by start. Qed.

Fact fermats_rule : RealGoals.fermats_rule.
Proof.
start; apply/eqP; rewrite -sqnorm_eq0 eq_le sqnorm_ge0 andbT; set g := gradient f x.
have := derivativeB (derivative_parabola 0 0 0) (along x (- g) 0 h2).
rewrite scale0r mulr0 !addr0 dotNr sub0r opprK => /slope_le; apply=> t _; rewrite scale0r addr0.
by apply: ler_by (slack (h1 (x + t *: - g))) _; by_ring.
Qed.
