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

Lemma stated_rescaling C (V W : family) (c : nat -> R) (t : forall j, 'cV[R]_(d j)) :
  (forall j, (j <= k)%N -> \det (diag_mx (t j)^T) != 0) -> t 0%N = const_mx 1 -> t k.+1 = const_mx 1 ->
  (forall j, (j <= k)%N -> V j.+1 = c j *: diag_mx (t j.+1)^T *m W j.+1 *m invmx (diag_mx (t j)^T)) ->
  \prod_(j < k.+1) c j = 1 -> stated_regularizer C V = stated_regularizer C W.
Proof.
move=> units first last scaled total; pose T j := diag_mx (t j)^T.
have ones n : diag_mx (const_mx 1 : 'cV[R]_n)^T = 1%:M by rewrite trmx_const diag_const_mx.
have step j p a (X : 'M_(d j, p)) : (j <= k)%N -> V j.+1 *m (a *: (T j *m X)) = (a * c j) *: (T j.+1 *m (W j.+1 *m X)).
  by move=> jk; rewrite scaled // -scalemxAr -!scalemxAl scalerA !mulmxA mulmxKV // unit_det ?units.
have same (D : forall j, 'rV[R]_(d j)) : V k.+1 *m layers d (fun j => diag_mx (D j) *m V j) 0 k
    = W k.+1 *m layers d (fun j => diag_mx (D j) *m W j) 0 k.
  suff -> : layers d (fun j => diag_mx (D j) *m V j) 0 k
      = (\prod_(j < k) c j) *: (T k *m layers d (fun j => diag_mx (D j) *m W j) 0 k).
    by rewrite step // -(big_ord_recr k (fun j => c j)) total scale1r /T last ones mul1mx.
  elim: {-2}k (leqnn k) => [_|i IH ik]; first by rewrite big_ord0 scale1r /T first ones mul1mx !layers0.
  rewrite [LHS]layersS [in RHS]layersS (IH (ltnW ik)); move: (layers _ _ _ _) => X.
  rewrite -mulmxA (step _ _ _ _ (ltnW ik)) big_ord_recr -scalemxAr -(mulmxA _ _ X); move: (_ *m X) => Y.
  by rewrite /T !mul_diag_mx; apply/matrixP => a b; rewrite !mxE [D _ _ _ * _]mulrCA.
have plain (X : family) : stated_map X = X k.+1 *m layers d (fun j => diag_mx (const_mx 1) *m X j) 0 k.
  by congr (_ *m _); apply: layers_ext => j _; rewrite diag_const_mx mul1mx.
by apply: drawn_ext => b; rewrite !droppedE !plain (same (fun j => (b j)^T)) (same (fun j => const_mx 1)).
Qed.

Section Data.
Variables (first : ('cV[R]_(d 0%N) -> R) -> R) (second : 'cV[R]_(d 0%N) -> ('cV[R]_(d k.+1) -> R) -> R).
Hypotheses (lawful : is_law first) (conditional : forall x, is_law (second x)).
Let lin := joint_linear lawful conditional.

Definition stated_loss (M : linear_map) := first (fun x => second x (fun y => spectral (y - M *m x) ^+ 2)).

Lemma lossE M : stated_loss M = loss (joint first second) M.
Proof. by apply: (mean_ext lin (fun z => sqnorm _) (f := fun z => spectral (z.2 - M *m z.1) ^+ 2)) => z; exact: sqr_spectral. Qed.

Lemma dropout_lossE W :
  masks theta d (index_iota 1 k.+1) (fun b => stated_loss (dropped W b)) = dropout_loss theta (joint first second) (net W k).
Proof. by apply: (net_loss lin) => b; rewrite lossE droppedE. Qed.

Lemma momentE : matrix_mean first (fun x => x *m x^T) = input_moment (joint first second).
Proof. by apply/matrixP => i j; rewrite !mxE; apply: (mean_ext (law_linear lawful)) => x /=; rewrite law_const. Qed.
End Data.
End Stated.

Section Moments.
Context {R : rcfType} {m n : nat}.

(** The loss, less the constant E |y|^2. *)
Definition moment_loss (C : 'M[R]_n) (Cyx M : 'M[R]_(m, n)) := \tr (M *m C *m M^T) - 2%:R * dot M Cyx.

(** Some data have the given moments. *)
Lemma data_exists (C : 'M[R]_n) (Cyx : 'M[R]_(m, n)) : definite C -> exists E, [/\ linear_mean E,
  input_moment E = C, cross_moment E = Cyx & forall M, loss E M = E (fun z => sqnorm z.2) + moment_loss C Cyx M].
Proof.
move=> pos; have [S root] := root_exists (definite_semidefinite pos); pose Y := Cyx *m invmx S.
pose E (f : 'cV[R]_n * 'cV[R]_m -> R) := \sum_i f (col i S, col i Y).
have lin : linear_mean E by move=> a f g h same; rewrite mulr_sumr -big_split; apply: eq_bigr => i _; exact: same.
have moment p (A : 'M_(p, n)) : \matrix_(a, b) (\sum_i (col i A *m (col i S)^T) a b) = A *m S^T.
  by apply/matrixP => a b; rewrite mxE [in RHS]sum_outer summxE; apply: eq_bigr => i _; rewrite tr_col.
have inputs : input_moment E = C by rewrite -(root_gram root) -moment.
have crosses : cross_moment E = Cyx by rewrite -[RHS](mulmxKV (root_unit pos root)) -{2}root.1.1 -moment.
exists E; split=> // M; rewrite loss_moments // inputs crosses -addrA [X in _ + X = _]addrC; congr (_ + (_ - _)).
by rewrite dot_mull trmxK dotC dot_trace.
Qed.
End Moments.

Lemma minimizerE (R : rcfType) (theta : R) d k C Cyx E (best : forall j, 'M[R]_(d j, d j.-1)) :
  0 < theta <= 1 -> definite C -> linear_mean E -> input_moment E = C ->
  (forall M, loss E M = E (fun z => sqnorm z.2) + moment_loss C Cyx M) ->
  (forall W, moment_loss C Cyx (stated_map k best) + stated_regularizer theta k C best
    <= moment_loss C Cyx (stated_map k W) + stated_regularizer theta k C W) ->
  global_minimizer theta E (net best k).
Proof.
move=> rate /definite_semidefinite/root_is_root root lin inputs losses least N; have [W <-] := net_onto N.
rewrite -{2}inputs in root; rewrite !(prop_2_1 _ rate lin root) !losses -!addrA ler_add2l.
by have := least W; rewrite !regularizerE ?lt0r_neq0 ?(andP rate).1 // !mapE !addrA.
Qed.

Lemma rank_le_widths (R : rcfType) m n ds (N : network R m n ds) : all (fun w => \rank (network_map N) <= w)%N ds.
Proof.
elim: N => //= ? w ? W N IH; rewrite mulmx_max_rank; apply: sub_all IH => v.
exact/leq_trans/mxrankM_maxl.
Qed.

(** A set of hidden layers is stated as its vector of zeros and ones, and R_J by a recursion. *)
Section Sets.
Context {R : rcfType} {k : nat}.
Variable J : 'cV[R]_k.
Let inside j := entry J j.-1 0 == 1.

Let same_size d : size (map inside (index_iota 1 k.+1)) == size (widths d k).
Proof. by rewrite widthsE !size_map. Qed.
Definition chosen d := Tuple (same_size d).

Hypothesis bits : forall j, j \in index_iota 1 k.+1 -> entry J j.-1 0 = 0 \/ entry J j.-1 0 = 1.

Lemma chosen_count : \sum_(1 <= j < k.+1) entry J j.-1 0 = (count id (map inside (index_iota 1 k.+1)))%:R.
Proof.
rewrite count_map -sum1_count natr_sum [RHS]big_mkcond; apply: eq_big_seq => j /bits.
by rewrite /= /inside; case=> ->; rewrite ?eqxx // eq_sym oner_eq0.
Qed.

Lemma chosen_widths d : \prod_(1 <= j < k.+1) (entry J j.-1 0 * (d j)%:R + (1 - entry J j.-1 0))
  = width_product R (chosen d) (widths d k).
Proof.
rewrite /width_product [tval _]/= widthsE -map_mask -filter_mask big_map big_filter [RHS]big_mkcond.
by apply: eq_big_seq => j /bits; rewrite /inside; case=> ->; rewrite ?eqxx 1?eq_sym ?oner_eq0; by_ring.
Qed.

Let stacked_trace n d V (pick : nat -> bool) (X : forall j, 'M[R]_(d j.+1)) C : X 0%N = V 0%N *m C *m (V 0%N)^T ->
  (forall j, (j < n)%N -> X j.+1 = V j.+1 *m (if pick j then diagonal_part (X j) else X j) *m (V j.+1)^T) ->
  \tr (X n) = dot (subset_gram (@stacked R d V n) (map pick (iota 0 n))) C.
Proof.
elim: n d V pick X C => [|n IH] d V pick X C first steps.
  by rewrite first /= dot_mull trmxK dotC dot_trace.
rewrite (IH (fun j => d j.+1) (fun j => V j.+1) (fun j => pick j.+1) (fun j => X j.+1) _ (steps 0%N isT)) => [|j]; last exact: (steps j.+1).
by rewrite /= (iotaDl 1 0) -map_comp dot_conjugated -first; case: ifP; rewrite ?dot_diagonalC.
Qed.

Lemma chosen_trace d (W : forall j, 'M[R]_(d j, d j.-1)) (X : forall j, 'M[R]_(d j)) S C :
  is_root S C -> X 1%N = W 1%N *m C *m (W 1%N)^T ->
  (forall j, j \in index_iota 1 k.+1 ->
     X j.+1 = W j.+1 *m (if inside j then diag_mx (diagonal (X j))^T else X j) *m (W j.+1)^T) ->
  \tr (X k.+1) = subset_regularizer S (net W k) (chosen d).
Proof.
move=> /root_gram root first steps; rewrite /subset_regularizer sum_paths root [tval _]/= /index_iota subn1 (iotaDl 1 0) -map_comp.
apply: (@stacked_trace k d (fun j => W j.+1) _ (fun j => X j.+1)) => // j within.
by rewrite -diagonalE; apply: steps; rewrite mem_index_iota.
Qed.
End Sets.
