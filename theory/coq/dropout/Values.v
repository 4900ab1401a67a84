(** The definitions, evaluated on a small rational network. tests/theory/coq/test_values.py reads the
    matrices and the values from this file, and holds them against rankproof.numerics. *)
From RankProof Require Export Prop21.

Section Values.
Context {R : rcfType}.

(** * Computing with matrices of integers *)

Definition entry (A : seq (seq int)) i j : int := nth 0 (nth [::] A i) j.
Definition mx m n A : 'M[R]_(m, n) := \matrix_(i, j) (entry A i j)%:~R.
Let table m n (f : nat -> nat -> int) := mkseq (fun i => mkseq (f i) n) m.
Let total n (f : nat -> int) := foldr (fun i s => f i + s) 0 (iota 0 n).

Let mx_table m n (f : nat -> nat -> int) (A : 'M[R]_(m, n)) :
  (forall (i : 'I_m) (j : 'I_n), A i j = (f i j)%:~R) -> A = mx m n (table m n f).
Proof. by move=> Af; apply/matrixP => i j; rewrite mxE /entry !nth_mkseq. Qed.

Let totalE n f : (total n f)%:~R = \sum_(i < n) (f i)%:~R :> R.
Proof.
rewrite -(big_mkord xpredT (fun i => (f i)%:~R)) /index_iota subn0 /total.
by elim: (iota 0 n) => [|i s IH]; rewrite ?big_nil // big_cons /= intrD IH.
Qed.

Lemma mx_mul m n p A B :
  mx m n A *m mx n p B = mx m p (table m p (fun i j => total n (fun k => entry A i k * entry B k j))).
Proof. by apply: mx_table => i j; rewrite totalE mxE; apply: eq_bigr => k _; rewrite !mxE intrM. Qed.
Lemma mx_sub m n A B : mx m n A - mx m n B = mx m n (table m n (fun i j => entry A i j - entry B i j)).
Proof. by apply: mx_table => i j; rewrite !mxE rmorphB. Qed.
Lemma mx_tr m n A : (mx m n A)^T = mx n m (table n m (fun i j => entry A j i)).
Proof. by apply: mx_table => i j; rewrite !mxE. Qed.
Lemma mx_diagonal n A : diagonal_part (mx n n A) = mx n n (table n n (fun i j => entry A i i *+ (i == j))).
Proof. by apply: mx_table => i j; rewrite !mxE rmorphMn. Qed.
Lemma mx_dot m n A B :
  dot (mx m n A) (mx m n B) = (total m (fun i => total n (fun j => entry A i j * entry B i j)))%:~R.
Proof. by rewrite totalE; apply: eq_bigr => i _; rewrite totalE; apply: eq_bigr => j _; rewrite !mxE intrM. Qed.

Definition mxs := (mx_tr, mx_mul, mx_sub, mx_diagonal, mx_dot).
End Values.

(** The equation that gives the entries of t, from the inside out. Rewriting is too slow for long products. *)
Ltac computed e :=
  lazymatch type of e with
  | _ = @mx ?R ?m ?n ?A =>
      let v := eval vm_compute in A in constr:(etrans e (f_equal (@mx R m n) (erefl v <: A = v)))
  end.
Ltac entries_of t :=
  lazymatch t with
  | ?a *m ?b =>
      let x := entries_of a in let y := entries_of b in computed (etrans (f_equal2 mulmx x y) (mx_mul _ _ _ _ _))
  | ?a^T => let x := entries_of a in computed (etrans (f_equal trmx x) (mx_tr _ _ _))
  | diagonal_part ?a => let x := entries_of a in computed (etrans (f_equal (@diagonal_part _ _) x) (mx_diagonal _ _))
  | _ => let u := eval red in t in constr:(@etrans _ t u u erefl erefl)
  end.

Ltac numerals :=
  repeat match goal with
  | |- context [?z%:~R] =>
      let v := eval vm_compute in z in
      lazymatch v with
      | Posz ?k => rewrite -[z%:~R]/(k%:R)
      | Negz ?k => rewrite -[z%:~R]/(- k.+1%:R)
      end
  end.
Ltac evaluate := rewrite /sqnorm ?mxs; numerals.
Ltac inner_product :=
  lazymatch goal with
  | |- dot ?a ?b = _ =>
      let x := entries_of a in let y := entries_of b in
      refine (etrans (f_equal2 (@dot _ _ _) x y) _); rewrite mx_dot; numerals; reflexivity
  end.
Ltac entries :=
  apply/matrixP => -[[|[|//]] ?] -[[|[|//]] ?]; rewrite !(mxE, big_ord_recl, big_ord0) /= /entry /=; evaluate; field.

Section Network.
Context {R : rcfType}.

(** * The network, with hidden widths 3 and 2, and two equally likely data points *)

Definition W1 : 'M[R]__ := mx 3 2 [:: [:: 1; 2]; [:: 0; -1]; [:: 1; 1]].
Definition W2 : 'M[R]__ := mx 2 3 [:: [:: 1; 1; 0]; [:: -1; 2; 1]].
Definition W3 : 'M[R]__ := mx 2 2 [:: [:: 1; -1]; [:: 2; 1]].
Definition x1 : 'M[R]__ := mx 2 1 [:: [:: 2]; [:: 1]].
Definition y1 : 'M[R]__ := mx 2 1 [:: [:: 3]; [:: 1]].
Definition x2 : 'M[R]__ := mx 2 1 [:: [:: 2]; [:: -1]].
Definition y2 : 'M[R]__ := mx 2 1 [:: [:: 3]; [:: -1]].
Definition cov_root : 'M[R]__ := mx 2 2 [:: [:: 2; 0]; [:: 0; 1]].
Definition target : 'M[R]__ := mx 2 2 [:: [:: 6; -4]; [:: 8; 3]].
Definition keep : R := 3%:R / 4%:R.

Definition net := Layer W1 (Layer W2 (Last W3)).
Definition data (f : 'cV[R]_2 * 'cV[R]_2 -> R) := (f (x1, y1) + f (x2, y2)) / 2%:R.

Lemma keep_open : 0 < keep < 1.
Proof. by rewrite divr_gt0 ?ltr_pdivr_mulr ?mul1r ?ltr0n ?ltr_nat. Qed.
Lemma keep_closed : 0 < keep <= 1.
Proof. by case/andP: keep_open => -> /ltW. Qed.

Lemma data_linear : linear_mean data.
Proof. by move=> a f g h E; rewrite /data !E; by_field. Qed.

Lemma data_moment : input_moment data = cov_root *m cov_root.
Proof. by rewrite /input_moment /matrix_mean /data; entries. Qed.

Lemma cov_root_form (x : 'cV[R]_2) : dot x (cov_root *m x) = sqnorm x + x ord0 ord0 ^+ 2.
Proof. by rewrite /sqnorm /dot !(mxE, big_ord_recl, big_ord0) /entry /=; evaluate; by_ring. Qed.

Lemma cov_root_definite : definite cov_root.
Proof.
split=> [|x x0]; first by entries.
by rewrite cov_root_form ltr_paddr ?sqr_ge0 // lt_def sqnorm_eq0 x0 sqnorm_ge0.
Qed.

Lemma data_root : is_root cov_root (input_moment data).
Proof. by rewrite data_moment; split=> //; exact: definite_semidefinite cov_root_definite. Qed.

Lemma data_definite : definite (input_moment data).
Proof.
have [sym _] := cov_root_definite; rewrite data_moment; split=> [|x x0]; first by rewrite trmx_mul sym.
rewrite -mulmxA dotC dot_mull sym lt_def sqnorm_ge0 sqnorm_eq0 andbT; apply: contra x0 => /eqP Sx.
by rewrite -[x](mulKmx (definite_unit cov_root_definite)) Sx mulmx0.
Qed.

(** An SVD with the left vectors (a, b) and (-b, a), and the basis vectors on the right. *)
Lemma turned_svd (a b s t : R) (M : 'M[R]_2) : a ^+ 2 + b ^+ 2 = 1 -> 0 <= s -> 0 <= t ->
  M = \matrix_(i, j) (if j == 0 then s * (if i == 0 then a else b) else t * (if i == 0 then - b else a)) ->
  {D : svd M | terms D = 2%N & sigma D = nth 0 [:: s; t]}.
Proof.
move=> circle s0 t0 ME; pose pair (x y : R) : 'cV_2 := \col_i (if i == 0 then x else y).
pose turned x y k := if k is 0%N then pair x y else pair (- y) x.
have ortho x y : x ^+ 2 + y ^+ 2 = 1 -> orthonormal 2 (turned x y).
  move=> one [|[|//]] [|[|//]] _ _; rewrite /dot !(mxE, big_ord_recl, big_ord0) /= ?mulr1n -?[RHS]one; by_ring.
unshelve eexists (@Svd _ _ _ M 2 (nth 0 [:: s; t]) (turned a b) (turned 1 0) _ _ _ _ _) => //.
- by case=> [|[|[|i]]] /=.
- by case=> [|[|[|i]]].
- exact: ortho.
- by apply: ortho; by_ring.
by rewrite ME; apply/matrixP => -[[|[|//]] ?] -[[|[|//]] ?]; rewrite !(mxE, big_ord_recl, big_ord0) /=; by_ring.
Qed.

Lemma target_svd : {D : svd target | terms D = 2%N & sigma D = nth 0 [:: 10%:R; 5%:R]}.
Proof. by apply: (@turned_svd (3%:R / 5%:R) (4%:R / 5%:R)); rewrite ?ler0n //; [field | entries]. Qed.

(** * The values *)

Example value_nuclear : nuclear target = 15%:R.
Proof. by have [D two values] := target_svd; rewrite (nuclear_svd D) two values !big_ord_recl big_ord0 /=; ring. Qed.

Example value_spectral : spectral target = 10%:R.
Proof.
have [D two values] := target_svd; rewrite (spectral_svd D) two values !big_ord_recl big_ord0 /=.
by rewrite !max_l ?ler0n ?ler_nat.
Qed.

Example value_nu : nu keep [:: 3; 2]%N = 8%:R / 27%:R.
Proof. by rewrite /nu !big_cons big_nil /lambda /keep; field. Qed.

Example value_loss : loss data (network_map net) = 37%:R.
Proof. by rewrite /loss /data /=; evaluate; field. Qed.

Example value_subset_1 : subset_regularizer cov_root net [:: true; false] = 67%:R.
Proof. rewrite /subset_regularizer sum_paths /=; inner_product. Qed.

Example value_subset_2 : subset_regularizer cov_root net [:: false; true] = 43%:R.
Proof. rewrite /subset_regularizer sum_paths /=; inner_product. Qed.

Example value_subset_1_2 : subset_regularizer cov_root net [:: true; true] = 79%:R.
Proof. rewrite /subset_regularizer sum_paths /=; inner_product. Qed.

Let sum_sets (P : pred (seq bool)) (f : seq bool -> R) : \sum_(J : 2.-tuple bool | P J) f J
  = \sum_(J <- [:: [:: false; false]; [:: true; false]; [:: false; true]; [:: true; true]] | P J) f J.
Proof.
pose g J := if P J then f J else 0; rewrite big_mkcond [RHS]big_mkcond (sum_setsS 1 g).
rewrite (sum_setsS 0 (fun J => g (false :: J) + g (true :: J))).
rewrite (sum_sets0 (fun J => g [:: false, false & J] + g [:: true, false & J]
  + (g [:: false, true & J] + g [:: true, true & J]))).
by rewrite /= !big_cons big_nil /= addr0 !addrA.
Qed.

Example value_order_1 : order_regularizer keep cov_root net 1 = 110%:R / 3%:R.
Proof.
rewrite /order_regularizer (sum_sets (fun J => count id J == 1%N)) !big_cons big_nil /=.
by rewrite value_subset_1 value_subset_2 /lambda /keep; field.
Qed.

Example value_regularizer : regularizer keep cov_root net = 409%:R / 9%:R.
Proof.
rewrite /regularizer (sum_sets (has id) (fun J => lambda keep ^+ count id J * subset_regularizer cov_root net J)).
by rewrite !big_cons big_nil /= value_subset_1 value_subset_2 value_subset_1_2 /lambda /keep !addn0 ?add0n addn1; field.
Qed.

Example value_dropout_loss : dropout_loss keep data net = 742%:R / 9%:R.
Proof.
rewrite (prop_2_1 net keep_closed data_linear data_root) -/(regularizer keep cov_root net).
by rewrite value_loss value_regularizer; field.
Qed.
End Network.
