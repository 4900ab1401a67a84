(** The claims whose goals are generated from their statements, and need the real numbers. *)
From RankProof Require Import ConjugatePair LemmaA2 ShallowIsTight SingleOutput SchattenBound Conjugates Reals.
From RankProof Require RealClaims.

Fact dropout_conjugate_pair : RealClaims.dropout_conjugate_pair.
Proof.
start; have best := conjugate_pair M h1 h2; split; last exact: supremumE best _.
by eexists => Y; apply: best.1; exists Y.
Qed.

Lemma whole_power (R : realType) (a : R) n : 0 <= a -> real_power a n%:R = a ^+ n.
Proof.
rewrite le0r => /orP [/eqP ->|pos]; first by rewrite real_power0 pnatr_eq0 expr0n.
by rewrite real_powerE // expRMm lnK.
Qed.

Fact dropout_schatten_bound : RealClaims.dropout_schatten_bound.
Proof.
start; have root := root_is_root h7; set S := function_of _ C in root *; subst RJ_.
rewrite (chosen_count h1) (chosen_widths h1 d) (chosen_trace root h3 h4) -mulrSr whole_power; last first.
  by apply: sumr_ge0 => i _; exact: real_power_ge0.
rewrite h2 [X in X *m S]mapE from_one; set l := count _ _; have [D sorted _] := sorted_svd (network_map (net W k) *m S).
have nonzero : 2%:R / l.+1%:R != 0 :> R by rewrite mulf_neq0 ?invr_eq0 ?pnatr_eq0.
rewrite (@sum_singular _ _ _ _ D _ (fun _ s => real_power s (2%:R / l.+1%:R)) sorted (rank_le_min _)); last first.
  by move=> _; rewrite real_power0 (negPf nonzero).
apply: (@schatten_bound _ _ _ _ S (net W k) (chosen J d) D (fun i => real_power (sigma D i) _)) => [|i].
  exact: positive_family.
split; first exact: real_power_ge0.
have := sigma_ge0 D i; rewrite le0r => /orP [/eqP ->|pos]; first by rewrite real_power0 (negPf nonzero) !expr0n.
by rewrite real_powerE // -expRMm mulrA [_ * (_ / _)]mulrC divfK ?pnatr_eq0 // expRMm lnK.
Qed.

Fact dropout_lemma_a2_attained : RealClaims.dropout_lemma_a2_attained.
Proof.
start; have [W map /(ThetaE h1) best] := Theta_attained h1 h2 k_from1 h3 h4.
split; [by exists W | split; first exact (some_least h1 h2 k_from1 h3 M)].
split=> //; exists W; split=> // V same; have := Theta_least h1 h2 k_from1 h3 V.
by rewrite [X in Theta _ _ X]same best.
Qed.

