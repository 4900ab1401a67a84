(** Theorem 2.7: with a large enough spectral gap, dropout's optimum has rank one. The convex problem bounds
    the dropout problem from below, and at rank one an equalized network meets it. *)
From RankProof Require Export LemmaA4 Theorem26.

Section Theorem27.
Context {R : rcfType} {m n : nat}.
Variables (theta : R) (ds : seq nat) (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) (S : 'M[R]_n).
Hypotheses (rate : 0 < theta < 1) (widths : positive_widths ds).
Hypotheses (Elin : linear_mean E) (pos : definite (input_moment E)) (root : is_root S (input_moment E)).
Let unit := root_unit pos root.
Let model := cross_moment E *m invmx S.

(** X beats every other point of the whitened problem by their squared distance. *)
Let sharp (X : 'M[R]_(m, n)) :=
  forall Y, whitened (nu theta ds) model X + sqnorm (Y - X) <= whitened (nu theta ds) model Y.

(** That is so if the residual is a subgradient of the penalty. *)
Lemma subgradient_sharp X : 0 <= nu theta ds -> bounded (model - X) (nu theta ds * nuclear X) ->
  dot (model - X) X = nu theta ds * nuclear X ^+ 2 -> sharp X.
Proof.
move=> nu0 bound meets Y; have /slack holder := dot_le_nuclear Y bound.
apply: ler_by (addr_ge0 (addr_ge0 holder holder) (mulr_ge0 nu0 (sqr_ge0 (nuclear Y - nuclear X)))) _.
move: meets; rewrite /whitened sqnormB !dotDl !dotNl (dotC Y X) => /(canRL (subrK _)) ->.
by rewrite /sqnorm; by_ring.
Qed.

Lemma sharp_unique X M : sharp X ->
  convex_objective (nu theta ds) E S M <= convex_objective (nu theta ds) E S (X *m invmx S) -> M = X *m invmx S.
Proof.
move=> best; rewrite !whiten // ler_add2l mulmxKV // => /(le_trans (best _)); rewrite ger_addl => le0.
by apply/(canRL (mulmxK unit))/eqP; rewrite -subr_eq0 -sqnorm_eq0 eq_le le0 sqnorm_ge0.
Qed.

Lemma sharp_least X M : sharp X ->
  convex_objective (nu theta ds) E S (X *m invmx S) <= convex_objective (nu theta ds) E S M.
Proof.
by move=> best; rewrite !whiten // ler_add2l mulmxKV // (le_trans _ (best _)) // ler_addl sqnorm_ge0.
Qed.

(** A sharp minimizer of rank one solves the dropout problem too, and no other map does. *)
Lemma rank_one_optimum (u : 'cV[R]_m) (w : 'rV[R]_n) : 0 < theta <= 1 -> sharp (u *m w) ->
  (exists N : network R m n ds, global_minimizer theta E N) /\
  forall N : network R m n ds, global_minimizer theta E N -> network_map N = u *m w *m invmx S.
Proof.
move=> closed best; have [K map tight] := rank_one_tight theta S u (w *m invmx S) widths.
have split (N : network R m n ds) : dropout_loss theta E N = loss E (network_map N) + regularizer theta S N.
  exact: prop_2_1 closed Elin root.
have meets : dropout_loss theta E K = convex_objective (nu theta ds) E S (u *m w *m invmx S).
  by rewrite split map tight mulmxA.
have lower (N : network R m n ds) : convex_objective (nu theta ds) E S (network_map N) <= dropout_loss theta E N.
  by rewrite split ler_add2l; case: (lemma_3_1 S N closed widths).
split=> [|N /(_ K)]; first by exists K => N; rewrite meets (le_trans _ (lower N)) ?sharp_least.
by rewrite meets => /(le_trans (lower N)); exact: sharp_unique.
Qed.

Section Gap.
Hypothesis hidden : (0 < size ds)%N.
Variable D : svd (cross_moment E *m invmx S).
Hypothesis sorted : largest_first D.
Let nu0 := nu_gt0 rate widths hidden.
Let nu1 : 0 < 1 + nu theta ds. Proof. exact: addr_gt0 ltr01 nu0. Qed.
Let c := sigma D 0 / (1 + nu theta ds).
Let c0 : 0 <= c. Proof. exact: divr_ge0 (sigma_ge0 _ _) (ltW nu1). Qed.
Let top := left_vector D 0 *m (right_vector D 0)^T.

Let gapE : (sigma D 1 / nu theta ds <= sigma D 0 - sigma D 1) = (sigma D 1 <= nu theta ds * c).
Proof.
rewrite mulrA ler_pdivr_mulr // ler_pdivl_mulr // -[LHS]subr_ge0 -[in RHS](subr_ge0 (_ * (1 + _))).
by congr (_ <= _); by_ring.
Qed.

Lemma gap_sharp : sigma D 1 <= nu theta ds * c -> sharp (c *: top).
Proof.
move=> gap; have ou := left_orthonormal D; have ov := right_orthonormal D.
pose s i := if i is 0%N then nu theta ds * c else sigma D i.
have a0 : 0 <= nu theta ds * c by rewrite mulr_ge0 // ltW.
have residual : model - c *: top = \sum_(i < terms D) s i *: (left_vector D i *m (right_vector D i)^T).
  rewrite [model](svd_sum D); have := @sigma_past _ _ _ _ D 0; case: (terms D) => [/(_ isT) s0|k _].
    by rewrite !big_ord0 /c s0 mul0r scale0r subr0.
  rewrite !big_ord_recl addrAC -scalerBl /=; congr (_ *: _ + _).
  by rewrite /c; by_field; rewrite lt0r_neq0.
have [size meets] : nuclear (c *: top) = c /\ dot (model - c *: top) (c *: top) = nu theta ds * c ^+ 2.
  have [none|some] := posnP (terms D).
    by rewrite /c sigma_past ?none // mul0r scale0r nuclear0 dot0r expr0n mulr0.
  rewrite residual dotZr (coordinate (orthonormal_outer ou ov)) //= mulrCA; split=> //.
  have := @nuclear_sum _ _ _ 1 (fun=> c) _ _ (orthonormal_prefix ou some) (orthonormal_prefix ov some).
  by rewrite !big_ord1; apply.
apply: (subgradient_sharp (ltW nu0)); rewrite size // residual; apply: bounded_sum => // -[|i] _ /=.
  by rewrite a0 lexx.
by rewrite sigma_ge0 (le_trans _ gap) // sorted.
Qed.

(** sigma D 0 and sigma D 1 are the paper's sigma_1 and sigma_2. *)
Lemma theorem_2_7 : sigma D 1 / nu theta ds <= sigma D 0 - sigma D 1 ->
  (exists N : network R m n ds, global_minimizer theta E N) /\
  forall N : network R m n ds, global_minimizer theta E N ->
    network_map N = sigma D 0 / (1 + nu theta ds) *: (left_vector D 0 *m (right_vector D 0)^T) *m invmx S.
Proof. by rewrite gapE scalemxAl => /gap_sharp; rewrite scalemxAl; exact: rank_one_optimum (open_rate rate). Qed.

Theorem gap_is_sharp r M : 0 < sigma D 0 -> (2 <= r)%N -> convex_optimum (nu theta ds) E S r M ->
  sigma D 1 / nu theta ds <= sigma D 0 - sigma D 1 <-> \rank M = 1%N.
Proof.
move=> first r2 [_ best]; have ou := left_orthonormal D; have ov := right_orthonormal D.
have within i : 0 < sigma D i -> (i < terms D)%N by case: ltnP => // /sigma_past ->; rewrite ltxx.
have keeps (X : 'M_(m, n)) : \rank (X *m invmx S) = \rank X by rewrite mxrankMfree // row_free_unit unitmx_inv.
rewrite gapE; split=> [/gap_sharp top_best|rank1].
  have rank1 : \rank (c *: top *m invmx S) = 1%N.
    apply/eqP; rewrite keeps mxrank_scale_nz ?lt0r_neq0 ?divr_gt0 // eqn_leq mulmx_max_rank lt0n.
    by rewrite mxrank_eq0 -sqnorm_eq0 (orthonormal_unit (orthonormal_outer ou ov) (within _ first)) oner_eq0.
  by rewrite (sharp_unique top_best (best _ _)) // rank1 ltnW.
(* Without the gap, a little of the second singular value beats every map of rank one. *)
rewrite leNgt; apply/negP => no_gap; have a0 : 0 <= nu theta ds * c by rewrite mulr_ge0 // ltW.
pose e := (sigma D 1 - nu theta ds * c) / (1 + nu theta ds); have e0 : 0 < e by rewrite divr_gt0 ?subr_gt0.
pose w i := if i is 0%N then c else e.
have := best ((\sum_(i < 2) w i *: (left_vector D i *m (right_vector D i)^T)) *m invmx S).
rewrite keeps (leq_trans (rank_outer_sum _ _ _ _)) // !whiten // ler_add2l mulmxKV // => /(_ isT).
have : (\rank (M *m S) <= 1)%N by rewrite -[X in (_ <= X)%N]rank1 mxrankM_maxl.
move=> /(dual_bound nu0 a0 sorted) /le_trans /[apply].
rewrite whitened_sum ?within ?(le_lt_trans a0) //; last by case=> // i _; exact: ltW.
have shrunk : sigma D 0 - nu theta ds * c = c by rewrite /c; by_field; rewrite lt0r_neq0.
rewrite !big_ord_recl !big_ord0 /= shrunk max_l //; apply/negP; rewrite -ltNge.
by apply: ltr_by (mulr_gt0 nu1 (mulr_gt0 e0 e0)) _; rewrite /e /c; by_field; rewrite !lt0r_neq0.
Qed.
End Gap.
End Theorem27.
