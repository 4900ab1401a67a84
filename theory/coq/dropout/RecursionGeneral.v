(** The recursion extends to biases, mixed rates, input dropout and Gaussian dropout. *)
From RankProof Require Export Means.

Section RecursionGeneral.
Context {R : rcfType} {m : nat}.

(** P averages over a random mask whose entries have mean 1 and variance v, and are uncorrelated.
    Independent entries are, whether they are scaled Bernoulli, Gaussian or constant. *)
Definition mask_law n (P : ('rV[R]_n -> R) -> R) (v : R) :=
  [/\ linear_mean P, P (fun=> 1) = 1, forall i, P (fun b => b 0 i) = 1
    & forall i j, P (fun b => b 0 i * b 0 j) = 1 + v * (i == j)%:R].

(** Each layer masks its input by the law P of variance v, multiplies by W and adds c. *)
Inductive affine_network : nat -> Type :=
| Output : affine_network m
| Affine n d (P : ('rV[R]_n -> R) -> R) (v : R) (W : 'M[R]_(d, n)) (c : 'cV[R]_d)
    (rest : affine_network d) : affine_network n.

Fixpoint lawful n (net : affine_network n) : Prop :=
  if net is Affine _ _ P v _ _ rest then mask_law P v /\ lawful rest else True.

(** The squared error at the input x and the target y, averaged over the independent masks of all layers. *)
Fixpoint noisy_error n (net : affine_network n) (y : 'cV[R]_m) : 'cV[R]_n -> R :=
  match net with
  | Output => fun x => sqnorm (y - x)
  | Affine _ _ P _ W c rest => fun x => P (fun b => noisy_error rest y (W *m (diag_mx b *m x) + c))
  end.

(** E |y - mu|^2 + tr N, once the recursion has run through all layers from mu and N. *)
Fixpoint recursion_value T (E : (T -> R) -> R) (y : T -> 'cV[R]_m) n (net : affine_network n) :
    (T -> 'cV[R]_n) -> 'M[R]_n -> R :=
  match net with
  | Output => fun mu N => E (fun z => sqnorm (y z - mu z)) + \tr N
  | Affine _ _ _ v W c rest => fun mu N =>
      recursion_value E y rest (fun z => W *m mu z + c)
        (W *m (N + v *: diagonal_part (matrix_mean E (fun z => mu z *m (mu z)^T) + N)) *m W^T)
  end.

Let quadratic n (f : 'cV[R]_n -> R) G := exists a g, forall x, f x = a + dot g x + dot G (x *m x^T).

Let quadratic_affine n d f G (W : 'M_(d, n)) c :
  quadratic f G -> quadratic (fun x => f (W *m x + c)) (W^T *m G *m W).
Proof.
move=> [a [g fE]]; exists (f c), (W^T *m (g + G *m c + G^T *m c)) => x.
rewrite !fE dot_conjugated -gram_mul dot_mull trmxK; move: (W *m x) => z.
rewrite [_^T]linearD /= mulmxDl !mulmxDr !dotDr !dotDl.
rewrite [dot (G *m c) z]dot_mulr -[dot G (c *m z^T)]dot_tr [dot (G^T *m c) z]dot_mulr trmx_mul trmxK.
by_ring.
Qed.

Let quadratic_masked n P v (f : 'cV_n -> R) G x : mask_law P v -> quadratic f G ->
  P (fun b => f (diag_mx b *m x)) = f x + v * dot (diagonal_part G) (x *m x^T).
Proof.
move=> [Plin total first second] [a [g fE]].
rewrite (mean_ext Plin (fun b => a * 1 + dot g (diag_mx b *m x)
  + dot G ((diag_mx b *m x) *m (diag_mx b *m x)^T))) => [|b]; last by rewrite fE mulr1.
rewrite !(meanD Plin) (meanZ Plin) total (masked_linear Plin first) (masked_quadratic Plin second) fE.
by_ring.
Qed.

Let error_form n (net : affine_network n) : lawful net -> exists G,
  (forall y, quadratic (noisy_error net y) G) /\
  forall T (E : (T -> R) -> R) y mu N, linear_mean E ->
    recursion_value E y net mu N = E (fun z => noisy_error net (y z) (mu z)) + dot G N.
Proof.
elim: net => [_|k d P v W c rest IH [law /IH [G [form value]]]] /=.
  exists 1%:M; split=> [y|T E y mu N _]; last by rewrite dotC dot_trace trmx1 mulmx1.
  exists (sqnorm y), (- 2%:R *: y) => x.
  by rewrite sqnormB dotZl mulNr -dot_mulr mul1mx.
pose H := W^T *m G *m W; have step y x := quadratic_masked x law (quadratic_affine W c (form y)).
exists (H + v *: diagonal_part H); split=> [y|T E y mu N Elin].
  have [a [g fE]] := quadratic_affine W c (form y); exists a, g => x.
  by rewrite step fE dotDl dotZl !addrA.
rewrite value // (mean_ext Elin _ (fun z => step (y z) (mu z))) (meanD Elin) (meanZ Elin) (mean_dot Elin).
by rewrite -dot_conjugated -/H dotDr dotZr -dot_diagonalC dotDr dotDl dotZl; by_ring.
Qed.

Theorem recursion_general n (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) (net : affine_network n) :
  linear_mean E -> lawful net ->
  E (fun z => noisy_error net z.2 z.1) = recursion_value E (fun z => z.2) net (fun z => z.1) 0.
Proof. by move=> Elin /error_form [G [_ ->]] //; rewrite dot0r addr0. Qed.

(** A Bernoulli mask, divided by theta, is such a mask. *)
Theorem bernoulli_law (theta : R) n : 0 < theta <= 1 ->
  mask_law (fun f => mask_mean theta (fun b : 'rV_n => f (theta^-1 *: b))) (lambda theta).
Proof.
case/andP => /lt0r_neq0 t0 _; have lin := @mask_linear R theta n.
split=> [a f g h E||i|i j]; [exact: lin | exact: mask_const | |].
  by rewrite (mean_ext lin (fun b => theta^-1 * b 0 i)) => [|b]; rewrite ?mxE // (meanZ lin) mask_first mulVf.
rewrite (mean_ext lin (fun b => theta ^- 2 * (b 0 i * b 0 j))) => [|b]; last by rewrite !mxE; by_field.
by rewrite (meanZ lin) mask_second /lambda; by_field.
Qed.

(** So is the constant mask of ones, which stands for no dropout. *)
Theorem no_mask_law n : mask_law (fun f => f (const_mx 1 : 'rV[R]_n)) 0.
Proof. by split=> [a f g h E||i|i j]; rewrite ?mxE ?mul0r ?addr0 ?mulr1. Qed.
End RecursionGeneral.
Arguments affine_network : clear implicits.
