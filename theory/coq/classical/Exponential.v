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
Lemma limit_le u v a b : limit u a -> limit v b -> (forall N, u N <= v N) -> a <= b.
Proof. by move=> [l] [m] le; apply: (ler_cvg_to l m); exact: nearW. Qed.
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
End Limits.

Section Exponential.
Context {R : realType} {n : nat}.
Implicit Types (A B L M : 'M[R]_n.+1) (X Y : nat -> 'M[R]_n.+1).

Definition tends X L := forall i j, limit (fun N => X N i j) (L i j).

Lemma tends_unique X Y L M : tends X L -> tends Y M -> X =1 Y -> L = M.
Proof.
move=> l m same; apply/matrixP => i j.
by apply: le_both; [apply: limit_le (l i j) (m i j) _ | apply: limit_le (m i j) (l i j) _] => N; rewrite same.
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
rewrite -expRD subrr => /(limit_le gap); apply=> N.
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
End Exponential.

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
