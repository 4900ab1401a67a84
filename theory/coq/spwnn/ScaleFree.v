(** With frozen weights, the penalty's gradient points along that of a measure of rank that ignores scale. *)
From RankProof Require Export Theorem1.

Section ScaleFree.
Context {R : realType} {m n : nat}.
Implicit Types (M : 'M[R]_(m, n)) (p : R).

Definition Phi p M := \sum_(i < minn m n) power (singular M i / norm M) (1 - p).

(** The squares of the shares add up to one, and no term of Phi is below its square. *)
Let excess p (x : R) := power x (1 - p) * (1 - power x (1 + p)).

Let Phi_excess p M : M != 0 -> Phi p M - 1 = \sum_(i < minn m n) excess p (singular M i / norm M).
Proof.
move=> /norm_gt0 F0; rewrite -[X in _ - X](divff (expf_neq0 2 (lt0r_neq0 F0))) {1}sqr_norm singular_frobenius.
rewrite mulr_suml -sumrB; apply: eq_bigr => i _; rewrite -expr_div_n /excess mulrBr mulr1; congr (_ - _).
by rewrite -power_add addrACA addNr addr0 power_add power_one // divr_ge0 ?singular_ge0 ?ltW.
Qed.

Let excess_ge0 p M i : M != 0 -> 0 < p -> 0 <= excess p (singular M i / norm M).
Proof.
move=> /norm_gt0 F0 p0; rewrite mulr_ge0 ?power_ge0 // subr_ge0 -[X in _ <= X](power_of_one (1 + p)).
rewrite power_le ?(addr_ge0 ler01 (ltW p0)) // divr_ge0 ?singular_ge0 ?(ltW F0) //=.
by rewrite ler_pdivr_mulr // mul1r singular_le_norm.
Qed.

Lemma Phi_ge1 p M : M != 0 -> 0 < p -> 1 <= Phi p M.
Proof. by move=> M0 p0; rewrite -subr_ge0 Phi_excess //; apply: sumr_ge0 => i _; exact: excess_ge0. Qed.

Lemma Phi_eq1 p M : M != 0 -> 0 < p -> Phi p M = 1 <-> \rank M = 1%N.
Proof.
move=> M0 p0; have F0 := norm_gt0 M0; have some : (0 < \rank M)%N by rewrite lt0n mxrank_eq0.
have := singular_frobenius M; have := Phi_excess p M0; have := rank_le_min M.
case: (minn m n) => [|k] few; first by rewrite ltnNge few in some.
rewrite !big_ord_recl /= -sqr_norm => gap squares; split=> [one|rank1].
  move/esym/eqP: gap; rewrite one subrr paddr_eq0 ?excess_ge0 //; last by apply: sumr_ge0 => i _; exact: excess_ge0.
  have x0 : 0 < singular M 0 / norm M by rewrite divr_gt0 ?singular_gt0.
  rewrite mulf_eq0 gt_eqF ?power_gt0 //= subr_eq0 => /andP [/eqP/esym/(power_eq1 x0 (addr_gt0 ltr01 p0)) whole _].
  move: squares; rewrite -[singular M 0](divfK (lt0r_neq0 F0)) whole mul1r -[LHS]addr0 => /addrI/esym/psumr_eq0P rest.
  apply/eqP; rewrite eqn_leq some andbT leqNgt; apply/negP => two.
  have /eqP := rest (fun i _ => sqr_ge0 _) (@Ordinal k 0 (leq_trans two few)) isT.
  by rewrite sqrf_eq0 gt_eqF // singular_gt0.
have rest i : singular M (bump 0 i) = 0 by apply/eqP; rewrite eq_le singular_ge0 leNgt singular_gt0 rank1.
move/eqP: squares; rewrite big1 => [|i _]; last by rewrite rest expr0n.
rewrite addr0 eqr_expn2 ?norm_ge0 ?singular_ge0 // => /eqP whole; apply/subr0_eq.
rewrite gap big1 => [|i _]; last by rewrite rest mul0r /excess power0 mul0r.
by rewrite -whole divff ?lt0r_neq0 // /excess !power_of_one subrr mulr0 addr0.
Qed.

Lemma Phi_gradient p lam M (D : svd M) : full_rank M -> largest_first D ->
  (forall i, (i < minn m n)%N -> cost p M i < lam) ->
  has_gradient (Phi p) M ((1 - p) * power (norm M) p *: penalty_gradient p lam true D).
Proof.
move=> full sorted selected; have F0 := norm_gt0 full.1; have Fnz := lt0r_neq0 F0; pose c := power (norm M) (- (1 - p)).
have share (X : 'M[R]_(m, n)) i :
    power (singular X i / norm X) (1 - p) = power (singular X i) (1 - p) * power (norm X) (- (1 - p)).
  rewrite power_mul ?singular_ge0 ?invr_ge0 ?norm_ge0 //; have := norm_ge0 X; rewrite le0r.
  by case/orP => [/eqP ->|/power_inv ->] //; rewrite invr0 !power0.
have lower s : 0 <= s -> power s (1 - p) = power s (- p) * s by move=> s0; rewrite addrC power_add power_one.
pose total := \sum_(i < minn m n) power (singular M i) (- p) * singular M i.
apply: gradient_ext (@spectral_gradient _ _ _ _ M D (fun s => (1 - p) * c * power s (- p))
  (- (1 - p) * c * total / norm M ^+ 2) sorted _ _) (fun=> erefl) _.
- by rewrite power0 mulr0.
- pose l (i : 'I_(minn m n)) X := (1 - p) * c * power (singular M i) (- p) * (singular (M + X) i - singular M i)
    + power (singular M i) (- p) * singular M i * (- (1 - p) * c * dot M X / norm M ^+ 2).
  apply: (expansion_ext (k := fun X => \sum_i l i X) _ (fun=> erefl) erefl); last first.
    by move=> X; rewrite big_split -mulr_suml /= -/total; congr (_ + _); by_ring.
  apply: expansion_sum => i; have s0 := full_singular i full.
  apply: expansion_ext (expansion_mul (expansion_comp (power_derivative (1 - p) s0) (singular_expands M i))
    (norm_power_expands (- (1 - p)) full.1)) _ _ _ => [X||X]; rewrite ?share //.
  by rewrite /l -/c (lower _ (ltW s0)); by_field; rewrite Fnz lt0r_neq0.
have one i : weight Hard (cost p M i) lam * power (sigma D i) (- p) = power (sigma D i) (- p).
  rewrite -(singular_svd sorted); have := singular_ge0 M i; rewrite le0r => /orP [/eqP ->|].
    by rewrite power0 mulr0.
  by rewrite singular_gt0 full.2 => /selected /= ->; rewrite mul1r.
rewrite /penalty_gradient; cbv zeta; rewrite !scaler_sumr; apply: eq_bigr => i _; rewrite !scalerA; congr (_ *: _).
rewrite /total (@sum_singular _ _ _ _ D _ (fun _ s => power s (- p) * s) sorted (rank_le_min _)) => [|_]; last exact: mulr0.
under eq_bigr do rewrite one.
by rewrite one /c opprB power_add (power_opp (norm M) 1) (power_one (ltW F0)); by_field.
Qed.

Theorem scale_free p t lam M : M != 0 -> 0 < t -> 0 < p < 1 ->
  [/\ Phi p (t *: M) = Phi p M, 1 <= Phi p M, Phi p M = 1 <-> \rank M = 1%N &
      full_rank M -> (forall i, (i < minn m n)%N -> weight Hard (cost p M i) lam = 1) ->
      exists2 G, has_gradient (Phi p) M G &
        has_gradient (penalty p lam true M) M (((1 - p) * power (norm M) p)^-1 *: G)].
Proof.
move=> M0 t0 /andP [p0 p1]; split=> [|||full ones]; [|exact: Phi_ge1|exact: Phi_eq1|].
  apply: eq_bigr => i _; rewrite singular_scaled ?(ltW t0) // normZ gtr0_norm //.
  by rewrite invfM mulrACA divff ?mul1r // lt0r_neq0.
have selected i : (i < minn m n)%N -> cost p M i < lam.
  by move/ones => /=; case: ifP => // _ /esym/eqP; rewrite oner_eq0.
have [D sorted _] := sorted_svd M; eexists; first exact: Phi_gradient full sorted selected.
rewrite scalerK ?lt0r_neq0 ?mulr_gt0 ?subr_gt0 ?power_gt0 ?norm_gt0 //.
by apply: gradient_of_penalty => // i /selected /lt_eqF ->.
Qed.
End ScaleFree.
