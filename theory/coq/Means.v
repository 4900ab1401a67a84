(** Linear means, and the moments of a Bernoulli mask. *)
From RankProof Require Export Definitions.

Section Means.
Context {R : rcfType}.

Section Linear.
Variables (T : Type) (E : (T -> R) -> R).
Hypothesis Elin : linear_mean E.

Lemma mean0 f : (forall t, f t = 0) -> E f = 0.
Proof. by move=> f0; rewrite (@Elin (-1) f f) => [|t]; rewrite ?f0; by_ring. Qed.

Lemma mean_ext g f : (forall t, f t = g t) -> E f = E g.
Proof. by move=> fg; rewrite (@Elin 0 g g) => [|t]; rewrite ?fg; by_ring. Qed.

Lemma meanD f g : E (fun t => f t + g t) = E f + E g.
Proof. by rewrite (@Elin 1 f g) => [|t]; rewrite mul1r. Qed.

Lemma meanZ a f : E (fun t => a * f t) = a * E f.
Proof. by rewrite (@Elin a f (fun=> 0)) => [|t]; rewrite ?(@mean0 (fun=> 0)) ?addr0. Qed.

Lemma mean_sum I (s : seq I) (f : I -> T -> R) :
  E (fun t => \sum_(i <- s) f i t) = \sum_(i <- s) E (f i).
Proof.
elim: s => [|i s IH]; first by rewrite big_nil mean0 // => t; rewrite big_nil.
by rewrite big_cons -IH -meanD; apply: mean_ext => t; rewrite big_cons.
Qed.

