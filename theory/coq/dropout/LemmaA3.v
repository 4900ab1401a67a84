(** Lemma A.3: Woodbury's identity for the matrix of ones. *)
From RankProof Require Export Matrices.

Section LemmaA3.
Context {R : rcfType}.

(** ones is the column of r ones. *)
Lemma lemma_a3 r (nu : R) : 0 <= nu ->
  let ones : 'cV[R]_r := const_mx 1 in
  1%:M + nu *: (ones *m ones^T) \in unitmx /\
  invmx (1%:M + nu *: (ones *m ones^T)) = 1%:M - nu / (1 + r%:R * nu) *: (ones *m ones^T).
Proof.
move=> nu0 ones; set A := 1%:M + _; set B := 1%:M - _.
have count : dot ones ones = r%:R.
  by rewrite -[r in RHS]card_ord -sumr_const; apply: eq_bigr => i _; rewrite big_ord1 mxE mulr1.
have AB : A *m B = 1%:M.
  rewrite mulmxDl !mulmxBr !mul1mx mulmx1 -scalemxAl -scalemxAr mulmxA outer_mul count -scalemxAl.
  move: (ones *m _) 1%:M => X I; apply/matrixP => i j; rewrite !mxE; by_field.
  by rewrite lt0r_neq0 // ltr_paddr ?ltr01 ?mulr_ge0 ?ler0n.
have [unit _] := mulmx1_unit AB.
by split=> //; rewrite -[LHS]mulmx1 -AB mulKmx.
Qed.
End LemmaA3.