Fact dropout_lemma_a2_spectral : RealClaims.dropout_lemma_a2_spectral.
Proof.
start; have one : definite (1%:M : 'M[R]_(d 0%N)) := definite1.
have root1 : function_of (fun a : R => Num.sqrt a) 1%:M = 1%:M :> 'M_(d 0%N) by rewrite -{1}[1%:M]mulmx1 root_unique.
have plain (X : 'M[R]_(d k.+1, d 0%N)) t : induced theta_ (widths d k) 1%:M X t -> fits X /\ Theta theta_ 1%:M X = t :> R.
  move=> graph; have := @ThetaE _ theta_ d k 1%:M h7 X t; have := @induced_fits _ theta_ d k 1%:M k_from1 X t.
  by rewrite root1; auto.
have same := lemma_a2_spectral theta_ (widths d k) U V C (function_of (fun a : R => Num.sqrt a) C) M.
have factors := some_factors h7 h8 k_from1 one; have least := some_least h7 h8 k_from1 one.
split=> [|/root_is_root root].
  have := Theta_graph h7 h8 k_from1 one h6; rewrite [X in induced _ _ X]root1 => /((same _).1 h1 h3)/plain [fit equal].
  exact (conj (factors _ fit) (conj (least _) (conj (factors _ h6) (conj (least _) equal)))).
have /((same _).2 h5 root)/plain [fit /esym equal] := Theta_graph h7 h8 k_from1 h5 h6.
exact (conj (factors _ h6) (conj (some_least h7 h8 k_from1 h5 M) (conj (factors _ fit) (conj (least _) equal)))).
Qed.

Fact dropout_shallow_is_tight : RealClaims.dropout_shallow_is_tight.
Proof.
start; subst k lambda_; have rate : 0 < theta_ <= 1 by exact/andP.
have graph := shallow_is_tight rate (d_sort 1%N) h3 (root_is_root (definite_semidefinite h3)) h6.
split; first exact (some_factors h1 h2 k_from1 h3 (induced_fits k_from1 graph)).
by split; [exact (some_least h1 h2 k_from1 h3 M) | exact (@ThetaE _ _ d 1 _ h1 _ _ graph)].
Qed.

Lemma one_output (R : rcfType) (theta : R) m n ds (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) S : m = 1%N ->
  0 < theta <= 1 -> positive_widths ds -> linear_mean E -> definite (input_moment E) -> is_root S (input_moment E) ->
  (forall M : 'M_(m, n), induced theta ds S M (nu theta ds * \tr (M *m input_moment E *m M^T))) /\
  forall N : network R m n ds, global_minimizer theta E N ->
    network_map N = (1 + nu theta ds)^-1 *: (cross_moment E *m invmx (input_moment E)).
Proof.
move=> one; subst m => rate units lin pos /(single_output rate units lin pos) [values _ unique].
by split=> // M; rewrite trace_mx11.
Qed.

Fact dropout_single_output : RealClaims.dropout_single_output.
Proof.
start; have rate : 0 < theta_ <= 1 by exact/andP.
have -> : nu_ = nu theta_ (widths d k) by rewrite -nuE; subst nu_ lambda_.
have [E [lin inputs crosses losses]] := data_exists Cyx_ h3; have best := minimizerE rate h3 lin inputs losses h6.
have := one_output h7 rate (positive_family k d_sort) lin; rewrite inputs crosses.
case/(_ _ h3 (root_is_root (definite_semidefinite h3))) => /(_ M) graph /(_ _ best); rewrite -mapE => unique.
split=> //; split; first exact (some_factors h1 h2 k_from1 h3 (induced_fits k_from1 graph)).
by split; [exact (some_least h1 h2 k_from1 h3 M) | exact (ThetaE h1 graph)].
Qed.

(** What a claim owes of Theta under a conjugate, followed by P. *)
Lemma owing (R : realType) (theta : R) d k (C : 'M[R]_(d 0%N)) (P : Prop) :
  0 < theta -> theta < 1 -> (0 < k)%N -> definite C -> P ->
  (forall X : 'M_(d k.+1, d 0%N), fits X -> exists W, stated_map k W = X :> 'M[R]_(_, _)) /\
  (forall X, fits X -> exists c, forall W, stated_map k W = X -> c <= stated_regularizer theta k C W) /\
  (exists X : 'M[R]_(d k.+1, d 0%N), fits X) /\ P.
Proof.
move=> above below deep pos rest; split; first exact: (some_factors above below deep pos).
by split=> [X _|]; [exact: some_least | split; first exact: some_fit].
Qed.

Fact dropout_eq_16 : RealClaims.dropout_eq_16.
Proof.
start; subst lambda_ nu_; rewrite inverse_root //.
have value := Theta_star_value h1 h2 d_sort k_from1 h3 Y; have bounded := some_star h1 h2 d_sort k_from1 h3 Y.
have [W meets] := Theta_star_attained h1 h2 d_sort k_from1 h3 Y; have most := Theta_star_networks h1 h2 d_sort k_from1 h3 Y.
pose gain V := dot Y (stated_map k V) - stated_regularizer theta_ k C V.
have attained : exists W, forall V, gain V <= gain W by exists W => V; rewrite [gain W]meets; exact: most.
have largest : supremum_of (fun x => exists V, x = gain V) = Theta_star theta_ C Y.
  by apply: maximumE => [|_ [V ->]]; [exists W | exact: most].
split; first exact (owing h1 h2 k_from1 h3 (conj bounded (conj attained (esym largest)))).
by split=> _; [exact (conj attained (etrans largest value)) | exact (owing h1 h2 k_from1 h3 (conj bounded value))].
Qed.

Fact dropout_thm_2_6 : RealClaims.dropout_thm_2_6.
Proof.
start; subst lambda_ nu_; refine (owing h1 h2 k_from1 h3 (conj (some_star h1 h2 d_sort k_from1 h3) _)).
exact (conj (some_star_star h1 h2 d_sort k_from1 h3 M) (Theta_star_star_value h1 h2 d_sort k_from1 h3 M)).
Qed.

Fact dropout_lemma_3_2 : RealClaims.dropout_lemma_3_2.
Proof.
start; subst lambda_ nu_; refine (owing h1 h2 k_from1 h3 (conj (some_star h1 h2 d_sort k_from1 h3) _)).
refine (conj (some_star_star h1 h2 d_sort k_from1 h3 M) _).
by rewrite [X in X <= _](Theta_star_star_value h1 h2 d_sort k_from1 h3 M).
Qed.
