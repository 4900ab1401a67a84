(** Functions and a set that are in each class, and laws, so that no goal about them is empty. Some optima and derivatives. *)
From RankProof Require Import Bounds Flows.
From mathcomp Require classical_sets.

Section Specimens.
Context {R : realType} {n : nat}.

Let square (x : 'cV[R]_n) := sqnorm x.

Let gradient_of (f : 'cV[R]_n -> R) x G : has_gradient f x G -> gradient f x = G.
Proof. by move=> slope; apply: (gradient_unique _ slope); apply: classical_sets.xgetPex; exists G. Qed.

Let square_gradient x : gradient square x = 2%:R *: x.
Proof. exact/gradient_of/gradient_sqnorm. Qed.

Let square_curvature i j x : has_gradient (fun y => gradient square y i j) x (2%:R *: delta_mx i j).
Proof. by apply: negligible_ext (negligible0 _) _ => h; rewrite !square_gradient dotZl dotC dot_delta !mxE; by_ring. Qed.

Example the_square_is_in_the_classes : [/\ is_differentiable square, twice_differentiable square,
  smooth square 2%:R, strongly_convex square 2%:R /\ convex square & minimizes square 0].
Proof.
split=> [x|i j x|x y||y]; first by eexists; exact: gradient_sqnorm.
- by eexists; exact: square_curvature.
- by rewrite !square_gradient -scalerBr normZ ger0_norm ?ler0n.
- split=> x y t /andP [t0 /slack t1]; first by rewrite divff ?pnatr_eq0 // !mul1r !subrr !mulr0 addr0.
  apply: ler_by (mulr_ge0 (mulr_ge0 t0 t1) (sqnorm_ge0 (x - y))) _.
  by rewrite /square sqnormB sqnormD !sqnormZ dotZl dotZr; by_ring.
- by rewrite /square [sqnorm 0]dot0l sqnorm_ge0.
Qed.

Example the_derivatives_of_the_square x : gradient square x = 2%:R *: x /\ hessian square x = 2%:R *: 1%:M.
Proof.
split; first exact: square_gradient.
by apply/matrixP => i j; rewrite mxE (gradient_of (square_curvature i 0 x)) !mxE eqxx andbT eq_sym.
Qed.

Example the_derivatives_of_formulas x (A B : 'M[R]_n) :
  gradient_at square x = 2%:R *: x /\ velocity_at (fun t => A + t *: B) 1 = B.
Proof. by split; [exact/gradient_atE/gradient_sqnorm | exact/velocity_atE/velocity_line]. Qed.

Example the_norm_is_lipschitz : is_lipschitz (@norm R n 1) 1.
Proof. by move=> x y; rewrite mul1r -(normN y); case: (triangles x (- y) normZ (@norm_triangle _ _ _)). Qed.

Example the_ball_is_in_the_classes (ball := fun x : 'cV[R]_n => norm x <= 1) :
  [/\ is_nonempty ball, is_closed ball & convex_set ball].
Proof.
split=> [|x near|x y t /andP [t0 /slack t1] x1 y1]; first by exists 0; rewrite /ball norm0 ler01.
  apply: (le_by_margin ler01) => e /andP [/near [y y1 /ltW close] _].
  by rewrite mulr1 -(subrK y x) addrC (le_trans (norm_triangle _ _)) ?ler_add.
by rewrite /ball (le_trans (norm_triangle _ _)) // !normZ !ger0_norm // -{2}(subrK t 1) ler_add ?ler_pimulr.
Qed.

Example a_falling_line : non_increasing (fun x : 'M[R]_1 => - x 0 0).
Proof. by move=> a b; rewrite !mxE ler_opp2. Qed.

Example a_fair_sign (E := fun f : 'cV[R]_1 -> R => (f 1%:M + f (-1)%:M) / 2%:R) : is_standard E.
Proof.
split; first split=> [a f g h same||f pos]; rewrite /E ?same ?divr_ge0 ?addr_ge0 ?ler01 //; try by field.
  by apply/matrixP => i j; rewrite !ord1 !mxE /= !mulr1n subrr mul0r.
by apply/matrixP => i j; rewrite !ord1 !(mxE, big_ord1) /= !mulr1n; field.
Qed.

Example a_maximum : supremum_of (fun value : R => exists t, t <= 1 /\ value = t + t) = 1 + 1.
Proof. by apply: maximumE => [|_ [t [small ->]]]; [exists 1 | exact: ler_add]. Qed.

Example an_infimum_that_is_not_attained : infimum_of (fun value : R => exists t, 0 < t /\ value = t) = 0.
Proof.
apply: (@infimumE _ _ (fun t => 0 < t)) => [|x]; last by split=> [[t [pos ->]]|]; last exists x.
by split=> [x /ltW //|s lower]; apply/ler_addgt0Pr => e /lower; rewrite add0r.
Qed.
End Specimens.
