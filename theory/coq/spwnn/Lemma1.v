(** Lemma 1, repaired: how the product of the layers and its singular values move. *)
From mathcomp Require Export mxtens.
From RankProof Require Export Derivatives.

Section Lemma1.
Context {R : rcfType}.

(** vec stacks columns. MathComp writes the Kronecker product as *t. *)
Definition vec m n (A : 'M[R]_(m, n)) : 'cV[R]_(n * m) := \col_k A (mxtens_unindex k).2 (mxtens_unindex k).1.
Definition hadamard m n (A B : 'M[R]_(m, n)) := \matrix_(i, j) (A i j * B i j).

Lemma vec_mul m n p q (A : 'M[R]_(m, n)) X (B : 'M_(p, q)) : vec (A *m X *m B) = (B^T *t A) *m vec X.
Proof.
apply/colP => k; rewrite !mxE (reindex (@mxtens_index p n)) /=; last first.
  by exists (@mxtens_unindex p n) => x _; rewrite (mxtens_indexK, mxtens_unindexK).
under eq_bigr do rewrite mxE mulr_suml; rewrite pair_bigA; apply: eq_bigr => -[a b] _.
by rewrite !mxE mxtens_indexK mulrC mulrA.
Qed.

Lemma vec_hadamard m n (S X : 'M[R]_(m, n)) : vec (hadamard S X) = diag_mx (vec S)^T *m vec X.
Proof. by apply/colP => k; rewrite mul_diag_mx !mxE. Qed.

(** Layers count from zero: W j is M_{j+1}, and has d j inputs. [layers W j k] is M_k ... M_{j+1}, the
    identity if j = k. So M is [layers W 0 N], and around W j stand A = [layers W j.+1 N] and B = [layers W 0 j]. *)
Fixpoint layers (d : nat -> nat) (W : forall j, 'M[R]_(d j.+1, d j)) j k : 'M[R]_(d k, d j) :=
  if k is k'.+1 then if (j <= k')%N then W k' *m layers W j k' else pid_mx (d j) else pid_mx (d j).

(** Q. *)
Definition preconditioner d N (W S : forall j, 'M[R]_(d j.+1, d j)) :=
  \sum_(j < N) let A := layers W j.+1 N in let B := layers W 0 j in
    (B^T *t A) *m diag_mx (vec (S j))^T *m (B *t A^T).

(** At the time t, each layer moves along minus S j times the gradient of L in that layer. *)
Definition layers_follow d N (L : 'M[R]_(d N, d 0%N) -> R) (W : R -> forall j, 'M[R]_(d j.+1, d j))
    (S : forall j, 'M[R]_(d j.+1, d j)) t :=
  forall j, (j < N)%N -> exists2 G,
    has_gradient (fun X => L (layers (W t) j.+1 N *m X *m layers (W t) 0 j)) (W t j) G &
    has_velocity (fun s => W s j) t (- hadamard (S j) G).

(** M moves by vec M' = - Q vec G, and each simple nonzero singular value by u_i^T M' v_i. *)
Definition trajectory m n (M : R -> 'M[R]_(m, n)) t Q (G : 'M[R]_(m, n)) :=
  exists V, [/\ has_velocity M t V, vec V = - Q *m vec G &
    forall (D : svd (M t)) i, largest_first D -> simple_nonzero (M t) i ->
      has_derivative (fun s => singular (M s) i) t (dot (left_vector D i) (V *m right_vector D i))].

Variable d : nat -> nat.
Notation weights := (forall j, 'M[R]_(d j.+1, d j)).

Lemma layers_none (W : weights) j : layers W j j = 1%:M.
Proof. by case: j => [|j] /=; rewrite ?ltnn pid_mx_1. Qed.

Lemma layers_last (W : weights) j k : (j <= k)%N -> layers W j k.+1 = W k *m layers W j k.
Proof. by move=> /= ->. Qed.

Lemma layers_first (W : weights) j k : (j < k)%N -> layers W j k = layers W j.+1 k *m W j.
Proof.
elim: k => // k IH; rewrite ltnS leq_eqVlt => /orP [/eqP <-|jk].
  by rewrite layers_last // !layers_none mulmx1 mul1mx.
by rewrite !layers_last ?(ltnW jk) // IH // mulmxA.
Qed.

Lemma layers_split (W : weights) j k : (j < k)%N -> layers W j.+1 k *m W j *m layers W 0 j = layers W 0 k.
Proof.
move=> jk; rewrite -layers_first //; elim: j jk => [_|j IH /ltnW jk]; first by rewrite layers_none mulmx1.
by rewrite layers_last // mulmxA -layers_first // IH.
Qed.

Lemma layers_velocity (W : R -> weights) (V : weights) t N :
  (forall j, (j < N)%N -> has_velocity (fun s => W s j) t (V j)) ->
  has_velocity (fun s => layers (W s) 0 N) t (\sum_(j < N) layers (W t) j.+1 N *m V j *m layers (W t) 0 j).
Proof.
elim: N => [_|N IH each]; first by rewrite big_ord0; exact: velocity_const.
apply: velocity_ext (velocity_mul (each N (ltnSn _)) (IH (fun j lt => each j (ltnW lt)))) _ _ => //.
rewrite big_ord_recr layers_none mul1mx [RHS]addrC mulmx_sumr; congr (_ + _); apply: eq_bigr => j _.
by rewrite layers_last ?mulmxA //; exact: (ltn_ord j).
Qed.

Lemma layer_velocity N L (W : R -> weights) S t G : has_gradient L (layers (W t) 0 N) G -> layers_follow L W S t ->
  forall j, (j < N)%N ->
  has_velocity (fun s => W s j) t (- hadamard (S j) ((layers (W t) j.+1 N)^T *m G *m (layers (W t) 0 j)^T)).
Proof.
move=> slope follow j jN; have [H own] := follow j jN; move: slope; rewrite -(layers_split _ jN) => /gradient_factor.
by move/(gradient_unique own) <-.
Qed.

Lemma preconditioner_vec N (W S : weights) G : preconditioner N W S *m vec G
  = vec (\sum_(j < N) let A := layers W j.+1 N in let B := layers W 0 j in A *m hadamard (S j) (A^T *m G *m B^T) *m B).
Proof.
apply/colP => k; rewrite mulmx_suml [RHS]mxE !summxE; apply: eq_bigr => j _; cbv zeta.
by rewrite -[B in B *t _^T]trmxK -!mulmxA -vec_mul -vec_hadamard -vec_mul mxE !mulmxA.
Qed.

Lemma follow_trajectory N L (W : R -> weights) S t G : has_gradient L (layers (W t) 0 N) G -> layers_follow L W S t ->
  trajectory (fun s => layers (W s) 0 N) t (preconditioner N (W t) S) G.
Proof.
move=> /layer_velocity /[apply] /layers_velocity moves; eexists; split; first exact: moves; last first.
  by move=> D i; exact: (singular_velocity moves).
under eq_bigr do rewrite mulmxN mulNmx.
by rewrite sumrN mulNmx preconditioner_vec; apply/colP => k; rewrite !mxE.
Qed.

Lemma preconditioner_semidefinite N (W S : weights) :
  (forall j a b, (j < N)%N -> 0 <= S j a b) -> semidefinite (preconditioner N W S).
Proof.
move=> S0; split=> [|x].
  by rewrite linear_sum; apply: eq_bigr => j _; rewrite /= !trmx_mul !trmx_tens !trmxK tr_diag_mx mulmxA.
rewrite mulmx_suml dot_sumr sumr_ge0 // => j _ /=; rewrite -!mulmxA dotC dot_mull trmx_tens trmxK.
move: (_ *m x) => y; rewrite mul_diag_mx; do 2![apply: sumr_ge0 => ? _].
by rewrite !mxE -mulrA mulr_ge0 ?S0 // sqr_ge0.
Qed.

Theorem lemma_1 N (L : 'M[R]_(d N, d 0%N) -> R) (W : R -> weights) (S : weights) t G :
  has_gradient L (layers (W t) 0 N) G -> layers_follow L W S t -> (forall j a b, (j < N)%N -> 0 <= S j a b) ->
  trajectory (fun s => layers (W s) 0 N) t (preconditioner N (W t) S) G /\ semidefinite (preconditioner N (W t) S).
Proof. by move=> slope follow /(preconditioner_semidefinite (W t)); split=> //; exact: follow_trajectory follow. Qed.

(** * One layer *)

(** The squared error on the seen entries. *)
Definition completion_loss m n (seen : 'I_m -> 'I_n -> bool) (target M : 'M[R]_(m, n)) :=
  \sum_a \sum_(b | seen a b) (target a b - M a b) ^+ 2.

Lemma completion_gradient m n seen (target M : 'M[R]_(m, n)) :
  has_gradient (completion_loss seen target) M (\matrix_(a, b) ((seen a b)%:R * (2%:R * (M a b - target a b)))).
Proof.
apply/gradientP; apply: expansion_sum => a.
apply: (expansion_ext (g := fun X => \sum_b _) (b := \sum_b _) _ (fun X => big_mkcond _ _) (big_mkcond _ _) (fun=> erefl)).
apply: expansion_sum => b; rewrite mxE; case: (seen a b); last first.
  by apply: expansion_ext (expansion_const _ 0) _ _ _ => // X; rewrite !mul0r.
have /gradientP entry : has_gradient (fun X : 'M[R]_(m, n) => target a b - X a b) M (- delta_mx a b).
  by apply: negligible_ext (negligible0 _) _ => X; rewrite dotNl dotC dot_delta mxE; by_ring.
by apply: expansion_ext (expansion_mul entry entry) _ _ _ => // X; rewrite dotNl dotC dot_delta /=; by_ring.
Qed.

Theorem depth_one seen target (W : R -> weights) (S : weights) t :
  preconditioner 1 (W t) S = diag_mx (vec (S 0%N))^T /\
  (layers_follow (N := 1) (completion_loss seen target) W S t ->
   forall a b, ~~ seen a b -> has_derivative (fun s => layers (W s) 0 1 a b) t 0).
Proof.
split=> [|/(layer_velocity (completion_gradient _ _ _)) /(_ 0%N isT) moves a b /negPf hidden].
  have one m n : (1%:M : 'M[R]_m) *t (1%:M : 'M_n) = 1%:M.
    apply/matrixP => i j; case: (mxtens_indexP i) => a b; case: (mxtens_indexP j) => a' b'.
    by rewrite tensmxE !mxE (can_eq (@mxtens_indexK _ _)) -natrM mulnb.
  by rewrite /preconditioner big_ord1 !layers_none !trmx1 one mul1mx mulmx1.
apply: negligible_ext (moves a b) _ => h; rewrite !layers_none !trmx1 mul1mx mulmx1.
have single s : layers (W s) 0 1 = W s 0%N by rewrite layers_last // layers_none mulmx1.
by rewrite !single !mxE hidden /=; by_ring.
Qed.
End Lemma1.
