(** Each theorem, applied to an example that meets all of its hypotheses. *)
From RankProof Require Import Majorization ScaleFree spwnn.Values.
From mathcomp Require Import boolp sequences exp.

Section Examples.
Context {R : realType}.
Let p : R := 2%:R^-1.
Let exponent : 0 < p < 1.
Proof. by rewrite invr_gt0 invf_lt1 ?ltr0n ?ltr1n. Qed.
Let M : 'M[R]_2 := target.
Let one : 0 < 1 :> R := ltr01.

Let full : full_rank M.
Proof.
have : (1 < \rank M)%N by rewrite -singular_gt0 target_singular ltr0n.
by rewrite /full_rank -mxrank_eq0; case: (\rank M) (rank_leq_row M) => [|[|[|]]].
Qed.

(** * Pacing *)

Example definition_1_limits_example := @definition_1_limits R (Mixture 1) one.
Example latent_penalty_example := @latent_penalty R (Mixture 1) 1 1 one ler01 one.
Example hard_latent_penalty_example := hard_latent_penalty (ler0n R 2) one.

(** * Selection *)

Let large : 1 < singular M 0.
Proof. by rewrite target_singular ltr1n. Qed.
Example pacing_inactive_example i := (pacing_inactive 1 i full.1 exponent).2 large (lexx 1).

Example scale_free_example :=
  let: And4 _ _ _ slope := scale_free 1 full.1 (ltr0Sn R 1) exponent in slope full (fun i _ => pacing_inactive_example i).

(** * Trajectories *)

Notation weights := (nat -> 'M[R]_2).
Notation layers := (@layers R (fun=> 2%N)).

(** From any start, some path of the layers sets off as the lemma assumes. *)
Let path N L (W0 S : weights) G : has_gradient L (layers W0 0 N) G ->
  exists2 W : R -> weights, W 0 = W0 & @layers_follow R (fun=> 2%N) N L W S 0.
Proof.
move=> slope; pose H j := (layers W0 j.+1 N)^T *m G *m (layers W0 0 j)^T.
pose W (s : R) j := W0 j + s *: - hadamard (S j) (H j).
have start : W 0 = W0 by apply/funext => j; rewrite /W scale0r addr0.
exists W => // j jN; exists (H j); last exact: velocity_line.
by rewrite start; apply: gradient_factor; rewrite (@layers_split _ (fun=> 2%N)).
Qed.

Let seen (a b : 'I_2) := a != b.
Let L := completion_loss seen (M^T).
Let ones : weights := fun=> const_mx 1.

Example lemma_1_example : exists2 W : R -> weights, W 0 = two M1 M2 &
  exists G, trajectory (fun s => layers (W s) 0 2) 0 (@preconditioner R (fun=> 2%N) 2 (W 0) ones) G.
Proof.
have [W start follow] := path ones (completion_gradient seen M^T (layers (two M1 M2) 0 2)); exists W => //; eexists.
by apply: (lemma_1 (completion_gradient _ _ _) follow _).1 => j a b _; rewrite mxE ler01.
Qed.

Example depth_one_example : exists2 W : R -> weights, W 0 = (fun=> M) &
  has_derivative (fun s => layers (W s) 0 1 ord0 ord0) 0 0.
Proof.
have [W start follow] := path ones (completion_gradient seen M^T (layers (fun=> M) 0 1)); exists W => //.
exact: ((@depth_one R (fun=> 2%N) seen M^T W ones 0).2 follow).
Qed.

Example simple_nonzero_example : simple_nonzero M 0.
Proof.
split=> [|j]; rewrite !target_singular ?pnatr_eq0 //.
by case: j => [|[|[|j]]] //= /eqP; rewrite ?eqr_nat // eq_sym pnatr_eq0.
Qed.

(** At lambda = 1/4, one of the two singular values is selected. *)
Example theorem_1_example frozen (D : svd M) : largest_first D -> exists2 W : R -> weights, W 0 = (fun=> M) &
  exists G, trajectory (fun s => layers (W s) 0 1) 0 (@preconditioner R (fun=> 2%N) 1 (W 0) ones)
    (G + 1 *: penalty_gradient p 4%:R^-1 frozen D).
Proof.
move=> sorted; have single : layers (fun=> M) 0 1 = M by rewrite /= pid_mx_1 mulmx1.
have apart i : (i < minn 2 2)%N -> cost p M i != 4%:R^-1.
  by have /andP [/lt_eqF small /gt_eqF big] := @target_costs R; case: i => [|[|//]] _; rewrite ?small ?big.
have slope := completion_gradient seen M^T M.
have := gradient_add 1 slope (gradient_of_penalty frozen full sorted apart).
rewrite -[X in has_gradient _ X]single => /(path ones) [W start follow]; exists W => //; eexists.
have := @theorem_1 R (fun=> 2%N) 1 L W ones 0; cbv zeta; rewrite start single => all.
exact: (all _ p _ 1 frozen D sorted full apart).2 slope follow.
Qed.

(** Two balanced layers diag(e^t, 0) descend on minus the trace. Their product has a simple singular value. *)
Let corner : 'M[R]_2 := delta_mx 0 0.
Let growing (t : R) : weights := fun=> expR t *: corner.
Let symmetric t j : (growing t j)^T = growing t j.
Proof. by rewrite /growing linearZ /= trmx_delta. Qed.
Let trace_slope (X : 'M[R]_2) : has_gradient (dot (- 1%:M)) X (- 1%:M).
Proof. by apply: negligible_ext (negligible0 _) _ => Y; rewrite dotDr; by_ring. Qed.

Let descends t : @layers_follow R (fun=> 2%N) 2 (dot (- 1%:M)) growing ones t.
Proof.
move=> j two; eexists; first exact: gradient_factor (trace_slope _).
have -> : (layers (growing t) j.+1 2)^T *m - 1%:M *m (layers (growing t) 0 j)^T = - growing t j.
  by case: j two => [|[|//]] _; rewrite /= !pid_mx_1 mulmxN mulNmx !mulmx1 trmx1 symmetric ?mulmx1 ?mul1mx.
have /library_derivative slope := is_derive_expR t.
by move=> a b; apply: negligible_ext (negligible_scale (corner a b) slope) _ => h; rewrite !mxE; by_ring.
Qed.

Let even : @balanced R (fun=> 2%N) 2 (growing 0).
Proof. by move=> j _; rewrite !symmetric. Qed.

Let simple t : simple_nonzero (layers (growing t) 0 2) 0.
Proof.
set P := layers _ 0 2; have rank : \rank P = 1%N.
  rewrite /P /= pid_mx_1 mulmx1 /growing -scalemxAl -scalemxAr mul_delta_mx.
  by rewrite !mxrank_scale_nz ?mxrank_delta // lt0r_neq0 // expR_gt0.
have top : 0 < singular P 0 by rewrite singular_gt0 rank.
by split=> [|j same]; [exact: lt0r_neq0 | move: top; rewrite -same singular_gt0 rank; case: (j)].
Qed.

Example gradient_flow_example :=
  let: And3 _ _ speed := @gradient_flow R (fun=> 2%N) 2 _ growing (fun=> - 1%:M) 1 isT ler01
    (fun t _ => conj (trace_slope _) (descends t)) even in
  speed _ 0%N (s2valP (sorted_svd _)) (simple 1).

Let ordered : 0 < (1 : R) < 2%:R.
Proof. by rewrite one ltr1n. Qed.
Example depth_separates_example := @depth_separates R 1 _ _ isT ordered.
End Examples.
