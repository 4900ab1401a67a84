(** Eigenvalues in falling order, the spectral theorem, and functions of a symmetric matrix. *)
From mathcomp Require Import complex.
From mathcomp Require Export zify.
From RankProof Require Export Spectrum.

Section Eigenvalues.
Context {R : rcfType} {n : nat}.
Implicit Types (A B U V : 'M[R]_n) (d e : nat -> R) (x : 'cV[R]_n).

(** The roots of the characteristic polynomial, each as often as its multiplicity. *)
Definition complex_eigenvalues A : seq R[i] :=
  sval (closed_field_poly_normal (map_poly (real_complex R) (char_poly A))).
Definition real_spectrum A := forall z, z \in complex_eigenvalues A -> complex.Im z = 0.
(** The eigenvalues of a matrix with a real spectrum, largest first and counted from zero. *)
Definition eigen A k := nth 0 (sort >=%R [seq complex.Re z | z <- complex_eigenvalues A]) k.

Definition orthogonal U := U^T *m U = 1%:M.
(** U diag(d) U^T. *)
Definition composed U d := U *m diag_mx (\row_(i < n) d i) *m U^T.
Definition descending d := forall i j, (i <= j)%N -> (j < n)%N -> d j <= d i.

Lemma orthogonal_rows U : orthogonal U -> U *m U^T = 1%:M.
Proof. exact: mulmx1C. Qed.
Lemma orthogonal_unit U : orthogonal U -> U \in unitmx.
Proof. by case/mulmx1_unit. Qed.
Lemma orthogonal1 : orthogonal 1%:M.
Proof. by rewrite /orthogonal trmx1 mulmx1. Qed.

Lemma composed_ext U d e : (forall i, (i < n)%N -> d i = e i) -> composed U d = composed U e.
Proof. by move=> same; congr (_ *m diag_mx _ *m _); apply/rowP => i; rewrite !mxE same. Qed.

Lemma composed_sum U d : composed U d = \sum_(i < n) d i *: (col i U *m (col i U)^T).
Proof.
apply/matrixP => a b; rewrite /composed mul_mx_diag summxE mxE; apply: eq_bigr => i _.
by rewrite !mxE big_ord1 !mxE mulrCA mulrA.
Qed.

Lemma composedD U d e : composed U d + composed U e = composed U (fun i => d i + e i).
Proof. by rewrite !composed_sum -big_split; apply: eq_bigr => i _; rewrite scalerDl. Qed.
Lemma composedZ U t d : t *: composed U d = composed U (fun i => t * d i).
Proof. by rewrite !composed_sum scaler_sumr; apply: eq_bigr => i _; rewrite scalerA. Qed.
Lemma composedB U d e : composed U d - composed U e = composed U (fun i => d i - e i).
Proof. by rewrite !composed_sum -sumrB; apply: eq_bigr => i _; rewrite scalerBl. Qed.
Lemma composed_tr U d : (composed U d)^T = composed U d.
Proof. by rewrite /composed !trmx_mul trmxK tr_diag_mx mulmxA. Qed.

Lemma composed_gram U : composed U (fun=> 1) = U *m U^T.
Proof. by rewrite /composed mul_mx_diag; congr (_ *m _); apply/matrixP => i j; rewrite !mxE mulr1. Qed.
Lemma composed1 U : orthogonal U -> 1%:M = composed U (fun=> 1).
Proof. by rewrite composed_gram => /orthogonal_rows. Qed.

Lemma composedM U d e : orthogonal U -> composed U d *m composed U e = composed U (fun i => d i * e i).
Proof.
move=> oU; rewrite /composed !mulmxA -(mulmxA _ U^T) oU mulmx1 -(mulmxA U) mulmx_diag.
by congr (_ *m diag_mx _ *m _); apply/rowP => i; rewrite !mxE.
Qed.

Lemma composed_form U d x : dot x (composed U d *m x) = \sum_(i < n) d i * (U^T *m x) i 0 ^+ 2.
Proof.
rewrite /composed -!mulmxA dotC dot_mull mul_diag_mx; move: (U^T *m x) => y.
by apply: eq_bigr => i _; rewrite big_ord1 !mxE expr2 mulrA.
Qed.

Lemma composed_trace U d : orthogonal U -> \tr (composed U d) = \sum_(i < n) d i.
Proof. by move=> oU; rewrite mxtrace_mulC mulmxA oU mul1mx mxtrace_diag; apply: eq_bigr => i _; rewrite mxE. Qed.

Lemma composed_det U d : \det (composed U d) = \det (U *m U^T) * \prod_(i < n) d i.
Proof. by rewrite !det_mulmx det_diag mulrAC; congr (_ * _); apply: eq_bigr => i _; rewrite mxE. Qed.

Lemma same_roots (F : fieldType) (s t : seq F) :
  \prod_(z <- s) ('X - z%:P) = \prod_(z <- t) ('X - z%:P) -> perm_eq s t.
