(** The exponential of a matrix. *)
From RankProof Require Import Reals.
From RankProof Require RealGoals.
From mathcomp Require Import boolp classical_sets topology normedtype sequences.
Import numFieldNormedType.Exports.

Section Series.
Context {R : realType} {V : algType R}.
Implicit Types x y : V.

Definition weight k : R := k`!%:R^-1.
Definition partial x N := \sum_(k < N) weight k *: x ^+ k.

(** What the product of two partial sums has beyond the partial sum of the sum. *)
Lemma partial_product x y N : GRing.comm x y -> partial x N * partial y N - partial (x + y) N =
  \sum_(j < N) \sum_(k < N | (N <= j + k)%N) (weight j * weight k) *: (x ^+ j * y ^+ k).
Proof.
move=> xy; pose term j k := (weight j * weight k) *: (x ^+ j * y ^+ k).
have degree l : (l < N)%N -> weight l *: (x + y) ^+ l = \sum_(j < N) \sum_(k < N | (j + k == l)%N) term j k.
  move=> lN; rewrite exprDn_comm // scaler_sumr (reindex_inj rev_ord_inj) /=.
  rewrite (eq_bigr (fun j : 'I_l.+1 => term j (l - j)%N)) => [|j _].
    rewrite (big_ord_widen N (fun j => term j (l - j)%N) lN) big_mkcond; apply: eq_bigr => j _; case: ifP => jl.
      have kN : (l - j < N)%N by lia.
      by rewrite (big_pred1 (Ordinal kN)) // => k; rewrite /= -val_eqE /=; lia.
    by rewrite big_pred0 // => k; lia.
  have jl : (j <= l)%N by rewrite -ltnS.
  rewrite subSS subKn // bin_sub // -scaler_nat scalerA /term /weight -(bin_fact jl) !natrM !invfM.
  by rewrite mulrAC mulVf ?mul1r // pnatr_eq0 -lt0n bin_gt0.
apply/eqP; rewrite subr_eq {3}/partial; under [X in _ == _ + X]eq_bigr => l _ do rewrite degree //.
rewrite [X in _ == _ + X]exchange_big -big_split mulr_suml; apply/eqP/eq_bigr => j _ /=.
rewrite mulr_sumr (bigID (fun k : 'I_N => (N <= j + k)%N)) /=; congr (_ + _).
  by apply: eq_bigr => k _; rewrite -scalerAl -scalerAr scalerA.
rewrite (exchange_big_dep (fun k : 'I_N => ~~ (N <= j + k)%N)) /= => [|l k _ /eqP ->]; last by rewrite -ltnNge.
apply: eq_bigr => k; rewrite -ltnNge => low; rewrite (big_pred1 (Ordinal low)) => [|l]; last by rewrite /= eq_sym.
by rewrite -scalerAl -scalerAr scalerA.
Qed.
End Series.

Section Limits.
Context {R : realType}.
Implicit Types (u v : nat -> R) (a b : R).

Variant limit u a : Prop := Limit of (u --> a)%classic.

Lemma limit_ext u v a : limit v a -> u =1 v -> limit u a.
Proof. by move=> + /funext ->. Qed.
Lemma limit_const a : limit (fun=> a) a.
Proof. by split; exact: cvg_cst. Qed.
Lemma limitD u v a b : limit u a -> limit v b -> limit (fun N => u N + v N) (a + b).
Proof. by move=> [l] [m]; split; exact: cvgD l m. Qed.
Lemma limitB u v a b : limit u a -> limit v b -> limit (fun N => u N - v N) (a - b).
Proof. by move=> [l] [m]; split; exact: cvgB l m. Qed.
Lemma limitM u v a b : limit u a -> limit v b -> limit (fun N => u N * v N) (a * b).
Proof. by move=> [l] [m]; split; exact: cvgM l m. Qed.
Lemma limit_norm u a : limit u a -> limit (fun N => `|u N|) `|a|.
Proof. by move=> [l]; split; exact: cvg_norm l. Qed.
Lemma limit_le u v a b : limit u a -> limit v b -> (forall N, (2 <= N)%N -> u N <= v N) -> a <= b.
Proof. by move=> [l] [m] le; apply: (ler_cvg_to l m); exists 2%N. Qed.
Lemma limit_sum I (s : seq I) (u : I -> nat -> R) (l : I -> R) :
  (forall i, limit (u i) (l i)) -> limit (fun N => \sum_(i <- s) u i N) (\sum_(i <- s) l i).
Proof.
move=> each; elim: s => [|i s IH]; first by rewrite big_nil; apply: limit_ext (limit_const 0) _ => N; rewrite big_nil.
by rewrite big_cons; apply: limit_ext (limitD (each i) IH) _ => N; rewrite big_cons.
Qed.

Lemma dominated u v : (forall k, `|u k| <= v k) -> cvg (series v) -> limit (series u) (lim (series u)).
Proof.
move=> le converges; split; apply: (@normed_cvg R [completeNormedModType R of R^o] u).
exact: (@series_le_cvg R (fun k => `|u k|) v (fun k => normr_ge0 _) (fun k => le_trans (normr_ge0 _) (le k)) le converges).
Qed.

Lemma remainder_le (a : R) : 0 <= a -> expR a - (1 + a) <= a ^+ 2 * expR a.
Proof.
move=> a0; apply: ler_by (addr_ge0 (slack (exp_secant a)) (mulr_ge0 a0 (slack (exp_secant a)))) _; by_ring.
Qed.
End Limits.

Section Exponential.
Context {R : realType} {n : nat}.
Implicit Types (A B L M : 'M[R]_n.+1) (X Y : nat -> 'M[R]_n.+1).

Definition tends X L := forall i j, limit (fun N => X N i j) (L i j).

Lemma tends_unique X Y L M : tends X L -> tends Y M -> X =1 Y -> L = M.
Proof.
move=> l m same; apply/matrixP => i j.
by apply: le_both; [apply: limit_le (l i j) (m i j) _ | apply: limit_le (m i j) (l i j) _] => N _; rewrite same.
Qed.
Lemma tends_const L : tends (fun=> L) L.
Proof. by move=> i j; exact: limit_const. Qed.
Lemma tends_mul X Y L M : tends X L -> tends Y M -> tends (fun N => X N *m Y N) (L *m M).
Proof.
by move=> l m i j; rewrite mxE; apply: limit_ext (limit_sum _ (fun k => limitM (l i k) (m k j))) _ => N; rewrite mxE.
Qed.

Lemma matrix_powerE A k : matrix_power A k = A ^+ k.
Proof. by elim: k => // k IH; rewrite exprS /= IH. Qed.
Lemma spectral_power A k : spectral (A ^+ k) <= spectral A ^+ k.
Proof.
elim: k => [|k IH]; first by rewrite spectral1.
by rewrite !exprS (le_trans (spectralM _ _)) // ler_wpmul2l ?spectral_ge0.
Qed.

Lemma weight_ge0 k : 0 <= weight k :> R.
Proof. by rewrite invr_ge0 ler0n. Qed.

Lemma number_tends (a : R) : limit (partial (a : R^o)) (expR a).
Proof.
apply: (@limit_ext _ _ (series (exp_coeff a))) => [|N]; first by split; exact: is_cvg_series_exp_coeff.
by rewrite seriesEord; apply: eq_bigr => k _; exact: mulrC.
Qed.

Lemma exponential_tends A : tends (partial A) (exponential A).
Proof.
move=> i j; rewrite mxE; apply: limit_ext (dominated _ (@is_cvg_series_exp_coeff _ (spectral A))) _ => k; last first.
  by rewrite seriesEord summxE; apply: eq_bigr => l _; rewrite mxE matrix_powerE mulrC.
rewrite normrM (ger0_norm (weight_ge0 k)) matrix_powerE; apply: (ler_wpmul2r (weight_ge0 k)).
exact: le_trans (entry_le_spectral _ _ _) (spectral_power _ _).
Qed.

Lemma exponentialD A B : A *m B = B *m A -> exponential (A + B) = exponential A *m exponential B.
Proof.
move=> AB; apply/matrixP => i j; apply/esym/subr0_eq/normr0_eq0/le_both; last exact: normr_ge0.
pose a : R^o := spectral A; pose b : R^o := spectral B.
have gap := limit_norm (limitB (tends_mul (exponential_tends A) (exponential_tends B) i j) (exponential_tends (A + B) i j)).
have := limitB (limitM (number_tends a) (number_tends b)) (number_tends (a + b)).
rewrite -expRD subrr => /(limit_le gap); apply=> N _.
have := congr1 (fun X : 'M_n.+1 => X i j) (partial_product N AB); rewrite [LHS]mxE [X in _ + X]mxE => ->.
rewrite [X in _ <= X](@partial_product _ _ a b N (mulrC _ _)) summxE (le_trans (ler_norm_sum _ _ _)) // ler_sum // => k _.
rewrite summxE (le_trans (ler_norm_sum _ _ _)) // ler_sum // => l _; have w0 := mulr_ge0 (weight_ge0 k) (weight_ge0 l).
rewrite mxE normrM (ger0_norm w0); apply: (ler_wpmul2l w0); apply: le_trans (entry_le_spectral _ _ _) _.
by rewrite (le_trans (spectralM _ _)) // ler_pmul ?spectral_ge0 ?spectral_power.
Qed.

Lemma exponential_moved A B (S : 'M_n.+1) : A *m S = S *m B -> exponential A *m S = S *m exponential B.
Proof.
move=> AS; apply: tends_unique (tends_mul (exponential_tends A) (tends_const S)) (tends_mul (tends_const S) (exponential_tends B)) _.
move=> N; rewrite mulmx_suml mulmx_sumr; apply: eq_bigr => -[k /= _] _; rewrite -scalemxAl -scalemxAr; congr (_ *: _).
by elim: k => [|k IH]; rewrite ?mul1mx ?mulmx1 // !exprS -!mulmxE -mulmxA IH !mulmxA AS.
Qed.

Lemma exponential_composed (U : 'M[R]_n.+1) d : orthogonal U ->
  exponential (composed U d) = composed U (fun i => expR (d i)).
Proof.
move=> oU; have powers k : composed U d ^+ k = composed U (fun i => d i ^+ k).
  elim: k => [|k IH]; first exact: composed1.
  by rewrite exprS IH -mulmxE composedM //; apply: composed_ext => i _; rewrite exprS.
have diagonal : tends (fun N => diag_mx (\row_i (partial (d i : R^o) N : R))) (diag_mx (\row_i expR (d i))).
  move=> i j; rewrite !mxE -mulr_natr; apply: limit_ext (limitM (number_tends _) (limit_const _)) _ => N.
  by rewrite !mxE mulr_natr.
apply: tends_unique (exponential_tends _) (tends_mul (tends_mul (tends_const U) diagonal) (tends_const U^T)) _ => N.
rewrite -/(composed U (fun i => partial (d i : R^o) N)) [RHS]composed_sum /partial.
under eq_bigr do rewrite powers composedZ composed_sum.
by rewrite exchange_big; apply: eq_bigr => i _; rewrite scaler_suml.
Qed.

Lemma exponential0 : exponential (0 : 'M[R]_n.+1) = 1%:M.
Proof.
rewrite -(scale0r 1%:M) (composed1 orthogonal1) composedZ exponential_composed; last exact: orthogonal1.
by apply: composed_ext => i _; rewrite mul0r expR0.
Qed.

Lemma exponential_power A k : exponential (k%:R *: A) = exponential A ^+ k.
Proof.
elim: k => [|k IH]; first by rewrite scale0r exponential0.
by rewrite mulrS scalerDl scale1r exponentialD ?IH ?exprS // -scalemxAl -scalemxAr.
Qed.

Lemma entryB A B i j : (A - B) i j = A i j - B i j.
Proof. by rewrite !mxE. Qed.

Lemma exponential_remainder A : spectral (exponential A - (1 + A)) <= expR (spectral A) - (1 + spectral A).
Proof.
have tail (V : algType R) (x : V) N : partial x N.+2 - (1 + x) = \sum_(k < N) weight k.+2 *: x ^+ k.+2.
  by rewrite /partial 2!big_ord_recl addrA /weight invr1 !scale1r [LHS]addrC addKr.
apply: spectral_le => [|p q p1 q1]; first by rewrite subr_ge0 exp_tangent.
have each i j := limitM (limitB (exponential_tends A i j) (limit_const ((1 + A) i j))) (limit_const ((p *m q^T) i j)).
have : limit (fun N => dot (partial A N - (1 + A)) (p *m q^T)) (dot (exponential A - (1 + A)) (p *m q^T)).
  apply: limit_sum => i; apply: limit_sum => j; rewrite entryB.
  by apply: limit_ext (each i j) _ => N; rewrite entryB.
move/limit_le/(_ (limitB (number_tends (spectral A)) (limit_const (1 + spectral A)))); apply=> -[|[|N]] // _.
rewrite tail [X in _ <= X](tail _ (spectral A : R^o)) dot_suml ler_sum // => k _; rewrite dotZl; apply: (ler_wpmul2l (weight_ge0 _)).
exact: le_trans (spectral_bounds _ p1 q1) (spectral_power _ _).
Qed.

Lemma exponential_near1 A : spectral (exponential A - 1) <= expR (spectral A) - 1.
Proof.
have := spectralD (exponential A - (1 + A)) A; rewrite {1}opprD addrA subrK => /le_trans; apply.
by rewrite -ler_subr_addr -addrA -opprD exponential_remainder.
Qed.
Lemma exponential_spectral A : spectral (exponential A) <= expR (spectral A).
Proof.
have := spectralD (exponential A - 1) 1; rewrite subrK spectral1 // => /le_trans; apply.
by rewrite -ler_subr_addr exponential_near1.
Qed.

Lemma exponential_velocity A : has_velocity (fun t => exponential (t *: A)) 0 A.
Proof.
move=> i j; have := negligible_scale (spectral A ^+ 2 * expR (spectral A)) (negligible_mul (moderate_size (@id R)) (moderate_size id)).
move/negligible_near; apply; exists 1 => // h /= h1; apply: le_trans (ler_norm _); rewrite add0r scale0r exponential0.
have := le_trans (entry_le_spectral _ i j) (le_trans (exponential_remainder (h *: A)) (remainder_le (spectral_ge0 _))).
rewrite [X in `|X|]mxE [X in _ + X]mxE [X in - X]mxE [(h *: A) i j]mxE opprD addrA => /le_trans; apply.
rewrite spectralZ exprMn real_normK ?num_real // [X in _ <= X]mulrC -mulrA -expr2; do 2!apply: (ler_wpmul2l (sqr_ge0 _)).
by rewrite ler_expR ler_pimull ?spectral_ge0.
Qed.
End Exponential.

Section Jacobi.
Context {R : realType}.

Lemma det_velocity n (X : R -> 'M[R]_n) V : has_velocity X 0 V ->
  exists2 v, has_derivative (fun t => \det (X t)) 0 v & X 0 = 1%:M -> v = \tr V.
Proof.
elim: n X V => [|n IH] X V moves.
  by exists 0; rewrite /mxtrace ?big_ord0 //; apply: derivative_ext (derivative_const 1 0) _ _ => // t; rewrite det_mx00.
have minors j : exists2 v, has_derivative (fun t => \det (row' 0 (col' j (X t)))) 0 v &
    row' 0 (col' j (X 0)) = 1%:M -> v = \tr (row' 0 (col' j V)).
  by apply: IH => a b; apply: derivative_ext (moves (lift 0 a) (lift j b)) _ _ => [t|]; rewrite !mxE.
