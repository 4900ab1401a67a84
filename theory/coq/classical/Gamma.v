(** The gamma function. Gauss's terms rise, and fall once they are multiplied by exp(x (x + 1) / k). *)
From RankProof Require Import Reals Exponential.
From RankProof Require RealGoals.
From mathcomp Require Import boolp classical_sets topology normedtype sequences.
Import numFieldNormedType.Exports.

Section Gamma.
Context {R : realType} (x : R).
Hypothesis x0 : 0 < x.

Lemma factors_gt0 k : 0 < \prod_(i < k) (x + i%:R).
Proof. by apply: prodr_gt0 => i _; rewrite ltr_paddr ?ler0n. Qed.
Lemma gauss_gt0 k : 0 < gauss_term x k.+1.
Proof. by rewrite divr_gt0 ?factors_gt0 // mulr_gt0 ?real_power_gt0 ?ltr0n ?fact_gt0. Qed.

Lemma gauss_step k (K : R := k.+1%:R) :
  gauss_term x k.+2 = gauss_term x k.+1 * (expR (x * ln ((K + 1) / K)) * ((K + 1) / (x + (K + 1)))).
Proof.
have K0 : 0 < K by rewrite ltr0n.
have K1 := addr_gt0 K0 ltr01; rewrite /gauss_term big_ord_recr factS natrM (mulrSr 1 k.+1) -/K !real_powerE //.
rewrite ln_div // mulrBr expRB /=; move: (factors_gt0 k.+2) (expR_gt0 (x * ln K)) (addr_gt0 x0 K1).
by move: (\prod_(i < _) _) (expR _) (expR _) (_`!%:R) => p a b c *; field; rewrite !lt0r_neq0.
Qed.

Lemma gauss_rises k : gauss_term x k.+1 <= gauss_term x k.+2.
Proof.
rewrite gauss_step ler_pmulr ?gauss_gt0 //; move: (k.+1%:R) (ltr0Sn R k) => K K0; have K1 := addr_gt0 K0 ltr01.
rewrite -ler_pdivr_mulr ?divr_gt0 ?(addr_gt0 x0) // (le_trans _ (exp_tangent _)) //.
have := ln_tangent (divr_gt0 K0 K1); rewrite !ln_div // => /slack gap.
by apply: ler_by (mulr_ge0 (ltW x0) gap) _; by_field; rewrite !lt0r_neq0 ?(addr_gt0 x0).
Qed.

Lemma gauss_falls k : gauss_term x k.+2 * expR (x * (x + 1) / k.+2%:R) <= gauss_term x k.+1 * expR (x * (x + 1) / k.+1%:R).
Proof.
rewrite gauss_step -(mulrA (gauss_term _ _)) ler_pmul2l ?gauss_gt0 // (mulrSr 1 k.+1); move: (k.+1%:R) (ltr0Sn R k) => K K0.
have K1 := addr_gt0 K0 ltr01; have K2 := addr_gt0 x0 K1; have share := divr_gt0 K1 K2.
rewrite -[X in _ * X * _]lnK // -!expRD ler_expR.
have spare := divr_gt0 (mulr_gt0 (mulr_gt0 x0 x0) (addr_gt0 x0 ltr01)) (mulr_gt0 (mulr_gt0 K0 K1) K2).
apply: ler_by (addr_ge0 (addr_ge0 (mulr_ge0 (ltW x0) (slack (ln_tangent (divr_gt0 K1 K0)))) (slack (ln_tangent share))) (ltW spare)) _.
by move: (ln _) (ln _) => a b; field; rewrite !lt0r_neq0.
Qed.

Lemma gauss_limit : limit (fun k => gauss_term x k.+1) (gamma x).
Proof.
have converges : cvg (fun k => gauss_term x k.+1).
  apply: nondecreasing_is_cvg; first exact/nondecreasing_seqP/gauss_rises.
  exists (gauss_term x 1 * expR (x * (x + 1) / 1%:R)) => _ [k _ <-].
  apply: (@le_trans _ _ (gauss_term x k.+1 * expR (x * (x + 1) / k.+1%:R))).
    by rewrite ler_pmulr ?gauss_gt0 // -{1}expR0 ler_expR ltW // divr_gt0 ?ltr0n ?mulr_gt0 ?addr_gt0.
  by elim: k => // k; apply: le_trans (gauss_falls k).
by split; have := converges; rewrite {1}(cvg_shiftS (gauss_term x)) /gamma => /cvg_lim ->.
Qed.
End Gamma.

Fact the_gamma_function_is_positive : RealGoals.the_gamma_function_is_positive.
Proof.
start; apply: lt_le_trans (gauss_gt0 h1 0) (limit_le (limit_const _) (gauss_limit h1) _) => k _.
by elim: k => // k /le_trans; apply; exact: gauss_rises.
Qed.

Fact the_recurrence_of_the_gamma_function : RealGoals.the_recurrence_of_the_gamma_function.
Proof.
start; have small : limit (fun k => k.+1%:R^-1) (0 : R) by split; exact: cvg_harmonic.
have := limitM (gauss_limit h2) (limitD (limit_const 1) (limitM (limit_const b) small)); rewrite mulr0 addr0 mulr1 => left.
suff right : limit (fun k => gauss_term b k.+1 * (1 + b / k.+1%:R)) (a * gamma a).
  by apply: le_both; [exact: limit_le left right _ | exact: limit_le right left _].
apply: limit_ext (limitM (limit_const a) (gauss_limit h3)) _ => k; have K0 := ltr0Sn R k.
have shifted : \prod_(i < k.+2) (a + i%:R) = a * \prod_(i < k.+1) (b + i%:R).
  by rewrite big_ord_recl addr0; congr (_ * _); apply: eq_bigr => i _; rewrite h1 -addrA -mulrS.
rewrite /gauss_term shifted big_ord_recr /= [in real_power _ b]h1 real_powerD // real_power_one ?ler0n //.
move: (factors_gt0 h2 k.+1) (addr_gt0 h2 K0) (K0); move: (\prod_(i < _) _) (real_power _ _) (_`!%:R) => p r c.
move: (k.+1%:R : R) => K *.
by field; rewrite !lt0r_neq0.
Qed.

(** The recurrence leaves a factor open, and this settles it. *)
Example gamma_of_one (R : realType) : gamma 1 = 1 :> R.
Proof.
have small : limit (fun k => k.+1%:R^-1) (0 : R) by split; exact: cvg_harmonic.
have := limitM (gauss_limit ltr01) (limitD (limit_const 1) small); rewrite addr0 mulr1 => left.
suff right : limit (fun k => gauss_term 1 k.+1 * (1 + k.+1%:R^-1)) (1 : R).
  by apply: le_both; [exact: limit_le left right _ | exact: limit_le right left _].
apply: limit_ext (limit_const 1) _ => k; have factorial l : \prod_(i < l) (1 + i%:R) = l`!%:R :> R.
  by elim: l => [|l IH]; rewrite ?big_ord0 // big_ord_recr /= IH factS natrM mulrS mulrC.
rewrite /gauss_term factorial real_power_one ?ler0n // (factS k.+1) natrM (mulrSr 1 k.+1).
have : 0 < k.+1`!%:R :> R by rewrite ltr0n fact_gt0.
by move: (_`!%:R) (k.+1%:R : R) (ltr0Sn R k) => c K K0 c0; field; rewrite !lt0r_neq0 ?addr_gt0.
Qed.
