(** The claims whose goals are generated from their statements. *)
From RankProof Require Import LemmaA3 Semidefinite.
From RankProof Require Goals.

Fact dropout_lemma_a3 : Goals.dropout_lemma_a3.
Proof. by start; rewrite -!scalemxAl (lemma_a3 r h1).2. Qed.
