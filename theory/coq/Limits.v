(** Limits of matrices along an ultrafilter, over the real numbers. This is the form of compactness that
    Lemma A.2 needs. It rests on MathComp's analysis library, and so on its classical axioms. *)
From RankProof Require Export Definitions.
From mathcomp Require Export boolp classical_sets reals topology normedtype.
Export numFieldNormedType.Exports.
Local Open Scope classical_set_scope.

Section Limits.
Context {R : realType} {T : Type} (F : set (set T)) {ultra : UltraFilter F}.

Definition tends m n (A : T -> 'M[R]_(m, n)) (L : 'M[R]_(m, n)) :=
  forall i j, (fun t => A t i j : R) @ F --> (L i j : R).

Lemma limit_ext (f g : T -> R) (l : R) : (forall t, f t = g t) -> g @ F --> l -> f @ F --> l.
Proof. by move/funext ->. Qed.

Lemma limit_sum I (s : seq I) (f : I -> T -> R) (l : I -> R) :
  (forall i, f i @ F --> l i) -> (fun t => \sum_(i <- s) f i t) @ F --> (\sum_(i <- s) l i : R).
Proof.
move=> each; elim: s => [|i s IH]; rewrite ?big_nil ?big_cons.
  by apply: limit_ext (cvg_cst _) => t; rewrite big_nil.
by apply: limit_ext (cvgD (each i) IH) => t; rewrite big_cons.
Qed.

Lemma tends_const m n (L : 'M[R]_(m, n)) : tends (fun=> L) L.
Proof. by move=> i j; exact: cvg_cst. Qed.

Lemma tends_add m n (A B : T -> 'M_(m, n)) K L : tends A K -> tends B L -> tends (fun t => A t + B t) (K + L).
Proof. by move=> a b i j; rewrite mxE; apply: limit_ext (cvgD (a i j) (b i j)) => t; rewrite mxE. Qed.

Lemma tends_scale m n c (A : T -> 'M_(m, n)) L : tends A L -> tends (fun t => c *: A t) (c *: L).
Proof. by move=> a i j; rewrite mxE; apply: limit_ext (cvgM (cvg_cst c) (a i j)) => t; rewrite mxE. Qed.

Lemma tends_tr m n (A : T -> 'M_(m, n)) L : tends A L -> tends (fun t => (A t)^T) L^T.
Proof. by move=> a i j; rewrite mxE; apply: limit_ext (a j i) => t; rewrite mxE. Qed.

Lemma tends_mul m n p (A : T -> 'M_(m, n)) (B : T -> 'M_(n, p)) K L :
  tends A K -> tends B L -> tends (fun t => A t *m B t) (K *m L).
Proof.
move=> a b i j; rewrite mxE.
by apply: limit_ext (limit_sum (fun k => cvgM (a i k) (b k j))) => t; rewrite mxE.
Qed.

Lemma tends_diagonal n (A : T -> 'M_n) L : tends A L -> tends (fun t => diagonal_part (A t)) (diagonal_part L).
Proof.
move=> a i j; rewrite !mxE -mulr_natr.
by apply: limit_ext (cvgM (a i i) (cvg_cst _)) => t; rewrite !mxE /= mulr_natr.
Qed.

Lemma tends_dot m n (A : T -> 'M_(m, n)) L C : tends A L -> (fun t => dot (A t) C) @ F --> (dot L C : R).
Proof. by move=> a; apply: limit_sum => i; apply: limit_sum => j; exact: cvgM (a i j) (cvg_cst _). Qed.

Lemma limit_le (f : T -> R) (l c : R) : f @ F --> l -> F [set t | f t <= c] -> l <= c.
Proof. by move=> fl below; exact: (closed_cvg _ (@closed_le _ c) below _ fl). Qed.

Lemma tends_unique m n (A : T -> 'M_(m, n)) L M : tends A L -> (forall t, A t = M) -> L = M.
Proof.
move=> a /funext AM; apply/matrixP => i j; have := a i j; rewrite AM => lim.
exact: (cvg_unique (@Rhausdorff R) lim (cvg_cst _)).
Qed.

(** Bolzano and Weierstrass: a bounded family has a limit. *)
Lemma bounded_tends m n (A : T -> 'M[R]_(m, n)) c : (forall t, sqnorm (A t) <= c) -> exists L, tends A L.
Proof.
move=> small; suff /choice [l lim] : forall k, exists l : R, (fun t => A t k.1 k.2 : R) @ F --> l.
  by exists (\matrix_(i, j) l (i, j)) => i j; rewrite mxE; exact: (lim (i, j)).
case=> i j /=; have box t : `|A t i j| <= Num.sqrt c.
  rewrite -sqrtr_sqr ler_wsqrtr //; apply: le_trans (small t).
  have := @bessel _ _ _ 1 (fun=> delta_mx i j) _ (A t); rewrite big_ord1 dot_delta; apply.
  by case=> // -[] // _ _; rewrite dot_delta mxE !eqxx.
have [|l [_ cluster]] := @segment_compact R (- Num.sqrt c) (Num.sqrt c) ((fun t => A t i j : R) @ F) _.
  by apply: (@filterE _ F) => t /=; rewrite in_itv /= -ler_norml.
exists l => U near; have [//|out] := in_ultra_setVsetC [set t | U (A t i j)] ultra.
by have [x []] := cluster (~` U) U out near.
Qed.
End Limits.
