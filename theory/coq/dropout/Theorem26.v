(** Lemma 3.2 and Theorem 2.6: the convex envelope of the induced regularizer is a squared nuclear norm. *)
From RankProof Require Export Prop33.

Section Theorem26.
Context {R : rcfType} {m n : nat}.
Variables (theta : R) (ds : seq nat) (C S : 'M[R]_n).
Hypotheses (rate : 0 < theta < 1) (widths : positive_widths ds).
Implicit Types M Y : 'M[R]_(m, n).

Lemma induced_bound M t : induced theta ds S M t -> nu theta ds * nuclear (M *m S) ^+ 2 <= t.
Proof. by case=> _; apply=> _ [N <- ->]; case: (lemma_3_1 S N (open_rate rate) widths). Qed.

(** A network that meets the bound of Lemma 3.1 gives the infimum. *)
Lemma induced_tight M (N : network R m n ds) : network_map N = M ->
  regularizer theta S N <= nu theta ds * nuclear (M *m S) ^+ 2 ->
  induced theta ds S M (nu theta ds * nuclear (M *m S) ^+ 2).
Proof.
move=> map tight; split=> [_ [K <- ->]|s lower]; first by case: (lemma_3_1 S K (open_rate rate) widths).
by apply: le_trans tight; apply: lower; exists N.
Qed.

Lemma induced_rank_one (u : 'cV[R]_m) (w : 'rV_n) :
  induced theta ds S (u *m w) (nu theta ds * nuclear (u *m w *m S) ^+ 2).
Proof. by have [N map tight] := rank_one_tight S u w rate widths; apply: induced_tight map _; rewrite tight. Qed.

Hypotheses (pos : definite C) (root : is_root S C).
Let unit := root_unit pos root.

(** M is a convex combination of maps of rank one that have the same nuclear norm after C^1/2.
    So one of them has no smaller inner product with Y. *)
Lemma rank_one_witness M Y :
  exists2 P, induced theta ds S P (nu theta ds * nuclear (M *m S) ^+ 2) & dot Y M <= dot Y P.
Proof.
pose D := some_svd (M *m S); set total := nuclear _; have [M0|terms0] := posnP (terms D).
  have -> : M = 0 by rewrite -[M](mulmxK unit) (svd_sum D) M0 big_ord0 mul0mx.
  exists 0 => //; have := induced_rank_one 0 0.
  by rewrite !mul0mx nuclear0 /total /nuclear -/D M0 big_ord0.
pose P i := left_vector D i *m (right_vector D i)^T *m invmx S.
have [i _ best] := @arg_maxP _ _ _ (Ordinal terms0) predT (fun i => dot Y (P i)) isT.
exists (total *: P i).
  have := induced_rank_one (total *: left_vector D i) ((right_vector D i)^T *m invmx S).
  rewrite mulmxA mulmxKV // nuclear_outer normZ /norm (orthonormal_unit (left_orthonormal D)) //.
  by rewrite (orthonormal_unit (right_orthonormal D)) // sqrtr1 !mulr1 ger0_norm ?nuclear_ge0 // -!scalemxAl.
rewrite -[X in dot _ X](mulmxK unit) [X in X *m invmx S](svd_sum D) mulmx_suml dot_sumr dotZr mulr_suml; apply: ler_sum => j _.
by rewrite -scalemxAl dotZr ler_wpmul2l ?sigma_ge0 //; exact: best.
Qed.

(** The conjugate of the conjugate of Theta is finite at every M, and has this value. *)
Theorem theorem_2_6 M :
  conjugate (conjugate (induced theta ds S)) M (nu theta ds * nuclear (M *m S) ^+ 2).
Proof.
set total := nuclear _; have nu0 := nu_ge0 ds (ltW (lambda_gt0 rate)).
split=> [_ [Y [c [[upper _] ->]]]|s upper].
  have [P tight better] := rank_one_witness M Y.
  rewrite dotC ler_subl_addr -ler_subl_addl; apply: le_trans (ler_sub better (lexx _)) (upper _ _).
  by exists P, (nu theta ds * total ^+ 2).
(* The subgradient of the bound at M. *)
have [|Z bound meets] := @nuclear_attained _ _ _ (M *m S) (nu theta ds * total *+ 2).
  by rewrite mulrn_wge0 // mulr_ge0 ?nuclear_ge0.
have pair P : dot (Z *m S^T) P = dot Z (P *m S) by rewrite dot_mulr trmxK.
apply: upper; exists (Z *m S^T), (nu theta ds * total ^+ 2); split; last by rewrite dotC pair meets -/total; by_ring.
split=> [_ [P [t [/induced_bound lower ->]]]|c upper].
  rewrite pair; apply: le_trans (ler_sub (dot_le_nuclear _ bound) lower) _.
  by apply: ler_by (mulr_ge0 nu0 (sqr_ge0 (total - nuclear (P *m S)))) _; by_ring.
have [P tight better] := rank_one_witness M (Z *m S^T).
apply: le_trans (upper (dot (Z *m S^T) P - nu theta ds * total ^+ 2) _); last by exists P, (nu theta ds * total ^+ 2).
by apply: ler_by (slack better) _; rewrite (pair M) meets -/total; by_ring.
Qed.

Theorem lemma_3_2 M :
  exists2 t, conjugate (conjugate (induced theta ds S)) M t & t <= nu theta ds * nuclear (M *m S) ^+ 2.
Proof. by exists (nu theta ds * nuclear (M *m S) ^+ 2); first exact: theorem_2_6. Qed.
End Theorem26.
