(** Gradient flow keeps layers balanced, and then speeds up large singular values, the more so the deeper it is. *)
From RankProof Require Export Lemma1 Powers.

Section MatrixPowers.
Context {R : rcfType}.

Definition matrix_power n (P : 'M[R]_n) k := iter k (mulmx P) 1%:M.

Lemma power_shift m n (A : 'M[R]_(m, n)) k : A *m matrix_power (A^T *m A) k *m A^T = matrix_power (A *m A^T) k.+1.
Proof.
elim: k => [|k IH]; first by rewrite /= !mulmx1.
by rewrite -[RHS]/(A *m A^T *m matrix_power (A *m A^T) k.+1) -IH /= !mulmxA.
Qed.

Lemma power_eigen n (P : 'M[R]_n) (x : 'cV_n) s k : P *m x = s *: x -> matrix_power P k *m x = s ^+ k *: x.
Proof.
by move=> eigen; elim: k => [|k IH]; rewrite /= ?mul1mx ?scale1r // -mulmxA IH -scalemxAr eigen scalerA exprSr.
Qed.

Lemma power_adjoint n (P : 'M[R]_n) (x y : 'cV_n) k : P^T = P ->
  dot (matrix_power P k *m x) y = dot x (matrix_power P k *m y).
Proof.
move=> sym; elim: k y => [|k IH] y /=; first by rewrite !mul1mx.
rewrite -mulmxA dot_mull sym IH mulmxA; congr (dot _ (_ *m _)).
by elim: k {IH} => [|k IH]; rewrite /= ?mul1mx ?mulmx1 // -mulmxA IH.
Qed.

Lemma gram_semidefinite m n (A : 'M[R]_(m, n)) : semidefinite (A *m A^T).
Proof. by split=> [|x]; rewrite ?trmx_mul ?trmxK // -mulmxA dotC dot_mull sqnorm_ge0. Qed.

Lemma semidefinite_eigen n (P : 'M[R]_n) (i : 'I_(terms (some_svd P))) : semidefinite P ->
  P *m right_vector (some_svd P) i = sigma (some_svd P) i *: right_vector (some_svd P) i.
Proof. by move=> psd; rewrite svd_right // semidefinite_vectors. Qed.

(** An eigenvector of a power of P is one of P. *)
Lemma root_eigen n (P : 'M[R]_n) (x : 'cV_n) s k : semidefinite P -> 0 <= s ->
  matrix_power P k.+1 *m x = s ^+ k.+1 *: x -> P *m x = s *: x.
Proof.
move=> psd s0 eigen; pose D := some_svd P; pose y := P *m x - s *: x.
have Py : P *m y = 0.
  rewrite (svd_apply D) big1 // => i _; have own := semidefinite_eigen i psd.
  have := power_adjoint x (right_vector D i) k.+1 psd.1.
  rewrite eigen (power_eigen _ own) dotDl dotNl (dot_mull P) psd.1 own !dotZl !dotZr.
  have [->|nz /(mulIf nz) /eqP] := eqVneq (dot x (right_vector D i)) 0; first by rewrite !mulr0 subrr mulr0 scale0r.
  by rewrite eqr_expn2 ?sigma_ge0 // => /eqP ->; rewrite subrr mulr0 scale0r.
have := power_adjoint x y k.+1 psd.1; rewrite eigen (@power_eigen _ P y 0) ?scale0r // expr0n scale0r dot0r dotZl.
move/eqP; rewrite mulf_eq0 expf_eq0 /= -mulf_eq0 => /eqP zero.
by apply/subr0_eq/eqP; rewrite -sqnorm_eq0 /sqnorm dotDl dotNl dot_mull psd.1 Py dot0r dotZl zero subrr.
Qed.

(** So a semidefinite matrix has only one semidefinite root of each order. *)
Lemma root_unique n (P Q : 'M[R]_n) k : semidefinite P -> semidefinite Q ->
  matrix_power P k.+1 = matrix_power Q k.+1 -> P = Q.
Proof.
have agree (A B : 'M[R]_n) : semidefinite A -> semidefinite B -> matrix_power A k.+1 = matrix_power B k.+1 ->
    dot (A - B) A = 0.
  move=> a b same; rewrite [X in dot _ X](svd_sum (some_svd A)) dot_sumr big1 // => i _.
  have own := semidefinite_eigen i a; have := power_eigen k.+1 own; rewrite same => /(root_eigen b (sigma_ge0 _ _)) other.
  by rewrite dotZr -dot_mulr mulmxBl own other subrr dot0l mulr0.
move=> p q same; apply/subr0_eq/eqP.
by rewrite -sqnorm_eq0 /sqnorm dotDr agree // dotNr -dotNl opprB agree // addr0.
Qed.
End MatrixPowers.

Section GradientFlow.
Context {R : realType}.

Definition balanced d N (W : forall j, 'M[R]_(d j.+1, d j)) :=
  forall j, (j.+1 < N)%N -> (W j.+1)^T *m W j.+1 = W j *m (W j)^T.

(** P is the semidefinite N-th root of C. *)
Definition nth_root n N (P C : 'M[R]_n) := semidefinite P /\ matrix_power P N = C.

Definition gain N (s : R) := N%:R * power s (2%:R - 2%:R / N%:R).

Variable d : nat -> nat.
Notation weights := (forall j, 'M[R]_(d j.+1, d j)).

Lemma balanced_after N (W : weights) j : balanced N.+1 W -> (j <= N.+1)%N ->
  layers W j N.+1 *m (layers W j N.+1)^T = matrix_power (W N *m (W N)^T) (N.+1 - j).
Proof.
move=> even; rewrite leq_eqVlt => /orP [/eqP ->|]; first by rewrite layers_none subnn trmx1 mulmx1.
rewrite ltnS; elim: N even => [|N IH] even; rewrite leq_eqVlt => /orP [/eqP ->|] //;
  try by rewrite layers_last // layers_none subSnn /= !mulmx1.
rewrite ltnS => jN; rewrite layers_last 1?ltnW // gram_mul IH // => [|k lt]; last by rewrite even // ltnW.
by rewrite -even // power_shift -subSn // ltnW.
Qed.

Lemma balanced_before N (W : weights) j : balanced N W -> (j <= N)%N ->
  (layers W 0 j)^T *m layers W 0 j = matrix_power ((W 0%N)^T *m W 0%N) j.
Proof.
move=> even; case: j => [_|j]; first by rewrite layers_none trmx1 mulmx1.
suff all k : (j < N)%N -> (layers W 0 j)^T *m matrix_power ((W j)^T *m W j) k *m layers W 0 j
    = matrix_power ((W 0%N)^T *m W 0%N) (j + k).
  by move/(all 1%N); rewrite addn1 => <-; rewrite layers_last // trmx_mul /= mulmx1 !mulmxA.
elim: j k => [|j IH] k jN; first by rewrite layers_none trmx1 mul1mx mulmx1.
have := power_shift (W j)^T k; rewrite trmxK => shift.
by rewrite addSnnS -IH 1?ltnW // -shift even // layers_last // trmx_mul !mulmxA.
Qed.

Let ones : weights := fun j => const_mx 1.

Lemma plain_velocity N L (W : R -> weights) t G : has_gradient L (layers (W t) 0 N) G -> layers_follow L W ones t ->
  forall j, (j < N)%N -> has_velocity (fun s => W s j) t (- ((layers (W t) j.+1 N)^T *m G *m (layers (W t) 0 j)^T)).
Proof.
move=> /layer_velocity /[apply] each j /each /velocity_ext; apply=> //; congr (- _).
by move: (_ *m _) => X; apply/matrixP => a b; rewrite !mxE mul1r.
Qed.

Lemma stays_balanced N L (W : R -> weights) (G : R -> 'M_(d N, d 0%N)) T : 0 <= T ->
  (forall t, 0 <= t <= T -> has_gradient L (layers (W t) 0 N) (G t) /\ layers_follow L W ones t) ->
  balanced N (W 0) -> balanced N (W T).
Proof.
move=> T0 flow even j jN; apply/subr0_eq; rewrite -(subrr (W 0 j *m (W 0 j)^T)) -{1}even //; apply/matrixP => a b.
apply: (@at_rest _ (fun s => ((W s j.+1)^T *m W s j.+1 - W s j *m (W s j)^T) a b)) T0 _ => t /flow [slope follow].
have upper := plain_velocity slope follow jN; have lower := plain_velocity slope follow (ltnW jN).
suff /(_ a b) : has_velocity (fun s => (W s j.+1)^T *m W s j.+1 - W s j *m (W s j)^T) t 0 by rewrite mxE.
apply: velocity_ext (velocity_sub (velocity_mul (velocity_tr upper) upper) (velocity_mul lower (velocity_tr lower))) _ _ => //.
rewrite (layers_first _ jN) (@layers_last _ _ _ 0 j) // ![(- _)^T]linearN /= !trmx_mul !trmxK !mulNmx !mulmxN !mulmxA.
by rewrite [X in _ - X]addrC subrr.
Qed.

(** The flow starts at the time 0, and the law holds at each later time T. *)
Theorem gradient_flow N (L : 'M[R]_(d N, d 0%N) -> R) (W : R -> weights) G T : (0 < N)%N -> 0 <= T ->
  let M t := layers (W t) 0 N in
  (forall t, 0 <= t <= T -> has_gradient L (M t) (G t) /\ layers_follow L W (fun=> const_mx 1) t) ->
  balanced N (W 0) ->
  [/\ exists P Q, nth_root N P (M T *m (M T)^T) /\ nth_root N Q ((M T)^T *m M T),
      forall P Q, nth_root N P (M T *m (M T)^T) -> nth_root N Q ((M T)^T *m M T) ->
        has_velocity M T (- \sum_(j < N) matrix_power P (N - j.+1) *m G T *m matrix_power Q j)
    & forall (D : svd (M T)) i, largest_first D -> simple_nonzero (M T) i ->
        has_derivative (fun t => singular (M t) i) T
          (- gain N (sigma D i) * dot (left_vector D i) (G T *m right_vector D i))].
Proof.
case: N L G => // N L G _ T0 M flow /(stays_balanced T0 flow) even.
pose P := W T N *m (W T N)^T; pose Q := (W T 0%N)^T *m W T 0%N.
have rootP : nth_root N.+1 P (M T *m (M T)^T) by split; [exact: gram_semidefinite | rewrite balanced_after].
have rootQ : nth_root N.+1 Q ((M T)^T *m M T).
  by split; [rewrite /Q -{2}[W T 0%N]trmxK; exact: gram_semidefinite | rewrite (balanced_before even)].
have [|slope /(plain_velocity slope) /layers_velocity] := flow T; first by rewrite T0 lexx.
move/(velocity_ext (X := M) (V := - \sum_(j < N.+1) matrix_power P (N.+1 - j.+1) *m G T *m matrix_power Q j)).
move=> /(_ (fun=> erefl)) law; have {law} moves : has_velocity M T
    (- \sum_(j < N.+1) matrix_power P (N.+1 - j.+1) *m G T *m matrix_power Q j).
  apply: law; rewrite -sumrN; apply: eq_bigr => j _.
  by rewrite -balanced_after // -(balanced_before even) 1?ltnW // mulmxN mulNmx !mulmxA.
split=> [|P' Q' [p sameP] [q sameQ]|D i sorted simple]; first by exists P, Q.
  by rewrite (@root_unique _ _ P' P N p rootP.1) ?rootP.2 // (@root_unique _ _ Q' Q N q rootQ.1) ?rootQ.2.
have s0 : 0 < sigma D i by rewrite -(singular_svd sorted) lt_def simple.1 singular_ge0.
have ir : (i < terms D)%N by case: ltnP s0 => // /sigma_past ->; rewrite ltxx.
pose tau := power (sigma D i) (2%:R / N.+1%:R); have nz : N.+1%:R != 0 :> R by rewrite pnatr_eq0.
have tauE : tau ^+ N.+1 = sigma D i * sigma D i by rewrite -power_times // mulrC mulfVK // power_add power_one // ltW.
have left : P *m left_vector D i = tau *: left_vector D i.
  apply: (root_eigen (k := N) rootP.1 (power_ge0 _ _)).
  by rewrite rootP.2 tauE -mulmxA svd_left // -scalemxAr svd_right // scalerA.
have right : Q *m right_vector D i = tau *: right_vector D i.
  apply: (root_eigen (k := N) rootQ.1 (power_ge0 _ _)).
  by rewrite rootQ.2 tauE -mulmxA svd_right // -scalemxAr svd_left // scalerA.
have := singular_velocity moves sorted simple; congr (has_derivative _ _ _).
rewrite mulNmx dotNr mulNr mulmx_suml dot_sumr; congr (- _).
rewrite (eq_bigr (fun=> tau ^+ N * dot (left_vector D i) (G T *m right_vector D i))) => [|j _].
  rewrite sumr_const card_ord -mulr_natl mulrA /gain -power_times //; congr (_ * power _ _ * _).
  by apply: (mulIf nz); rewrite mulrBl -mulrA !mulfVK // [N.+1%:R]mulrSr; ring.
rewrite -!mulmxA -(power_adjoint _ _ _ rootP.1.1) (power_eigen _ left) (power_eigen _ right) -scalemxAr dotZl dotZr.
by rewrite mulrA -exprD subSS subnK // -ltnS.
Qed.

Lemma depth_separates N (large small : R) : (0 < N)%N -> 0 < small < large ->
  gain N large / gain N small < gain N.+1 large / gain N.+1 small.
Proof.
move=> N0 /andP [s0 sl]; have l0 := lt_trans s0 sl.
have ratio k : (0 < k)%N -> gain k large / gain k small = power (large / small) (2%:R - 2%:R / k%:R).
  move=> k0; rewrite power_mul ?invr_ge0 ?ltW // power_inv // power_opp /gain invfM mulrACA divff ?mul1r //.
  by rewrite pnatr_eq0 -lt0n.
rewrite !ratio // power_lt ?ltr_pdivl_mulr ?mul1r // ltr_add2l ltr_opp2 ltr_pmul2l ?ltr0n //.
by rewrite ltf_pinv ?posrE ?ltr0n ?ltr_nat.
Qed.
End GradientFlow.
