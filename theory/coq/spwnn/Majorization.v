(** The latent penalty f, the integral of the weight. *)
From RankProof Require Export Pacing.

Section Majorization.
Context {R : rcfType}.
Implicit Types c f : R -> R.

(** s is a Riemann sum of c over [0, b], with steps of at most delta. *)
Inductive riemann_sum c (delta : R) : R -> R -> Prop :=
| NoStep : riemann_sum c delta 0 0
| Step a b x s : riemann_sum c delta a s -> a <= x <= b -> b - a <= delta ->
    riemann_sum c delta b (s + c x * (b - a)).

(** I is the Riemann integral of c over [0, b]. *)
Definition is_integral c (b I : R) :=
  forall eps, 0 < eps -> exists2 delta, 0 < delta & forall s, riemann_sum c delta b s -> `|s - I| <= eps.

Definition falling c := forall a b, 0 <= a <= b -> c b <= c a.

(** If the weights are the slopes of lines above F, then F is their integral. *)
Lemma tangents_integral c F b : falling c -> (forall a b, 0 <= a -> 0 <= b -> F b <= F a + c a * (b - a)) ->
  0 <= b -> is_integral c b (F b - F 0).
Proof.
move=> falls above b0 eps eps0.
have close delta s : 0 <= delta -> riemann_sum c delta b s -> 0 <= b /\ `|s - (F b - F 0)| <= delta * (c 0 - c b).
  move=> d0; elim=> [|a r x t _ [a0 IH] /andP [ax xr] short]; first by rewrite !subrr mulr0 normr0.
  have ar := le_trans ax xr; have r0 := le_trans a0 ar; split=> //.
  have /slack cx : c x <= c a by rewrite falls ?a0.
  have /slack cr : c r <= c x by rewrite falls ?(le_trans a0 ax).
  have loose := mulr_ge0 (slack short) (addr_ge0 cx cr).
  move: IH; rewrite !ler_norml => /andP [/slack low /slack high]; apply/andP; split.
    apply: ler_by (addr_ge0 (addr_ge0 low loose) (addr_ge0 (slack (above a r a0 r0)) (mulr_ge0 cr (slack ar)))) _.
    by_ring.
  apply: ler_by (addr_ge0 (addr_ge0 high loose) (addr_ge0 (slack (above r a r0 a0)) (mulr_ge0 cx (slack ar)))) _.
  by_ring.
have drop : 0 < c 0 - c b + 1 by rewrite ltr_paddl ?ltr01 // subr_ge0 falls ?lexx.
have d0 := divr_gt0 eps0 drop; exists (eps / (c 0 - c b + 1)) => // s /(close _ _ (ltW d0)) [_ near].
by apply: le_trans near (ler_by (ltW d0) _); by_field; rewrite lt0r_neq0.
Qed.

Theorem latent_penalty (p : pacing R) r lam : proper_pacing p -> 0 <= r -> 0 < lam ->
  exists2 I, is_integral (fun s => weight p s lam) r I &
    (let w := weight p r lam in 0 <= w <= 1 /\ w * r + pace_penalty p w lam = I + pace_penalty p 1 lam) /\
    forall w, 0 <= w <= 1 -> I + pace_penalty p 1 lam <= w * r + pace_penalty p w lam.
Proof.
move=> proper r0 l0; pose F s := weight p s lam * s + pace_penalty p (weight p s lam) lam.
have F0 : F 0 = pace_penalty p 1 lam by rewrite /F weight_at_zero // mulr0 add0r.
exists (F r - F 0).
  apply: tangents_integral => // [a b ab|a b a0 b0]; first by rewrite weight_monotone ?l0 ?lexx.
  by apply: ler_by (slack (weight_best proper b0 l0 (weight_range p a0 l0))) _; rewrite /F; by_ring.
rewrite -F0 subrK; split=> [|w]; last exact: weight_best.
by split; rewrite ?weight_range.
Qed.

(** Hard pacing caps each cost at lambda. *)
Theorem hard_latent_penalty (r lam : R) : 0 <= r -> 0 < lam ->
  is_integral (fun s => weight Hard s lam) r (Num.min r lam) /\
  weight Hard r lam * r + pace_penalty Hard (weight Hard r lam) lam = Num.min r lam - lam.
Proof.
move=> r0 l0; split; last by rewrite /=; case: (ltrP r lam) => _; by_ring.
rewrite -[Num.min r lam]subr0 -[X in _ - X](min_l (ltW l0)).
apply: (@tangents_integral _ (fun x => Num.min x lam)) r0 => [a b ab|a b _ _ /=].
  by rewrite weight_monotone ?l0 ?lexx.
by case: (ltrP a lam) => _; rewrite ?mul0r ?addr0 ?mul1r ?[a + _]addrC ?subrK le_minl lexx ?orbT.
Qed.
End Majorization.