have [v slopes traces] := fin_all_exists2 minors.
have := derivative_sum (fun j => derivativeM (moves 0 j) (derivativeM (derivative_const ((-1) ^+ j) 0) (slopes j))).
move=> slope; eexists; first by apply: derivative_ext slope _ (erefl _) => t; exact: (expand_det_row _ 0).
move=> one; have cof (j : 'I_n.+1) : (-1) ^+ j * \det (row' 0 (col' j (X 0))) = (j == 0)%:R.
  by have /matrixP/(_ j 0) := @adj1 R n.+1; rewrite one !mxE.
under eq_bigr do rewrite cof mul0r add0r one mxE.
rewrite /mxtrace !big_ord_recl big1 => [|j _] /=; last by rewrite mulr0 mul0r addr0.
rewrite traces; last by rewrite one; apply/matrixP => a b; rewrite !mxE.
by rewrite mulr1 !mul1r addr0; congr (_ + _); apply: eq_bigr => j _; rewrite !mxE.
Qed.

Lemma jacobi n (A : 'M[R]_n.+1) : \det (exponential A) = expR (\tr A).
Proof.
have [v slope] := det_velocity (exponential_velocity A); rewrite scale0r exponential0 => /(_ erefl) vE.
pose g t := \det (exponential (t *: A)) * expR (t * - \tr A).
have g0 : g 0 = 1 by rewrite /g scale0r exponential0 det1 mul0r expR0 mulr1.
have gD s t : g (s + t) = g s * g t.
  rewrite /g scalerDl exponentialD ?det_mulmx ?mulrDl ?expRD 1?mulrACA //.
  by rewrite -!scalemxAl -!scalemxAr !scalerA mulrC.
have flat : has_derivative g 0 0.
  apply: derivative_ext (derivativeM slope (exp_derivative (- \tr A))) _ _ => //.
  by rewrite scale0r exponential0 det1 mul0r expR0 vE mulr1 mul1r subrr.
have : g 1 = g 0.
  by apply: at_rest ler01 _ => t _; apply: negligible_ext (negligible_scale (g t) flat) _ => h; rewrite add0r gD g0; by_ring.
by rewrite g0 /g scale1r mul1r expRN => /divr1_eq.
Qed.
End Jacobi.

Section GoldenThompson.
Context {R : realType} {n : nat}.
Implicit Types A B P Q : 'M[R]_n.+1.

Lemma trace_cycle P Q k : \tr ((P * Q) ^+ k) = \tr ((Q * P) ^+ k).
Proof.
case: k => // k; have moved : (P * Q) ^+ k.+1 = P * ((Q * P) ^+ k * Q).
  by elim: k => [|k IH]; rewrite ?mul1r // exprS IH exprS !mulrA.
by rewrite moved mxtrace_mulC mulmxE -mulrA -exprSr.
Qed.

Let schatten k P := \tr ((P^T * P) ^+ (2 ^ k)).

Lemma pairs (F : nat -> 'M[R]_n.+1) N : \prod_(i < 2 * N) F i = \prod_(i < N) (F i.*2 * F i.*2.+1).
Proof. by rewrite mul2n; elim: N => [|N IH]; rewrite ?big_ord0 // doubleS !big_ord_recr /= IH mulrA. Qed.

(** Hölder's inequality for 2^(k + 1) factors. *)
Lemma trace_hoelder k c (F : nat -> 'M[R]_n.+1) : (forall i, schatten k (F i) <= c) -> \tr (\prod_(i < 2 ^ k.+1) F i) <= c.
Proof.
elim: k F => [|k IH] F le.
  have square P : schatten 0 P = sqnorm P by rewrite /schatten expr1 mxtrace_mulC -dot_trace.
  rewrite big_ord_recl big_ord1 -[X in _ * X]trmxK -dot_trace (le_trans (ler_norm _)) // (le_trans (cauchy_schwarz _ _)) //.
  by rewrite (le_trans (product_le_squares _ _)) // !sqr_norm sqnorm_tr -!square ler_pdivr_mulr ?ltr0n // mulr_natr ler_add.
have gram P : schatten k (P^T * P) = schatten k.+1 P by rewrite /schatten tr_gram -expr2 -exprM expnS.
rewrite expnS pairs; apply: (IH (fun i => F i.*2 * F i.*2.+1)) => i; move: (le i.*2) (le i.*2.+1).
move: (F i.*2) (F i.*2.+1) => P Q p q; have := IH (fun i => if odd i then Q * Q^T else P^T * P).
rewrite expnS (pairs (fun i => if odd i then Q * Q^T else P^T * P)); under eq_bigr do rewrite /= odd_double /=.
rewrite prodr_const card_ord mulrA trace_cycle /schatten trmx_mul mulmxE !mulrA; apply=> j.
by case: ifP => _; rewrite -/(schatten _ _) ?gram // -{1}[Q]trmxK gram /schatten trmxK trace_cycle.
Qed.

Lemma trace_doubling k P Q : P^T = P -> Q^T = Q -> \tr ((P * Q) ^+ (2 ^ k)) <= \tr (P ^+ (2 ^ k) * Q ^+ (2 ^ k)).
Proof.
elim: k P Q => [|k IH] P Q p q; first by rewrite !expr1.
have := @trace_hoelder k (schatten k (P * Q)) (fun=> P * Q) (fun=> lexx _); rewrite prodr_const card_ord => /le_trans; apply.
rewrite /schatten trmx_mul mulmxE p q -mulrA trace_cycle !mulrA -mulrA expnS !exprM.
by apply: IH; rewrite trmx_mul ?p ?q.
Qed.

Lemma powers_close P Q c k : 1 <= c -> spectral P <= c -> spectral Q <= c ->
  spectral (P ^+ k - Q ^+ k) <= k%:R * (c ^+ k * spectral (P - Q)).
Proof.
move=> c1 p q; have c0 := le_trans ler01 c1; elim: k => [|k IH]; first by rewrite subrr mul0r -(scale0r 0) spectralZ normr0 mul0r.
have -> : P ^+ k.+1 - Q ^+ k.+1 = Q ^+ k * (P - Q) + (P ^+ k - Q ^+ k) * P.
  by rewrite mulrBl mulrBr -!exprSr [RHS]addrC addrA subrK.
rewrite mulrS [X in _ <= X]mulrDl mul1r (le_trans (spectralD _ _)) // ler_add // (le_trans (spectralM _ _)) //.
  rewrite ler_wpmul2r ?spectral_ge0 // (le_trans (spectral_power _ _)) // exprS (le_trans _ (ler_pemull _ c1)) ?exprn_ge0 //.
  by rewrite ler_expn2r ?nnegrE ?spectral_ge0.
by apply: le_trans (ler_pmul (spectral_ge0 _) (spectral_ge0 _) IH p) (ler_by (lexx 0) _); rewrite exprS; by_ring.
Qed.

(** One step of Lie's product formula. *)
Lemma lie_step A B (s := spectral A + spectral B) :
  spectral (exponential (A + B) - exponential A * exponential B) <= 2%:R * (s ^+ 2 * expR s).
Proof.
have s0 : 0 <= s by rewrite addr_ge0 ?spectral_ge0.
rewrite -[exponential (A + B)](subrK (1 + (A + B))) -(addrA (_ - _)) (le_trans (spectralD _ _)) // mulr_natl ler_add //.
  apply: le_trans (exponential_remainder _) (le_trans (remainder_le (spectral_ge0 _)) _).
  by rewrite ler_pmul ?sqr_ge0 ?squares_le ?ler_expR ?spectralD ?spectral_ge0 // ltW ?expR_gt0.
apply: le_trans (remainder_le s0); rewrite -spectralN opprB.
have -> : exponential A * exponential B - (1 + (A + B)) =
    (exponential A - 1) * (exponential B - 1) + ((exponential A - (1 + A)) + (exponential B - (1 + B))).
  rewrite mulrBl !mulrBr !mulr1 mul1r; move: (exponential A) (exponential B) (1 : 'M[R]_n.+1) => X Y I; move: (X * Y) => W.
  by apply/matrixP => i j; rewrite !mxE; by_ring.
have product := le_trans (spectralM _ _) (ler_pmul (spectral_ge0 _) (spectral_ge0 _) (exponential_near1 A) (exponential_near1 B)).
have rests := le_trans (spectralD _ _) (ler_add (exponential_remainder A) (exponential_remainder B)).
by apply: le_trans (spectralD _ _) (le_trans (ler_add product rests) (ler_by (lexx 0) _)); rewrite /s expRD; by_ring.
Qed.

Lemma golden_thompson A B : A^T = A -> B^T = B -> \tr (exponential (A + B)) <= \tr (exponential A *m exponential B).
Proof.
move=> a b; pose s := spectral A + spectral B; have s0 : 0 <= s by rewrite addr_ge0 ?spectral_ge0.
apply: (@le_by_halving _ _ _ (n.+1%:R * (2%:R * s ^+ 2 * expR s ^+ 2))) => k; rewrite -natrX; set N := (2 ^ k)%N.
have N1 : 1 <= N%:R :> R by rewrite ler1n expn_gt0.
have N0 := lt_le_trans ltr01 N1; pose t : R := N%:R^-1; have t0 : 0 <= t by rewrite invr_ge0 ltW.
have whole P : exponential P = exponential (t *: P) ^+ N by rewrite -exponential_power scalerKV ?lt0r_neq0.
have sym P : P^T = P -> (exponential (t *: P))^T = exponential (t *: P).
  by move/(trZ t)/symmetricP => [U [d [oU _ ->]]]; rewrite exponential_composed ?composed_tr.
have ts : spectral (t *: A) + spectral (t *: B) = t * s by rewrite !spectralZ ger0_norm // mulrDr.
rewrite (whole A) (whole B); apply: le_trans (ler_add (trace_doubling k (sym _ a) (sym _ b)) (lexx _)).
rewrite whole scalerDr -ler_subl_addl -sumrB -(mulrA n.+1%:R) -sum_const; apply: ler_sum => i _; rewrite -entryB.
apply: le_trans (ler_norm _) (le_trans (entry_le_spectral _ _ _) (le_trans (@powers_close _ _ (expR (t * s)) _ _ _ _) _)).
- by rewrite -expR0 ler_expR mulr_ge0.
- by rewrite (le_trans (exponential_spectral _)) // ler_expR -ts spectralD.
- by rewrite -ts expRD (le_trans (spectralM _ _)) // ler_pmul ?spectral_ge0 ?exponential_spectral.
have := lie_step (t *: A) (t *: B); rewrite /= ts -[_ ^+ N]expRMm mulVKf ?lt0r_neq0 // => step.
have less : expR (t * s) <= expR s by rewrite ler_expR ler_pimull // invf_le1.
have /(le_trans step) near := ler_wpmul2l (ler0n _ 2) (ler_wpmul2l (sqr_ge0 (t * s)) less).
apply: le_trans (ler_wpmul2l (ltW N0) (ler_wpmul2l (ltW (expR_gt0 _)) near)) _.
by apply: ler_by (lexx 0) _; rewrite /t; by_field; exact: lt0r_neq0.
Qed.
End GoldenThompson.

Fact the_exponential_of_commuting_matrices : RealGoals.the_exponential_of_commuting_matrices.
Proof. by start; case: n => // n in n_from1 A B C h1 h2 *; rewrite h1 exponentialD. Qed.

Fact the_inverse_of_the_exponential : RealGoals.the_inverse_of_the_exponential.
Proof.
by start; case: n => // n in n_from1 A B h1 *; rewrite h1 -exponentialD ?subrr ?exponential0 // mulmxN mulNmx.
Qed.

Fact the_exponential_commutes_with_what_its_argument_does :
  RealGoals.the_exponential_commutes_with_what_its_argument_does.
Proof. by start; case: n => // n in n_from1 A B h1 *; exact: exponential_moved. Qed.

Fact the_exponential_of_a_similar_matrix : RealGoals.the_exponential_of_a_similar_matrix.
Proof.
start; case: n => // n in n_from1 A S h1 *.
by rewrite -(@exponential_moved _ _ (S *m A *m invmx S) A) ?mulmxK ?mulmxKV ?unit_det.
Qed.

Fact the_exponential_of_the_logarithm : RealGoals.the_exponential_of_the_logarithm.
Proof.
start; case: n => // n in n_from1 A h1 *; have [U [d [oU _ d0 ->]]] := definiteP h1.
by rewrite function_of_composed // exponential_composed //; apply: composed_ext => i /d0; exact: lnK.
Qed.

Fact the_exponential_of_a_symmetric_matrix : RealGoals.the_exponential_of_a_symmetric_matrix.
Proof.
start; case: n => // n in n_from1 A h1 *; have [U [d [oU _ ->]]] := symmetricP h1.
by rewrite exponential_composed //; apply: composed_definite (orthogonal_unit oU) _ => i _; exact: expR_gt0.
Qed.

Fact jacobis_formula_for_the_exponential : RealGoals.jacobis_formula_for_the_exponential.
Proof. by start; case: n => // n in n_from1 A *; exact: jacobi. Qed.

Fact the_golden_thompson_inequality : RealGoals.the_golden_thompson_inequality.
Proof. by start; case: n => // n in n_from1 A B h1 h2 *; exact: golden_thompson. Qed.
