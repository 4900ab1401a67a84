(** Lemma 1 and the gradients of the penalties, as generated goals spell them. There, layers count from 1. *)
From RankProof Require Import Theorem1.
From RankProof Require Export Reals Spellings.
From mathcomp Require Import boolp classical_sets.

Section Derivatives.
Context {R : realType}.

Lemma gradient_atE m n (f : 'M[R]_(m, n) -> R) X G : has_gradient f X G -> gradient_at f X = G.
Proof. by move=> slope; apply: xget_unique => // H /gradient_unique; apply. Qed.

Lemma derivative_atE (f : R -> R) t v : has_derivative f t v -> derivative_at f t = v.
Proof. by move=> slope; apply: xget_unique => // w /derivative_unique; apply. Qed.

Lemma velocity_atE m n (X : R -> 'M[R]_(m, n)) t V : has_velocity X t V -> velocity_at X t = V.
Proof. by move=> moves; apply/matrixP => i j; rewrite mxE (derivative_atE (moves i j)). Qed.

Lemma own_gradient m n (f : 'M[R]_(m, n) -> R) X : is_differentiable f -> has_gradient f X (gradient f X).
Proof. by move/(_ X); exact: xgetPex. Qed.

Lemma vecE m n (A : 'M[R]_(m, n)) : stacked_columns (n * m) A = vec A.
Proof. by apply/colP => k; rewrite !mxE -entryE. Qed.

Lemma as_power (x p : R) : x != 0 \/ p != 0 -> real_power x p = power x p.
Proof. by rewrite /real_power /power; case=> /negPf ->. Qed.
End Derivatives.

Section Flow.
Context {R : realType}.
Variables (d : nat -> nat) (N : nat).
Notation layers := (Laws.layers d).

Lemma layersE (F : forall j, 'M[R]_(d j, d j.-1)) V a b :
  (forall j, (j < b)%N -> F j.+1 = V j) -> layers F a b = Lemma1.layers V a b.
Proof. by elim: b => //= b IH same; rewrite same // IH // => j /ltnW; exact: same. Qed.

Variables W S : forall j, 'M[R]_(d j, d j.-1).
Let V j := W j.+1.
Let plain a b : layers W a b = Lemma1.layers V a b. Proof. exact: layersE. Qed.

Lemma layers_swapped j (X : 'M_(d j.+1, d j)) : (j < N)%N ->
  layers (with_member W j.+1 X) 0 N = layers W j.+1 N *m X *m layers W 0 j.
Proof.
move=> jN; rewrite (@layersE _ (fun i => with_member W j.+1 X i.+1)) // -(layers_split _ jN) !plain.
rewrite {2}/with_member eqxx conform_mx_id; congr (_ *m _ *m _).
  by elim: (N) => //= b ->; case: ifP => // jb; rewrite /with_member eqSS gtn_eqF.
by rewrite -plain; apply/esym/layersE => i ij; rewrite /with_member eqSS ltn_eqF.
Qed.

(** The product after the time t, when each layer moves against its scaled gradient of f. *)
Definition moved (f : 'M[R]_(d N, d 0%N) -> R) (t : R) := layers (fun j => W j + t *: - Meanings.hadamard (S j)
  (gradient_at (fun X : 'M_(d j, d j.-1) => f (layers (with_member W j X) 0 N)) (W j))) 0 N.

Lemma moved0 f : moved f 0 = layers W 0 N.
Proof. by apply: layers_ext => j _; rewrite scale0r addr0. Qed.

Lemma moved_velocity f G : has_gradient f (layers W 0 N) G ->
  vec (velocity_at (moved f) 0) = - (preconditioner N V (fun j => S j.+1) *m vec G).
Proof.
move=> slope; pose pull j := (layers W j.+1 N)^T *m G *m (layers W 0 j)^T.
pose after (t : R) j := V j + t *: - Lemma1.hadamard (S j.+1) (pull j); have start : after 0 = V.
  by apply: functional_extensionality_dep => j; rewrite /after scale0r addr0.
have own j : (j < N)%N -> has_gradient (fun X => f (layers W j.+1 N *m X *m layers W 0 j)) (V j) (pull j).
  by move=> jN; apply: gradient_factor; rewrite !plain (layers_split V jN) -plain.
have [||X [moves + _]] := @follow_trajectory _ d N f after (fun j => S j.+1) 0 G; rewrite ?start -?plain //.
  by move=> j jN; rewrite start -!plain; exists (pull j); [exact: own | exact: velocity_line].
rewrite mulNmx => <-; congr vec; apply/velocity_atE/(velocity_ext moves) => // t.
apply: layersE => j jN; congr (_ + _ *: - Lemma1.hadamard _ _); apply: gradient_atE.
by apply: gradient_ext (own j jN) _ erefl => Y; rewrite layers_swapped.
Qed.

(** Q, with its size spelled as p. *)
Definition stated_preconditioner p := \sum_(1 <= j < N.+1)
  resized p (d j.-1 * d j) ((layers W 0 j.-1)^T *t layers W j N) *m diag_mx (stacked_columns (d j.-1 * d j) (S j))^T
  *m resized (d j.-1 * d j) p (layers W 0 j.-1 *t (layers W j N)^T).

Lemma preconditionerE : stated_preconditioner (d 0%N * d N) = preconditioner N V (fun j => S j.+1).
Proof. by rewrite /stated_preconditioner big_add1 big_mkord; apply: eq_bigr => j _; rewrite !resized_id vecE !plain. Qed.

Lemma stated_flow f G : has_gradient f (layers W 0 N) G ->
  stacked_columns (d N * d 0%N) (velocity_at (moved f) 0) = - (stated_preconditioner _ *m stacked_columns (d N * d 0%N) G).
Proof. by rewrite mulnC preconditionerE !vecE; exact: moved_velocity. Qed.
End Flow.

Section Penalties.
Context {R : realType} {m n : nat}.

Lemma positive_full (M : 'M[R]_(m, n)) : (0 < m)%N -> (0 < n)%N -> (forall i : 'I_(minn m n), 0 < singular M i) -> full_rank M.
Proof.
move=> m0 n0 pos; have last : ((minn m n).-1 < minn m n)%N by lia.
have := pos (Ordinal last); have := rank_le_min M; rewrite singular_gt0 /full_rank -mxrank_eq0 [nat_of_ord _]/=.
by move: (\rank M) => r *; split; lia.
Qed.

(** The weights a are held at the singular values of M. *)
Lemma weighted_gradient (a : R -> R) kappa e (M : 'M[R]_(m, n)) (D : svd M) : full_rank M -> largest_first D ->
  let total := \sum_(i < minn m n) a (singular M i) * power (singular M i) kappa in
  has_gradient (fun X => \sum_(i < minn m n) a (singular M i) * power (singular X i) kappa * power (norm X) e) M
    (\sum_(i < terms D) (power (norm M) e * (a (sigma D i) * kappa * power (sigma D i) kappa / sigma D i)
      + total * (e * power (norm M) e / norm M ^+ 2) * sigma D i) *: (left_vector D i *m (right_vector D i)^T)).
Proof.
move=> full sorted total; pose slope s := power (norm M) e * (a s * kappa * power s kappa / s).
apply: (@spectral_gradient _ _ _ _ M D slope _ sorted); first by rewrite /slope invr0 !mulr0.
pose l (i : 'I_(minn m n)) X := slope (singular M i) * (singular (M + X) i - singular M i)
  + a (singular M i) * power (singular M i) kappa * (e * power (norm M) e / norm M ^+ 2 * dot M X).
apply: (expansion_ext (k := fun X => \sum_i l i X) _ (fun=> erefl) erefl); last first.
  by move=> X; rewrite big_split -mulr_suml /= -/total; congr (_ + _); by_ring.
apply: expansion_sum => i; have each := expansion_comp (power_derivative kappa (full_singular i full)) (singular_expands M i).
apply: expansion_ext (expansion_mul (expansion_mul (expansion_const _ (a (singular M i))) each) (norm_power_expands e full.1)) _ _ _ => // X.
by rewrite /l /slope; move: (_ * dot M X) (_ - _) (singular M i)^-1 => x y z; by_ring.
Qed.
End Penalties.
