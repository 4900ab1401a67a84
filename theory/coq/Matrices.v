(** The inner product of matrices and vectors, and the rules for computing with it. *)
From mathcomp Require Export all_ssreflect all_algebra ring.
Export Order.TTheory GRing.Theory Num.Theory.
#[export] Set Implicit Arguments.
#[export] Unset Strict Implicit.
#[export] Unset Printing Implicit Defensive.
Open Scope ring_scope.

(** ring and field take two spellings of one term for two unknowns. These versions name each term first. *)
Ltac unnamed t :=
  lazymatch t with
  | ?a + ?b => match a with _ => unnamed a | _ => unnamed b end
  | ?a * ?b => match a with _ => unnamed a | _ => unnamed b end
  | - ?a => unnamed a
  | ?a^-1 => unnamed a
  | ?a *+ _ => unnamed a
  | ?a ^+ _.+1 => unnamed a
  | 0 => fail
  | 1 => fail
  | _ => let _ := match goal with _ => assert_fails (is_var t) end in t
  end.
Ltac named finish :=
  match goal with
  | |- ?a = ?b =>
      let t := unnamed (a + b) in let x := fresh "x" in set x := t; (named finish || fail 1); rewrite ?/x
  | _ => finish
  end.
Ltac by_ring := first [ring | named ltac:(idtac; ring)].
Ltac by_field := first [field | named ltac:(idtac; field)].

Section Matrices.
Context {R : rcfType}.

