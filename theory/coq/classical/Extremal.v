(** Diagonal and factored matrices, and the matrices and vectors at which a bound is attained. *)
From RankProof Require Import Singular NormBounds.
From RankProof Require Goals.

Section Extremal.
Context {R : rcfType}.

Lemma diagonal_composed n (x : 'cV[R]_n) : diag_mx x^T = composed 1%:M (fun i => entry x i 0).
Proof. by rewrite /composed trmx1 mulmx1 mul1mx; congr diag_mx; apply/rowP => i; rewrite !mxE entry_vector. Qed.

Lemma stepwise r (s : nat -> R) :
  (forall i, i \in integers 1 (Posz r - 1) -> s (absz (i + 1)%R).-1 <= s (absz i).-1) -> @descending _ r s.
Proof.
move=> step i; elim=> [|j IH]; first by rewrite leqn0 => /eqP ->.
rewrite leq_eqVlt => /orP [/eqP -> //|ij jr]; apply: le_trans (IH ij (ltnW jr)).
have := step (1 + Posz j); rewrite /integers ifT; last by lia.
have [-> ->] : (absz (1 + Posz j + 1)%R).-1 = j.+1 /\ (absz (1 + Posz j)%R).-1 = j by lia.
by apply; apply/mapP; exists j; rewrite // mem_iota; lia.
Qed.

Lemma singular_framed m n r (U : 'M[R]_(m, r)) (V : 'M_(n, r)) D k : U^T *m U = 1%:M -> V^T *m V = 1%:M ->
  singular (U *m D *m V^T) k = singular D k.
Proof.
move=> oU oV; rewrite -mulmxA (singular_isometry _ _ oU) -singular_tr trmx_mul trmxK.
by rewrite (singular_isometry _ _ oV) singular_tr.
Qed.

Lemma corner m n (i : 'I_m) (j : 'I_n) (E : 'M[R]_(m, n) := delta_mx i j) : [/\ norm E = 1, spectral E = 1 & nuclear E = 1].
Proof.
have one : norm E = 1 by rewrite /norm /sqnorm dot_delta mxE !eqxx sqrtr1.
split=> //; last by rewrite /E -(@mul_delta_mx _ _ 1 _ 0) -[delta_mx 0 j]trmx_delta nuclear_outer /norm !sqnorm_delta sqrtr1 mulr1.
apply: le_both; first by rewrite -one spectral_le_norm.
by have := entry_le_spectral E i j; rewrite mxE !eqxx normr1.
Qed.

Lemma eigenvector n (A : 'M[R]_n) k : A^T = A -> (k < n)%N -> exists2 u : 'cV_n, sqnorm u = 1 & A *m u = eigen A k *: u.
Proof.
case/symmetricP => U [d [oU falls ->]] kn; exists (U *m delta_mx (Ordinal kn) 0); first by rewrite sqnorm_isometry ?sqnorm_delta.
rewrite eigen_composed // /composed -!mulmxA (mulmxA U^T) oU mul1mx scalemxAr mul_diag_mx; congr (_ *m _).
by apply/colP => j; rewrite !mxE; case: eqP => [->|_]; rewrite ?mulr0.
Qed.

(** An orthonormal family is the start of the columns of an orthogonal matrix. *)
Lemma completion n r (u : nat -> 'cV[R]_n) : orthonormal r u -> (r <= n)%N ->
  exists2 U : 'M_n, orthogonal U & forall i : 'I_n, (i < r)%N -> u i = U *m delta_mx i 0.
Proof.
move=> ou /subnKC; move: (n - r)%N => q; elim: q r u ou => [|q IH] r u ou count.
  rewrite addn0 in count; exists (\matrix_(a, i) u i a 0) => [|i _]; last by rewrite -colE; apply/colP => a; rewrite !mxE.
  by apply/matrixP => i j; rewrite !mxE -[RHS]ou ?count //; apply: eq_bigr => a _; rewrite big_ord1 !mxE.
have [|x x0 /colP apart] := @null_vector _ _ _ (\matrix_(i < r, a < n) u i a 0).
  by apply: leq_ltn_trans (rank_leq_row _) _; lia.
have zero i : (i < r)%N -> dot (u i) ((norm x)^-1 *: x) = 0.
  move=> ir; rewrite dotZr -[RHS](mulr0 (norm x)^-1); congr (_ * _); move: (apart (Ordinal ir)); rewrite !mxE => <-.
  by apply: eq_bigr => a _; rewrite big_ord1 mxE.
have [||U oU same] := IH r.+1 (fun i => if (i < r)%N then u i else (norm x)^-1 *: x); rewrite ?addSnnS //.
  move=> i j ir jr; case: ltnP => ri; case: ltnP => rj; first exact: ou.
  - by rewrite zero // ltn_eqF // (leq_trans ri).
  - by rewrite dotC zero // gtn_eqF // (leq_trans rj).
  by rewrite [LHS]sqnorm_normalized // (_ : i == j) //; lia.
by exists U => // i ir; rewrite -same ?ir // ltnW.
Qed.

Lemma truncation m n (A : 'M[R]_(m, n)) k : exists2 B, (\rank B <= k)%N & forall j, singular (A - B) j = singular A (k + j).
Proof.
have := s2valP (sorted_svd A); rewrite {2}/singular; move: (s2val _) => D sD.
pose term i := sigma D i *: (left_vector D i *m (right_vector D i)^T).
exists (\sum_(i < minn k (terms D)) term i); first exact: leq_trans (rank_outer_sum _ _ _ _) (geq_minl _ _).
have later q (w : nat -> 'cV[R]_q) : orthonormal (terms D) w -> orthonormal (terms D - k) (fun j => w (k + j)%N).
  by move=> ow i j ir jr; rewrite ow ?eqn_add2l // -ltn_subRL.
have past j : (terms D - k <= j)%N -> sigma D (k + j) = 0 by rewrite leq_subLR => /sigma_past.
have sum : A - \sum_(i < minn k (terms D)) term i = \sum_(j < terms D - k) term (k + j)%N.
  rewrite [X in X - _](svd_sum D); case: leqP => [kr|/ltnW/eqP ->]; last by rewrite subrr big_ord0.
  by have := @big_split_ord _ 0 [law of +%R] k (terms D - k) xpredT term; rewrite /= subnKC // => ->; rewrite addrC addKr.
apply: (@singular_svd _ _ _ _ (Svd (fun j => sigma_ge0 D (k + j)) past (later _ _ (left_orthonormal D)) (later _ _ (right_orthonormal D)) sum)).
by move=> i j ij; apply: sD; rewrite leq_add2l.
Qed.
End Extremal.

Fact a_diagonal_matrix_without_negative_entries : Goals.a_diagonal_matrix_without_negative_entries.
Proof.
start; rewrite diagonal_composed; apply: composed_semidefinite => i i_n.
exact: h1 (in_range (Ordinal i_n)).
Qed.

Fact a_diagonal_matrix_with_positive_entries : Goals.a_diagonal_matrix_with_positive_entries.
Proof.
start; rewrite diagonal_composed; apply: composed_definite (unitmx1 _ _) _ => i i_n.
exact: h1 (in_range (Ordinal i_n)).
Qed.

Fact a_matrix_of_norm_zero : Goals.a_matrix_of_norm_zero.
Proof. by start; apply/eqP; rewrite -sqnorm_eq0 eq_le sqnorm_ge0 -sqr_norm h1. Qed.

Fact the_singular_values_of_a_factored_matrix : Goals.the_singular_values_of_a_factored_matrix.
Proof.
start; rewrite singular_framed // diagonal_composed singular_semidefinite ?prednK //.
  by rewrite (eigen_composed orthogonal1 (@stepwise _ _ (fun i => entry s i 0) h3)) ?prednK.
by apply: composed_semidefinite => i ir; exact: h2 (in_range (Ordinal ir)).
Qed.

Fact the_eigenvalues_of_a_factored_matrix : Goals.the_eigenvalues_of_a_factored_matrix.
Proof.
start; rewrite diagonal_composed /composed trmx1 mulmx1 mul1mx.
by rewrite (eigen_composed h1 (@stepwise _ _ (fun i => entry s i 0) h2)) ?prednK.
Qed.

Fact the_norms_of_a_factored_matrix : Goals.the_norms_of_a_factored_matrix.
Proof.
start; split.
  have -> : nuclear (U *m diag_mx s^T *m V^T) = nuclear (diag_mx s^T).
    rewrite (@nuclear_singular _ _ _ _ r (mulmx_max_rank _ _)) (nuclear_singular (rank_leq_col _)).
    by apply: eq_bigr => i _; exact: singular_framed.
  have one := @orthogonal1 R r; rewrite nuclear_root diagonal_composed composed_tr composedM // function_of_composed //.
  by rewrite composed_trace // one_norm_vector; apply: eq_bigr => i _; rewrite entry_vector -expr2 sqrtr_sqr.
rewrite spectral_singular singular_framed // -spectral_singular; apply: le_both.
  apply: spectral_least (one_norm_ge0 _) _ => x; apply: ler_squares; rewrite ?mulr_ge0 ?one_norm_ge0 ?norm_ge0 //.
  rewrite exprMn !sqr_norm !sqnorm_vector mulr_sumr mul_diag_mx ler_sum // => i _.
  by rewrite !mxE exprMn ler_wpmul2r ?sqr_ge0 // -real_normK ?num_real // squares_le ?entry_le_infinity.
by apply: infinity_le (spectral_ge0 _) _ => i; have := entry_le_spectral (diag_mx s^T) i i; rewrite !mxE eqxx.
Qed.

Fact a_set_that_is_not_empty : Goals.a_set_that_is_not_empty.
Proof. by start. Qed.

Fact the_definition_of_a_convex_set : Goals.the_definition_of_a_convex_set.
Proof.
start; have sE : s = 1 - t by rewrite -h6 addrK.
by rewrite sE; apply: h1; rewrite // h5 -subr_ge0 -sE.
Qed.

Fact the_frobenius_norm_is_attained : Goals.the_frobenius_norm_is_attained.
Proof.
start; have [->|A0] := eqVneq A 0.
  by have [one _ _] := @corner R _ _ (Ordinal m_from1) (Ordinal n_from1); eexists; split; [exact: one | rewrite dot0l norm0].
exists ((norm A)^-1 *: A); rewrite {1}/norm sqnorm_normalized // sqrtr1 dotZr -/(sqnorm A) -sqr_norm.
by rewrite expr2 mulKf ?norm_eq0.
Qed.

Fact the_nuclear_norm_is_attained : Goals.the_nuclear_norm_is_attained.
Proof.
start; have [->|A0] := eqVneq A 0.
  by have [_ one _] := @corner R _ _ (Ordinal m_from1) (Ordinal n_from1); eexists; split; [exact: one | rewrite dot0l nuclear0].
have pos : 0 < nuclear A by rewrite (lt_le_trans _ (norm_le_nuclear A)) // sqrtr_gt0 sqnorm_gt0.
have [B /(spectral_le ler01) B1 met] := nuclear_attained A ler01; exists B; rewrite dotC met mul1r; split=> //.
by apply: le_both B1 _; rewrite -(ler_pmul2r pos) -met; exact/dot_le_nuclear/spectral_bounds.
Qed.

Fact the_spectral_norm_is_attained : Goals.the_spectral_norm_is_attained.
Proof.
start; rewrite spectral_singular /singular; move: (s2val _) => D; have [empty|r0] := posnP (terms D).
  have [_ _ one] := @corner R _ _ (Ordinal m_from1) (Ordinal n_from1); eexists; split; first exact: one.
  by rewrite [X in dot X _](svd_sum D) sigma_past empty // big_ord0 dot0l.
exists (left_vector D 0 *m (right_vector D 0)^T); rewrite svd_coordinate // nuclear_outer /norm.
by rewrite (orthonormal_unit (left_orthonormal D)) ?(orthonormal_unit (right_orthonormal D)) // sqrtr1 mulr1.
Qed.

Fact the_1_norm_is_attained : Goals.the_1_norm_is_attained.
Proof.
start; pose u : 'cV[R]_n := \col_i (-1) ^+ (x i 0 < 0)%R; have one i : `|u i 0| = 1 by rewrite mxE normr_sign.
exists u; split; first by apply: le_both; [apply: infinity_le ler01 _ => i; rewrite one | rewrite -(one (Ordinal n_from1)) entry_le_infinity].
by rewrite only_dot one_norm_vector; apply: eq_bigr => i _; rewrite big_ord1 mxE mulrC -normrEsign.
Qed.

Fact the_infinity_norm_is_attained : Goals.the_infinity_norm_is_attained.
Proof.
start; have [i _ /= top] := largestP (fun i => `|entry x i.-1 0|) n_from1.
exists ((-1) ^+ (x i 0 < 0)%R *: delta_mx i 0); split.
  rewrite one_normZ normr_sign mul1r one_norm_vector (bigD1 i) //= big1 => [|j /negPf ji]; rewrite mxE ?ji ?normr0 //.
  by rewrite !eqxx normr1 addr0.
rewrite only_dot dotZr dot_delta -normrEsign; apply: le_both (entry_le_infinity _ _) _.
by apply: infinity_le => // j; rewrite -!entry_vector.
Qed.

Fact an_eigenvalue_has_an_eigenvector : Goals.an_eigenvalue_has_an_eigenvector.
Proof.
start; have [|u u1 Au] := @eigenvector _ _ A k.-1 h1; rewrite ?prednK //; exists u.
by rewrite spectral_vector only_form Au dotZr /norm -/(sqnorm u) u1 sqrtr1 mulr1.
Qed.

Fact a_singular_value_has_a_singular_vector : Goals.a_singular_value_has_a_singular_vector.
Proof.
start; have [|u u1 Au] := @eigenvector _ _ _ k.-1 (tr_gram A); first by lia.
exists u; rewrite !spectral_vector /norm -form_gram Au dotZr -/(sqnorm u) u1 sqrtr1 mulr1 -singular_gram sqrtr_sqr.
by rewrite ger0_norm ?singular_ge0.
Qed.

Fact the_polar_decomposition : Goals.the_polar_decomposition.
Proof.
start; pose D := some_svd A; have rn : (terms D <= n)%N by rewrite some_svd_terms rank_leq_col.
have [U oU left] := completion (left_orthonormal D) rn; have [V oV right] := completion (right_orthonormal D) rn.
have oQ : orthogonal (U *m V^T) by rewrite /orthogonal trmx_mul trmxK mulmxA -(mulmxA V) oU mulmx1 orthogonal_rows.
exists (U *m V^T); do 2!split=> //; first exact: orthogonal_rows.
rewrite [X in dot X _](svd_sum D) dot_suml; apply: eq_bigr => -[i /= ir] _; pose j := Ordinal (leq_trans ir rn).
rewrite dotZl dot_mulr trmxK (right j ir) mulmxA -(mulmxA U) oV mulmx1 -(left j ir).
by rewrite (left_orthonormal D) // eqxx mulr1.
Qed.

Fact the_truncated_svd : Goals.the_truncated_svd.
Proof.
start; have [B low rest] := truncation A k; exists B; split=> //.
rewrite sqr_norm (@sqnorm_singular _ _ _ _ (minn m n - k)); last first.
  by rewrite leqNgt -singular_gt0 rest singular_gt0 -leqNgt (leq_trans (rank_le_min A)) // -leq_subLR.
rewrite addn1 big_add1 /= (big_addn 0 _ k) big_mkord.
by apply: eq_bigr => i _; rewrite rest addnC.
Qed.

Fact the_truncated_svd_in_the_spectral_norm : Goals.the_truncated_svd_in_the_spectral_norm.
Proof. by start; have [B low rest] := truncation A k; exists B; rewrite spectral_singular rest addn0 addn1. Qed.
