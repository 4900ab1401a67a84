(** The example of the one theorem on dropout that needs the real numbers. *)
From RankProof Require Import LemmaA2Attained dropout.Values.

Section Examples.
Context {R : realType}.

Let fits : all (fun d => \rank (target : 'M[R]_2) <= d)%N [:: 3; 2]%N.
Proof. by rewrite /= rank_leq_row ltnW // ltnS rank_leq_row. Qed.

Example lemma_a2_attained_example := lemma_a2_attained keep_open data_definite data_root fits.
End Examples.
