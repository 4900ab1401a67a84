(** With one hidden layer, the induced regularizer is its own convex envelope.
    Split the SVD of M C^1/2 evenly among the units, and rotate pairs of units until all are equal. *)
From RankProof Require Export Theorem26.

Section Shallow.
Context {R : rcfType} {m n : nat}.

(** A unit is the pair of its outgoing and incoming weights. *)
Let unit := ('cV[R]_m * 'cV[R]_n)%type.
Let map_of (s : seq unit) := \sum_(x <- s) x.1 *m x.2^T.
Let apart (x y : unit) := (dot x.1 y.1 == 0) && (dot x.2 y.2 == 0).
Let even (x : unit) := sqnorm x.2 == sqnorm x.1.
Let mix a b (x y : unit) : unit := (a *: x.1 + b *: y.1, a *: x.2 + b *: y.2).

Let apartC x y : apart x y = apart y x.
Proof. by rewrite /apart (dotC x.1) (dotC x.2). Qed.

Let mix_size a b x y : apart x y -> even x -> even y ->
  sqnorm (mix a b x y).1 = a ^+ 2 * sqnorm x.1 + b ^+ 2 * sqnorm y.1 /\ even (mix a b x y).
Proof.
rewrite /even => /andP [/eqP o1 /eqP o2] /eqP ex /eqP ey.
by rewrite /= !sqnormD !sqnormZ !dotZl !dotZr o1 o2 ex ey !mulr0 !addr0.
Qed.

Let mix_map a b x y s : a ^+ 2 + b ^+ 2 = 1 ->
  map_of [:: mix a b x y, mix (- b) a x y & s] = map_of [:: x, y & s].
Proof.
move=> circle; rewrite /map_of !big_cons !addrA; congr (_ + _); apply/matrixP => i j.
by rewrite !(mxE, big_ord1) -[RHS]mul1r -circle; by_ring.
Qed.

Let rotation (p q mu : R) : (p - mu) * (q - mu) <= 0 ->
  exists a b : R, a ^+ 2 + b ^+ 2 = 1 /\ a ^+ 2 * p + b ^+ 2 * q = mu.
Proof.
have [<-|pq] := eqVneq p q => between.
  have /subr0_eq -> : p - mu = 0 by apply/eqP; rewrite -sqrf_eq0 eq_le between sqr_ge0.
  by exists 1, 0; split; by_ring.
have gap : p - q != 0 by rewrite subr_eq0.
rewrite -oppr_ge0 in between.
have share e : 0 <= (e ^+ 2 - (p - mu) * (q - mu)) / (p - q) ^+ 2.
  exact: divr_ge0 (addr_ge0 (sqr_ge0 _) between) (sqr_ge0 _).
have := sqr_sqrtr (share (q - mu)); have := sqr_sqrtr (share (p - mu)).
set b := Num.sqrt _; set a := Num.sqrt _ => b2 a2.
by exists a, b; rewrite a2 b2; split; by_field.
Qed.

Let levelled mu d (s : seq unit) : size s = d -> pairwise apart s -> all even s ->
  \sum_(x <- s) (sqnorm x.1 - mu) = 0 ->
  exists s', [/\ size s' = d, map_of s' = map_of s & all (fun x => (sqnorm x.1 == mu) && even x) s'].
