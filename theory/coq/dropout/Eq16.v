(** Eq. 16: the conjugate of the induced regularizer is a maximum over networks. *)
From RankProof Require Export Theorem26.

Section Eq16.
Context {R : rcfType} {m n : nat}.
Variables (theta : R) (ds : seq nat) (C S : 'M[R]_n).
Hypotheses (rate : 0 < theta < 1) (widths : positive_widths ds) (deep : (0 < size ds)%N).
Hypotheses (pos : definite C) (root : is_root S C).
Implicit Types P Y Z : 'M[R]_(m, n).

Lemma spectral_attained Z :
  exists (p : 'cV[R]_m) (q : 'cV[R]_n), norm p * norm q <= 1 /\ dot Z (p *m q^T) = spectral Z.
Proof.
rewrite /spectral; set D := some_svd Z; elim/big_rec: _ => [|i x _ IH].
  by exists (0 *: 0), 0; rewrite normZ normr0 !mul0r ler01 scale0r mul0mx dot0r.
have [_|_] := leP (sigma D i) x; first exact: IH.
exists (left_vector D i), (right_vector D i); rewrite svd_coordinate // /norm.
by rewrite (orthonormal_unit (left_orthonormal D)) // (orthonormal_unit (right_orthonormal D)) // sqrtr1 mulr1.
Qed.

(** The conjugate has this value. No network exceeds it, and one meets it whose R is the least for its map. *)
Lemma eq_16 Y :
  let value := spectral (Y *m invmx S) ^+ 2 / (4%:R * nu theta ds) in
  [/\ conjugate (induced theta ds S) Y value,
      forall N : network R m n ds, dot Y (network_map N) - regularizer theta S N <= value
    & exists2 N : network R m n ds, induced theta ds S (network_map N) (regularizer theta S N)
        & dot Y (network_map N) - regularizer theta S N = value].
Proof.
have nu0 := nu_gt0 rate widths deep; have unit := root_unit pos root.
have closed : 0 < theta <= 1 by case/andP: rate => -> /ltW.
set Z := Y *m invmx S; set s := spectral Z => value.
have pair P : dot Y P = dot Z (P *m S) by rewrite (dotC Z) dot_mulr root.1.1 mulmxKV // dotC.
have upper P r : nu theta ds * nuclear (P *m S) ^+ 2 <= r -> dot Y P - r <= value.
  move=> lower; rewrite pair; apply: le_trans (ler_sub (dot_le_nuclear _ (spectral_bounds Z)) lower) _.
  apply: ler_by (mulr_ge0 (ltW nu0) (sqr_ge0 (nuclear (P *m S) - s / (2%:R * nu theta ds)))) _.
  by rewrite /value -/s; by_field; rewrite lt0r_neq0.
have networks (N : network R m n ds) : dot Y (network_map N) - regularizer theta S N <= value.
  by apply: upper; case: (lemma_3_1 S N closed widths).
have [N least meets] : exists2 N : network R m n ds, induced theta ds S (network_map N) (regularizer theta S N)
    & dot Y (network_map N) - regularizer theta S N = value.
  have [p [q [small top]]] := spectral_attained Z; pose c := s / (2%:R * nu theta ds).
  have c0 : 0 <= c by rewrite divr_ge0 ?spectral_ge0 // mulr_ge0 ?ler0n ?ltW.
  have [N map tight] := rank_one_tight theta S (c *: p) (q^T *m invmx S) widths.
  exists N; first by rewrite map tight; exact: induced_rank_one.
  apply/eqP; rewrite eq_le networks /= map tight pair mulmxA mulmxKV // nuclear_outer normZ ger0_norm //.
  rewrite -scalemxAl dotZr top -/s.
  have size0 : 0 <= 1 + norm p * norm q by rewrite addr_ge0 ?mulr_ge0 ?sqrtr_ge0.
  apply: ler_by (mulr_ge0 (mulr_ge0 (ltW nu0) (sqr_ge0 c)) (mulr_ge0 (slack small) size0)) _.
  by rewrite /value /c; by_field; rewrite lt0r_neq0.
split=> //; last by exists N.
split=> [_ [P [t [/(induced_bound closed widths) lower ->]]]|bound above]; first exact: upper.
by rewrite -meets; apply: above; exists (network_map N), (regularizer theta S N).
Qed.
End Eq16.
