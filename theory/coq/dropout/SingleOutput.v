(** With one output, dropout only rescales the least-squares solution. *)
From RankProof Require Export Theorem27.

Section SingleOutput.
Context {R : rcfType}.

Lemma single_output theta n ds (E : ('cV[R]_n * 'cV[R]_1 -> R) -> R) S :
  0 < theta <= 1 -> positive_widths ds ->
  linear_mean E -> definite (input_moment E) -> is_root S (input_moment E) ->
  [/\ forall M : 'rV[R]_n, induced theta ds S M (nu theta ds * (M *m input_moment E *m M^T) 0 0),
      exists N : network R 1 n ds, global_minimizer theta E N
    & forall N : network R 1 n ds, global_minimizer theta E N ->
        network_map N = (1 + nu theta ds)^-1 *: (cross_moment E *m invmx (input_moment E))].
Proof.
move=> rate widths Elin pos root; have unit := root_unit pos root.
have nu0 := nu_ge0 ds (lambda_ge0 rate); have nu1 : 1 + nu theta ds != 0 by rewrite lt0r_neq0 ?ltr_paddr ?ltr01.
pose X := (1 + nu theta ds)^-1 *: (cross_moment E *m invmx S).
have residual : cross_moment E *m invmx S - X = nu theta ds *: X.
  by apply/(canLR (addrK _)); rewrite -{2}[X]scale1r -scalerDl addrC scalerKV.
have [|some unique] := @rank_one_optimum _ _ _ _ ds _ _ widths Elin pos root 1%:M X rate.
  rewrite mul1mx; apply: subgradient_sharp; rewrite // residual; last by rewrite dotZl nuclear_row sqr_norm.
  move=> p q p1 q1; rewrite dotZl ler_wpmul2l // dotC -[nuclear X]mul1r; apply: dot_le_nuclear.
  have := @bounded_sum _ _ _ 1 (fun=> 1) (fun=> p) (fun=> q) 1; rewrite big_ord1 scale1r.
  by apply; rewrite ?ler01 ?lexx //; case=> // -[].
split=> // [M|N /unique ->].
  have := induced_rank_one S rate widths 1%:M M; rewrite mul1mx nuclear_row sqr_norm.
  by rewrite -(root_gram root) -gram_mul -sqnorm_row row_id.
rewrite mul1mx -scalemxAl; congr (_ *: _); apply/(canRL (mulmxK (definite_unit pos))).
by rewrite -root.2 mulmxA !mulmxKV.
Qed.
End SingleOutput.
