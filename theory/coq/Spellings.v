(** What the spellings of generated goals are in the terms of the papers' proofs. *)
From RankProof Require Export Singular.

Section Spellings.
Context {R : rcfType}.

Lemma sqr_spectral n (x : 'cV[R]_n) : spectral x ^+ 2 = sqnorm x.
Proof. by rewrite spectral_vector sqr_norm. Qed.

Lemma row_atE m n (A : 'M[R]_(m, n)) (i : 'I_m) : row_at A i = row i A.
Proof. by apply/rowP => j; rewrite !mxE entryE. Qed.
Lemma column_atE m n (A : 'M[R]_(m, n)) (j : 'I_n) : column_at A j = col j A.
Proof. by apply/colP => i; rewrite !mxE entryE. Qed.

Lemma diagonalE n (A : 'M[R]_n) : diag_mx (diagonal A)^T = diagonal_part A.
Proof. by congr diag_mx; apply/rowP => i; rewrite !mxE. Qed.

Lemma root_is_root n (C : 'M[R]_n) : semidefinite C -> is_root (function_of (fun a : R => Num.sqrt a) C) C.
Proof. by split; [exact: root_semidefinite | exact: root_squared]. Qed.

Lemma inverse_root n (C : 'M[R]_n) : definite C ->
  function_of (fun a : R => (Num.sqrt a)^-1) C = invmx (function_of (fun a : R => Num.sqrt a) C).
Proof.
move=> pos; have [U [e [orth _ CE]]] := symmetricP pos.1; apply/esym/inverse_unique.
rewrite CE !function_of_composed // composedM // (composed1 orth); apply: composed_ext => i within.
by rewrite divff // lt0r_neq0 // sqrtr_gt0 (composed_gt0 (orthogonal_unit orth)) -?CE.
Qed.

Lemma dot_all m n (A B : 'M[R]_(m, n)) : (forall G, dot G A = dot G B) -> A = B.
Proof. by move=> same; apply/matrixP => i j; rewrite -!dot_delta dotC same dotC. Qed.

Lemma entry_past m n (A : 'M[R]_(m, n)) i j : (m <= i)%N -> entry A i j = 0.
Proof. by move=> past; rewrite /entry insubF // ltnNge past. Qed.

Lemma orthonormal_columns m r (U : 'M[R]_(m, r)) : U^T *m U = 1%:M -> orthonormal r (column_at U).
Proof.
move=> /matrixP orth i j ir jr; have := orth (Ordinal ir) (Ordinal jr); rewrite !mxE => <-.
rewrite (column_atE U (Ordinal ir)) (column_atE U (Ordinal jr)).
by apply: eq_bigr => a _; rewrite big_ord1 !mxE.
Qed.

Lemma diagonal_factor m n r (U : 'M[R]_(m, r)) (s : 'cV_r) (V : 'M_(n, r)) :
  U *m diag_mx s^T *m V^T = \sum_(i < r) entry s i 0 *: (column_at U i *m (column_at V i)^T).
Proof.
rewrite mul_mx_diag sum_outer; apply: eq_bigr => i _; rewrite !column_atE entry_vector tr_col scalemxAl.
by congr (_ *m _); apply/colP => a; rewrite !mxE mulrC.
Qed.

Lemma in_integers l r : (0 < l < r)%N -> Posz l \in integers 1 (Posz r - 1).
Proof. by move=> within; rewrite /integers ifT; [apply/mapP; exists l.-1; rewrite ?mem_iota|]; lia. Qed.

(** What a hypothesis "A = U diag(s) V^T is an SVD" stands for. *)
Lemma stated_svd m n r (A : 'M[R]_(m, n)) U (s : 'cV_r) V :
  U^T *m U = 1%:M -> V^T *m V = 1%:M -> A = U *m diag_mx s^T *m V^T ->
  (forall i, i \in index_iota 1 r.+1 -> 0 <= entry s i.-1 0) ->
  (forall i, i \in integers 1 (Posz r - 1) -> entry s (absz (i + 1)%R).-1 0 <= entry s (absz i).-1 0) ->
  exists2 D : svd A, largest_first D &
    [/\ terms D = r, sigma D = fun i => entry s i 0, left_vector D = column_at U & right_vector D = column_at V].
Proof.
move=> /orthonormal_columns oU /orthonormal_columns oV product pos falls.
have ge0 i : 0 <= entry s i 0 by case: (ltnP i r) => [ir|/entry_past ->] //; apply: (pos i.+1); rewrite mem_index_iota.
have sum := etrans product (diagonal_factor U s V).
exists (Svd ge0 (fun i => @entry_past _ _ s i 0) oU oV sum) => //= i j.
apply: (@homo_leq _ (fun i => entry s i 0) (fun a b => b <= a)) => // [b a c ab bc|l]; first exact: le_trans ab.
case: (ltnP l.+1 r) => [lr|/entry_past ->] //; have := falls (Posz l.+1); rewrite -PoszD addn1; apply.
exact: in_integers.
Qed.

Lemma layers_same d (F : forall j, 'M[R]_(d j, d j.-1)) a : layers d F a a = 1%:M.
Proof. by case: a => [|a] /=; rewrite ?ltnn pid_mx_1. Qed.
Lemma layers0 d (F : forall j, 'M[R]_(d j, d j.-1)) : layers d F 0 0 = 1%:M.
Proof. exact: layers_same. Qed.
Lemma layersS d (F : forall j, 'M[R]_(d j, d j.-1)) k : layers d F 0 k.+1 = F k.+1 *m layers d F 0 k.
Proof. by []. Qed.

Lemma layers_ext d (F G : forall j, 'M[R]_(d j, d j.-1)) a k : (forall j, (j <= k)%N -> F j = G j) -> layers d F a k = layers d G a k.
Proof. by elim: k => //= k IH same; rewrite same // IH // => j /leqW; exact: same. Qed.
End Spellings.
