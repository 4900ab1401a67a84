(** Proposition 3.3: every map of rank one has an equalized network. *)
From RankProof Require Export Lemma31.

Section Prop33.
Context {R : rcfType} {m : nat}.

(** With w = v^T, the layers are W_1 = 1 v^T, W_i = 1 1^T / d_{i-1} and W_{k+1} = u 1^T / d_k. *)
Fixpoint rank_one_network (u : 'cV[R]_m) n (w : 'rV[R]_n) ds : network R m n ds :=
  match ds with
  | [::] => Last (u *m w)
  | d :: ds' => Layer ((const_mx 1 : 'cV_d) *m w) (rank_one_network u (const_mx d%:R^-1 : 'rV_d) ds')
  end.

Let average d : (0 < d)%N -> (const_mx d%:R^-1 : 'rV[R]_d) *m (const_mx 1 : 'cV_d) = 1%:M.
Proof.
move=> d0; apply/matrixP => i j; rewrite !ord1 !mxE; under eq_bigr do rewrite !mxE mulr1.
by rewrite sumr_const card_ord -mulr_natr mulVf // pnatr_eq0 -lt0n.
Qed.

Lemma rank_one_map u n (w : 'rV_n) ds : positive_widths ds -> network_map (rank_one_network u w ds) = u *m w.
Proof.
elim: ds n w => //= d ds IH n w /andP [d0 widths].
by rewrite IH // -mulmxA (mulmxA _ _ w) average // mul1mx.
Qed.

Lemma rank_one_paths u n (w : 'rV_n) ds J p (A : 'M_(n, p)) t : positive_widths ds -> size J = size ds ->
  t \in path_terms (rank_one_network u w ds) J A -> t = norm u * norm (w *m A) / width_product R J ds.
Proof.
rewrite /width_product; elim: ds n w J p A t => [|d ds IH] n w [|[] J] p A t //=.
- move=> _ _ /[!inE] /eqP ->; rewrite big_nil divr1 -mulmxA -[w *m A]trmxK norm_tr.
  by rewrite /norm /sqnorm dot_outer sqrtrM // sqnorm_ge0.
- move=> /andP [d0 widths] [sJ] /allpairsPdep [i [s [_ /(IH _ _ _ _ _ _ widths sJ) -> ->]]].
  have -> : row i (const_mx 1 *m w *m A) = w *m A.
    by rewrite -mulmxA; move: (w *m A) => x; apply/rowP => j; rewrite !mxE big_ord1 mxE mul1r.
  rewrite -colE [col _ _]mx11_scalar !mxE -scalemx1 normZ norm1 ger0_norm ?invr_ge0 ?ler0n //.
  by rewrite big_cons invfM; set rest := (\prod_(_ <- _) _)^-1; set share := d%:R^-1; by_ring.
- move=> /andP [d0 widths] [sJ] /(IH _ _ _ _ _ _ widths sJ) ->.
  by rewrite !mulmxA average // mul1mx.
Qed.

Theorem prop_3_3 n ds (S : 'M[R]_n) (u : 'cV[R]_m) (v : 'cV[R]_n) : positive_widths ds ->
  network_map (rank_one_network u v^T ds) = u *m v^T /\ equalized S (rank_one_network u v^T ds).
Proof.
move=> widths; split=> [|J _ t /(rank_one_paths widths (size_tuple J)) ->]; rewrite rank_one_map //.
by rewrite -mulmxA -[in RHS](trmxK (v^T *m S)) nuclear_outer norm_tr.
Qed.

Corollary rank_one_tight theta n ds (S : 'M[R]_n) (u : 'cV[R]_m) (w : 'rV[R]_n) :
  positive_widths ds ->
  exists2 N : network R m n ds,
    network_map N = u *m w & regularizer theta S N = nu theta ds * nuclear (u *m w *m S) ^+ 2.
Proof.
move=> widths; have [] := prop_3_3 S u w^T widths; rewrite trmxK => map equal.
by exists (rank_one_network u w ds); rewrite // -map; exact: equalized_tight.
Qed.
End Prop33.