Proof.
elim: s t => [|z s IH] t same.
  by have := size_prod_XsubC t id; rewrite -same size_prod_XsubC; case: t {same}.
have /perm_to_rem zt : z \in t by rewrite -root_prod_XsubC -same root_prod_XsubC mem_head.
rewrite (permPr zt) perm_cons; apply: IH; move: same; rewrite (perm_big _ zt) !big_cons.
by apply: mulfI; rewrite polyXsubC_eq0.
Qed.

Lemma split_spectrum A (s : seq R) : char_poly A = \prod_(z <- s) ('X - z%:P) ->
  real_spectrum A /\ eigen A =1 nth 0 (sort >=%R s).
Proof.
move=> split; have same : perm_eq (complex_eigenvalues A) (map (real_complex R) s).
  rewrite /complex_eigenvalues; case: closed_field_poly_normal => r /=.
  rewrite lead_coef_map (monicP (char_poly_monic A)) rmorph1 scale1r split => roots.
  by apply: same_roots; rewrite -roots big_map rmorph_prod; apply: eq_bigr => z _; rewrite rmorphB /= map_polyX map_polyC.
split=> [z|k]; first by rewrite (perm_mem same) => /mapP [y _ ->].
congr nth; apply/perm_sortP; [exact: ge_total | exact: ge_trans | exact: ge_anti |].
by move/(perm_map (@complex.Re R)): same; rewrite -map_comp map_id.
Qed.

Lemma composed_char_poly U d : orthogonal U -> char_poly (composed U d) = \prod_(z <- mkseq d n) ('X - z%:P).
Proof.
move=> oU; pose D := diag_mx (\row_(i < n) d i); have -> : char_poly (composed U d) = char_poly D.
  rewrite /char_poly; have -> : char_poly_mx (composed U d) = map_mx polyC U *m char_poly_mx D *m map_mx polyC U^T.
    by rewrite mulmxBr mulmxBl scalar_mxC -(mulmxA _%:M) -!map_mxM orthogonal_rows // map_mx1 mulmx1.
  by rewrite !det_mulmx mulrAC -det_mulmx -map_mxM orthogonal_rows // map_mx1 det1 mul1r.
rewrite char_poly_trig ?diag_mx_is_trig // big_map -[in iota _ _](subn0 n) big_mkord.
by apply: eq_bigr => i _; rewrite !mxE eqxx.
Qed.

Lemma eigen_permuted U d e k : orthogonal U -> perm_eq (mkseq d n) (mkseq e n) -> descending e ->
  eigen (composed U d) k = if (k < n)%N then e k else 0.
Proof.
move=> oU same falls; have [|_ ->] := @split_spectrum (composed U d) (mkseq e n).
  by rewrite composed_char_poly // (perm_big _ same).
rewrite sorted_sort; [|exact: ge_trans|].
  by case: ltnP => kn; [rewrite nth_mkseq | rewrite nth_default ?size_mkseq].
rewrite sorted_map; apply: (@sub_in_sorted _ (gtn n) leq); last exact: iota_sorted.
  by move=> i j _ jn ij; exact: falls.
by apply/allP => i; rewrite mem_iota.
Qed.

Lemma eigen_composed U d k : orthogonal U -> descending d -> (k < n)%N -> eigen (composed U d) k = d k.
Proof. by move=> oU falls kn; rewrite (@eigen_permuted U d d) ?kn. Qed.

Lemma eigen_reversed U d k : orthogonal U -> (forall i j, (i <= j)%N -> (j < n)%N -> d i <= d j) -> (k < n)%N ->
  eigen (composed U d) k = d (n - k.+1)%N.
Proof.
move=> oU rises kn; rewrite (@eigen_permuted U d (fun i => d (n - i.+1)%N)) ?kn // => [|i j ij jn].
  rewrite -perm_rev; set s := rev _; suff <- : s = mkseq (fun i => d (n - i.+1)%N) n by [].
  apply: (@eq_from_nth _ 0) => [|i]; rewrite size_rev !size_mkseq // => i_n.
  by rewrite nth_rev size_mkseq // !nth_mkseq //; lia.
by apply: rises; lia.
Qed.

Lemma form_le_norm A x : `|dot x (A *m x)| <= norm A * sqnorm x.
Proof.
apply: le_trans (cauchy_schwarz _ _) _; rewrite -sqr_norm expr2 mulrCA.
by rewrite ler_wpmul2l ?norm_ge0 ?norm_mul.
Qed.

Lemma shifted_definite A c : A^T = A -> norm A < c -> definite (A + c *: 1%:M).
Proof.
move=> sym big; split=> [|x x0]; first by rewrite linearD linearZ /= trmx1 sym.
have pos : 0 < sqnorm x by rewrite lt_def sqnorm_eq0 x0 sqnorm_ge0.
rewrite mulmxDl -scalemxAl mul1mx dotDr dotZr addrC -ltr_subl_addr sub0r.
by apply: le_lt_trans (ler_norm _) _; rewrite normrN (le_lt_trans (form_le_norm _ _)) // ltr_pmul2r.
Qed.

(** The spectral theorem. A definite matrix has the same left and right singular vectors, so shift A to one. *)
Lemma diagonalization A : {U | A^T = A -> orthogonal U /\ A = composed U (eigen A)}.
Proof.
pose c := norm A + 1; pose B := A + c *: 1%:M; have := @singular_svd _ _ _ B; have [D sD rD] := sorted_svd B.
move/(_ D sD) => sigmaE; pose U : 'M_n := \matrix_(a, i) left_vector D i a 0; exists U => sym.
have pd : definite B by apply: shifted_definite; rewrite // ltr_addl ltr01.
have full : terms D = n by rewrite rD mxrank_unit // definite_unit.
have colE (i : 'I_n) : col i U = left_vector D i by apply/colP => a; rewrite !mxE.
have oU : orthogonal U.
  apply/matrixP => i j; rewrite !mxE -[RHS](left_orthonormal D) ?full //.
  by apply: eq_bigr => a _; rewrite big_ord1 !mxE.
have same i : (i < terms D)%N -> right_vector D i = left_vector D i.
  have [tr pos] := definite_semidefinite pd; move=> ir; have := pos (right_vector D i - left_vector D i).
  rewrite mulmxBr svd_right // -[X in _ - X *m _]tr svd_left // -scalerBr -[X in _ *: X]opprB.
  rewrite dotZr dotNr pmulr_rge0 -?sigmaE ?singular_gt0 -?rD // oppr_ge0 => le0.
  by apply/eqP; rewrite -subr_eq0 -sqnorm_eq0 eq_le le0 sqnorm_ge0.
have BE : B = composed U (sigma D).
  by rewrite composed_sum [LHS](svd_sum D) full; apply: eq_bigr => i _; rewrite colE same ?full.
have AE : A = composed U (fun i => sigma D i - c * 1) by rewrite -composedB -composedZ -BE -composed1 // addrK.
split=> //; rewrite [LHS]AE; apply: composed_ext => k kn.
by rewrite [X in eigen X]AE eigen_composed // => i j ij _; rewrite ler_add2r sD.
Qed.

(** f acts on each eigenvalue of a symmetric matrix. The basis does not matter: see function_of_composed. *)
Definition function_of (f : R -> R) A := composed (sval (diagonalization A)) (fun i => f (eigen A i)).

Lemma function_of_composed f U d : orthogonal U -> function_of f (composed U d) = composed U (fun i => f (d i)).
Proof.
move=> oU; rewrite /function_of; case: diagonalization => V /= /(_ (composed_tr _ _)) [oV].
move: (eigen _) => e; pose W := V^T *m U.
have moved d' e' : composed U d' = composed V e' <-> W *m diag_mx (\row_i d' i) = diag_mx (\row_i e' i) *m W.
  split=> [/(congr1 (fun X => V^T *m X *m U))|/(congr1 (fun X => V *m X *m U^T))]; rewrite /composed /W !mulmxA.
    by rewrite oV mul1mx -(mulmxA _ U^T) oU mulmx1.
  by rewrite orthogonal_rows // mul1mx -(mulmxA _ U U^T) orthogonal_rows // mulmx1.
clearbody W; move/moved/matrixP => same; apply/esym/moved/matrixP => i j; move: (same i j).
rewrite !mul_mx_diag !mul_diag_mx !mxE ![_ * W i j]mulrC; have [->|W0] := eqVneq (W i j) 0; first by rewrite !mul0r.
by move/(mulfI W0) ->.
Qed.

Lemma count_eigenvalues A : size (complex_eigenvalues A) = n.
Proof.
rewrite /complex_eigenvalues; case: closed_field_poly_normal => r /= /(congr1 (fun p : {poly _} => size p)).
rewrite lead_coef_map (monicP (char_poly_monic A)) rmorph1 scale1r size_map_poly size_char_poly size_prod_XsubC.
by case.
Qed.

Lemma eigen_past A k : (n <= k)%N -> eigen A k = 0.
Proof. by move=> nk; rewrite /eigen nth_default // size_sort size_map count_eigenvalues. Qed.

Lemma eigen_descending A : descending (eigen A).
Proof.
move=> i j ij jn; rewrite /eigen; set s := sort _ _; have sn : size s = n by rewrite size_sort size_map count_eigenvalues.
apply: (@sorted_leq_nth _ >=%R); rewrite ?inE ?sn ?(leq_ltn_trans ij) //; [exact: ge_trans | exact: lexx |].
exact/sort_sorted/ge_total.
Qed.

Lemma symmetricP A : A^T = A -> exists U d, [/\ orthogonal U, descending d & A = composed U d].
Proof.
by have [U spec /spec [oU E]] := diagonalization A; exists U, (eigen A); split=> //; exact: eigen_descending.
Qed.

Lemma symmetric_real A : A^T = A -> real_spectrum A.
Proof. by case/symmetricP => U [d [oU _ ->]]; case: (split_spectrum (composed_char_poly d oU)). Qed.
End Eigenvalues.
