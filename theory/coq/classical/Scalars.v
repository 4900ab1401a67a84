(** Functions of real numbers and their means, and the logarithms and roots of determinants. *)
From RankProof Require Import Reals.
From RankProof Require RealGoals.

Fact the_exponential_is_positive : RealGoals.the_exponential_is_positive.
Proof. by start; exact: expR_gt0. Qed.

Fact the_exponential_of_zero : RealGoals.the_exponential_of_zero.
Proof. by start; rewrite h1 expR0. Qed.

Fact the_exponential_of_a_sum : RealGoals.the_exponential_of_a_sum.
Proof. by start; exact: expRD. Qed.

Fact the_exponential_of_a_negative : RealGoals.the_exponential_of_a_negative.
Proof. by start; rewrite h1 expRxMexpNx_1. Qed.

Fact the_exponential_is_above_its_tangent : RealGoals.the_exponential_is_above_its_tangent.
Proof. by start; have := exp_convex a 0; rewrite addr0 expR0 exp_tangent. Qed.

Fact the_exponential_is_convex : RealGoals.the_exponential_is_convex.
Proof. by start; exact: exp_convex. Qed.

Fact the_logarithm_inverts_the_exponential : RealGoals.the_logarithm_inverts_the_exponential.
Proof. by start; exact: expK. Qed.

Fact the_exponential_inverts_the_logarithm : RealGoals.the_exponential_inverts_the_logarithm.
Proof. by start; exact: lnK. Qed.

Fact the_logarithm_is_below_its_tangent : RealGoals.the_logarithm_is_below_its_tangent.
Proof.
start; have low : 0 < a -> 1 - 1 / a <= ln a.
  by move=> a0; rewrite -ler_opp2 opprB -lnV // div1r ln_tangent // invr_gt0.
by have high := ln_tangent h1; do ![split | move=> _]; rewrite ?low // (le_trans (low h1)).
Qed.

Fact the_logarithm_is_concave : RealGoals.the_logarithm_is_concave.
Proof. by start; rewrite -ler_subl_addl -ln_div // mulrBl divff // ln_tangent // divr_gt0. Qed.

Fact the_logarithm_of_a_product : RealGoals.the_logarithm_of_a_product.
Proof. by start; exact: lnM. Qed.

Fact the_logarithm_of_a_factored_number : RealGoals.the_logarithm_of_a_factored_number.
Proof. by start; rewrite h1 lnM. Qed.

Fact the_logarithm_of_a_quotient : RealGoals.the_logarithm_of_a_quotient.
Proof. by start; exact: ln_div. Qed.

Fact the_logarithm_of_a_power : RealGoals.the_logarithm_of_a_power.
Proof. by start; rewrite real_powerE // expK. Qed.

Fact the_logarithm_is_increasing : RealGoals.the_logarithm_is_increasing.
Proof. by start; exact: ln_le. Qed.

Fact a_power_of_a_positive_number : RealGoals.a_power_of_a_positive_number.
Proof. by start; exact: real_power_gt0. Qed.

Fact a_power_of_a_non_negative_number : RealGoals.a_power_of_a_non_negative_number.
Proof. by start; exact: real_power_ge0. Qed.

Fact the_product_of_two_powers : RealGoals.the_product_of_two_powers.
Proof. by start; rewrite h1 real_powerD. Qed.

Fact two_powers_that_differ_by_one : RealGoals.two_powers_that_differ_by_one.
Proof. by start; rewrite h1 real_powerD // real_power_one. Qed.

Fact the_power_of_a_product : RealGoals.the_power_of_a_product.
Proof. by start; exact: real_powerM. Qed.

Fact the_power_of_a_power : RealGoals.the_power_of_a_power.
Proof. by start; rewrite real_powerE ?real_power_gt0 // !real_powerE // expK mulrCA mulrA. Qed.

Fact a_power_is_increasing_in_its_base : RealGoals.a_power_is_increasing_in_its_base.
Proof. by start; exact: real_power_le. Qed.

Fact a_power_of_a_number_below_one : RealGoals.a_power_of_a_number_below_one.
Proof. by start; rewrite -(real_power1 p) real_power_le. Qed.

Fact a_power_as_an_exponential : RealGoals.a_power_as_an_exponential.
Proof. by start; exact: real_powerE. Qed.

Fact bernoullis_inequality : RealGoals.bernoullis_inequality.
Proof.
start; have p0 := lt_le_trans ltr01 h2; move: h1; rewrite le0r => /orP [/eqP ->|a0].
  by rewrite (le_trans _ (real_power_ge0 _ _)) // sub0r mulrN1 subr_le0.
have := @bernoulli_root _ _ p^-1 (real_power_ge0 a p); rewrite invr_ge0 invf_le1 // => /(_ (ltW p0) h2).
rewrite real_powerE ?real_power_gt0 // {1}real_powerE // expK mulKf ?lt0r_neq0 // lnK //.
by rewrite -ler_subl_addl ler_pdivl_mull // ler_subr_addl.
Qed.

