(** The regularizer follows a recursion over the layers. *)
From RankProof Require Export Prop21.

Section Recursion.
Context {R : rcfType} {m : nat}.

(** The last N, when the recursion runs through all layers of net from the signal P and the noise N. *)
Fixpoint final_noise (theta : R) n ds (net : network R m n ds) : 'M[R]_n -> 'M[R]_n -> 'M[R]_m :=
  match net with
  | Last _ W => fun P N => W *m (N + lambda theta *: diagonal_part (P + N)) *m W^T
  | Layer _ _ _ W rest => fun P N =>
      final_noise theta rest (W *m P *m W^T) (W *m (N + lambda theta *: diagonal_part (P + N)) *m W^T)
  end.

Lemma trace_final_noise theta n ds (net : network R m n ds) P N :
  \tr (final_noise theta net P N) = dot (gram theta net) (P + (N + lambda theta *: diagonal_part (P + N)))
    - dot ((network_map net)^T *m network_map net) P.
Proof.
elim: net P N => [? W|? d ? W net IH] P N /=; move: (N + _) => K.
  by rewrite dotDr addrC addKr dotC dot_trace trmx_mul trmxK -mulmxA mxtrace_mulC mulmxA.
rewrite IH; congr (_ - _); last by rewrite -dot_conjugated trmx_mul !mulmxA.
by rewrite dot_conjugated addrA -mulmxDl -mulmxDr dotDl dotDr dotZl dotZr dot_diagonalC.
Qed.

Lemma recursion theta n (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) d ds (W1 : 'M[R]_(d, n))
    (rest : network R m d ds) :
  0 < theta <= 1 -> linear_mean E ->
  dropout_loss theta E (Layer W1 rest) - loss E (network_map (Layer W1 rest))
  = \tr (final_noise theta rest (W1 *m input_moment E *m W1^T) 0).
Proof.
move=> /andP [/lt0r_neq0 t0 _] Elin; rewrite dropout_loss_gram // addrC addKr trace_final_noise /=.
rewrite addr0 add0r dotDl dotNl dot_conjugated dotDl dotDr dotZl dotZr dot_diagonalC.
by rewrite -[X in _ = _ - X]dot_conjugated trmx_mul !mulmxA.
Qed.
End Recursion.
