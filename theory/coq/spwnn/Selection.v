(** The costs r_i, and which singular values hard pacing selects. *)
From RankProof Require Export Powers Pacing.

Section Selection.
Context {R : realType} {m n : nat}.
Implicit Types (M : 'M[R]_(m, n)) (p lam : R).

(** r_i = sigma_i^(1 - p) / |M|_F, with i counted from zero. *)
Definition cost p M i := power (singular M i) (1 - p) / norm M.

Lemma cost_ge0 p M i : 0 <= cost p M i.
Proof. by rewrite divr_ge0 ?power_ge0 ?norm_ge0. Qed.

Lemma cost_le p M l i : p <= 1 -> singular M l <= singular M i -> cost p M l <= cost p M i.
Proof. by move=> /slack p1 le; rewrite ler_wpmul2r ?invr_ge0 ?norm_ge0 // power_le // singular_ge0. Qed.

Lemma pacing_inactive p lam M i : M != 0 -> 0 < p < 1 ->
  cost p M i <= power (singular M 0) (- p) /\ (1 < singular M 0 -> 1 <= lam -> weight Hard (cost p M i) lam = 1).
Proof.
move=> M0 /andP [p0 /ltW p1]; have F0 : 0 < norm M by rewrite lt_def norm_eq0 M0 norm_ge0.
have bound : cost p M i <= power (singular M 0) (- p).
  apply: le_trans (cost_le p1 (singular_sorted M (leq0n i))) _.
  by rewrite ler_pdivr_mulr // power_add power_one ?singular_ge0 // mulrC ler_wpmul2l ?power_ge0 ?singular_le_norm.
split=> //= large l1; rewrite ifT // (le_lt_trans bound) // (lt_le_trans _ l1) //.
by rewrite -(power_zero (lt_trans ltr01 large)) power_lt // oppr_lt0.
Qed.
End Selection.
