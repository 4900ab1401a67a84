(** The paper's notation, as generated goals spell it, and what it is in terms of Definitions.v. *)
From RankProof Require Export Families Lemma31.

Section Stated.
Context {R : rcfType}.
Variables (theta : R) (d : nat -> nat) (k : nat).
Notation family := (forall j, 'M[R]_(d j, d j.-1)).
Notation linear_map := 'M[R]_(d k.+1, d 0%N).

Definition stated_map (W : family) := layers d W 0 k.+1.
Definition dropped (W : family) (b : forall j, 'cV[R]_(d j)) :=
  theta ^ (- Posz k) *: W k.+1 *m layers d (fun j => diag_mx (b j)^T *m W j) 0 k.
Definition stated_regularizer (C : 'M_(d 0%N)) W := masks theta d (index_iota 1 k.+1)
  (fun b => norm ((dropped W b - stated_map W) *m function_of (fun a : R => Num.sqrt a) C) ^+ 2).
Definition stated_nu := \prod_(1 <= j < k.+1) (1 + (1 - theta) / theta / (d j)%:R) - 1.
Definition fits (X : linear_map) := (\rank X)%:R <= least [seq (d j)%:R : R | j <- index_iota 1 k.+1].

Lemma mapE W : stated_map W = network_map (net W k).
Proof. exact: net_map. Qed.

Lemma droppedE W b : dropped W b = theta ^- k *: (W k.+1 *m layers d (fun j => diag_mx (b j)^T *m W j) 0 k).
Proof. by rewrite /dropped -exprnN scalemxAl. Qed.

Lemma regularizerE C W : theta != 0 ->
  stated_regularizer C W = regularizer theta (function_of (fun a : R => Num.sqrt a) C) (net W k).
Proof. by move=> t0; apply: net_regularizer => // b; rewrite sqr_norm droppedE. Qed.

Lemma nuE : stated_nu = nu theta (widths d k).
Proof. exact: nu_widths. Qed.

Lemma positive_family : (forall j, 0 < d j)%N -> positive_widths (widths d k).
Proof. by move=> pos; apply/all_widths. Qed.

Lemma fitsE X : (0 < k)%N -> fits X = all (fun w => \rank X <= w)%N (widths d k).
Proof.
move=> deep; have : (0 < size (widths d k))%N by rewrite size_widths.
rewrite /fits (map_comp (fun w => w%:R : R) d) -widthsE; case: (widths d k) => // w s _.
rewrite /least [head _ _]/= big_map -[all _ _]/((\rank X <= w)%N && all _ s) big_cons le_minr ler_nat.
case above: (\rank X <= w)%N => //=; elim: s => [|v s IH]; first by rewrite big_nil ler_nat.
by rewrite big_cons le_minr ler_nat IH.
Qed.
End Stated.

Lemma rank_le_widths (R : rcfType) m n ds (N : network R m n ds) : all (fun w => \rank (network_map N) <= w)%N ds.
Proof.
elim: N => //= ? w ? W N IH; rewrite mulmx_max_rank; apply: sub_all IH => v.
exact/leq_trans/mxrankM_maxl.
Qed.
