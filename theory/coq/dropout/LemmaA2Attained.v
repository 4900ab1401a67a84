(** Lemma A.2, part 2: some network attains the induced regularizer. The paper's compact set is too small.
    Here every network is rescaled until its hidden layers have rows of norm at most one, and then the
    regularizer bounds the last layer. *)
From RankProof Require Export LemmaA2 Limits.
Local Open Scope classical_set_scope.

Section Attained.
Context {R : realType} {m : nat}.
Variable theta : R.

Fixpoint within (c : R) n ds (N : network R m n ds) : Prop :=
  match N with Last _ W => sqnorm W <= c | Layer _ d _ W rest => sqnorm W <= d%:R /\ within c rest end.

Lemma rescale_within c n ds (N : network R m n ds) p (A : 'M_(n, p)) :
  dot (subset_gram N (nseq (size ds) true)) (A *m A^T) <= c ->
  exists K : network R m p ds,
    [/\ network_map K = network_map N *m A, gram theta K = A^T *m gram theta N *m A & within c K].
Proof.
elim: N p A => [? W|? d ds' W N IH] p A /=.
  by rewrite -sqnorm_mul => small; exists (Last (W *m A)); rewrite /= trmx_mul !mulmxA.
rewrite dot_conjugated -gram_mul row_sizes_form => /IH [K [map same small]].
have [B WA rows] := unit_rows (W *m A); exists (Layer B K); split=> //=.
  by rewrite map -!mulmxA -WA.
rewrite [RHS](_ : _ = (W *m A)^T *m (gram theta N + lambda theta *: diagonal_part (gram theta N)) *m (W *m A)).
  rewrite [in RHS]WA same /row_sizes; move: (\row_i _) (gram theta N) => s G.
  rewrite trmx_mul !mulmxA -!(mulmxA B^T); congr (_ *m (_ *m _)); rewrite !tr_diag_mx !mul_mx_diag !mul_diag_mx.
  by apply/matrixP => i j; rewrite !mxE; case: eqP => [->|_] /=; by_ring.
by rewrite trmx_mul !mulmxA.
Qed.

Let parts n ds (N : network R m n ds) :=
  match N in network _ _ n ds return if ds is d :: ds' then 'M[R]_(d, n) * network R m d ds' else 'M[R]_(m, n)
  with Last _ W => W | Layer _ _ _ W rest => (W, rest) end.

Let joined n ds (N : network R m n ds) :
  (match ds return network R m n ds -> Prop with
   | [::] => fun N => N = Last (parts N) | _ :: _ => fun N => N = Layer (parts N).1 (parts N).2 end) N.
Proof. by case: N. Qed.

Lemma limit_network T (F : set (set T)) (ultra : UltraFilter F) c ds n (N : T -> network R m n ds) :
  (forall t, within c (N t)) -> exists L : network R m n ds,
  tends F (fun t => network_map (N t)) (network_map L) /\ tends F (fun t => gram theta (N t)) (gram theta L).
Proof.
elim: ds n N => [|d ds IH] n N; rewrite (funext (fun t => joined (N t)) : N = _) /= => small.
  have [W lim] := bounded_tends (F := F) small; exists (Last W); split=> //.
  exact: tends_mul (tends_tr lim) lim.
have [W lim] := bounded_tends (F := F) (fun t => (small t).1).
have [L [map form]] := IH _ _ (fun t => (small t).2).
exists (Layer W L); split; first exact: tends_mul map lim.
exact: tends_mul (tends_mul (tends_tr lim) (tends_add form (tends_scale (tends_diagonal form)))) lim.
Qed.

Lemma factorization r ds (P : 'M[R]_(m, r)) n (Q : 'M_(r, n)) :
  all (fun d => r <= d)%N ds -> exists N : network R m n ds, network_map N = P *m Q.
Proof.
elim: ds n Q => [|d ds IH] n Q; first by exists (Last (P *m Q)).
case/andP => fits /(IH d (pid_mx r)) [N map]; exists (Layer (pid_mx r *m Q) N).
by rewrite /= map -mulmxA (mulmxA _ _ Q) pid_mx_id // pid_mx_1 mul1mx.
Qed.

Hypothesis rate : 0 < theta < 1.

Let terms_ge0 n ds S (N : network R m n ds) J : 0 <= lambda theta ^+ count id J * subset_regularizer S N J.
Proof. by rewrite mulr_ge0 ?exprn_ge0 ?(ltW (lambda_gt0 rate)) // sumr_ge0 // => t _; exact: sqr_ge0. Qed.

Let last_layer n ds S (N : network R m n ds) :
  dot (subset_gram N (nseq (size ds) true)) (S *m S^T)
  <= (regularizer theta S N + sqnorm (network_map N *m S)) / lambda theta ^+ size ds.
Proof.
rewrite ler_pdivl_mulr ?exprn_gt0 ?lambda_gt0 // regularizer_gram dotDl dotNl -sqnorm_mul subrK.
rewrite -sum_subset_grams (bigD1 [tuple of nseq (size ds) true]) //= count_nseq mul1n mulrC ler_addl.
by apply: sumr_ge0 => J _; rewrite -sum_paths terms_ge0.
Qed.

Lemma lemma_a2_attained n ds (C S : 'M[R]_n) (M : 'M[R]_(m, n)) :
  definite C -> is_root S C -> all (fun d => \rank M <= d)%N ds ->
  exists2 N : network R m n ds, network_map N = M & induced theta ds S M (regularizer theta S N).
Proof.
move=> pos /(root_unit pos) inv /(factorization (col_base M) (row_base M)) [N0]; rewrite mulmx_base => map0.
pose c := (regularizer theta S N0 + sqnorm (M *m S)) / lambda theta ^+ size ds.
pose T := {K : network R m n ds | network_map K = M *m S /\ within c K}.
pose cost (K : network R m n ds) := dot (gram theta K - (M *m S)^T *m (M *m S)) 1%:M.
have costE (N K : network R m n ds) : network_map N = M -> gram theta K = S^T *m gram theta N *m S ->
    cost K = regularizer theta S N.
  move=> map same; rewrite regularizer_gram map -[S in S *m S^T]mulmx1 gram_mul trmx1 mulmx1 -dot_conjugated.
  by rewrite /cost same mulmxBr mulmxBl trmx_mul !mulmxA.
(* Every network is matched or beaten by a bounded one. *)
have beaten (N : network R m n ds) : network_map N = M -> exists t : T, cost (sval t) <= regularizer theta S N.
  wlog low : N / regularizer theta S N <= regularizer theta S N0 => [wlog map|map].
    have [|/ltW high] := lerP (regularizer theta S N) (regularizer theta S N0); first by move/wlog; apply.
    by have [t le] := wlog N0 (lexx _) map0; exists t; exact: le_trans high.
  have [|K [mapK same small]] := @rescale_within c _ _ N _ S.
    apply: le_trans (last_layer S N) _.
    by rewrite map ler_pmul2r ?invr_gt0 ?exprn_gt0 ?lambda_gt0 // ler_add2r.
  by rewrite map in mapK; exists (exist _ K (conj mapK small)); rewrite /= (costE N).
(* Follow the bounded networks downhill, along an ultrafilter. *)
pose downhill := filter_from setT (fun s : T => [set t : T | cost (sval t) <= cost (sval s)]).
have /ultraFilterLemma [F [ultra finer]] : ProperFilter downhill.
  apply: filter_from_proper => [|s _]; last by exists s => /=.
  apply: filter_fromT_filter => [|s t]; first by have [t _] := beaten N0 map0; exists t.
  have [le|/ltW le] := lerP (cost (sval s)) (cost (sval t)); [exists s | exists t] => u /= low.
    by split=> //; exact: le_trans le.
  by split=> //; exact: le_trans le.
have [L [mapL formL]] := limit_network ultra (fun t : T => (svalP t).2).
have {}mapL := tends_unique (ultra := ultra) mapL (fun t : T => (svalP t).1).
have [|N] := @turned_network _ _ theta _ _ L 1%:M (invmx S); first by rewrite trmx1 mulmx1.
rewrite mul1mx mapL mulmxK // => map same; exists N => //.
split=> [_ [K mapK ->]|s lower]; last by apply: lower; exists N.
rewrite -(costE N L) //; last by rewrite same !mulmxA mulmxKV // -trmx_mul mulVmx // trmx1 mul1mx.
have [s better] := beaten K mapK; apply: le_trans better.
apply: (@limit_le _ _ F ultra (fun t => cost (sval t))).
  by apply: tends_dot; apply: tends_add formL _; exact: tends_const.
by apply: finer; exists s.
Qed.
End Attained.
