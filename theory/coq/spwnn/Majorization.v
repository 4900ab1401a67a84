(** The latent penalty f, the integral of the weight. Theorem 2, and the descent of Eqs. 4 to 6. *)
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

(** The real numbers have this property, without which there may be no fine partitions. *)
Definition archimedean := forall x : R, exists n, x <= n%:R.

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
    (exists2 w, 0 <= w <= 1 & w * r + pace_penalty p w lam = I + pace_penalty p 1 lam) /\
    forall w, 0 <= w <= 1 -> I + pace_penalty p 1 lam <= w * r + pace_penalty p w lam.
Proof.
move=> proper r0 l0; pose F s := weight p s lam * s + pace_penalty p (weight p s lam) lam.
have F0 : F 0 = pace_penalty p 1 lam by rewrite /F weight_at_zero // mulr0 add0r.
exists (F r - F 0).
  apply: tangents_integral => // [a b ab|a b a0 b0]; first by rewrite weight_monotone ?l0 ?lexx.
  by apply: ler_by (slack (weight_best proper b0 l0 (weight_range p a0 l0))) _; rewrite /F; by_ring.
rewrite -F0 subrK; split=> [|w]; last exact: weight_best.
by exists (weight p r lam); rewrite ?weight_range.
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

Hypothesis archi : archimedean.

(** A fine partition of [0, a] goes on to one of [0, b]. *)
Lemma extend_sum c delta a b s : falling c -> 0 < delta -> 0 <= a <= b -> riemann_sum c delta a s ->
  exists2 t, riemann_sum c delta b t & c b * (b - a) <= t - s <= c a * (b - a).
Proof.
move=> falls d0; have [n] := archi ((b - a) / delta); rewrite ler_pdivr_mulr //.
elim: n a s => [|n IH] a s reach /andP [a0 ab] sum.
  have <- : a = b by apply/eqP; rewrite eq_le ab -subr_le0 -(mul0r delta).
  by exists s; rewrite // !subrr mulr0 lexx.
have [x [ax xb short reach']] : exists x, [/\ a <= x, x <= b, x - a <= delta & b - x <= n%:R * delta].
  have [near|/ltW far] := lerP (b - a) delta; first by exists b; rewrite subrr mulr_ge0 ?ler0n ?(ltW d0).
  exists (a + delta); split; [exact: ler_by (ltW d0) _ | | |].
  - by rewrite -ler_subr_addl.
  - by rewrite addrC addKr.
  - by apply: ler_by (slack reach) _; rewrite mulrSr; by_ring.
have x0 := le_trans a0 ax.
have [||t sum' /andP [/slack low /slack high]] := IH x (s + c x * (x - a)) reach'; first by rewrite x0.
  by apply: Step; rewrite ?ax ?lexx.
have /slack cx : c x <= c a by rewrite falls ?a0.
have /slack cb : c b <= c x by rewrite falls ?x0.
exists t => //; apply/andP; split.
  by apply: ler_by (addr_ge0 low (mulr_ge0 cb (slack ax))) _; by_ring.
by apply: ler_by (addr_ge0 high (mulr_ge0 cx (slack (le_trans ax xb)))) _; by_ring.
Qed.

Lemma riemann_coarser c delta delta' b s : delta <= delta' -> riemann_sum c delta b s -> riemann_sum c delta' b s.
Proof. by move=> dd; elim=> [|a r x t _ IH axr short]; [exact: NoStep | exact: Step (le_trans short dd)]. Qed.

Lemma integral_between c a b I K : falling c -> 0 <= a <= b -> is_integral c a I -> is_integral c b K ->
  c b * (b - a) <= K - I <= c a * (b - a).
Proof.
move=> falls ab intI intK.
suff near eps : 0 < eps -> c b * (b - a) <= K - I + eps /\ K - I <= c a * (b - a) + eps.
  by apply/andP; split; apply/ler_addgt0Pr => eps /near [].
move=> eps0; have half := divr_gt0 eps0 (ltr0Sn _ 1).
have [d1 d10 nearI] := intI _ half; have [d2 d20 nearK] := intK _ half.
have d0 : 0 < Num.min d1 d2 by rewrite lt_minr d10.
have [|s sum _] := @extend_sum c _ 0 a 0 falls d0 _ (NoStep _ _); first by rewrite lexx (andP ab).1.
have [t sum' /andP [/slack low /slack high]] := extend_sum falls d0 ab sum.
have /nearI : riemann_sum c d1 a s by apply: riemann_coarser sum; rewrite le_minl lexx.
have /nearK : riemann_sum c d2 b t by apply: riemann_coarser sum'; rewrite le_minl lexx orbT.
rewrite !ler_norml => /andP [/slack t1 /slack t2] /andP [/slack s1 /slack s2]; split.
  by apply: ler_by (addr_ge0 low (addr_ge0 t2 s1)) _; by_field.
by apply: ler_by (addr_ge0 high (addr_ge0 t1 s2)) _; by_field.
Qed.

Theorem theorem_2 c f r rstar : falling c -> (forall x, 0 <= x -> is_integral c x (f x)) ->
  0 <= r -> 0 <= rstar -> f r <= f rstar + c rstar * (r - rstar).
Proof.
move=> falls int r0 s0; have [order|/ltW order] := lerP r rstar.
  have [|/slack low _] := andP (integral_between falls _ (int _ r0) (int _ s0)); first by rewrite r0.
  by apply: ler_by low _; by_ring.
have [|_ /slack high] := andP (integral_between falls _ (int _ s0) (int _ r0)); first by rewrite s0.
by apply: ler_by high _; by_ring.
Qed.

(** The costs r i M may depend on M in any way, as long as they are not negative, and the weight c may be
    that of any pacing at a fixed lambda: definition_1 shows that it falls, and latent_penalty that f exists. *)
Theorem mm_descent c f (mu : R) m n k (L : 'M[R]_(m, n) -> R) (r : 'I_k -> 'M[R]_(m, n) -> R) Mk M :
  falling c -> (forall x, 0 <= x -> is_integral c x (f x)) -> 0 < mu ->
  (forall i, 0 <= r i Mk /\ 0 <= r i M) ->
  let change (J : 'M[R]_(m, n) -> R) := J M - J Mk in
  change (fun X => L X + mu * \sum_i f (r i X)) <= change (fun X => L X + mu * \sum_i c (r i Mk) * r i X).
Proof.
move=> falls int /ltW mu0 /all_and2 [rk0 r0] /=.
have := ler_sum (index_enum _) (fun i (_ : true) => theorem_2 falls int (r0 i) (rk0 i)).
rewrite big_split /= (eq_bigr _ (fun i _ => mulrBr _ _ _)) sumrB => /slack tangents.
by apply: ler_by (mulr_ge0 mu0 tangents) _; by_ring.
Qed.
End Majorization.
Arguments archimedean : clear implicits.
