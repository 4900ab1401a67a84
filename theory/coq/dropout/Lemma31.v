(** Lemma 3.1: the regularizer is at least nu times the squared nuclear norm, with equality exactly for
    equalized networks. The path terms sum to at least the nuclear norm, and Cauchy-Schwarz does the rest. *)
From RankProof Require Export Prop21.

Section Lemma31.
Context {R : rcfType} {m : nat}.
Implicit Types theta : R.

Lemma count_paths n ds (N : network R m n ds) J p (A : 'M_(n, p)) :
  size J = size ds -> \sum_(t <- path_terms N J A) 1 = width_product R J ds.
Proof.
rewrite /width_product; elim: N J p A => [? W|? d ds' W N IH] [|[] J] p A //=.
- by rewrite big_seq1 big_nil.
- case=> sJ; rewrite big_allpairs_dep big_enum big_cons /=.
  by under eq_bigr do rewrite IH //; rewrite sumr_const card_ord mulr_natl.
- by case; exact: IH.
Qed.

(** The triangle inequality, over the units of one layer after another. *)
Lemma nuclear_le_paths n ds (N : network R m n ds) J p (A : 'M_(n, p)) :
  size J = size ds -> has id J \/ p = 1%N -> nuclear (network_map N *m A) <= \sum_(t <- path_terms N J A) t.
Proof.
elim: N J p A => [? W|? d ds' W N IH] [|[] J] p A //=.
- by move=> _ [//|p1]; move: A; rewrite p1 => A; rewrite big_seq1 nuclear_column.
- case=> sJ _; rewrite -mulmxA sum_outer big_allpairs_dep big_enum /=.
  apply: le_trans (nuclear_triangle _ _) (ler_sum _ _) => i _.
  rewrite -{1}[row i _]trmxK nuclear_outer norm_tr -mulr_sumr mulrC ler_wpmul2l ?norm_ge0 //.
  by rewrite -nuclear_column colE IH //; right.
- by case=> sJ some; rewrite -mulmxA IH.
Qed.

Section OneSet.
Variables (n : nat) (ds : seq nat) (S : 'M[R]_n) (N : network R m n ds) (J : (size ds).-tuple bool).
Hypotheses (widths : positive_widths ds) (some : has id J).
Let total := nuclear (network_map N *m S).
Let D := width_product R J ds.
Let D0 : 0 < D. Proof. exact: width_product_gt0. Qed.

Let excess : subset_regularizer S N J - total ^+ 2 / D
  = \sum_(t <- path_terms N J S) (t - total / D) ^+ 2 + total / D * (\sum_(t <- path_terms N J S) t - total) *+ 2.
Proof.
rewrite [in RHS](eq_bigr (fun t => t ^+ 2 + (- (total / D) *+ 2) * t + (total / D) ^+ 2 * 1)) => [|t _]; last by_ring.
rewrite !big_split -!mulr_sumr count_paths ?size_tuple //= -/D -/(subset_regularizer S N J).
by by_field; rewrite lt0r_neq0.
Qed.

Let spread_ge0 : 0 <= \sum_(t <- path_terms N J S) (t - total / D) ^+ 2.
Proof. by apply: sumr_ge0 => t _; exact: sqr_ge0. Qed.

Let triangle_ge0 : 0 <= total / D * (\sum_(t <- path_terms N J S) t - total) *+ 2.
Proof.
apply/mulrn_wge0/mulr_ge0; first exact: divr_ge0 (nuclear_ge0 _) (ltW D0).
by rewrite subr_ge0 nuclear_le_paths ?size_tuple //; left.
Qed.

Lemma subset_bound : total ^+ 2 / D <= subset_regularizer S N J.
Proof. by rewrite -subr_ge0 excess addr_ge0. Qed.

Lemma subset_equality :
  subset_regularizer S N J = total ^+ 2 / D <-> forall t, t \in path_terms N J S -> t = total / D.
Proof.
split=> [/eqP|equal].
  rewrite -subr_eq0 excess paddr_eq0 // psumr_eq0 => [|t _]; last exact: sqr_ge0.
  by case/andP => /allP all0 _ t /all0 /=; rewrite sqrf_eq0 subr_eq0 => /eqP.
rewrite /subset_regularizer (eq_big_seq (fun=> (total / D) ^+ 2 * 1)) => [|t /equal ->]; last by rewrite mulr1.
by rewrite -mulr_sumr count_paths ?size_tuple // -/D; by_field; rewrite lt0r_neq0.
Qed.
End OneSet.

Lemma regularizer_excess theta n ds S (N : network R m n ds) :
  regularizer theta S N - nu theta ds * nuclear (network_map N *m S) ^+ 2
  = \sum_(J : (size ds).-tuple bool | has id J) lambda theta ^+ count id J
      * (subset_regularizer S N J - nuclear (network_map N *m S) ^+ 2 / width_product R J ds).
Proof. by rewrite -nu_product mulr_suml -sumrB; apply: eq_bigr => J _; by_ring. Qed.

(** S may be any matrix, so it may be the root of any semidefinite C. *)
Lemma lemma_3_1 theta n ds (S : 'M[R]_n) (N : network R m n ds) :
  0 < theta <= 1 -> positive_widths ds ->
  (forall J : (size ds).-tuple bool, has id J ->
     nuclear (network_map N *m S) ^+ 2 / width_product R J ds <= subset_regularizer S N J) /\
  nu theta ds * nuclear (network_map N *m S) ^+ 2 <= regularizer theta S N.
Proof.
move=> /lambda_ge0 l0 widths; split=> [J|]; first exact: subset_bound.
rewrite -subr_ge0 regularizer_excess; apply: sumr_ge0 => J some.
by rewrite mulr_ge0 ?exprn_ge0 // subr_ge0 subset_bound.
Qed.

Lemma open_rate theta : 0 < theta < 1 -> 0 < theta <= 1.
Proof. by case/andP => -> /ltW. Qed.

Lemma equalized_tight theta n ds (S : 'M[R]_n) (N : network R m n ds) : positive_widths ds ->
  equalized S N -> regularizer theta S N = nu theta ds * nuclear (network_map N *m S) ^+ 2.
Proof.
move=> widths equal; apply/subr0_eq; rewrite regularizer_excess big1 // => J some.
by rewrite (subset_equality S N widths some).2 ?subrr ?mulr0 //; exact: equal.
Qed.

Theorem lemma_3_1_equality theta n ds (S : 'M[R]_n) (N : network R m n ds) :
  0 < theta < 1 -> positive_widths ds ->
  regularizer theta S N = nu theta ds * nuclear (network_map N *m S) ^+ 2 <-> equalized S N.
Proof.
move=> /lambda_gt0 l0 widths; split=> [/eqP + J some|]; last exact: equalized_tight.
rewrite -subr_eq0 regularizer_excess => /eqP/psumr_eq0P all0; apply/subset_equality => //.
apply/subr0_eq/(mulfI (expf_neq0 (count id J) (lt0r_neq0 l0))); rewrite mulr0 all0 // => K someK.
by rewrite mulr_ge0 ?exprn_ge0 ?(ltW l0) // subr_ge0 subset_bound.
Qed.
End Lemma31.