(** <A, B>. *)
Definition dot m n (A B : 'M[R]_(m, n)) := \sum_i \sum_j A i j * B i j.
Definition sqnorm m n (A : 'M[R]_(m, n)) := dot A A.
(** The Frobenius norm: for a vector, the Euclidean one. *)
Definition norm m n (A : 'M[R]_(m, n)) := Num.sqrt (sqnorm A).

(** The first r of u 0, u 1, ... have norm one and are orthogonal to each other. *)
Definition orthonormal m n r (u : nat -> 'M[R]_(m, n)) :=
  forall i j, (i < r)%N -> (j < r)%N -> dot (u i) (u j) = (i == j)%:R.

(** The way in which we prove an inequality: name the slack, and check an identity. *)
Lemma ler_by (e a b : R) : 0 <= e -> b = a + e -> a <= b.
Proof. by move=> e0 ->; rewrite ler_addl. Qed.

Lemma ltr_by (e a b : R) : 0 < e -> b = a + e -> a < b.
Proof. by move=> e0 ->; rewrite ltr_addl. Qed.

Lemma slack (a b : R) : a <= b -> 0 <= b - a.
Proof. by rewrite subr_ge0. Qed.

Lemma product_le_squares (a b : R) : a * b <= (a ^+ 2 + b ^+ 2) / 2%:R.
Proof. by apply: (@ler_by ((a - b) ^+ 2 / 2%:R)); [rewrite divr_ge0 ?sqr_ge0 ?ler0n | field]. Qed.

Lemma sum_delta n (j : 'I_n) (f : 'I_n -> R) : \sum_i (i == j)%:R * f i = f j.
Proof. by rewrite (bigD1 j) //= eqxx mul1r big1 ?addr0 // => i /negPf ->; rewrite mul0r. Qed.

Section Bilinear.
Context {m n : nat}.
Implicit Types A B C : 'M[R]_(m, n).

Lemma dotC A B : dot A B = dot B A.
Proof. by do 2![apply: eq_bigr => ? _]; rewrite mulrC. Qed.

Lemma dot_trace A B : dot A B = \tr (A *m B^T).
Proof. by apply: eq_bigr => i _; rewrite mxE; apply: eq_bigr => j _; rewrite mxE. Qed.

Lemma dotDl A B C : dot (A + B) C = dot A C + dot B C.
Proof. by rewrite !dot_trace mulmxDl mxtraceD. Qed.
Lemma dotZl a A B : dot (a *: A) B = a * dot A B.
Proof. by rewrite !dot_trace -scalemxAl mxtraceZ. Qed.
Lemma dotNl A B : dot (- A) B = - dot A B.
Proof. by rewrite -scaleN1r dotZl mulN1r. Qed.
Lemma dot0l A : dot 0 A = 0.
Proof. by rewrite dot_trace mul0mx mxtrace0. Qed.
Lemma dot_suml I (s : seq I) (F : I -> 'M[R]_(m, n)) A :
  dot (\sum_(i <- s) F i) A = \sum_(i <- s) dot (F i) A.
Proof. by elim/big_rec2: _ => [|i x X _ <-]; rewrite ?dot0l ?dotDl. Qed.

Lemma dotDr A B C : dot C (A + B) = dot C A + dot C B.
Proof. by rewrite !(dotC C) dotDl. Qed.
Lemma dotZr a A B : dot B (a *: A) = a * dot B A.
Proof. by rewrite !(dotC B) dotZl. Qed.
Lemma dotNr A B : dot B (- A) = - dot B A.
Proof. by rewrite !(dotC B) dotNl. Qed.
Lemma dot0r A : dot A 0 = 0.
Proof. by rewrite dotC dot0l. Qed.
Lemma dot_sumr I (s : seq I) (F : I -> 'M[R]_(m, n)) A :
  dot A (\sum_(i <- s) F i) = \sum_(i <- s) dot A (F i).
Proof. by rewrite dotC dot_suml; apply: eq_bigr => i _; rewrite dotC. Qed.

Lemma sqnorm_ge0 A : 0 <= sqnorm A.
Proof. by do 2![apply: sumr_ge0 => ? _]; exact: sqr_ge0. Qed.

Lemma sqnorm_eq0 A : (sqnorm A == 0) = (A == 0).
Proof.
apply/eqP/eqP => [A0|->]; last exact: dot0l.
have sq i j : true -> 0 <= A i j * A i j by move=> _; exact: sqr_ge0.
apply/matrixP => i j; apply/eqP; rewrite mxE -sqrf_eq0; apply/eqP.
apply: (psumr_eq0P (sq i)) => //.
by apply: (psumr_eq0P _ A0) => // k _; exact: sumr_ge0 (sq k).
Qed.

Lemma sqnormD A B : sqnorm (A + B) = sqnorm A + 2%:R * dot A B + sqnorm B.
Proof. by rewrite /sqnorm dotDl !dotDr (dotC B A); ring. Qed.
Lemma sqnormB A B : sqnorm (A - B) = sqnorm A - 2%:R * dot A B + sqnorm B.
Proof. by rewrite sqnormD /sqnorm dotNl !dotNr; ring. Qed.
Lemma sqnormZ a A : sqnorm (a *: A) = a ^+ 2 * sqnorm A.
Proof. by rewrite /sqnorm dotZl dotZr mulrA. Qed.

Lemma norm_ge0 A : 0 <= norm A.
Proof. exact: sqrtr_ge0. Qed.
Lemma sqr_norm A : norm A ^+ 2 = sqnorm A.
Proof. by rewrite sqr_sqrtr ?sqnorm_ge0. Qed.
Lemma norm_eq0 A : (norm A == 0) = (A == 0).
Proof. by rewrite -sqrf_eq0 sqr_norm sqnorm_eq0. Qed.
Lemma norm0 : norm (0 : 'M_(m, n)) = 0.
Proof. by apply/eqP; rewrite norm_eq0. Qed.
Lemma normZ a A : norm (a *: A) = `|a| * norm A.
Proof. by rewrite /norm sqnormZ sqrtrM ?sqr_ge0 // sqrtr_sqr. Qed.

Lemma sqnorm_normalized A : A != 0 -> sqnorm ((norm A)^-1 *: A) = 1.
Proof. by move=> A0; rewrite sqnormZ -sqr_norm -exprMn mulVf ?norm_eq0 ?expr1n. Qed.

Lemma sqnorm_rows A : sqnorm A = \sum_i sqnorm (row i A).
Proof.
by apply: eq_bigr => i _; rewrite /sqnorm /dot big_ord1; apply: eq_bigr => j _; rewrite mxE.
Qed.

Lemma sqnorm_row A i : sqnorm (row i A) = (A *m A^T) i i.
Proof. by rewrite /sqnorm /dot big_ord1 mxE; apply: eq_bigr => j _; rewrite !mxE. Qed.

Lemma dot_delta A i j : dot A (delta_mx i j) = A i j.
Proof.
rewrite -[RHS](sum_delta i (A^~ j)); apply: eq_bigr => a _.
rewrite -(sum_delta j (A a)) mulr_sumr; apply: eq_bigr => b _.
by rewrite mxE -mulnb natrM; ring.
Qed.

Section Orthonormal.
Variables (r : nat) (u : nat -> 'M[R]_(m, n)).
Hypothesis ortho : orthonormal r u.

Lemma orthonormal_unit i : (i < r)%N -> sqnorm (u i) = 1.
Proof. by move=> ir; rewrite /sqnorm ortho // eqxx. Qed.

Lemma orthonormal_prefix q : (q <= r)%N -> orthonormal q u.
Proof. by move=> qr i j iq jq; apply: ortho; exact: leq_trans qr. Qed.

Lemma coordinate (c : nat -> R) j : (j < r)%N -> dot (\sum_(i < r) c i *: u i) (u j) = c j.
Proof.
move=> jr; rewrite dot_suml -[RHS](sum_delta (Ordinal jr) (fun i => c i)).
by apply: eq_bigr => i _; rewrite dotZl ortho // mulrC.
Qed.

Lemma parseval (a b : nat -> R) :
  dot (\sum_(i < r) a i *: u i) (\sum_(i < r) b i *: u i) = \sum_(i < r) a i * b i.
Proof. by rewrite dot_sumr; apply: eq_bigr => i _; rewrite dotZr coordinate // mulrC. Qed.

Lemma bessel A : \sum_(i < r) dot A (u i) ^+ 2 <= sqnorm A.
Proof.
apply: ler_by (sqnorm_ge0 (A - \sum_(i < r) dot A (u i) *: u i)) _.
rewrite sqnormB {3}/sqnorm (parseval (fun i => dot A (u i)) (fun i => dot A (u i))) dot_sumr.
rewrite (eq_bigr _ (fun (i : 'I_r) _ => dotZr _ _ _)).
by rewrite (eq_bigr _ (fun (i : 'I_r) _ => expr2 _)); ring.
Qed.
End Orthonormal.
End Bilinear.

Lemma dot_tr m n (A B : 'M[R]_(m, n)) : dot A^T B^T = dot A B.
Proof. by rewrite /dot exchange_big; do 2![apply: eq_bigr => ? _]; rewrite !mxE. Qed.
Lemma sqnorm_tr m n (A : 'M[R]_(m, n)) : sqnorm A^T = sqnorm A.
Proof. exact: dot_tr. Qed.
Lemma norm_tr m n (A : 'M[R]_(m, n)) : norm A^T = norm A.
Proof. by rewrite /norm sqnorm_tr. Qed.

(** A factor moves to the other side of the inner product as its transpose. *)
Lemma dot_mulr m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) C : dot (A *m B) C = dot A (C *m B^T).
Proof. by rewrite !dot_trace trmx_mul trmxK mulmxA. Qed.
Lemma dot_mull m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) C : dot (A *m B) C = dot B (A^T *m C).
Proof. by rewrite -dot_tr trmx_mul dot_mulr -dot_tr trmx_mul !trmxK. Qed.

Lemma dot_conjugated m n (W : 'M[R]_(m, n)) G S : dot (W^T *m G *m W) S = dot G (W *m S *m W^T).
Proof. by rewrite dot_mulr dot_mull trmxK mulmxA. Qed.

Lemma sqnorm_mul m n p (W : 'M[R]_(m, n)) (A : 'M_(n, p)) :
  sqnorm (W *m A) = dot (W^T *m W) (A *m A^T).
Proof. by rewrite /sqnorm dot_mulr [RHS]dot_mull trmxK mulmxA. Qed.

Lemma gram_mul m n p (W : 'M[R]_(m, n)) (A : 'M_(n, p)) :
  (W *m A) *m (W *m A)^T = W *m (A *m A^T) *m W^T.
Proof. by rewrite trmx_mul !mulmxA. Qed.

Lemma outer_mul m n (u : 'cV[R]_m) (v w : 'cV_n) : u *m v^T *m w = dot v w *: u.
Proof.
by rewrite -mulmxA [v^T *m w]mx11_scalar mul_mx_scalar -dot_tr dot_trace trmxK /mxtrace big_ord1.
Qed.

Lemma dot_outer m n (u p : 'cV[R]_m) (v q : 'cV_n) : dot (u *m v^T) (p *m q^T) = dot u p * dot v q.
Proof. by rewrite dot_mulr trmxK outer_mul dotZr mulrC (dotC q). Qed.

Lemma orthonormal_outer m n r (u : nat -> 'cV[R]_m) (v : nat -> 'cV_n) :
  orthonormal r u -> orthonormal r v -> orthonormal r (fun i => u i *m (v i)^T).
Proof. by move=> ou ov i j ir jr; rewrite dot_outer ou // ov // -natrM mulnb andbb. Qed.

Lemma sum_outer m n p (A : 'M[R]_(m, n)) (B : 'M_(n, p)) : A *m B = \sum_i col i A *m row i B.
Proof.
by apply/matrixP => a b; rewrite summxE mxE; apply: eq_bigr => i _; rewrite mxE big_ord1 !mxE.
Qed.

Lemma rank_outer_sum m n r (c : nat -> R) (u : nat -> 'cV[R]_m) (v : nat -> 'cV_n) :
  (\rank (\sum_(i < r) c i *: (u i *m (v i)^T))%R <= r)%N.
Proof.
elim: r => [|r IH]; first by rewrite big_ord0 mxrank0.
rewrite big_ord_recr /= -[r.+1]addn1; apply: leq_trans (mxrank_add _ _) (leq_add IH _).
by rewrite scalemxAl mulmx_max_rank.
Qed.
End Matrices.