Proof.
elim: d s => [|d IH] [|x s] //=; first by exists [::].
move=> [sd] /andP [xs ss] /andP [ex es]; rewrite big_cons => total.
have [xmu|xmu] := eqVneq (sqnorm x.1) mu.
  have [|s' [sd' same level]] := IH s sd ss es; first by rewrite xmu subrr add0r in total.
  by exists (x :: s'); rewrite /= sd' xmu eqxx ex /map_of !big_cons [\sum_(_ <- s') _]same.
have /hasP [y ys /rotation [a [b [circle hit]]]] :
    has (fun y : unit => (sqnorm x.1 - mu) * (sqnorm y.1 - mu) <= 0) s.
  apply: contraR xmu => /hasPn none; rewrite -subr_eq0 -sqrf_eq0 eq_le sqr_ge0 andbT expr2.
  rewrite {2}(canRL (addrK _) total) sub0r mulrN oppr_le0 mulr_sumr big_seq sumr_ge0 // => y /none.
  by rewrite -ltNge => /ltW.
case/splitPr: ys sd xs ss es total => s1 s2.
rewrite size_cat /= addnS -size_cat !all_cat pairwise_cat allrel_consr big_cat big_cons /=.
move=> sd /and3P [xs1 xy xs2] /and4P [/andP [s1y s12] ss1 ys2 ss2] /and3P [es1 ey es2] total.
have [size1 even1] := mix_size a b xy ex ey; have [size2 even2] := mix_size (- b) a xy ex ey.
have stays z : apart x z -> apart y z -> apart (mix (- b) a x y) z.
  move=> /andP [/eqP x1 /eqP x2] /andP [/eqP y1 /eqP y2].
  by rewrite /apart /= !dotDl !dotZl x1 x2 y1 y2 !mulr0 addr0 eqxx.
have [|||s' [sd' same level]] := IH (mix (- b) a x y :: s1 ++ s2) sd.
- rewrite pairwise_cons pairwise_cat all_cat s12 ss1 ss2 !andbT; apply/andP; split; apply/allP => z zs.
    by rewrite stays ?(allP xs1) // apartC (allP s1y).
  by rewrite stays ?(allP xs2) ?(allP ys2).
- by rewrite /= all_cat even2 es1.
- rewrite big_cons big_cat size2 -[RHS]total sqrrN /=; move: (\sum_(_ <- s1) _) (\sum_(_ <- s2) _) => t1 t2.
  by rewrite -hit (canRL (addrK _) circle); by_ring.
exists (mix a b x y :: s'); split; first by rewrite /= sd'.
  transitivity (map_of [:: mix a b x y, mix (- b) a x y & s1 ++ s2]).
    by rewrite /map_of big_cons [RHS]big_cons; congr (_ + _).
  by rewrite mix_map // /map_of !(big_cons, big_cat) /=; congr (_ + _); rewrite addrCA.
by apply/andP; rewrite size1 hit eqxx.
Qed.

Lemma level_factors d (X : 'M[R]_(m, n)) : (0 < d)%N -> (\rank X <= d)%N ->
  exists (U : 'M_(m, d)) (V : 'M_(d, n)),
    U *m V = X /\ forall i, sqnorm (col i U) = nuclear X / d%:R /\ sqnorm (row i V) = nuclear X / d%:R.
Proof.
rewrite -some_svd_terms; set D := some_svd X => d0 few.
pose half i : unit := (Num.sqrt (sigma D i) *: left_vector D i, Num.sqrt (sigma D i) *: right_vector D i).
have inner i j : dot (half i).1 (half j).1 = (i == j)%:R * sigma D i /\ dot (half i).2 (half j).2 = (i == j)%:R * sigma D i.
  rewrite /= !dotZl !dotZr !mulrA; have [ir|/sigma_past ->] := ltnP i (terms D); last first.
    by rewrite sqrtr0 !mul0r mulr0.
  have [<-|ij] := eqVneq i j.
    by rewrite left_orthonormal ?right_orthonormal // eqxx -expr2 sqr_sqrtr ?sigma_ge0 // mulrC.
  have [jr|/sigma_past ->] := ltnP j (terms D); last by rewrite sqrtr0 mulr0 !mul0r.
  by rewrite left_orthonormal ?right_orthonormal // (negPf ij) mulr0 mul0r.
have padded (V : zmodType) (F : nat -> V) : (forall i, sigma D i = 0 -> F i = 0) ->
    \sum_(i <- iota 0 d) F i = \sum_(i < terms D) F i.
  move=> F0; rewrite -{1}[d]subn0 big_mkord (big_ord_widen d F few) [RHS]big_mkcond.
  by apply: eq_bigr => i _; case: ltnP => // /sigma_past /F0.
have [||||s [sd same level]] := @levelled (nuclear X / d%:R) d [seq half i | i <- iota 0 d].
- by rewrite size_map size_iota.
- rewrite pairwise_map; have := iota_uniq 0 d; rewrite uniq_pairwise; apply: sub_pairwise => i j /= /negPf ij.
  by rewrite /apart; case: (inner i j) => -> ->; rewrite ij mul0r eqxx.
- by rewrite all_map; apply/allP => i _; rewrite /= /even /sqnorm; case: (inner i i) => -> ->.
- rewrite big_map sumrB; under eq_bigr do rewrite /sqnorm (inner _ _).1 eqxx mul1r.
  by rewrite padded // -{1}[d]subn0 sumr_const_nat subn0 -mulr_natr mulfVK ?subrr // pnatr_eq0 -lt0n.
pose U := \matrix_(i < d) (nth (0, 0) s i).1^T; pose V := \matrix_(i < d) (nth (0, 0) s i).2^T.
exists U^T, V; split=> [|i]; last first.
  rewrite -tr_row !rowK !sqnorm_tr; have /(all_nthP (0, 0)) /(_ i) := level.
  by rewrite sd => /(_ (ltn_ord i)) /andP [/eqP <- /eqP].
transitivity (map_of s).
  by rewrite sum_outer /map_of (big_nth (0, 0)) sd big_mkord; apply: eq_bigr => i _; rewrite -tr_row !rowK trmxK.
rewrite same /map_of big_map [RHS](svd_sum D) -(padded _ (fun i => sigma D i *: (left_vector D i *m (right_vector D i)^T))).
  by apply: eq_bigr => i _; rewrite /= [_^T]linearZ /= -scalemxAl -scalemxAr scalerA -expr2 sqr_sqrtr ?sigma_ge0.
by move=> i ->; rewrite scale0r.
Qed.

Lemma shallow_is_tight theta d (C S : 'M[R]_n) (M : 'M[R]_(m, n)) :
  0 < theta <= 1 -> (0 < d)%N -> definite C -> is_root S C -> (\rank M <= d)%N ->
  induced theta [:: d] S M (lambda theta / d%:R * nuclear (M *m S) ^+ 2).
Proof.
move=> rate d0 pos /(root_unit pos) inv few; have widths : positive_widths [:: d] by rewrite /= d0.
have [U [V [UV level]]] := level_factors d0 (leq_trans (mxrankM_maxl M S) few).
have nuE : lambda theta / d%:R = nu theta [:: d] by rewrite /nu big_seq1 addrC addKr.
rewrite nuE; apply: (@induced_tight _ _ _ _ _ _ rate widths _ (Layer (V *m invmx S) (Last U))).
  by rewrite /= mulmxA UV mulmxK.
rewrite regularizer_gram dotDl dotNl -sqnorm_mul /= dot_conjugated -gram_mul -(mulmxA U) mulmxKV //.
rewrite dotDl -sqnorm_mul addrC addKr dotZl dot_diagonal -nuE.
rewrite (eq_bigr (fun=> (nuclear (M *m S) / d%:R) ^+ 2)) => [|i _].
  by rewrite sumr_const card_ord -mulr_natr; apply: ler_by (lexx 0) _; by_field; rewrite pnatr_eq0 -lt0n.
by rewrite -{2}[U]trmxK -!sqnorm_row -tr_col sqnorm_tr; case: (level i) => -> ->.
Qed.
End Shallow.
