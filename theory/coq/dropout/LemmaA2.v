(** Lemma A.2, parts 1 and 3: the regularizer ignores rescaling, and the induced regularizer is spectral. *)
From RankProof Require Export Prop21.
From RankProof Require Import Spectrum.

Section LemmaA2.
Context {R : rcfType} {m : nat}.

(** [rescaled c T N N'] says that N' has the layers c_j T_j W_j T_{j-1}^-1, where T_0 = T, each later T_j is
    diagonal and invertible, the last layer has no T_j, and c c_1 ... c_{k+1} = 1. *)
Inductive rescaled : forall n ds, R -> 'M[R]_n -> network R m n ds -> network R m n ds -> Prop :=
| RescaledLast n c c' (T : 'M_n) W : c * c' = 1 -> rescaled c T (Last W) (Last (c' *: (W *m invmx T)))
| RescaledLayer n d ds c c' (T : 'M_n) (t : 'rV_d) W (N N' : network R m d ds) :
    diag_mx t \in unitmx -> rescaled (c * c') (diag_mx t) N N' ->
    rescaled c T (Layer W N) (Layer (c' *: (diag_mx t *m W *m invmx T)) N').

Let gramZ p q c (A : 'M[R]_(p, q)) : (c *: A) *m (c *: A)^T = c ^+ 2 *: (A *m A^T).
Proof. by rewrite [_^T]linearZ /= -scalemxAl -scalemxAr scalerA. Qed.

Lemma rescaled_paths n ds c T (N N' : network R m n ds) : rescaled c T N N' -> T \in unitmx ->
  forall J p (A : 'M_(n, p)),
  dot (subset_gram N' J) ((c *: (T *m A)) *m (c *: (T *m A))^T) = dot (subset_gram N J) (A *m A^T).
Proof.
elim=> {n ds c T N N'} [n c c' T W cc|n d ds c c' T t W N N' tunit _ IH] unit J p A /=.
  by rewrite -!sqnorm_mul -scalemxAl -scalemxAr scalerA mulrC cc scale1r mulmxA mulmxKV.
rewrite !dot_conjugated -!gram_mul -[_ *m (c *: _)]scalemxAr -[(c' *: _) *m _]scalemxAl scalerA.
rewrite [_ *m (T *m A)]mulmxA mulmxKV // -[_ *m W *m A]mulmxA; move: (W *m A) => Z.
case: ifP => _; last exact: IH.
rewrite !dot_diagonal; apply: eq_bigr => i _.
rewrite -[in RHS]dot_basis -(IH tunit) !gramZ dotZr -colE.
have -> : col i (diag_mx t) = t 0 i *: delta_mx i 0.
  by apply/colP => j; rewrite !mxE andbT mulr_natr; case: eqP => [->|].
rewrite gramZ dotZr dot_basis [in LHS]mxE -!sqnorm_row row_mul row_diag_mx -scalemxAl -rowE sqnormZ.
by_ring.
Qed.

Theorem lemma_a2_rescaling theta n ds (S : 'M[R]_n) (N N' : network R m n ds) l :
  rescaled 1 1%:M N N' ->
  order_regularizer theta S N' l = order_regularizer theta S N l /\ regularizer theta S N' = regularizer theta S N.
Proof.
move=> same; have each J : subset_regularizer S N' J = subset_regularizer S N J.
  by rewrite /subset_regularizer !sum_paths -(rescaled_paths same) ?unitmx1 // scale1r mul1mx.
by split; [congr (_ * _)|]; apply: eq_bigr => J _; rewrite each.
Qed.

(** A layer Z is the diagonal matrix of its row norms, times a layer whose rows have norm at most one. *)
Definition row_sizes d p (Z : 'M[R]_(d, p)) := diag_mx (\row_i norm (row i Z)).

Lemma unit_rows d p (Z : 'M[R]_(d, p)) : exists2 B, Z = row_sizes Z *m B & sqnorm B <= d%:R.
Proof.
exists (\matrix_i ((norm (row i Z))^-1 *: row i Z)).
  apply/row_matrixP => i; rewrite row_mul row_diag_mx -scalemxAl -rowE rowK mxE.
  by have [->|nz] := eqVneq (row i Z) 0; rewrite ?scaler0 // scalerKV ?norm_eq0.
rewrite sqnorm_rows -[d in d%:R]card_ord -sumr_const; apply: ler_sum => i _; rewrite rowK.
by have [->|/sqnorm_normalized -> //] := eqVneq (row i Z) 0; rewrite scaler0 /sqnorm dot0l ler01.
Qed.

Lemma row_sizes_form d p (Z : 'M[R]_(d, p)) G :
  dot (diagonal_part G) (Z *m Z^T) = dot G (row_sizes Z *m (row_sizes Z)^T).
Proof.
rewrite dot_diagonalC tr_diag_mx mulmx_diag; congr (dot _ (diag_mx _)); apply/rowP => i.
by rewrite [LHS]mxE -sqnorm_row !mxE -expr2 sqr_norm.
Qed.

(** Turn the last layer by U, and multiply the first by V. *)
Lemma turned_network theta n ds (N : network R m n ds) (U : 'M_m) (V : 'M_n) : U^T *m U = 1%:M ->
  exists2 N' : network R m n ds,
    network_map N' = U *m network_map N *m V & gram theta N' = V^T *m gram theta N *m V.
Proof.
move=> orth; elim: N V => [? W|? d ds' W N IH] V.
  by exists (Last (U *m W *m V)); rewrite //= !trmx_mul !mulmxA -(mulmxA _ U^T) orth mulmx1.
have [N'] := IH 1%:M; rewrite trmx1 mul1mx !mulmx1 => map same.
by exists (Layer (W *m V) N'); rewrite /= ?map ?same ?trmx_mul !mulmxA.
Qed.

Let values theta ds n (S : 'M[R]_n) M x :=
  exists2 N : network R m n ds, network_map N = M & x = regularizer theta S N.

Let turned_values theta ds n (S S' V : 'M_n) (U : 'M_m) M x :
  U^T *m U = 1%:M -> (V *m S') *m (V *m S')^T = S *m S^T ->
  values theta ds S M x -> values theta ds S' (U *m M *m V) x.
Proof.
move=> orth moment [N <- ->]; have [N' map same] := turned_network theta N V orth.
exists N' => //; rewrite !regularizer_gram !dotDl !dotNl same dot_conjugated -gram_mul moment.
congr (_ - _); rewrite -moment -!sqnorm_mul map -!mulmxA [RHS]sqnorm_mul orth.
by rewrite -[in LHS](mul1mx (_ *m _)) sqnorm_mul trmx1 mul1mx.
Qed.

Let same_inf (P Q : R -> Prop) t : (forall x, P x <-> Q x) -> is_inf P t <-> is_inf Q t.
Proof.
by move=> PQ; split=> -[lower best]; (split=> [x /PQ /lower //|s H]); apply: best => x /PQ /H.
Qed.

(** The root of C = I is 1%:M. *)
Lemma lemma_a2_spectral theta ds n (U : 'M[R]_m) (V C S : 'M[R]_n) (M : 'M[R]_(m, n)) t :
  (U^T *m U = 1%:M -> V^T *m V = 1%:M ->
     induced theta ds 1%:M (U *m M *m V) t <-> induced theta ds 1%:M M t) /\
  (definite C -> is_root S C -> induced theta ds S M t <-> induced theta ds 1%:M (M *m S) t).
Proof.
have one : (1%:M : 'M[R]_m)^T *m 1%:M = 1%:M by rewrite trmx1 mulmx1.
split=> [oU oV|pos /(root_unit pos) unit]; apply: same_inf => x; split.
- move/(@turned_values _ _ _ _ 1%:M V^T U^T); rewrite trmxK trmx1 !mulmx1 trmxK.
  by rewrite !mulmxA oU mul1mx -mulmxA (mulmx1C oV) mulmx1; apply=> //; exact: mulmx1C.
- by apply: turned_values; rewrite // trmx1 !mulmx1 (mulmx1C oV).
- by rewrite -{2}[M]mul1mx; apply: turned_values; rewrite // mulmx1.
- move/(@turned_values _ _ _ _ S (invmx S) 1%:M).
  by rewrite (mul1mx (M *m S)) mulmxK // mulVmx //; apply.
Qed.

(** The reflection in the plane orthogonal to w. It is the identity if w = 0. *)
Let reflection d (w : 'cV[R]_d) := 1%:M - (2%:R / sqnorm w) *: (w *m w^T).

Let reflectionE d (w x : 'cV[R]_d) : reflection w *m x = x - (2%:R / sqnorm w * dot w x) *: w.
Proof. by rewrite mulmxBl mul1mx -scalemxAl outer_mul scalerA. Qed.

Let reflection_orthogonal d (w : 'cV[R]_d) : (reflection w)^T *m reflection w = 1%:M.
Proof.
have -> : (reflection w)^T = reflection w by rewrite linearB linearZ /= trmx1 trmx_mul trmxK.
have [->|nz] := eqVneq w 0; first by rewrite /reflection mul0mx scaler0 subr0 mulmx1.
rewrite {2}/reflection mulmxBr mulmx1 -scalemxAr mulmxA reflectionE divfK ?sqnorm_eq0 //.
by rewrite scaler_nat mulr2n opprD addNKr mulNmx scalerN opprK subrK.
Qed.

(** One reflection for each vector takes an orthonormal family to any other. *)
Lemma orthogonal_exists d r (u v : nat -> 'cV[R]_d) : orthonormal r u -> orthonormal r v ->
  exists2 U : 'M_d, U^T *m U = 1%:M & forall i, (i < r)%N -> U *m u i = v i.
Proof.
elim: r => [|r IH] ou ov; first by exists 1%:M; rewrite // trmx1 mulmx1.
have [U orth takes] := IH (orthonormal_prefix ou (leqnSn r)) (orthonormal_prefix ov (leqnSn r)).
have keeps (x y : 'cV_d) : dot (U *m x) (U *m y) = dot x y by rewrite dot_mull mulmxA orth mul1mx.
pose w := U *m u r - v r; exists (reflection w *m U) => [|i].
  by rewrite trmx_mul mulmxA -(mulmxA U^T) reflection_orthogonal mulmx1.
rewrite ltnS leq_eqVlt -mulmxA reflectionE => /orP [/eqP ->|ir]; last first.
  by rewrite {2}/w dotDl dotNl keeps takes // ou ?ov // 1?ltnW // subrr mulr0 scale0r subr0.
have [zero|nz] := eqVneq w 0; first by rewrite zero scaler0 subr0; exact: subr0_eq.
rewrite mulrAC (_ : 2%:R * _ = sqnorm w); first by rewrite divff ?sqnorm_eq0 // scale1r opprB addrC subrK.
by rewrite sqnormB dotDl dotNl /sqnorm keeps ou // ov // eqxx (dotC (v r)) /=; by_ring.
Qed.

(** Part 3 in the paper's words. *)
Theorem same_singular_values theta ds n (M M' : 'M[R]_(m, n)) t :
  (forall i, singular M' i = singular M i) -> induced theta ds 1%:M M' t <-> induced theta ds 1%:M M t.
Proof.
move=> same; have [D sD tD] := sorted_svd M; have [K sK tK] := sorted_svd M'.
have count : terms K = terms D.
  have below i : (i < \rank M')%N = (i < \rank M)%N by rewrite -!singular_gt0 same.
  by apply/eqP; rewrite tD tK eqn_leq leqNgt below ltnn leqNgt -below ltnn.
have := svd_sum K; have := right_orthonormal K; have := left_orthonormal K; rewrite count.
move=> /(orthogonal_exists (left_orthonormal D)) [U oU lefts].
move=> /(orthogonal_exists (right_orthonormal D)) [V oV rights] sum.
have -> : M' = U *m M *m V^T.
  rewrite [LHS]sum [X in U *m X](svd_sum D) mulmx_sumr mulmx_suml; apply: eq_bigr => i _.
  rewrite -(singular_svd sK) same (singular_svd sD) -lefts // -rights //.
  by rewrite -scalemxAr -scalemxAl trmx_mul !mulmxA.
by apply: (lemma_a2_spectral theta ds U V^T 0 0 M t).1; rewrite // trmxK (mulmx1C oV).
Qed.
End LemmaA2.