Lemma mean_dot m n (G : 'M[R]_(m, n)) F : E (fun t => dot G (F t)) = dot G (matrix_mean E F).
Proof.
by rewrite mean_sum; apply: eq_bigr => i _; rewrite mean_sum; apply: eq_bigr => j _; rewrite meanZ mxE.
Qed.

Lemma mean_sqnorm m n (W : 'M[R]_(m, n)) (x : T -> 'cV_n) :
  E (fun t => sqnorm (W *m x t)) = dot (W^T *m W) (matrix_mean E (fun t => x t *m (x t)^T)).
Proof. by rewrite -mean_dot; apply: mean_ext => t; rewrite sqnorm_mul. Qed.
End Linear.
Arguments mean_ext {T E} Elin g {f}.

Lemma dot_diagonal n (G S : 'M[R]_n) : dot (diagonal_part G) S = \sum_i G i i * S i i.
Proof.
apply: eq_bigr => i _; rewrite -(sum_delta i (fun j => G i i * S i j)); apply: eq_bigr => j _.
by rewrite !mxE eq_sym; by_ring.
Qed.

Lemma dot_diagonalC n (G S : 'M[R]_n) : dot (diagonal_part G) S = dot G (diagonal_part S).
Proof. by rewrite (dotC G) !dot_diagonal; apply: eq_bigr => i _; rewrite mulrC. Qed.

(** What a random mask does to a linear and to a quadratic form depends on its moments alone. *)
Section Moments.
Variables (d : nat) (P : ('rV[R]_d -> R) -> R).
Hypothesis Elin : linear_mean P.

Lemma masked_linear a : (forall i, P (fun b => b 0 i) = a) ->
  forall p (Y Z : 'M_(d, p)), P (fun b => dot Y (diag_mx b *m Z)) = a * dot Y Z.
Proof.
move=> first p Y Z; rewrite (mean_dot Elin) -dotZr; congr (dot _ _); apply/matrixP => i j.
rewrite !mxE mulrC -(first i) -(meanZ Elin).
by apply: (mean_ext Elin) => b; rewrite mul_diag_mx mxE mulrC.
Qed.

Lemma masked_quadratic a c : (forall i j, P (fun b => b 0 i * b 0 j) = a + c * (i == j)%:R) ->
  forall p G (Z : 'M_(d, p)), P (fun b => dot G ((diag_mx b *m Z) *m (diag_mx b *m Z)^T))
    = a * dot G (Z *m Z^T) + c * dot (diagonal_part G) (Z *m Z^T).
Proof.
move=> second p G Z; rewrite (mean_dot Elin) dot_diagonalC -!dotZr -dotDr; congr (dot _ _).
apply/matrixP => i j; rewrite mxE.
rewrite (mean_ext Elin (fun b => (Z *m Z^T) i j * (b 0 i * b 0 j))) => [|b].
  by rewrite (meanZ Elin) second; move: (Z *m Z^T) => S; rewrite !mxE; case: eqP => [->|_] /=; by_ring.
by rewrite gram_mul; move: (Z *m Z^T) => S; rewrite tr_diag_mx mul_mx_diag mul_diag_mx !mxE; by_ring.
Qed.
End Moments.

Section Bernoulli.
Variables (theta : R) (d : nat).

Lemma mask_linear : linear_mean (@mask_mean R theta d).
Proof. by move=> a f g h E; rewrite mulr_sumr -big_split; apply: eq_bigr => b _ /=; rewrite E; by_ring. Qed.

(** All units of A are kept with probability theta^|A|. *)
Lemma mask_product (A : {set 'I_d}) : mask_mean theta (fun b => \prod_(i in A) b 0 i) = theta ^+ #|A|.
Proof.
pose F i (x : bool) := (if x then theta else 1 - theta) * (if i \in A then x%:R else 1).
transitivity (\prod_i \sum_x F i x).
  rewrite bigA_distr_bigA; apply: eq_bigr => b _; rewrite big_split [X in _ * X]big_mkcond /=.
  by congr (_ * _); apply: eq_bigr => i _; rewrite mxE.
rewrite -prodr_const [RHS]big_mkcond; apply: eq_bigr => i _.
by rewrite big_bool /F /=; case: ifP => _; by_ring.
Qed.

Lemma mask_const c : @mask_mean R theta d (fun=> c) = c.
Proof.
have := mask_product set0; rewrite cards0 expr0 => total.
rewrite -[RHS]mulr1 -total -(meanZ mask_linear).
by apply: (mean_ext mask_linear) => b; rewrite big_set0 mulr1.
Qed.

Lemma mask_first (i : 'I_d) : mask_mean theta (fun b => b 0 i) = theta.
Proof.
have := mask_product [set i]; rewrite cards1 expr1; apply: etrans.
by apply: (mean_ext mask_linear) => b; rewrite big_set1.
Qed.

Lemma mask_second (i j : 'I_d) :
  mask_mean theta (fun b => b 0 i * b 0 j) = theta ^+ 2 + (theta - theta ^+ 2) * (i == j)%:R.
Proof.
have [<-|ij] := eqVneq i j.
  rewrite mulr1 addrC subrK -[RHS](mask_first i); apply: eq_bigr => b _.
  by rewrite mxE -natrM mulnb andbb.
have := mask_product [set i; j]; rewrite cards2 ij mulr0 addr0; apply: etrans.
by apply: (mean_ext mask_linear) => b; rewrite big_setU1 ?inE //= big_set1.
Qed.
End Bernoulli.

(** The squared loss, in terms of the moments of the data. *)
Lemma loss_moments n m (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) M : linear_mean E ->
  loss E M = E (fun z => sqnorm z.2) - 2%:R * dot M (cross_moment E) + dot (M^T *m M) (input_moment E).
Proof.
move=> Elin; rewrite -(mean_sqnorm Elin) -(mean_dot Elin) -mulNr -(meanZ Elin) -!(meanD Elin).
by apply: (mean_ext Elin) => z; rewrite sqnormB dotC dot_mulr mulNr.
Qed.
End Means.
Arguments mean_ext {R T E} Elin g {f}.
Arguments mask_linear {R} theta {d}.
