(** Projections and subgradients. *)
From RankProof Require Limits.
From RankProof Require Import Reals Functions.
From RankProof Require RealGoals.
From mathcomp Require Import boolp classical_sets topology normedtype.
Import numFieldNormedType.Exports.

Section Sets.
Context {R : realType} {n : nat}.
Implicit Types (x y : 'cV[R]_n) (C : 'cV[R]_n -> Prop) (f : 'cV[R]_n -> R).

Lemma cluster_point (y : nat -> 'cV[R]_n) c : (forall k, sqnorm (y k) <= c) ->
  exists p, forall e N, 0 < e -> exists2 k, (N <= k)%N & norm (p - y k) < e.
Proof.
move=> small; have [F [ultra finer]] := ultraFilterLemma eventually_filter.
have [p near] := @Limits.bounded_tends R _ F ultra _ _ y c small; exists p => e N e0.
have each i j : ((fun k => (p - y k) i j : R) @ F --> ((p - p) i j : R))%classic.
  by rewrite !mxE; apply: Limits.limit_ext (cvgB (cvg_cst _) (near i j)) => k; rewrite !mxE.
have : ((fun k => sqnorm (p - y k) : R) @ F --> (sqnorm (p - p) : R))%classic.
  apply: Limits.limit_sum => i; apply: Limits.limit_sum => j.
  exact: cvgM (each i j) (each i j).
rewrite subrr [sqnorm 0]dot0l => /cvgr_lt/(_ _ (exprn_gt0 2 e0)) close.
have late : F (fun k => N <= k)%N by apply: finer; exists N.
have [k [Nk lt]] := filter_ex (filterI late close); exists k => //.
by rewrite -ltr_sqr ?nnegrE ?norm_ge0 ?sqr_norm // ltW.
Qed.

Lemma nearest C x : is_nonempty C -> is_closed C ->
  C (projection C x) /\ forall y, C y -> norm (x - projection C x) <= norm (x - y).
Proof.
move=> [some Csome] closed; apply: (@xgetPex _ 0 (fun p => C p /\ forall y, C y -> norm (x - p) <= norm (x - y))).
pose distances := [set norm (x - y) | y in C]%classic; pose d := inf distances.
have bounded : has_inf distances by split; [exists (norm (x - some)), some | exists 0 => _ [y _ <-]; exact: norm_ge0].
have /choice [y near] k : exists y, C y /\ norm (x - y) <= d + k.+1%:R^-1.
  have [|_ [y Cy <-] /ltW] := @inf_adherent _ _ k.+1%:R^-1 _ bounded; last by exists y.
  by rewrite invr_gt0 ltr0n.
have [k|p cluster] := @cluster_point y ((norm x + (d + 1)) ^+ 2).
  rewrite -sqr_norm squares_le ?norm_ge0 // -[y k](addNKr x) (le_trans (norm_triangle _ _)) // ler_add2l.
  by rewrite addrC -normN opprB (le_trans (near k).2) // ler_add2l invf_le1 ?ltr0n ?ler1n.
exists p; split=> [|z Cz]; first by apply: closed => e /(cluster e 0%N) [k _]; exists (y k) => //; case: (near k).
apply: (@le_trans _ _ d); last by apply: (inf_lb bounded.2); exists z.
apply: (le_by_margin (ler0n _ 2)) => e /andP [e0 _]; have [k late /ltW close] := cluster e (Num.bound e^-1) e0.
rewrite -[x](subrK (y k)) -addrA mulr_natr mulr2n (addrA d) (le_trans (norm_triangle _ _)) // ler_add //.
  rewrite (le_trans (near k).2) // ler_add2l -[e]invrK lef_pinv ?posrE ?ltr0n ?invr_gt0 //.
  by rewrite ltW // (lt_le_trans (archi_boundP _)) ?invr_ge0 ?(ltW e0) // ler_nat ltnW.
by rewrite -normN opprB.
Qed.

(** Hahn and Banach's step: a convex function that is not negative on a subspace has a slope along one more direction. *)
Lemma one_more_slope f (W : 'cV[R]_n -> Prop) e : convex f -> W 0 -> (forall a b x y, W x -> W y -> W (a *: x + b *: y)) ->
  (forall w, W w -> 0 <= f w) -> exists c, forall w t, W w -> c * t <= f (w + t *: e).
Proof.
move=> chord W0 closed pos; pose slopes r := exists w t, [/\ W w, 0 < t & r = f (w + t *: e) / t].
have low w s r : W w -> 0 < s -> slopes r -> - f (w + - s *: e) / s <= r.
  move=> Ww s0 [v [t [Wv t0 ->]]]; have sum := addr_gt0 s0 t0; have := chord (w + - s *: e) (v + t *: e) (s / (s + t)).
  rewrite divr_ge0 ?(ltW s0) ?(ltW sum) // ler_pdivr_mulr // mul1r ler_addl (ltW t0) => /(_ isT).
  have -> : (1 - s / (s + t)) *: (w + - s *: e) + s / (s + t) *: (v + t *: e) = (1 - s / (s + t)) *: w + s / (s + t) *: v.
    by apply/colP => i; rewrite !mxE; by_field; exact: lt0r_neq0.
  move/(le_trans (pos _ (closed _ _ _ _ Ww Wv))) => gap.
  by apply: ler_by (mulr_ge0 gap (ltW (divr_gt0 sum (mulr_gt0 s0 t0)))) _; by_field; rewrite !lt0r_neq0.
exists (inf slopes) => w t Ww; have [|t0|->] := ltgtP t 0; last by rewrite mulr0 scale0r addr0 pos.
  rewrite -oppr_gt0 => t0; rewrite -ler_opp2 -mulrN -ler_pdivr_mulr // -{1}[t]opprK.
  by apply: lb_le_inf => [|r]; [exists (f (0 + 1 *: e) / 1), 0, 1 | exact: low].
rewrite -ler_pdivl_mulr //; apply: inf_lb; last by exists w, t.
by eexists => r; exact: (low 0 1).
Qed.

Lemma subgradient_exists f x : convex f -> exists g, subgradient f x g.
Proof.
move=> chord; suff /(_ (enum 'I_n)) [g below] : forall s : seq 'I_n,
    exists g, forall v : 'cV_n, (forall i, i \notin s -> v i 0 = 0) -> 0 <= f (x + v) - f x - dot g v.
  by exists g => y; rewrite -subr_ge0 opprD addrA -{1}(subrK x y) (addrC _ x); apply: below => i; rewrite mem_enum.
elim=> [|j s [g below]].
  by exists 0 => v zero; rewrite dot0l (_ : v = 0) ?addr0 ?subrr ?subr0 //; apply/colP => i; rewrite mxE zero.
have [|||c slope] := @one_more_slope (fun v => f (x + v) - f x - dot g v) _ (delta_mx j 0) _ _ _ below.
- move=> u v t /(chord (x + u) (x + v)) /slack gap; apply: ler_by gap _.
  have -> : (1 - t) *: (x + u) + t *: (x + v) = x + ((1 - t) *: u + t *: v) by apply/colP => i; rewrite !mxE; by_ring.
  by rewrite dotDr !dotZr; by_ring.
- by move=> i _; rewrite mxE.
- by move=> a b u v u0 v0 i out; rewrite !mxE u0 // v0 // !mulr0 addr0.
exists (g + c *: delta_mx j 0) => v zero; rewrite dotDl dotZl (dotC (delta_mx _ _)) dot_delta opprD addrA subr_ge0.
have := slope (v - v j 0 *: delta_mx j 0) (v j 0); rewrite subrK; apply=> i out; rewrite !mxE eqxx andbT.
by have [->|ij] := eqVneq i j; rewrite ?mulr1 ?subrr // mulr0 subr0 zero // inE negb_or ij.
Qed.
End Sets.

Fact a_projection_lies_in_its_set : RealGoals.a_projection_lies_in_its_set.
Proof. by start; case: (nearest x h1 h2). Qed.

Fact a_projection_is_a_nearest_point : RealGoals.a_projection_is_a_nearest_point.
Proof. by start; rewrite !spectral_vector squares_le ?norm_ge0 ?(nearest x h2 h3).2. Qed.

Fact the_obtuse_angle_at_a_projection : RealGoals.the_obtuse_angle_at_a_projection.
Proof.
start; have [] := nearest x h3 h4; move: (projection C x) => p Cp least.
apply: (le_by_margin (sqnorm_ge0 (y - p))) => t /andP [t0 t1]; have := h1 p y t; rewrite (ltW t0) on_segment.
move/(_ t1 Cp h2)/least/(squares_le (norm_ge0 _)); rewrite !sqr_norm opprD addrA (sqnormB (x - p)) sqnormZ dotZr => /slack gap.
rewrite -(ler_pmul2l (addr_gt0 t0 t0)); apply: ler_by (addr_ge0 gap (mulr_ge0 (sqr_ge0 t) (sqnorm_ge0 (y - p)))) _.
by_ring.
Qed.

Fact the_definition_of_a_subgradient : RealGoals.the_definition_of_a_subgradient.
Proof. by start. Qed.

Fact a_subgradient_of_a_strongly_convex_function : RealGoals.a_subgradient_of_a_strongly_convex_function.
Proof.
start; rewrite spectral_vector sqr_norm; apply: (@le_by_margin _ _ _ (mu_ / 2%:R * sqnorm (y - x))) => [|t /andP [t0 t1]].
  by rewrite mulr_ge0 ?divr_ge0 ?ler0n ?sqnorm_ge0.
have := @strong_chord _ _ _ f mu_ x y t h1; rewrite (ltW t0) on_segment => /(_ t1)/(le_trans (h3 _))/slack gap.
by rewrite -(ler_pmul2l t0); apply: ler_by gap _; rewrite (addrC x (_ *: _)) addrK dotZr (sqnormC x y); by_field.
Qed.

Fact a_subgradient_of_a_lipschitz_function : RealGoals.a_subgradient_of_a_lipschitz_function.
Proof.
start; rewrite squares_le ?spectral_ge0 // spectral_vector; have := norm_ge0 g; rewrite le0r => /orP [/eqP -> //|g0].
rewrite -(ler_pmul2r g0) -expr2 sqr_norm; have := h1 (g + x) x; have := h2 (g + x); rewrite addrK -ler_subr_addl => low.
exact/le_trans/(le_trans low)/ler_norm.
Qed.

Fact a_convex_function_has_a_subgradient : RealGoals.a_convex_function_has_a_subgradient.
Proof. by start; exact: subgradient_exists. Qed.

Fact a_plane_below_the_function_gives_a_subgradient : RealGoals.a_plane_below_the_function_gives_a_subgradient.
Proof. by move=> R n f g x _ below y; exact: below. Qed.
