(** Deep networks pay a Schatten quasi-norm, so that no map of rank above one can be equalized. *)
From RankProof Require Export Lemma31 LemmaA2.

Section Schatten.
Context {R : rcfType}.

(** t i is (sigma D i)^(2/(l+1)). *)
Definition schatten_powers m n (M : 'M[R]_(m, n)) (D : svd M) l (t : nat -> R) :=
  forall i, 0 <= t i /\ t i ^+ l.+1 = sigma D i ^+ 2.

Lemma schatten_powers_exist m n (M : 'M[R]_(m, n)) (D : svd M) l : exists t, schatten_powers D l t.
Proof.
have rooted (x : R) : exists t, (0 <= t) && (t ^+ l.+1 == x ^+ 2).
  have [||t /andP [t0 _]] := @poly_ivt _ ('X^(l.+1) - (x ^+ 2)%:P) 0 (1 + x ^+ 2).
  - by rewrite addr_ge0 ?ler01 ?sqr_ge0.
  - rewrite !(hornerE, hornerXn) expr0n /= subr_le0 subr_ge0 sqr_ge0 /=.
    by apply: le_trans (ler_eexpr _ _); rewrite ?ler_addr ?ler_addl ?ler01 ?sqr_ge0.
  by rewrite rootE !(hornerE, hornerXn) subr_eq0 => tx; exists t; rewrite t0.
by exists (fun i => xchoose (rooted (sigma D i))) => i; case/andP: (xchooseP (rooted (sigma D i))) => ? /eqP.
Qed.

(** A power lies above its tangents. *)
Lemma power_tangent l (x y : R) : 0 <= x -> 0 <= y -> l.+1%:R * x * y ^+ l <= x ^+ l.+1 + l%:R * y ^+ l.+1.
Proof.
move=> x0 y0; elim: l => [|l IH]; first by rewrite mul1r mulr1 mul0r addr0.
have last : 0 <= l.+1%:R * y ^+ l * (x - y) ^+ 2 by rewrite mulr_ge0 ?sqr_ge0 // mulr_ge0 ?ler0n ?exprn_ge0.
apply: ler_by (addr_ge0 (mulr_ge0 x0 (slack IH)) last) _.
by rewrite !exprS !mulrSr expr0; move: (l%:R) => k; by_ring.
Qed.

(** Hoelder's inequality for sums. *)
Lemma holder l q (r b t : 'I_q -> R) : (forall j, [/\ 0 <= r j, 0 <= b j & 0 <= t j]) ->
  (forall j, r j ^+ l.+2 <= b j * t j ^+ l.+1) -> (\sum_j r j) ^+ l.+2 <= (\sum_j b j) * (\sum_j t j) ^+ l.+1.
Proof.
move=> ge0 each; have [r0 b0 t0] := all_and3 ge0.
have vanish j : t j = 0 -> r j = 0.
  move=> tj; move: (each j); rewrite tj expr0n mulr0 => le0.
  by have := expf_eq0 (r j) l.+2; rewrite eq_le le0 exprn_ge0 // => /esym/eqP.
have [T0|T0] := eqVneq (\sum_j t j) 0.
  by rewrite T0 big1 ?expr0n ?mulr0 // => j _; apply/vanish/(psumr_eq0P _ T0).
pose c := (\sum_j r j) / \sum_j t j; have c0 : 0 <= c by rewrite divr_ge0 ?sumr_ge0.
have tangent j : l.+2%:R * c ^+ l.+1 * r j <= b j + l.+1%:R * c ^+ l.+2 * t j.
  have [tj|tj] := eqVneq (t j) 0; first by rewrite vanish // tj !mulr0 addr0.
  rewrite -(@ler_pmul2r _ (t j ^+ l.+1)) ?exprn_gt0 ?lt_def ?tj ?t0 //.
  apply: ler_by (addr_ge0 (slack (power_tangent l.+1 (r0 j) (mulr_ge0 c0 (t0 j)))) (slack (each j))) _.
  by rewrite !(exprMn _ c) !exprS; move: (l.+2%:R) (l.+1%:R) => ? ?; by_ring.
have rT : \sum_j r j = c * \sum_j t j by rewrite mulfVK.
have := ler_sum (index_enum _) (fun j (_ : true) => tangent j); rewrite big_split -!mulr_sumr /= rT => /slack sum.
apply: ler_by (mulr_ge0 sum (exprn_ge0 l.+1 (sumr_ge0 (index_enum _) (fun j (_ : true) => t0 j)))) _.
by rewrite (exprMn _ c) !exprS (mulrSr _ l.+1); move: (l.+1%:R) => ?; by_ring.
Qed.

(** Hoelder's inequality for Schatten quasi-norms, for one more factor B in the Frobenius norm. *)
Lemma schatten_step m d n l (Y : 'M[R]_(m, d)) (B : 'M_(d, n)) X (D : svd X) (K : svd Y) t s :
  X = Y *m B -> schatten_powers D l.+1 t -> schatten_powers K l s ->
  (\sum_(i < terms D) t i) ^+ l.+2 <= sqnorm B * (\sum_(j < terms K) s j) ^+ l.+1.
Proof.
move=> XYB /all_and2 [t0 tE] /all_and2 [s0 sE]; pose p := left_vector K; pose u := left_vector D.
pose o i j := dot (p j) (u i) ^+ 2; have o0 i j : 0 <= o i j by exact: sqr_ge0.
have Xp j : (j < terms K)%N -> X^T *m p j = sigma K j *: (B^T *m right_vector K j).
  by move=> jr; rewrite [Z in Z^T]XYB trmx_mul -mulmxA svd_left // scalemxAr.
(* Each u i of a positive singular value lies in the span of the p j. *)
have spanned i : (i < terms D)%N -> t i = \sum_(j < terms K) t i * o i j.
  move=> ir; rewrite -mulr_sumr; have [z|nz] := eqVneq (sigma D i) 0.
    by have /eqP := tE i; rewrite z expr0n expf_eq0 /= => /eqP ->; rewrite mul0r.
  pose c j := sigma K j * dot (right_vector K j) ((sigma D i)^-1 *: (B *m right_vector D i)).
  have uE : u i = \sum_(j < terms K) c j *: p j.
    rewrite -[u i](scalerK nz) -svd_right // [Z in Z *m _]XYB -mulmxA scalemxAr.
    by rewrite [Z in Z *m _](svd_sum K) mulmx_suml; apply: eq_bigr => j _; rewrite -scalemxAl outer_mul scalerA.
  rewrite -[LHS]mulr1 -(orthonormal_unit (left_orthonormal D) ir) -/(u i) uE /sqnorm (parseval (left_orthonormal K)).
  by congr (_ * _); apply: eq_bigr => j _; rewrite /o uE dotC (coordinate (left_orthonormal K)).
rewrite (eq_bigr _ (fun (i : 'I__) _ => spanned i (ltn_ord i))) exchange_big /=.
have rows : \sum_(j < terms K) sqnorm (B^T *m right_vector K j) <= sqnorm B.
  under eq_bigr do rewrite sqnorm_rows; rewrite exchange_big -(sqnorm_tr B) [Z in _ <= Z]sqnorm_rows.
  apply: ler_sum => k _; rewrite -[Z in _ <= Z]sqnorm_tr; apply: le_trans (bessel (right_orthonormal K) _).
  apply: ler_sum => j _; rewrite row_mul -{1}[row k _]trmxK -[_^T *m _]mul1mx mulmxA outer_mul.
  by rewrite sqnormZ -sqr_norm norm1 expr1n mulr1.
apply: le_trans (ler_wpmul2r (exprn_ge0 _ (sumr_ge0 _ _)) rows) => //.
apply: holder => j; first by rewrite sqnorm_ge0 s0 sumr_ge0 // => i _; exact: mulr_ge0.
rewrite sE mulrC -sqnormZ -Xp //.
have -> : sqnorm (X^T *m p j) = \sum_(i < terms D) t i ^+ l.+2 * o i j.
  rewrite (svd_sum_tr D) mulmx_suml; under eq_bigr do rewrite -scalemxAl outer_mul scalerA dotC.
  rewrite /sqnorm (parseval (right_orthonormal D) (fun i => sigma D i * dot (p j) (u i)) (fun i => sigma D i * dot (p j) (u i))).
  by apply: eq_bigr => i _; rewrite tE -exprMn.
(* Jensen's inequality, as another case of Hoelder's. *)
apply: le_trans (@holder l _ _ (fun i : 'I__ => t i ^+ l.+2 * o i j) (fun i => o i j) _ _) _.
- by move=> i; rewrite o0 !(mulr_ge0 _ (o0 _ _)) ?exprn_ge0.
- by move=> i; rewrite exprMn -mulrA -exprS.
apply: ler_pimulr; first by apply: sumr_ge0 => i _; rewrite mulr_ge0 ?o0 ?exprn_ge0.
rewrite exprn_ile1 ?sumr_ge0 // -(orthonormal_unit (left_orthonormal K) (ltn_ord j)).
exact: (bessel (left_orthonormal D)).
Qed.

(** Rescale the units of each layer in J until their rows have norm at most one. *)
Lemma schatten_paths m n ds (N : network R m n ds) J p (A : 'M_(n, p)) X (D : svd X) t :
  size J = size ds -> X = network_map N *m A -> schatten_powers D (count id J) t ->
  (\sum_(i < terms D) t i) ^+ (count id J).+1 <= width_product R J ds * dot (subset_gram N J) (A *m A^T).
Proof.
rewrite /width_product; elim: N J p A X D t => [? W|? d ds' W N IH] [|[] J] p A X D t //=.
- move=> _ XE /all_and2 [_ tE]; rewrite big_nil mul1r -sqnorm_mul -XE [Y in sqnorm Y](svd_sum D) /sqnorm.
  rewrite (parseval (orthonormal_outer (left_orthonormal D) (right_orthonormal D))) expr1.
  by apply: ler_sum => i _; rewrite -expr2 -tE.
- case=> sJ; rewrite -mulmxA dot_conjugated -gram_mul big_cons; move: (W *m A) => Z XE powers.
  have [B ZE small] := unit_rows Z; rewrite row_sizes_form; set sizes := row_sizes Z in ZE *.
  have [s lower] := schatten_powers_exist (some_svd (network_map N *m sizes)) (count id J).
  rewrite ZE mulmxA in XE; apply: le_trans (schatten_step XE powers lower) _.
  rewrite -mulrA ler_pmul ?sqnorm_ge0 ?(IH _ _ _ _ _ _ sJ erefl lower) // exprn_ge0 // sumr_ge0 // => j _.
  by case: (lower j).
- by case=> sJ; rewrite -mulmxA dot_conjugated -gram_mul; exact: IH.
Qed.

Lemma schatten_bound m n ds (S : 'M[R]_n) (N : network R m n ds) (J : (size ds).-tuple bool)
    (D : svd (network_map N *m S)) t :
  positive_widths ds -> schatten_powers D (count id J) t ->
  (\sum_(i < terms D) t i) ^+ (count id J).+1 / width_product R J ds <= subset_regularizer S N J.
Proof.
move=> widths /(schatten_paths (size_tuple J) erefl).
by rewrite ler_pdivr_mulr ?width_product_gt0 // mulrC -sum_paths.
Qed.

(** From two layers and rank two on, this bound is above that of Lemma 3.1. *)
Lemma schatten_exceeds_nuclear m n (M : 'M[R]_(m, n)) l t :
  schatten_powers (some_svd M) l t -> (2 <= l)%N -> (2 <= \rank M)%N ->
  nuclear M ^+ 2 < (\sum_(i < terms (some_svd M)) t i) ^+ l.+1.
Proof.
rewrite -some_svd_terms; set D := some_svd M; case: l => [|[|k]] // /all_and2 [t0 tE] _ many.
(* With T the sum of the t i, each sigma i is below t i times the root of T^(l - 1). *)
set T := \sum_(i < _) t i; have T0 : 0 <= T by exact: sumr_ge0.
have tpos i : (i < terms D)%N -> 0 < t i.
  by move/some_svd_gt0/lt0r_neq0/(expf_neq0 2); rewrite -tE expf_eq0 lt_def t0 andbT.
have below (i : 'I_(terms D)) : t i < T.
  have [j ji] : exists j : 'I_(terms D), j != i.
    by case: i => [[|i] ?]; [exists (Ordinal many) | exists (Ordinal (ltnW many))].
  by rewrite /T (bigD1 i) //= (bigD1 j) //= ltr_addl ltr_paddr ?tpos ?sumr_ge0.
have rooted := sqr_sqrtr (exprn_ge0 k.+1 T0).
have each (i : 'I_(terms D)) : sigma D i < t i * Num.sqrt (T ^+ k.+1).
  rewrite -ltr_sqr ?nnegrE ?sigma_ge0 ?mulr_ge0 ?sqrtr_ge0 // -tE exprMn rooted (exprD _ 2 k.+1).
  by rewrite ltr_pmul2l ?exprn_gt0 ?tpos // ltr_expn2r.
rewrite (exprD T 2 k.+1) -rooted -exprMn ltr_sqr ?nnegrE ?mulr_ge0 ?sqrtr_ge0 ?nuclear_ge0 //.
rewrite {1}/T mulr_suml /nuclear -/D (bigD1 (Ordinal many)) // [Y in _ < Y](bigD1 (Ordinal many)) //.
by apply: ltr_le_add (each _) (ler_sum _ _) => i _; exact: ltW.
Qed.

Lemma deep_is_rank_one theta m n ds (S : 'M[R]_n) (N : network R m n ds) :
  0 < theta < 1 -> positive_widths ds -> (2 <= size ds)%N ->
  regularizer theta S N = nu theta ds * nuclear (network_map N *m S) ^+ 2 ->
  (\rank (network_map N *m S) <= 1)%N /\ (forall C, definite C -> is_root S C -> (\rank (network_map N) <= 1)%N).
Proof.
move=> rate widths deep /(lemma_3_1_equality _ _ rate widths) equal.
suff low : (\rank (network_map N *m S) <= 1)%N.
  by split=> // C pos /(root_unit pos) inv; rewrite mxrankMfree ?row_free_unit in low.
have [J some two] : exists2 J : (size ds).-tuple bool, has id J & count id J = 2%N.
  by case: (size ds) deep => [|[|k]] // _; exists [tuple of [:: true, true & nseq k false]]; rewrite //= count_nseq.
have [t powers] := schatten_powers_exist (some_svd (network_map N *m S)) (count id J).
have := schatten_bound widths powers; rewrite ((subset_equality S N widths some).2 (equal J some)).
rewrite ler_pmul2r ?invr_gt0 ?width_product_gt0 //; apply: contraTT; rewrite -ltnNge -ltNge.
by apply: schatten_exceeds_nuclear; rewrite // two.
Qed.
End Schatten.
