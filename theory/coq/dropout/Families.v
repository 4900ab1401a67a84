(** A generated goal speaks of a family of layers W_j, of the shapes d_j x d_{j-1}. Such families and the
    networks of Definitions.v have the same maps and the same means over masks. *)
From RankProof Require Export Recursion Spellings.

Section Laws.
Context {R : rcfType}.

Lemma law_linear T (E : (T -> R) -> R) : is_law E -> linear_mean E. Proof. by case. Qed.

Lemma law_const T (E : (T -> R) -> R) c : is_law E -> E (fun=> c) = c.
Proof. by case=> lin one _; rewrite -[RHS]mulr1 -one -(meanZ lin) mulr1. Qed.

Lemma bernoulli_linear (theta : R) n : linear_mean (@bernoulli R theta n).
Proof. by move=> a f g h E; apply: mask_linear => b; exact: E. Qed.

Lemma moments_linear n (mu : 'cV[R]_n) Sigma E : is_standard E -> linear_mean (with_moments mu Sigma E).
Proof. by case=> -[lin _ _] _ _ a f g h same; apply: lin => z; exact: same. Qed.

Lemma masks_commute T (E : (T -> R) -> R) theta n (g : 'rV[R]_n -> T -> R) : linear_mean E ->
  mask_mean theta (fun b => E (g b)) = E (fun t => mask_mean theta (g^~ t)).
Proof. by move=> lin; rewrite (mean_sum lin); apply: eq_bigr => b _; rewrite (meanZ lin). Qed.

Lemma masked_commute T (E : (T -> R) -> R) theta m n ds (N : network R m n ds) (g : _ -> T -> R) : linear_mean E ->
  masked_mean theta N (fun B => E (g B)) = E (fun t => masked_mean theta N (g^~ t)).
Proof.
move=> lin; elim: N g => //= ? d ? W N IH g; rewrite -masks_commute //.
by apply: (mean_ext (mask_linear theta)) => b; exact: IH.
Qed.

(** The joint law of x, and of y given x. *)
Definition joint X Y (first : (X -> R) -> R) (second : X -> (Y -> R) -> R) (f : X * Y -> R) :=
  first (fun x => second x (fun y => f (x, y))).

Lemma joint_linear X Y first (second : X -> (Y -> R) -> R) :
  is_law first -> (forall x, is_law (second x)) -> linear_mean (joint first second).
Proof. by move=> /law_linear lin each a f g h E; apply: lin => x; apply: (law_linear (each x)) => y. Qed.
End Laws.

Arguments bernoulli_linear {R} theta {n}.

Section Families.
Context {R : rcfType}.
Implicit Type d : nat -> nat.

Notation family d := (forall j, 'M[R]_(d j, d j.-1)).

Fixpoint widths d k := if k is k'.+1 then d 1%N :: widths (fun j => d j.+1) k' else [::].

Lemma widthsE d k : widths d k = [seq d j | j <- index_iota 1 k.+1].
Proof.
rewrite /index_iota subn1 /=; elim: k d => //= k IH d.
by rewrite IH (iotaDl 1 1) -map_comp.
Qed.

Lemma size_widths d k : size (widths d k) = k.
Proof. by elim: k d => //= k IH d; rewrite IH. Qed.

Lemma all_widths (P : pred nat) d k : reflect (forall j, (1 <= j <= k)%N -> P (d j)) (all P (widths d k)).
Proof.
rewrite widthsE all_map; apply: (iffP allP) => each j; first by move=> inside; apply: each; rewrite mem_index_iota.
by rewrite mem_index_iota; exact: each.
Qed.

Lemma nu_widths (theta : R) d k : \prod_(1 <= j < k.+1) (1 + lambda theta / (d j)%:R) - 1 = nu theta (widths d k).
Proof. by rewrite /nu widthsE big_map. Qed.

(** V j is W (j + 1), so that leaving out the first layer needs no cast. *)
Fixpoint stacked d (V : forall j, 'M[R]_(d j.+1, d j)) k : network R (d k.+1) (d 0%N) (widths d k) :=
  match k with
  | 0%N => Last (V 0%N)
  | k'.+1 => Layer (V 0%N) (@stacked (fun j => d j.+1) (fun j => V j.+1) k')
  end.
Arguments stacked d V k : clear implicits.

Definition net d (W : family d) k := stacked d (fun j => W j.+1) k.

Lemma network_parts m n ds (N : network R m n ds) :
  (match ds return network R m n ds -> Prop with
   | [::] => fun N => exists W, N = Last W | _ :: _ => fun N => exists W K, N = Layer W K end) N.
Proof. by case: N => [? W|? ? ? W K]; [exists W | exists W, K]. Qed.

Lemma net_onto d k (N : network R (d k.+1) (d 0%N) (widths d k)) : exists W : family d, net W k = N.
Proof.
suff [V <-] : exists V, stacked d V k = N by exists (fun j => if j is i.+1 return 'M_(d j, d j.-1) then V i else 0).
elim: k d N => [|k IH] d N.
  by have [W ->] := network_parts N; exists (fun j => if j is 0%N return 'M_(d j.+1, d j) then W else 0).
have [W [K ->]] := network_parts N; have [V <-] := IH (fun j => d j.+1) K.
by exists (fun j => if j is i.+1 return 'M_(d j.+1, d j) then V i else W).
Qed.

Lemma stacked_map d V k : network_map (stacked d V k.+1) = V k.+1 *m network_map (stacked d V k).
Proof. by elim: k d V => // k IH d V; rewrite [RHS]/= mulmxA -(IH (fun j => d j.+1) (fun j => V j.+1)). Qed.

Lemma stacked_masked theta d V k f : masked_mean theta (stacked d V k.+1) f
  = masked_mean theta (stacked d V k) (fun B => mask_mean theta (fun b => f (V k.+1 *m diag_mx b *m B))).
Proof.
elim: k d V f => // k IH d V f; apply: (mean_ext (mask_linear theta)) => b.
apply: etrans (IH (fun j => d j.+1) (fun j => V j.+1) (fun B => f (B *m diag_mx b *m V 0%N))) _.
apply: (mean_ext (masked_linear_mean theta _)) => B.
by apply: (mean_ext (mask_linear theta)) => c; rewrite !mulmxA.
Qed.

Lemma net_map d (W : family d) k : layers d W 0 k.+1 = network_map (net W k).
Proof. by elim: k => [|k IH]; rewrite layersS ?layers0 ?mulmx1 // IH stacked_map. Qed.

Section Masks.
Variables (theta : R) (d : nat -> nat).
Implicit Type b : forall j, 'cV[R]_(d j).

Lemma drawn_ext s b f g : (forall c, f c = g c) -> drawn theta s b f = drawn theta s b g.
Proof. by move=> same; elim: s b => //= j s IH b; apply: (mean_ext (bernoulli_linear theta)). Qed.

Lemma drawn_last s j b f :
  drawn theta (rcons s j) b f = drawn theta s b (fun c => bernoulli theta (fun x => f (with_member c j x))).
Proof. by elim: s b => //= i s IH b; apply: (mean_ext (bernoulli_linear theta)). Qed.

Lemma net_masked (W : family d) k f :
  masks theta d (index_iota 1 k.+1) (fun b => f (W k.+1 *m layers d (fun j => diag_mx (b j)^T *m W j) 0 k))
  = masked_mean theta (net W k) f.
Proof.
rewrite /masks /index_iota subn1 /=; elim: k f => [|k IH] f; first by rewrite /= pid_mx_1 mulmx1.
rewrite stacked_masked -IH -[X in iota _ X]addn1 iotaD cats1 add1n drawn_last; apply: drawn_ext => b.
apply: (mean_ext (mask_linear theta)) => x; rewrite layersS {1}/with_member eqxx conform_mx_id trmxK !mulmxA.
by congr (f (_ *m _)); apply: layers_ext => j; rewrite -ltnS /with_member => /ltn_eqF ->.
Qed.

Variables (k : nat) (W : family d).
Let masked b := theta ^- k *: (W k.+1 *m layers d (fun j => diag_mx (b j)^T *m W j) 0 k).
Let mean := masks theta d (index_iota 1 k.+1).

Lemma net_regularizer (S : 'M_(d 0%N)) g : theta != 0 ->
  (forall b, g b = sqnorm ((masked b - layers d W 0 k.+1) *m S)) -> mean g = regularizer theta S (net W k).
Proof.
move=> t0 same; rewrite [LHS](drawn_ext _ _ same) net_map; set M := network_map _.
pose f B := sqnorm ((theta ^- k *: B - M) *m S); transitivity (masked_mean theta (net W k) f); first exact (@net_masked W k f).
have lin := masked_linear_mean theta (net W k).
rewrite (mean_ext lin (fun B => theta ^- k ^+ 2 * sqnorm (B *m S) + - 2%:R * theta ^- k * dot (M *m S) (B *m S) + sqnorm (M *m S))).
  rewrite !(meanD lin) !(meanZ lin) masked_const masked_first masked_second // size_widths mulnC exprM.
  by rewrite regularizer_gram dotDl dotNl -sqnorm_mul -/M /sqnorm; move: (dot _ _) (dot _ _) => a b; field; rewrite expf_neq0.
by move=> B; rewrite /f mulmxBl -scalemxAl sqnormB sqnormZ dotZl dotC /sqnorm; move: (dot _ _) (dot _ _) (dot _ _) => a b c; ring.
Qed.

Lemma net_loss E g : linear_mean E ->
  (forall b, g b = E (fun z => sqnorm (z.2 - masked b *m z.1))) -> mean g = dropout_loss theta E (net W k).
Proof.
move=> lin same; rewrite [LHS](drawn_ext _ _ same) /dropout_loss -masked_commute // size_widths -net_masked.
by apply: drawn_ext => b; apply: (mean_ext lin) => z; rewrite -scalemxAl.
Qed.
End Masks.

Lemma stacked_noise theta d V k (P N : forall j, 'M[R]_(d j)) :
  (forall j, (j <= k)%N -> P j.+1 = V j *m P j *m (V j)^T
    /\ N j.+1 = V j *m (N j + lambda theta *: diagonal_part (P j + N j)) *m (V j)^T) ->
  final_noise theta (stacked d V k) (P 0%N) (N 0%N) = N k.+1.
Proof.
elim: k d V P N => [|k IH] d V P N steps /=; have [first second] := steps 0%N isT; rewrite -?first -second //.
by apply: (IH (fun j => d j.+1) (fun j => V j.+1) (fun j => P j.+1) (fun j => N j.+1)) => j; exact: (steps j.+1).
Qed.
End Families.
Arguments net {R d} W k.
