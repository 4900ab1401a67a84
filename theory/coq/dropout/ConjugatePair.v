(** The squared spectral and nuclear norms are conjugate: the last step in the proof of Lemma 3.2. *)
From RankProof Require Export Norms.

Section ConjugatePair.
Context {R : rcfType}.

Lemma conjugate_pair m n (beta : R) (A : 'M[R]_n) (M : 'M[R]_(m, n)) : 0 < beta -> definite A ->
  is_sup (fun x => exists Y, x = dot Y M - beta * spectral (Y *m A) ^+ 2)
    (nuclear (M *m invmx A) ^+ 2 / (4%:R * beta)).
Proof.
move=> b0 pos; have unit := definite_unit pos; set total := nuclear _.
have pair Y : dot Y M = dot (Y *m A) (M *m invmx A) by rewrite dot_mulr pos.1 mulmxKV.
split=> [_ [Y ->]|s upper].
  rewrite pair; apply: le_trans (ler_sub (dot_le_nuclear _ (spectral_bounds _)) (lexx _)) _.
  apply: ler_by (mulr_ge0 (ltW b0) (sqr_ge0 (spectral (Y *m A) - total / (2%:R * beta)))) _.
  by rewrite -/total; by_field; rewrite lt0r_neq0.
have c0 : 0 <= total / (2%:R * beta) by rewrite divr_ge0 ?nuclear_ge0 // mulr_ge0 ?ler0n ?ltW.
have [Z /(spectral_le c0) bound meets] := nuclear_attained (M *m invmx A) c0.
apply: le_trans (upper _ (ex_intro _ (Z *m invmx A) erefl)); rewrite pair mulmxKV // meets -/total.
apply: ler_by (mulr_ge0 (ltW b0) (mulr_ge0 (slack bound) (addr_ge0 c0 (spectral_ge0 Z)))) _.
by by_field; rewrite lt0r_neq0.
Qed.
End ConjugatePair.
