(** Powers up to the first, and the logarithm, keep the Loewner order. *)
From RankProof Require Import Reals.
From RankProof Require RealGoals.

Section Definite.
Context {R : realType} {n : nat} (U V : 'M[R]_n) (a b : nat -> R).
Hypotheses (oU : orthogonal U) (oV : orthogonal V).

(** The power p of the matrix whose eigenvalues have the logarithms l. *)
Let raised W (l : nat -> R) p : 'M[R]_n := composed W (fun i => expR (p * l i)).
(** A^p is at most e^c B^p. *)
Let within p c := forall x : 'cV_n, form (raised U a p) x <= expR c * form (raised V b p) x.

Let raised_dot W l p q (x y : 'cV_n) : orthogonal W ->
  dot (raised W l p *m x) (raised W l q *m y) = dot x (raised W l (p + q) *m y).
Proof.
move=> oW; rewrite dot_mull composed_tr mulmxA composedM //; congr (dot x (_ *m y)).
by apply: composed_ext => i _; rewrite mulrDl expRD.
Qed.

Let raised_definite W l p : orthogonal W -> definite (raised W l p).
Proof. by move/orthogonal_unit/composed_definite; apply=> i _; exact: expR_gt0. Qed.

(** Take u with A^r u = d B^r u for r = p + q, and apply Cauchy and Schwarz against B^(q - p) u. *)
Let midpoint p q c : within (p + p) 0 -> within (q + q) (c + c) -> within (p + q) c.
Proof.
move=> first second; have [P [d [uP BE AE]]] := pencil (raised_definite b (p + q) oV) (raised_definite a (p + q) oU).1.
suff le (i : 'I_n) : d i <= expR c.
  by move=> x; rewrite AE BE !composed_form mulr_sumr ler_sum // => i _; rewrite mul1r ler_wpmul2r ?sqr_ge0.
pose u : 'cV_n := invmx P^T *m delta_mx i 0; pose w := raised V b (q - p) *m u; pose size := form (raised V b (q + q)) u.
have image e : composed P e *m u = e i *: (P *m delta_mx i 0).
  rewrite /composed -!mulmxA mulKVmx ?unitmx_tr // scalemxAr mul_diag_mx; congr (_ *m _).
  by apply/colP => j; rewrite !mxE; case: eqP => [->|_]; rewrite ?mulr0.
have pos : 0 < size.
  apply: (raised_definite b _ oV).2; apply: contra (@delta_neq0 R _ i) => /eqP zero.
  by rewrite -[delta_mx _ _](@mulKVmx _ _ _ P^T) ?unitmx_tr // -/u zero mulmx0.
have pair : dot (raised U a p *m w) (raised U a q *m u) = d i * size.
  have moved : raised U a (p + q) *m u = d i *: (raised V b (p + q) *m u) by rewrite AE BE (image d) (image (fun=> 1)) scale1r.
  by rewrite (raised_dot _ _ _ _ _ oU) moved dotZr (raised_dot _ _ _ _ _ oV) addrA subrK.
have sizeE : form (raised V b (p + p)) w = size.
  by rewrite -raised_dot // /w mulmxA composedM // (@composed_ext _ _ _ _ (fun i => expR (q * b i))) ?raised_dot // => j _;
    rewrite -expRD -mulrDl addrC subrK.
rewrite -(ler_pmul2r pos) -pair (le_trans (ler_norm _)) // (le_trans (cauchy_schwarz _ _)) //.
apply: ler_squares; first by rewrite mulr_ge0 // ltW ?expR_gt0.
rewrite exprMn !sqr_norm; apply: le_trans (ler_pmul (sqnorm_ge0 _) (sqnorm_ge0 _) _ _) _.
- by rewrite /sqnorm raised_dot //; exact: first.
- by rewrite /sqnorm raised_dot //; exact: second.
by apply: ler_by (lexx 0) _; rewrite sizeE -/size expR0 expRD; by_ring.
Qed.

Let raised0 W l : orthogonal W -> raised W l 0 = 1%:M.
Proof. by move/composed1 ->; apply: composed_ext => i _; rewrite mul0r expR0. Qed.

(** Each p is halfway between an end of [0, 1] and another point of it, so any slack can be halved. *)
Lemma heinz p (x : 'cV_n) : 0 <= p <= 1 -> (forall x : 'cV_n, form (raised U a 1) x <= form (raised V b 1) x) ->
  form (raised U a p) x <= form (raised V b p) x.
Proof.
move=> p01 order; pose size (l : nat -> R) := \sum_(i < n) `|l i|; pose c := size a + size b.
have c0 : 0 <= c by rewrite addr_ge0 ?sumr_ge0.
have reach (l : nat -> R) q (i : 'I_n) : 0 <= q <= 1 -> `|q * l i| <= size l.
  case/andP => q0 q1; rewrite normrM (ger0_norm q0); apply: le_trans (ler_pimull _ q1) _ => //.
  exact: (@term_le_sum _ _ (fun i : 'I_n => `|l i|)).
have each k q : 0 <= q <= 1 -> within q (c / 2%:R ^+ k).
  elim: k q => [q q01 y|k IH q /andP [q0 q1]].
    apply: (@le_trans _ _ (expR (size a) * sqnorm y)).
      rewrite composed_form (sqnorm_rotated y oU) mulr_sumr ler_sum // => i _.
      by rewrite ler_wpmul2r ?sqr_ge0 // ler_expR (le_trans (ler_norm _)) ?reach.
    rewrite divr1 expRD -mulrA ler_pmul2l ?expR_gt0 // composed_form (sqnorm_rotated y oV) mulr_sumr ler_sum // => i _.
    rewrite mulrA ler_pemull ?sqr_ge0 // -expRD -{1}expR0 ler_expR -ler_subl_addl sub0r.
    by have := reach b q i q01; rewrite ler_norml => /andP [].
  have half : c / 2%:R ^+ k = c / 2%:R ^+ k.+1 + c / 2%:R ^+ k.+1 by rewrite exprSr invfM mulrA -splitr.
  have [low|/ltW high] := leP (q + q) 1.
    rewrite -[q]add0r; apply: midpoint => [y|]; last by rewrite -half; apply: IH; rewrite addr_ge0.
    by rewrite addr0 !raised0 // expR0 mul1r.
  rewrite -(subrK (1 / 2%:R) q) addrC; apply: midpoint => [y|]; first by rewrite -splitr expR0 mul1r.
  by rewrite -half addrACA -opprD -splitr; apply: IH; rewrite subr_ge0 high ler_subl_addr ler_add.
have pos := (definite_semidefinite (raised_definite b p oV)).2 x.
apply: (@le_by_halving _ _ _ (c * expR c * form (raised V b p) x)) => k; apply: le_trans (each k p p01 x) _.
have two : 1 <= 2%:R ^+ k :> R by rewrite exprn_ege1 ?ler1n.
have two0 := lt_le_trans ltr01 two; have small : expR (c / 2%:R ^+ k) <= expR c by rewrite ler_expR ler_pimulr ?invf_le1.
have /slack gap := le_trans (exp_secant _) (ler_wpmul2l (divr_ge0 c0 (ltW two0)) small).
by apply: ler_by (mulr_ge0 gap pos) _; move: (2%:R ^+ k)^-1 => t; by_ring.
Qed.

Lemma logarithms (x : 'cV_n) : (forall x : 'cV_n, form (raised U a 1) x <= form (raised V b 1) x) ->
  form (composed U a) x <= form (composed V b) x.
Proof.
move=> order; have slope W l : has_derivative (fun p => form (raised W l p) x) 0 (form (composed W l) x).
  have := derivative_sum (fun i : 'I_n => derivativeM (exp_derivative (l i)) (derivative_const ((W^T *m x) i 0 ^+ 2) 0)).
  by move/derivative_ext; apply=> [p|]; rewrite composed_form //; apply: eq_bigr => i _; rewrite mulr0 addr0.
rewrite -subr_le0; apply: slope_le (derivativeB (slope U a) (slope V b)) _ => p /andP [/ltW p0 p1].
by rewrite !raised0 // subrr subr0 mulr0 subr_le0 heinz ?p0.
Qed.
End Definite.

Section Semidefinite.
Context {R : realType} {n : nat}.

Lemma as_raised (U : 'M[R]_n) d : (forall i, (i < n)%N -> 0 < d i) -> composed U d = composed U (fun i => expR (1 * ln (d i))).
Proof. by move=> d0; apply: composed_ext => i /d0 di; rewrite mul1r lnK. Qed.

Lemma power_subadditive (x e p : R) : 0 <= x -> 0 < e -> 0 <= p -> p <= 1 ->
  real_power (x + e) p <= real_power x p + real_power e p.
Proof.
move=> x0 e0 p0 p1; have s0 := ltr_paddl x0 e0.
have part y : 0 <= y -> y <= x + e -> y * (real_power (x + e) p / (x + e)) <= real_power y p.
  rewrite le0r => /orP [/eqP -> _|y0 le]; first by rewrite mul0r real_power_ge0.
  rewrite !real_powerE // -{1}[y]lnK // -{2}[x + e]lnK // -expRB -expRD ler_expR; rewrite -ler_ln // in le.
  by apply: ler_by (mulr_ge0 (slack p1) (slack le)) _; by_ring.
apply: le_trans (ler_add (part x x0 _) (part e (ltW e0) _)); rewrite ?ler_addl ?ler_addr ?(ltW e0) //.
by rewrite -mulrDl mulrC mulfVK ?lt0r_neq0.
Qed.
End Semidefinite.

Fact the_lowner_heinz_inequality : RealGoals.the_lowner_heinz_inequality.
Proof.
start; have [_ _] := (loewnerP A B).1 h2; have [U [a [oU _ a0 ->]]] := semidefiniteP h1.
have [V [b [oV _ b0 ->]]] := semidefiniteP h7; move=> order; rewrite !function_of_composed //.
apply/loewnerP; split; rewrite ?composed_tr // => x; move: (h3); rewrite le0r => /orP [/eqP ->|p0].
  by rewrite !(@composed_ext _ _ _ (fun i => real_power _ 0) (fun=> 1)) -?composed1 // => i _; exact: real_power_zero.
apply: (le_by_margin (sqnorm_ge0 x)) => margin /andP [margin0 _]; pose e := expR (ln margin / p); have e0 : 0 < e := expR_gt0 _.
have shift (W : 'M[R]_n) d (y : 'cV_n) t : orthogonal W -> form (composed W (fun i => d i + t)) y = form (composed W d) y + t * sqnorm y.
  by move=> oW; rewrite !composed_form (sqnorm_rotated y oW) mulr_sumr -big_split; apply: eq_bigr => i _; rewrite mulrDl.
have := @heinz _ _ U V (fun i => ln (a i + e)) (fun i => ln (b i + e)) oU oV p x; rewrite h3 h4; cbv beta.
rewrite -(as_raised U (fun i i_n => ltr_paddl (a0 i i_n) e0)) -(as_raised V (fun i i_n => ltr_paddl (b0 i i_n) e0)).
move=> /(_ isT) shifted; apply: le_trans (le_trans (shifted _) _) => [|y|]; last 2 first.
- by rewrite (shift U a y e oU) (shift V b y e oV) ler_add2r.
- rewrite -(shift V (fun i => real_power (b i) p) x margin oV) !composed_form ler_sum // => i _; have bi := b0 i (ltn_ord i).
  rewrite ler_wpmul2r ?sqr_ge0 // -real_powerE ?ltr_paddl // (le_trans (power_subadditive _ _ _ _)) //.
  by rewrite (real_powerE _ e0) expK mulrC mulfVK ?lt0r_neq0 // lnK.
rewrite !composed_form ler_sum // => i _; have ai := a0 i (ltn_ord i).
by rewrite ler_wpmul2r ?sqr_ge0 // -real_powerE ?ltr_paddl // real_power_le // ler_addl ltW.
Qed.

Fact the_logarithm_is_operator_monotone : RealGoals.the_logarithm_is_operator_monotone.
Proof.
start; have [_ _] := (loewnerP A B).1 h1; have [U [a [oU _ a0 ->]]] := definiteP h2.
have [V [b [oV _ b0 ->]]] := definiteP h3; rewrite !function_of_composed // (as_raised U a0) (as_raised V b0) => order.
by apply/loewnerP; split; rewrite ?composed_tr // => x; exact: logarithms.
Qed.