Fact bernoullis_inequality_for_a_root : RealGoals.bernoullis_inequality_for_a_root.
Proof. by start; exact: bernoulli_root. Qed.

Fact the_pythagorean_identity : RealGoals.the_pythagorean_identity.
Proof. by start; rewrite addrC cos2Dsin2. Qed.

Fact the_sine_is_below_its_argument : RealGoals.the_sine_is_below_its_argument.
Proof. by start; exact: sin_le. Qed.

Fact the_cosine_is_above_its_parabola : RealGoals.the_cosine_is_above_its_parabola.
Proof.
start; have -> : a = (a / 2%:R) *+ 2 by rewrite mulr2n -splitr.
move: (a / 2%:R) => b; have := squares_le (normr_ge0 _) (sin_le b); rewrite !real_normK ?num_real // => /slack gap.
by apply: ler_by (addr_ge0 gap gap) _; rewrite cos_mulr2n cos2sin2; by_field.
Qed.

Fact the_sine_of_a_sum : RealGoals.the_sine_of_a_sum.
Proof. by start; exact: sinD. Qed.

Fact the_cosine_of_a_sum : RealGoals.the_cosine_of_a_sum.
Proof. by start; exact: cosD. Qed.

Fact the_definition_of_the_tangent : RealGoals.the_definition_of_the_tangent.
Proof. by start. Qed.

Fact the_definition_of_the_hyperbolic_tangent : RealGoals.the_definition_of_the_hyperbolic_tangent.
Proof.
start; move: h1; rewrite /tanh mulr_natl mulr2n expRD expRN; move: (expR a) (lt0r_neq0 (expR_gt0 a)) => e e0 sum.
by field; rewrite e0 sum.
Qed.

Fact a_power_is_strictly_increasing_in_its_base : RealGoals.a_power_is_strictly_increasing_in_its_base.
Proof. by start; exact: real_power_lt. Qed.

Fact a_power_is_increasing_in_its_exponent : RealGoals.a_power_is_increasing_in_its_exponent.
Proof. by start; rewrite !real_powerE ?(lt_le_trans ltr01) // ler_expR ler_wpmul2r ?ln_ge0. Qed.

Fact a_power_is_strictly_increasing_in_its_exponent : RealGoals.a_power_is_strictly_increasing_in_its_exponent.
Proof. by start; rewrite !real_powerE ?(lt_trans ltr01) // ltr_expR ltr_pmul2r ?ln_gt0. Qed.

Fact a_power_of_a_number_above_one : RealGoals.a_power_of_a_number_above_one.
Proof. by start; rewrite -{1}(real_power1 p) real_power_lt ?ler01. Qed.

Fact a_negative_power : RealGoals.a_negative_power.
Proof. by start; rewrite -real_powerD // h1 subrr real_power_zero. Qed.

Fact the_power_of_a_quotient : RealGoals.the_power_of_a_quotient.
Proof. by start; rewrite -real_powerM // mulfVK. Qed.

Fact jensens_inequality_for_the_exponential : RealGoals.jensens_inequality_for_the_exponential.
Proof. by start; rewrite !from_one exp_jensen. Qed.

Fact jensens_inequality_for_the_logarithm : RealGoals.jensens_inequality_for_the_logarithm.
Proof.
start; apply: ln_le => //; rewrite !from_one (le_trans (exp_jensen _ n_from1)) // ler_wpmul2l ?divr_ge0 ?ler0n ?ler01 //.
by apply: ler_sum => i _; rewrite lnK //; exact: h2 (in_range i).
Qed.

Fact the_log_sum_exp_is_near_the_largest_entry : RealGoals.the_log_sum_exp_is_near_the_largest_entry.
Proof.
start; have [i -> top] := largestP (fun i => entry x i.-1 0) n_from1; rewrite from_one.
split=> [pos|]; last split=> [pos _|_]; last by rewrite ler_addl ln_ge0 // ler1n.
  by apply: ln_le pos (term_le_sum i (fun j => ltW (expR_gt0 _))).
rewrite -ler_expR expRD !lnK ?posrE ?ltr0n // mulrC -sum_const.
by apply: ler_sum => j _; rewrite ler_expR top.
Qed.

Fact the_arithmetic_and_geometric_means : RealGoals.the_arithmetic_and_geometric_means.
Proof. by start; rewrite !from_one [X in _ <= X]mulrC mulrA mulr1; apply: root_mean => // i; exact: h1 (in_range i). Qed.

Fact the_trace_of_the_logarithm : RealGoals.the_trace_of_the_logarithm.
Proof.
start; have [U [d [oU _ d0 ->]]] := definiteP h1.
by rewrite function_of_composed // composed_trace // orthogonal_det // ln_prod // => i; exact: d0.
Qed.

