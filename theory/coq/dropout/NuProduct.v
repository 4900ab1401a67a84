(** Sums over sets of hidden layers, and nu as a product. *)
From RankProof Require Export Definitions.

Section NuProduct.
Context {R : rcfType}.
Implicit Types (theta : R) (f : seq bool -> R).

Lemma sum_sets0 f : \sum_(J : 0.-tuple bool) f J = f [::].
Proof. by rewrite (big_pred1 [tuple]) // => J; rewrite [J]tuple0; exact/esym/eqP. Qed.

(** A set leaves the first layer out, or takes it in. *)
Lemma sum_setsS k f :
  \sum_(J : k.+1.-tuple bool) f J = \sum_(J : k.-tuple bool) (f (false :: J) + f (true :: J)).
Proof.
rewrite (reindex (fun p : k.-tuple bool * bool => [tuple of p.2 :: p.1])) /=.
  rewrite -(pair_bigA _ (fun (J : k.-tuple bool) b => f (b :: J))) /=.
  by apply: eq_bigr => J _; rewrite big_bool addrC.
exists (fun J : k.+1.-tuple bool => ([tuple of behead J], thead J)) => [[J b] _|J _] /=.
  by congr pair; exact: val_inj.
by rewrite -tuple_eta.
Qed.

Lemma sum_nonempty k f :
  \sum_(J : k.-tuple bool | has id J) f J = \sum_(J : k.-tuple bool) f J - f (nseq k false).
Proof.
rewrite [in RHS](bigD1 [tuple of nseq k false]) //= addrC addKr; apply: eq_bigl => J.
rewrite -val_eqE /= -{3}(size_tuple J); elim: (tval J) => // -[] s //= ->.
Qed.

Lemma nu_product theta ds :
  \sum_(J : (size ds).-tuple bool | has id J) lambda theta ^+ count id J / width_product R J ds
  = nu theta ds.
Proof.
pose f ds J := lambda theta ^+ count id J / width_product R J ds.
rewrite (sum_nonempty _ (f ds)); congr (_ - _).
  elim: ds => [|d ds IH]; first by rewrite (sum_sets0 (f _)) /f /width_product !big_nil divr1.
  rewrite (sum_setsS _ (f _)) big_cons -IH mulr_sumr; apply: eq_bigr => J _.
  by rewrite /f /width_product /= big_cons invfM add0n exprS mulrACA mulrDl mul1r.
by rewrite /f /width_product mask_false big_nil count_nseq divr1.
Qed.

Lemma lambda_gt0 theta : 0 < theta < 1 -> 0 < lambda theta.
Proof. by case/andP => t0 t1; rewrite divr_gt0 ?subr_gt0. Qed.

Lemma lambda_ge0 theta : 0 < theta <= 1 -> 0 <= lambda theta.
Proof. by case/andP => /ltW t0 t1; rewrite divr_ge0 ?subr_ge0. Qed.

Lemma nu_cons theta d ds : nu theta (d :: ds) = lambda theta / d%:R * (1 + nu theta ds) + nu theta ds.
Proof. by rewrite /nu big_cons; by_ring. Qed.

Lemma nu_ge0 theta ds : 0 <= lambda theta -> 0 <= nu theta ds.
Proof.
move=> l0; elim: ds => [|d ds IH]; first by rewrite /nu big_nil subrr.
by rewrite nu_cons addr_ge0 // mulr_ge0 ?(divr_ge0 l0) ?(addr_ge0 ler01) ?ler0n.
Qed.

Lemma nu_gt0 theta ds : 0 < theta < 1 -> positive_widths ds -> (0 < size ds)%N -> 0 < nu theta ds.
Proof.
move/lambda_gt0 => l0; case: ds => // d ds /andP [d0 _] _; have n0 := nu_ge0 ds (ltW l0).
by rewrite nu_cons ltr_paddr // mulr_gt0 ?(divr_gt0 l0) ?ltr_paddr ?ltr01 ?ltr0n.
Qed.

Lemma width_product_gt0 J ds : positive_widths ds -> 0 < width_product R J ds.
Proof.
by move/allP => pos; rewrite /width_product big_seq prodr_gt0 // => d /mem_mask/pos; rewrite ltr0n.
Qed.
End NuProduct.
