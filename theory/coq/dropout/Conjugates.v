(** Theta and its conjugates as generated goals spell them, with the values that Definitions.v gives by graphs. *)
From RankProof Require Export Stated Eq16 Bounds.
From RankProof Require Import LemmaA2Attained.

Section Conjugates.
Context {R : realType}.
Variables (theta : R) (d : nat -> nat) (k : nat) (C : 'M[R]_(d 0%N)).
Implicit Types X Y : 'M[R]_(d k.+1, d 0%N).

Definition Theta X := infimum_of (fun x => exists W, stated_map k W = X /\ x = stated_regularizer theta k C W).
Definition Theta_star Y := supremum_of (fun x => exists X, fits X /\ x = dot Y X - Theta X).
Definition Theta_star_star X := supremum_of (fun x => exists Y, x = dot Y X - Theta_star Y).

Hypotheses (above : 0 < theta) (below : theta < 1) (units : forall j, (0 < d j)%N) (deep : (0 < k)%N).
Hypothesis pos : definite C.
Let S := function_of (fun a : R => Num.sqrt a) C.
Let root : is_root S C := root_is_root (definite_semidefinite pos).
Let rate : 0 < theta < 1. Proof. by rewrite above. Qed.
Let ds := widths d k.
Let widths0 : positive_widths ds := positive_family k units.
Let t0 := lt0r_neq0 above.

Lemma map_fits W : fits (stated_map k W : 'M[R]_(d k.+1, d 0%N)).
Proof. by rewrite fitsE // mapE rank_le_widths. Qed.

Lemma ThetaE X t : induced theta ds S X t -> Theta X = t.
Proof.
move/infimumE; apply=> x; split=> [[W [<- ->]]|[N <- ->]]; first by exists (net W k); rewrite ?mapE ?regularizerE.
by have [W <-] := net_onto N; exists W; rewrite mapE regularizerE.
Qed.

Lemma induced_fits X t : induced theta ds S X t -> fits X.
Proof. by case/inf_inhabited => _ [N <- _]; rewrite fitsE // rank_le_widths. Qed.

Lemma Theta_attained X : fits X ->
  exists2 W, stated_map k W = X & induced theta ds S X (stated_regularizer theta k C W).
Proof.
rewrite fitsE // => /(lemma_a2_attained rate pos root) [N]; have [W <-] := net_onto N.
by exists W; rewrite ?mapE ?regularizerE.
Qed.

Lemma Theta_graph X : fits X -> induced theta ds S X (Theta X).
Proof. by case/Theta_attained => W _ /[dup] /ThetaE ->. Qed.

Lemma Theta_least W : Theta (stated_map k W) <= stated_regularizer theta k C W.
Proof. by apply: (Theta_graph (map_fits W)).1; exists (net W k); rewrite ?mapE ?regularizerE. Qed.

Let pairings Y x : (exists X, fits X /\ x = dot Y X - Theta X) <-> exists X t, induced theta ds S X t /\ x = dot Y X - t.
Proof.
split=> [[X [/Theta_graph graph ->]]|[X [t [graph ->]]]]; first by exists X, (Theta X).
by exists X; rewrite (induced_fits graph) (ThetaE graph).
Qed.

Lemma Theta_starE Y t : conjugate (induced theta ds S) Y t -> Theta_star Y = t.
Proof. by move/supremumE; apply; exact: pairings. Qed.

Let eq_16 Y := eq_16 rate widths0 (leq_trans deep (eq_leq (esym (size_widths d k)))) pos root Y.

Lemma Theta_star_value Y : Theta_star Y = spectral (Y *m invmx S) ^+ 2 / (4%:R * stated_nu theta d k).
Proof. by rewrite nuE; case: (eq_16 Y) => /Theta_starE. Qed.

Lemma Theta_star_graph Y : conjugate (induced theta ds S) Y (Theta_star Y).
Proof. by case: (eq_16 Y) => /[dup] /Theta_starE ->. Qed.

Lemma Theta_star_bound Y X : fits X -> dot Y X - Theta X <= Theta_star Y.
Proof. by move=> fit; apply: (Theta_star_graph Y).1; apply/pairings; exists X. Qed.

Lemma Theta_star_attained Y : exists W, dot Y (stated_map k W) - stated_regularizer theta k C W = Theta_star Y.
Proof.
rewrite Theta_star_value nuE; case: (eq_16 Y) => _ _ [N _ <-]; have [W <-] := net_onto N.
by exists W; rewrite mapE regularizerE.
Qed.

Lemma Theta_star_networks Y W : dot Y (stated_map k W) - stated_regularizer theta k C W <= Theta_star Y.
Proof. by rewrite Theta_star_value nuE mapE regularizerE //; case: (eq_16 Y). Qed.

Let envelope X := theorem_2_6 (open_rate rate) widths0 pos root X.

Lemma Theta_star_star_value X : Theta_star_star X = stated_nu theta d k * nuclear (X *m S) ^+ 2.
Proof.
rewrite nuE; apply: (supremumE (envelope X)) => x; split=> [[Y ->]|[Y [t [/Theta_starE <- ->]]]].
  by exists Y, (Theta_star Y); rewrite dotC; split=> //; exact: Theta_star_graph.
by exists Y; rewrite dotC.
Qed.

(** * What a claim owes of these optima *)

Lemma some_factors X : fits X -> exists W, stated_map k W = X.
Proof. by case/Theta_attained => W; exists W. Qed.

Lemma some_least X : exists c, forall W, stated_map k W = X -> c <= stated_regularizer theta k C W.
Proof. by exists (Theta X) => W <-; exact: Theta_least. Qed.

Lemma some_fit : exists X, fits X.
Proof. by exists (stated_map k (fun j => 0 : 'M[R]_(d j, d j.-1))); exact: map_fits. Qed.

Lemma some_star Y : exists c, forall X, fits X -> dot Y X - Theta X <= c.
Proof. by exists (Theta_star Y); exact: Theta_star_bound. Qed.

Lemma some_star_star X : exists c, forall Y, dot Y X - Theta_star Y <= c.
Proof.
eexists => Y; apply: (envelope X).1; exists Y, (Theta_star Y); rewrite dotC; split=> //; exact: Theta_star_graph.
Qed.
End Conjugates.
