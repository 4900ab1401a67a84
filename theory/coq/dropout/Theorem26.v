(** Lemma 3.2 and Theorem 2.6: the convex envelope of the induced regularizer is a squared nuclear norm. *)
From RankProof Require Export Prop33.

Section Theorem26.
Context {R : rcfType} {m n : nat}.
Variables (theta : R) (ds : seq nat) (C S : 'M[R]_n).
Hypotheses (rate : 0 < theta <= 1) (widths : positive_widths ds).
Implicit Types M Y : 'M[R]_(m, n).

Lemma induced_bound M t : induced theta ds S M t -> nu theta ds * nuclear (M *m S) ^+ 2 <= t.
Proof. by case=> _; apply=> _ [N <- ->]; case: (lemma_3_1 S N rate widths). Qed.

(** A network that meets the bound of Lemma 3.1 gives the infimum. *)
Lemma induced_tight M (N : network R m n ds) : network_map N = M ->
  regularizer theta S N <= nu theta ds * nuclear (M *m S) ^+ 2 ->
  induced theta ds S M (nu theta ds * nuclear (M *m S) ^+ 2).
Proof.
move=> map tight; split=> [_ [K <- ->]|s lower]; first by case: (lemma_3_1 S K rate widths).
by apply: le_trans tight; apply: lower; exists N.
Qed.

Lemma induced_rank_one (u : 'cV[R]_m) (w : 'rV_n) :
  induced theta ds S (u *m w) (nu theta ds * nuclear (u *m w *m S) ^+ 2).
Proof. by have [N map tight] := rank_one_tight theta S u w widths; apply: induced_tight map _; rewrite tight. Qed.

Hypotheses (pos : definite C) (root : is_root S C).
Let unit := root_unit pos root.

(** M is a convex combination of maps of rank one that have the same nuclear norm after C^1/2. *)
Let piece M i := let D := some_svd (M *m S) in
  nuclear (M *m S) *: (left_vector D i *m (right_vector D i)^T *m invmx S).

Let induced_piece M i : (i < terms (some_svd (M *m S)))%N ->
  induced theta ds S (piece M i) (nu theta ds * nuclear (M *m S) ^+ 2).
Proof.
rewrite /piece; set D := some_svd _; set total := nuclear _ => /= within.
have := induced_rank_one (total *: left_vector D i) ((right_vector D i)^T *m invmx S).
rewrite mulmxA mulmxKV // nuclear_outer normZ /norm (orthonormal_unit (left_orthonormal D)) //.
by rewrite (orthonormal_unit (right_orthonormal D)) // sqrtr1 !mulr1 ger0_norm ?nuclear_ge0 // -!scalemxAl.
Qed.

Lemma rank_one_hull M (K : 'M[R]_(m, n) -> Prop) :
  (forall A B t, K A -> K B -> 0 <= t <= 1 -> K (t *: A + (1 - t) *: B)) ->
  (forall P, induced theta ds S P (nu theta ds * nuclear (M *m S) ^+ 2) -> K P) -> K M.
Proof.
move=> mixes holds; pose D := some_svd (M *m S); have [M0|terms0] := posnP (terms D).
  have zero : M = 0 by rewrite -[M](mulmxK unit) (svd_sum D) M0 big_ord0 mul0mx.
  by apply: holds; have := induced_rank_one 0 0; rewrite zero !mul0mx.
have partial k : (k <= terms D)%N ->
    exists2 X, K X & \sum_(i < k) sigma D i *: piece M i = (\sum_(i < k) sigma D i) *: X.
  elim: k => [_|k IH within].
    by exists (piece M 0); [exact/holds/induced_piece | rewrite !big_ord0 scale0r].
  have [X KX sum] := IH (ltnW within); rewrite !big_ord_recr /= sum; set w := \sum_(i < k) _.
  have w0 : 0 <= w by apply: sumr_ge0 => i _; exact: sigma_ge0.
  have all0 : 0 < w + sigma D k by rewrite ltr_paddl // some_svd_gt0.
  exists (w / (w + sigma D k) *: X + (1 - w / (w + sigma D k)) *: piece M k).
    apply: mixes => //; first exact/holds/induced_piece.
    by rewrite divr_ge0 ?(ltW all0) //= ler_pdivr_mulr // mul1r ler_addl sigma_ge0.
  by rewrite scalerDr; move: (piece M k) => P; rewrite !scalerA; congr (_ *: _ + _ *: _); by_field; rewrite lt0r_neq0.
have [X KX sum] := partial _ (leqnn _); suff -> : M = X by [].
have total0 : 0 < nuclear (M *m S).
  by rewrite /nuclear (bigD1 (Ordinal terms0)) //= ltr_paddr ?some_svd_gt0 // sumr_ge0 // => i _; exact: sigma_ge0.
apply: (scalerI (lt0r_neq0 total0)); rewrite -[RHS]sum -[Y in _ *: Y = _](mulmxK unit) [Y in Y *m invmx S](svd_sum D).
by rewrite mulmx_suml scaler_sumr; apply: eq_bigr => i _; rewrite /piece /= -scalemxAl !scalerA mulrC.
Qed.

(** So one of them has no smaller inner product with Y. *)
Lemma rank_one_witness M Y :
  exists2 P, induced theta ds S P (nu theta ds * nuclear (M *m S) ^+ 2) & dot Y M <= dot Y P.
Proof.
set value := _ * _; apply: (@rank_one_hull M (fun X => exists2 P, induced theta ds S P value & dot Y X <= dot Y P)).
  move=> A B t [P tightP AP] [Q tightQ BQ] /andP [t0 /slack t1]; rewrite dotDr !dotZr.
  have mean x : dot Y A <= x -> dot Y B <= x -> t * dot Y A + (1 - t) * dot Y B <= x.
    by move=> /slack a /slack b; apply: ler_by (addr_ge0 (mulr_ge0 t0 a) (mulr_ge0 t1 b)) _; by_ring.
  have [PQ|/ltW QP] := lerP (dot Y P) (dot Y Q).
    by exists Q; rewrite // mean // (le_trans AP).
  by exists P; rewrite // mean // (le_trans BQ).
by move=> P tight; exists P.
Qed.

(** The conjugate of the conjugate of Theta is finite at every M, and has this value. *)
Lemma theorem_2_6 M :
  conjugate (conjugate (induced theta ds S)) M (nu theta ds * nuclear (M *m S) ^+ 2).
Proof.
set total := nuclear _; have nu0 := nu_ge0 ds (lambda_ge0 rate).
split=> [_ [Y [c [[upper _] ->]]]|s upper].
  have [P tight better] := rank_one_witness M Y.
  rewrite dotC ler_subl_addr -ler_subl_addl; apply: le_trans (ler_sub better (lexx _)) (upper _ _).
  by exists P, (nu theta ds * total ^+ 2).
(* The subgradient of the bound at M. *)
have [|Z bound meets] := @nuclear_attained _ _ _ (M *m S) (nu theta ds * total *+ 2).
  by rewrite mulrn_wge0 // mulr_ge0 ?nuclear_ge0.
have pair P : dot (Z *m S^T) P = dot Z (P *m S) by rewrite dot_mulr trmxK.
apply: upper; exists (Z *m S^T), (nu theta ds * total ^+ 2); split; last by rewrite dotC pair meets -/total; by_ring.
split=> [_ [P [t [/induced_bound lower ->]]]|c upper].
  rewrite pair; apply: le_trans (ler_sub (dot_le_nuclear _ bound) lower) _.
  by apply: ler_by (mulr_ge0 nu0 (sqr_ge0 (total - nuclear (P *m S)))) _; by_ring.
have [P tight better] := rank_one_witness M (Z *m S^T).
apply: le_trans (upper (dot (Z *m S^T) P - nu theta ds * total ^+ 2) _); last by exists P, (nu theta ds * total ^+ 2).
by apply: ler_by (slack better) _; rewrite (pair M) meets -/total; by_ring.
Qed.

(** The function whose graph is f is convex. *)
Definition convex (f : 'M[R]_(m, n) -> R -> Prop) := forall A B a b t, f A a -> f B b -> 0 <= t <= 1 ->
  exists2 c, f (t *: A + (1 - t) *: B) c & c <= t * a + (1 - t) * b.
(** Wherever g is finite, so is f, and f is no larger. *)
Definition below (f g : 'M[R]_(m, n) -> R -> Prop) := forall M t, g M t -> exists2 s, f M s & s <= t.

(** The same function is the greatest convex one below Theta. *)
Theorem convex_envelope :
  let envelope M t := t = nu theta ds * nuclear (M *m S) ^+ 2 in
  [/\ convex envelope, below envelope (induced theta ds S)
    & forall f, convex f -> below f (induced theta ds S) -> below f envelope].
Proof.
have nu0 := nu_ge0 ds (lambda_ge0 rate).
split=> [A B _ _ t -> -> /andP [t0 /slack t1]|M t /induced_bound|f mixes under M _ ->]; [|by eexists|].
  eexists; first by [].
  set a := nuclear (A *m S); set b := nuclear (B *m S); set c := nuclear _.
  have triangle : c <= t * a + (1 - t) * b.
    apply: nuclear_le => Y bound; rewrite mulmxDl -!scalemxAl dotDr !dotZr.
    by apply: ler_add; apply: ler_wpmul2l => //; rewrite -[X in _ <= X]mul1r; exact: dot_le_nuclear.
  have /slack squared := ler_pmul (nuclear_ge0 _ : 0 <= c) (nuclear_ge0 _ : 0 <= c) triangle triangle.
  by apply: ler_by (mulr_ge0 nu0 (addr_ge0 squared (mulr_ge0 (mulr_ge0 t0 t1) (sqr_ge0 (a - b))))) _; by_ring.
set value := _ * _; apply: (@rank_one_hull M (fun X => exists2 s, f X s & s <= value)) => [|P /under //].
move=> A B t [a fa /slack low] [b fb /slack high] share; have [c fc mean] := mixes _ _ _ _ _ fa fb share.
case/andP: share => t0 /slack t1; exists c => //; apply: le_trans mean _.
by apply: ler_by (addr_ge0 (mulr_ge0 t0 low) (mulr_ge0 t1 high)) _; by_ring.
Qed.
End Theorem26.