Fact a_power_of_a_positive_semi_definite_matrix : RealGoals.a_power_of_a_positive_semi_definite_matrix.
Proof. by start; apply: composed_semidefinite => i _; exact: real_power_ge0. Qed.

Fact a_power_of_a_positive_definite_matrix : RealGoals.a_power_of_a_positive_definite_matrix.
Proof.
start; have [U [d [oU _ d0 ->]]] := definiteP h1; rewrite function_of_composed //.
by apply: composed_definite (orthogonal_unit oU) _ => i /d0; exact: real_power_gt0.
Qed.

Fact minkowskis_determinant_inequality : RealGoals.minkowskis_determinant_inequality.
Proof.
start; have nR : n%:R != 0 :> R by rewrite pnatr_eq0.
case: (shared_determinant h1 h2) => [[-> ->]|[d [d01 -> ->]]].
  by rewrite real_power0 div1r invr_eq0 (negPf nR) addr0 real_power_ge0.
have d0 (i : 'I_n) : 0 <= d i by case/andP: (d01 i (ltn_ord i)).
have d1 (i : 'I_n) : 0 <= 1 - d i by rewrite subr_ge0; case/andP: (d01 i (ltn_ord i)).
rewrite !real_powerM ?prodr_ge0 // -mulrDr ler_pimulr ?real_power_ge0 //.
apply: le_trans (ler_add (root_mean n_from1 d0) (root_mean n_from1 d1)) _.
by rewrite -mulrDl sumrB addrC subrK sum_const mulr1 divff.
Qed.

Fact the_arithmetic_and_geometric_means_of_eigenvalues : RealGoals.the_arithmetic_and_geometric_means_of_eigenvalues.
Proof. by start; rewrite root_le ?det_le_trace // divr_ge0 ?ler0n ?trace_ge0. Qed.

Fact the_log_determinant_is_below_the_trace : RealGoals.the_log_determinant_is_below_the_trace.
Proof.
start; have [U [d [oU _ d0 ->]]] := definiteP h1; rewrite composed_trace // orthogonal_det // ln_prod => [|i]; last exact: d0.
by rewrite -[n%:R]mulr1 -sum_const -sumrB ler_sum // => i _; exact/ln_tangent/d0.
Qed.

Fact the_log_determinant_is_concave : RealGoals.the_log_determinant_is_concave.
Proof.
start; have [P [d [uP BE AE]]] := pencil h2 h1.1; have d0 (i : 'I_n) : 0 < d i.
  by apply: (composed_gt0 uP _ (ltn_ord i)); rewrite -AE.
rewrite composed_gram in BE; have -> : \tr (invmx B *m A) = \sum_(i < n) d i.
  rewrite AE /composed mulmxA mxtrace_mulC !mulmxA -[P^T](mulKmx uP) -BE mulmxK ?definite_unit //.
  by rewrite mulVmx // mul1mx mxtrace_diag; apply: eq_bigr => i _; rewrite mxE.
rewrite AE composed_det -BE lnM ?posrE ?prodr_gt0 // ln_prod // -addrA ler_add2l.
by rewrite -[n%:R]mulr1 -sum_const -sumrB ler_sum // => i _; exact: ln_tangent.
Qed.

Fact ky_fans_determinant_inequality : RealGoals.ky_fans_determinant_inequality.
Proof.
start; have [P [d [uP AE BE]]] := pencil h4 h5.1; have d0 (i : 'I_n) : 0 < d i.
  by apply: (composed_gt0 uP _ (ltn_ord i)); rewrite -BE.
have tE : t = 1 - s by rewrite -h3 addrK.
have mixed (i : 'I_n) : expR (s * ln (d i)) <= t * 1 + s * d i.
  by rewrite tE (le_trans (exp_chord _ h2 _)) -?[s <= 1]subr_ge0 -?tE // lnK ?posrE // tE (@ler_by _ 0) //; by_ring.
have pos (i : 'I_n) := lt_le_trans (expR_gt0 _) (mixed i).
rewrite {2}AE BE !composedZ composedD !composed_det -composed_gram -AE !lnM ?posrE ?prodr_gt0 // !ln_prod //.
by rewrite mulrDr addrA -mulrDl h3 mul1r ler_add2l mulr_sumr ler_sum // => i _; exact: ln_le.
Qed.

Fact an_integral_is_additive : RealGoals.an_integral_is_additive.
Proof. by start; exact: integral_from. Qed.

Fact an_integral_between_its_rectangles : RealGoals.an_integral_between_its_rectangles.
Proof.
start; suff /andP [low high] : (b - a) * c b%:M <= falling_integral c a b <= (b - a) * c a%:M.
  by rewrite low high (le_trans low).
have [/(rectangles h1) //|/ltW/(rectangles h1)] := leP a b.
by rewrite (integral_reversed h1 b a) -(opprB a b) !mulNr !ler_opp2 andbC.
Qed.
