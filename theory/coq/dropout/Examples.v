(** Each theorem, applied to an example that meets all of its hypotheses. The network and the data are
    those of Values.v. The field is that of the real algebraic numbers, which MathComp constructs. *)
From mathcomp Require Import realalg.
From RankProof Require Import LemmaA1 LemmaA3 Eq10To14 Recursion RecursionGeneral ConjugatePair LemmaA2.
From RankProof Require Import Eq16 SingleOutput ShallowIsTight SchattenBound Spectrum dropout.Values.

Section Examples.
Context {R : rcfType}.
Let ds := [:: 3; 2]%N.
Let widths : positive_widths ds := isT.
Let open := @keep_open R.
Let closed := @keep_closed R.
Let linear_data := @data_linear R.
Let root := @data_root R.
Let pos := @data_definite R.
Let J : (size ds).-tuple bool := [tuple true; true].

Let inputs (f : 'cV[R]_2 -> R) := data (fun z => f z.1).
Let linear_inputs : linear_mean inputs.
Proof. by move=> a f g h E; apply: linear_data => z. Qed.

Example lemma_a1_example := lemma_a1 keep W2 W1 linear_inputs root.
Example lemma_a3_example := lemma_a3 3 (@ler01 R).
Example nu_product_example := @nu_product R keep ds.
Example prop_2_1_example := prop_2_1 net closed linear_data root.
Example eq_10_example := eq_10 closed linear_data net.
Example eq_11_example := eq_11 closed linear_data root W1 (Layer W2 (Last W3)).
Example eq_12_example := eq_12 closed linear_data root net.
Example eq_13_example := eq_13 closed linear_data root net.
Example eq_14_example := eq_14 W2 (Last W3) ord0 closed.
Example recursion_example := recursion W1 (Layer W2 (Last W3)) closed linear_data.

(** Input dropout, a bias, and a second layer without a mask. *)
Example bernoulli_law_example := bernoulli_law 2 closed.
Example no_mask_law_example := @no_mask_law R 3.
Example recursion_general_example := @recursion_general R _ _ data (Affine _ _ W1 (const_mx 1) (Affine _ _ W2 0 Output))
  linear_data (conj bernoulli_law_example (conj no_mask_law_example I)).

Let scaled : exists2 N : network R 2 2 [:: 3%N], rescaled 1 1%:M (Layer W1 (Last W2)) N & True.
Proof.
have unit : diag_mx (const_mx 2%:R : 'rV[R]_3) \in unitmx by rewrite diag_const_mx unitmxE det_scalar unitrX // unitfE pnatr_eq0.
by eexists => //; apply: (RescaledLayer (c' := 3%:R) _ _ unit); apply: (RescaledLast (c' := 3%:R^-1)); field.
Qed.
Example lemma_a2_rescaling_example : exists N,
  order_regularizer keep cov_root N 1 = order_regularizer keep cov_root (Layer W1 (Last W2) : network R 2 2 _) 1
  /\ rescaled 1 1%:M (Layer W1 (Last W2)) N.
Proof. by have [N same _] := scaled; exists N; rewrite (lemma_a2_rescaling _ _ _ same).1. Qed.

Let turn : 'M[R]_2 := mx 2 2 [:: [:: 0; -1]; [:: 1; 0]].
Let orthogonal : turn^T *m turn = 1%:M.
Proof. by entries. Qed.
Example lemma_a2_spectral_example t :=
  let both := lemma_a2_spectral keep ds turn turn (input_moment data) cov_root target t in
  conj (both.1 orthogonal orthogonal) (both.2 pos root).

Let transposed i : singular (target : 'M[R]_2)^T i = singular target i.
Proof.
have [D sorted _] := sorted_svd (target : 'M[R]_2); rewrite (singular_svd sorted).
exact: (@singular_svd _ _ _ _ (Svd (sigma_ge0 D) (@sigma_past _ _ _ _ D) (right_orthonormal D) (left_orthonormal D) (svd_sum_tr D))).
Qed.
Example same_singular_values_example t := same_singular_values keep ds t transposed.

Example lemma_3_1_example := lemma_3_1 cov_root net closed widths.
Example lemma_3_1_equality_example := lemma_3_1_equality cov_root net open widths.
Example prop_3_3_example := @prop_3_3 R _ _ _ cov_root y1 x1 widths.
Example deep_is_rank_one_example :=
  deep_is_rank_one open widths isT ((lemma_3_1_equality _ _ open widths).2 prop_3_3_example.2).
Example conjugate_pair_example := conjugate_pair target (@ltr01 R) cov_root_definite.
Example eq_16_example := eq_16 open widths isT pos root target.
Example theorem_2_6_example := theorem_2_6 closed widths pos root target.
Example convex_envelope_example := @convex_envelope R 2 _ _ _ _ _ closed widths pos root.
Example shallow_is_tight_example := @shallow_is_tight R _ _ _ 2 _ _ target closed isT pos root (rank_leq_row _).

Example schatten_bound_example : exists t,
  (\sum_(i < terms (some_svd (network_map net *m cov_root : 'M[R]_2))) t i) ^+ 3 / width_product R J ds
  <= subset_regularizer cov_root net J.
Proof.
have [t powers] := schatten_powers_exist (some_svd (network_map net *m cov_root : 'M[R]_2)) 2.
by exists t; exact: (@schatten_bound _ _ _ _ _ net J _ _ widths powers).
Qed.

Example schatten_exceeds_nuclear_example : exists t,
  nuclear (cov_root : 'M[R]_2) ^+ 2 < (\sum_(i < terms (some_svd (cov_root : 'M[R]_2))) t i) ^+ 3.
Proof.
have [t powers] := schatten_powers_exist (some_svd (cov_root : 'M[R]_2)) 2.
by exists t; apply: schatten_exceeds_nuclear; rewrite // mxrank_unit // (root_unit pos root).
Qed.

Let first_output (f : 'cV[R]_2 * 'cV[R]_1 -> R) := data (fun z => f (z.1, row ord0 z.2)).
Let linear_first : linear_mean first_output.
Proof. by move=> a f g h E; apply: linear_data => z. Qed.
Example single_output_example := single_output closed widths linear_first pos root.

(** The model has the singular values 3 and 1. *)
Let model_svd : {D : svd (cross_moment data *m invmx cov_root : 'M[R]_2) | terms D = 2%N & sigma D = nth 0 [:: 3%:R; 1]}.
Proof.
apply: (@turned_svd _ 1 0); rewrite ?ler0n ?ler01 //; first by_ring.
by apply/(canLR (mulmxK (definite_unit cov_root_definite))); rewrite /cross_moment /matrix_mean /data; entries.
Qed.
Let D := s2val model_svd.
Let values : sigma D = nth 0 [:: 3%:R; 1] := s2valP' model_svd.
Let sorted : largest_first D.
Proof. by rewrite /largest_first values => -[|[|[|i]]] [|[|[|j]]] //= _; rewrite ?ler0n ?ler01 ?ler1n. Qed.

(** At nu = 1/4 both values are kept. *)
Let quarter : 0 < 4%:R^-1 :> R.
Proof. by rewrite invr_gt0 ltr0n. Qed.
Let both_kept : threshold 4%:R^-1 (sigma D) 2 < sigma D 1.
Proof.
rewrite /threshold values !big_ord_recl big_ord0 /=.
by apply: (@ltr_by _ 3%:R^-1); [rewrite invr_gt0 ltr0n | field].
Qed.
Example lemma_a4_example := @lemma_a4 R _ _ _ _ _ D 2 2 quarter linear_data pos root sorted
  (or_intror (conj isT both_kept)) (fun k q => (andP q.1).2).

(** At theta = 1/2 and these widths, nu = 1 and the gap condition holds. *)
Let half : 0 < (2%:R^-1 : R) < 1.
Proof. by rewrite invr_gt0 invf_lt1 ?ltr0n ?ltr1n. Qed.
Let gap : sigma D 1 / nu 2%:R^-1 ds <= sigma D 0 - sigma D 1.
Proof. by rewrite values /nu !big_cons big_nil /lambda /=; apply: ler_by ler01 _; field. Qed.
Example theorem_2_7_example := theorem_2_7 half widths linear_data pos root isT sorted gap.

Example convex_optimum_exists_example := convex_optimum_exists 2 (nu_gt0 half widths isT) linear_data pos root sorted.
Example gap_is_sharp_example : exists2 M, convex_optimum (nu 2%:R^-1 ds : R) data cov_root 2 M & \rank M = 1%N.
Proof.
have [M best] := convex_optimum_exists_example.
exists M => //; apply/(gap_is_sharp half widths linear_data pos root isT sorted _ _ best) => //.
by rewrite values ltr0n.
Qed.
End Examples.

(** A real closed field exists, so none of this is empty. *)
Example real_closed_field_example := @theorem_2_7_example [rcfType of realalg].
