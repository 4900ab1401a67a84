(** Derivatives and gradients, by epsilon and delta, and the rules for them. *)
From RankProof Require Export Perturbation.

#[export] Hint Extern 0 (is_true (0 < 1)) => exact: ltr01 : core.

Section Definitions.
Context {R : rcfType}.

(** f x is o(size x), as size x tends to zero. *)
Definition negligible T (size f : T -> R) :=
  forall eps, 0 < eps -> exists2 delta, 0 < delta & forall x, `|size x| <= delta -> `|f x| <= eps * `|size x|.

Definition has_derivative (f : R -> R) t v := negligible id (fun h => f (t + h) - f t - h * v).
Definition has_velocity m n (X : R -> 'M[R]_(m, n)) t (V : 'M[R]_(m, n)) :=
  forall i j, has_derivative (fun s => X s i j) t (V i j).
Definition has_gradient m n (f : 'M[R]_(m, n) -> R) M G :=
  negligible (@norm R m n) (fun X => f (M + X) - f M - dot G X).
End Definitions.

Section Orders.
Context {R : rcfType} {T : Type} (size : T -> R).
Implicit Types f g l : T -> R.

Definition nearby (P : T -> Prop) := exists2 delta, 0 < delta & forall x, `|size x| <= delta -> P x.

(** f x is O(size x). *)
Definition moderate f := exists2 c, 0 < c & nearby (fun x => `|f x| <= c * `|size x|).

Lemma nearby2 (P Q S : T -> Prop) : nearby P -> nearby Q -> (forall x, P x -> Q x -> S x) -> nearby S.
Proof.
move=> [a a0 p] [b b0 q] both; exists (Num.min a b) => [|x]; first by rewrite lt_minr a0.
by rewrite le_minr => /andP [/p + /q]; exact: both.
Qed.

Lemma nearby1 (P S : T -> Prop) : nearby P -> (forall x, P x -> S x) -> nearby S.
Proof. by move=> p imp; apply: (nearby2 p p) => x /imp. Qed.

Lemma always (P : T -> Prop) : (forall x, P x) -> nearby P.
Proof. by exists 1. Qed.

Lemma moderate_small f e : moderate f -> 0 < e -> nearby (fun x => `|f x| <= e).
Proof.
move=> [c c0 bound] e0; apply: (@nearby2 _ (fun x => `|size x| <= e / c) _ bound); first by exists (e / c); rewrite ?divr_gt0.
by move=> x /le_trans le; rewrite ler_pdivl_mulr // mulrC; exact: le.
Qed.

Lemma negligible_moderate f : negligible size f -> moderate f.
Proof. by move=> small; exists 1 => //; exact: small. Qed.

Lemma moderate_add h f g : moderate f -> moderate g -> (forall x, `|h x| <= `|f x| + `|g x|) -> moderate h.
Proof.
move=> [a a0 p] [b b0 q] le; exists (a + b); first exact: addr_gt0.
by apply: nearby2 p q _ => x fa gb; rewrite mulrDl (le_trans (le x)) // ler_add.
Qed.

Lemma moderate_scale h f a : moderate f -> (forall x, `|h x| <= `|a * f x|) -> moderate h.
Proof.
move=> [c c0 p] le; exists ((`|a| + 1) * c); first by rewrite mulr_gt0 // ltr_paddl.
by apply: nearby1 p _ => x fc; rewrite (le_trans (le x)) // normrM -mulrA ler_pmul // ler_addl.
Qed.

Lemma moderate_size : moderate size.
Proof. by exists 1 => //; apply: always => x; rewrite mul1r. Qed.

Lemma negligible_near f g : negligible size g -> nearby (fun x => `|f x| <= `|g x|) -> negligible size f.
Proof. by move=> small le eps /small p; apply: nearby2 le p _ => x; exact: le_trans. Qed.

Lemma negligible_ext f g : negligible size g -> (forall x, f x = g x) -> negligible size f.
Proof. by move=> small same; apply: negligible_near small (always _) => x; rewrite same. Qed.

Lemma negligible0 : negligible size (fun=> 0).
Proof. by move=> eps /ltW e0; apply: always => x; rewrite normr0 mulr_ge0. Qed.

Lemma negligible_add f g : negligible size f -> negligible size g -> negligible size (fun x => f x + g x).
Proof.
move=> p q eps e0; have half := divr_gt0 e0 (ltr0Sn _ 1); apply: nearby2 (p _ half) (q _ half) _ => x fe ge.
by rewrite (splitr eps) mulrDl (le_trans (ler_norm_add _ _)) // ler_add.
Qed.

(** What is o(g) is o(size), if g is O(size). *)
Lemma negligible_comp U (size' f : U -> R) (X : T -> U) :
  negligible size' f -> moderate (fun x => size' (X x)) -> negligible size (fun x => f (X x)).
Proof.
move=> small bound eps e0; have [c c0 p] := bound; have [delta d0 q] := small _ (divr_gt0 e0 c0).
apply: nearby2 p (moderate_small bound d0) _ => x le /q /le_trans; apply.
by rewrite -mulrA ler_pmul2l // ler_pdivr_mull.
Qed.

Lemma negligible_scale a f : negligible size f -> negligible size (fun x => a * f x).
Proof.
move=> small eps e0; have a0 : 0 < `|a| + 1 by rewrite ltr_paddl.
apply: nearby1 (small _ (divr_gt0 e0 a0)) _ => x; rewrite mulrAC ler_pdivl_mulr //; apply: le_trans.
by rewrite normrM mulrC ler_wpmul2l // ler_addl.
Qed.

Lemma negligible_mul f g : moderate f -> moderate g -> negligible size (fun x => f x * g x).
Proof.
move=> bound [c c0 p] eps e0; apply: nearby2 (moderate_small bound (divr_gt0 e0 c0)) p _ => x fe gc.
by rewrite normrM -(mulfVK (lt0r_neq0 c0) eps) -[_ * c * _]mulrA ler_pmul.
Qed.

(** f x = a + l x + o(size x), where l x is O(size x). *)
Definition expansion f a l := moderate l /\ negligible size (fun x => f x - a - l x).

Lemma expansion_change f a l : expansion f a l -> moderate (fun x => f x - a).
Proof.
case=> bound /negligible_moderate small; apply: moderate_add small bound _ => x.
by rewrite -{1}[f x - a](subrK (l x)) ler_norm_add.
Qed.

Lemma expansion_near f a l g b k : expansion g b k -> nearby (fun x => f x = g x) -> a = b ->
  (forall x, l x = k x) -> expansion f a l.
Proof.
case=> bound small same -> lk; split; first by apply: (moderate_scale (a := 1) bound) => x; rewrite lk mul1r.
by apply: negligible_near small (nearby1 same _) => x ->; rewrite lk.
Qed.

Lemma expansion_ext f a l g b k : expansion g b k -> (forall x, f x = g x) -> a = b ->
  (forall x, l x = k x) -> expansion f a l.
Proof. by move=> e /always; exact: expansion_near e. Qed.

Lemma expansion_exact f a : moderate (fun x => f x - a) -> expansion f a (fun x => f x - a).
Proof. by split=> //; apply: negligible_ext negligible0 _ => x; rewrite subrr. Qed.

Lemma expansion_const a : expansion (fun=> a) a (fun=> 0).
Proof.
split; first exact: negligible_moderate negligible0.
by apply: negligible_ext negligible0 _ => x; rewrite !subrr.
Qed.

Lemma expansion_add f a l g b k : expansion f a l -> expansion g b k ->
  expansion (fun x => f x + g x) (a + b) (fun x => l x + k x).
Proof.
move=> [bl sf] [bk sg]; split; first by apply: moderate_add bl bk _ => x; exact: ler_norm_add.
by apply: negligible_ext (negligible_add sf sg) _ => x; ring.
Qed.

Lemma expansion_mul f a l g b k : expansion f a l -> expansion g b k ->
  expansion (fun x => f x * g x) (a * b) (fun x => b * l x + a * k x).
Proof.
move=> ef eg; have both := negligible_mul (expansion_change ef) (expansion_change eg).
case: ef eg => bl sf [bk sg]; split.
  apply: moderate_add (moderate_scale (a := b) bl (fun=> lexx _)) (moderate_scale (a := a) bk (fun=> lexx _)) _ => x.
  exact: ler_norm_add.
by apply: negligible_ext (negligible_add both (negligible_add (negligible_scale b sf) (negligible_scale a sg))) _ => x; ring.
Qed.

Lemma expansion_sum q (f l : 'I_q -> T -> R) a : (forall i, expansion (f i) (a i) (l i)) ->
  expansion (fun x => \sum_i f i x) (\sum_i a i) (fun x => \sum_i l i x).
Proof.
move=> each; elim: (index_enum _) => [|i s IH].
  by apply: expansion_ext (expansion_const 0) _ _ _ => [x||x]; rewrite big_nil.
by apply: expansion_ext (expansion_add (each i) IH) _ _ _ => [x||x]; rewrite big_cons.
Qed.

(** The chain rule, with a function of a number outside. *)
Lemma expansion_comp (phi : R -> R) v f a l : has_derivative phi a v -> expansion f a l ->
  expansion (fun x => phi (f x)) (phi a) (fun x => v * l x).
Proof.
move=> outer ef; have := negligible_comp (X := fun x => f x - a) outer (expansion_change ef).
case: ef => bl sf small; split; first exact: moderate_scale bl (fun=> lexx _).
by apply: negligible_ext (negligible_add small (negligible_scale v sf)) _ => x; rewrite [a + _]addrC subrK; ring.
Qed.

(** The chain rule, with a function of a matrix outside. *)
Lemma expansion_gradient m n (L : 'M[R]_(m, n) -> R) (M G : 'M_(m, n)) (X V : T -> 'M_(m, n)) : has_gradient L M G ->
  (forall i j, expansion (fun x => X x i j) (M i j) (fun x => V x i j)) ->
  expansion (fun x => L (X x)) (L M) (fun x => dot G (V x)).
Proof.
move=> outer each.
have [bound linear] : expansion (fun x => dot G (X x)) (dot G M) (fun x => dot G (V x)).
  do 2![apply: expansion_sum => ?]; apply: expansion_ext (expansion_mul (expansion_const (G _ _)) (each _ _)) _ _ _ => // x.
  by rewrite mulr0 add0r.
have : moderate (fun x => norm (X x - M)).
  have entry i j : expansion (fun x => `|X x i j - M i j|) 0 (fun x => `|X x i j - M i j| - 0).
    by apply/expansion_exact/(moderate_scale (a := 1) (expansion_change (each i j))) => x; rewrite subr0 normr_id mul1r.
  have /expansion_change total := expansion_sum (fun i => expansion_sum (entry i)).
  apply: (moderate_scale (a := 1) total) => x; rewrite mul1r !big1_eq subr0 (ger0_norm (norm_ge0 _)).
  apply: le_trans (ler_norm _); rewrite [X x - M]matrix_sum_delta.
  do 2![apply: le_trans (norm_sum _ _) (ler_sum _ _) => ? _].
  by rewrite normZ /norm /sqnorm dot_delta !mxE !eqxx sqrtr1 mulr1.
move/(negligible_comp (X := fun x => X x - M) outer) => small; split=> //.
by apply: negligible_ext (negligible_add small linear) _ => x; rewrite [M + _]addrC subrK dotDr dotNr; by_ring.
Qed.
End Orders.

Section Rules.
Context {R : rcfType}.

Lemma derivativeP (f : R -> R) t v : has_derivative f t v <-> expansion id (fun h => f (t + h)) (f t) (fun h => h * v).
Proof. by split=> [|[]//]; split=> //; apply: (moderate_scale (a := v) (moderate_size id)) => h; rewrite mulrC. Qed.

Lemma gradientP m n (f : 'M[R]_(m, n) -> R) M G :
  has_gradient f M G <-> expansion (@norm R m n) (fun X => f (M + X)) (f M) (dot G).
Proof.
split=> [|[]//]; split=> //; apply: (moderate_scale (a := norm G) (moderate_size _)) => X.
exact: le_trans (cauchy_schwarz _ _) (ler_norm _).
Qed.

Lemma derivative_unique (f : R -> R) t v w : has_derivative f t v -> has_derivative f t w -> v = w.
Proof.
move=> dv /(negligible_scale (-1)) /(negligible_add dv) small; apply/esym/subr0_eq/eqP; rewrite -normr_le0.
apply/ler_addgt0Pr => eps /small [h h0 /(_ h)]; rewrite add0r (gtr0_norm h0) => /(_ (lexx _)) le.
by rewrite -(ler_pmul2r h0) -{1}(gtr0_norm h0) -normrM; apply: le_trans le; rewrite le_eqVlt; apply/orP; left; apply/eqP; congr `|_|; by_ring.
Qed.

Section Velocities.
Context {t : R}.

Lemma velocity_ext m n (X Y : R -> 'M[R]_(m, n)) V W :
  has_velocity Y t W -> (forall s, X s = Y s) -> V = W -> has_velocity X t V.
Proof. by move=> moves same -> i j; apply: negligible_ext (moves i j) _ => h; rewrite !same. Qed.

Lemma velocity_const m n (A : 'M[R]_(m, n)) : has_velocity (fun=> A) t 0.
Proof. by move=> i j; apply: negligible_ext (negligible0 id) _ => h; rewrite mxE mulr0 !subrr. Qed.

Lemma velocity_line m n (A B : 'M[R]_(m, n)) : has_velocity (fun s => A + s *: B) t B.
Proof. by move=> i j; apply: negligible_ext (negligible0 id) _ => h; rewrite !mxE; by_ring. Qed.

Lemma velocity_tr m n (X : R -> 'M[R]_(m, n)) V : has_velocity X t V -> has_velocity (fun s => (X s)^T) t V^T.
Proof. by move=> moves i j; apply: negligible_ext (moves j i) _ => h; rewrite !mxE. Qed.

Lemma velocity_sub m n (X Y : R -> 'M[R]_(m, n)) V W :
  has_velocity X t V -> has_velocity Y t W -> has_velocity (fun s => X s - Y s) t (V - W).
Proof.
move=> x y i j; apply: negligible_ext (negligible_add (x i j) (negligible_scale (-1) (y i j))) _ => h.
by rewrite !mxE; by_ring.
Qed.

Lemma velocity_mul m n p (X : R -> 'M[R]_(m, n)) (Y : R -> 'M_(n, p)) V W :
  has_velocity X t V -> has_velocity Y t W -> has_velocity (fun s => X s *m Y s) t (V *m Y t + X t *m W).
Proof.
move=> x y i j; apply/derivativeP.
have each k := expansion_mul ((derivativeP _ _ _).1 (x i k)) ((derivativeP _ _ _).1 (y k j)).
apply: expansion_ext (expansion_sum each) _ _ _ => [h||h]; rewrite !mxE //.
by rewrite -big_split mulr_sumr; apply: eq_bigr => k _ /=; by_ring.
Qed.

Lemma chain_rule m n (L : 'M[R]_(m, n) -> R) X G V :
  has_gradient L (X t) G -> has_velocity X t V -> has_derivative (fun s => L (X s)) t (dot G V).
Proof.
move=> outer moves; apply/derivativeP.
apply: expansion_ext (@expansion_gradient _ _ id _ _ _ _ _ (fun h => X (t + h)) (fun h => h *: V) outer _) _ _ _ => // [i j|h].
  by apply: expansion_ext ((derivativeP _ _ _).1 (moves i j)) _ _ _ => // h; rewrite mxE.
by rewrite dotZr.
Qed.
End Velocities.

Lemma gradient_ext m n (f g : 'M[R]_(m, n) -> R) M G H :
  has_gradient g M H -> (forall X, f X = g X) -> G = H -> has_gradient f M G.
Proof. by move=> slope same ->; apply: negligible_ext slope _ => X; rewrite !same. Qed.

Lemma gradient_add m n (f g : 'M[R]_(m, n) -> R) mu M G H :
  has_gradient f M G -> has_gradient g M H -> has_gradient (fun X => f X + mu * g X) M (G + mu *: H).
Proof.
by move=> a b; apply: negligible_ext (negligible_add a (negligible_scale mu b)) _ => X; rewrite dotDl dotZl; by_ring.
Qed.

Lemma gradient_unique m n (f : 'M[R]_(m, n) -> R) M G H : has_gradient f M G -> has_gradient f M H -> G = H.
Proof.
move=> g h; apply/matrixP => i j; rewrite -!dot_delta; have line := @velocity_line 0 _ _ M (delta_mx i j).
by apply: derivative_unique (chain_rule _ line) (chain_rule _ line); rewrite scale0r addr0; [exact: g | exact: h].
Qed.

Lemma gradient_factor m n p q (L : 'M[R]_(m, n) -> R) A B (W : 'M_(p, q)) G :
  has_gradient L (A *m W *m B) G -> has_gradient (fun X => L (A *m X *m B)) W (A^T *m G *m B^T).
Proof.
move=> outer; have pair Y X : dot Y (A *m X *m B) = dot (A^T *m Y *m B^T) X.
  by rewrite dotC dot_mulr dot_mull dotC mulmxA.
apply/gradientP; apply: expansion_ext (@expansion_gradient _ _ _ _ _ _ _ _ (fun X => A *m (W + X) *m B)
  (fun X => A *m X *m B) outer _) _ _ _ => // i j.
have /gradientP : has_gradient (dot (A^T *m delta_mx i j *m B^T)) W (A^T *m delta_mx i j *m B^T).
  by apply: negligible_ext (negligible0 _) _ => X; rewrite dotDr; by_ring.
by move/expansion_ext; apply=> [X||X]; rewrite -pair dotC dot_delta.
Qed.

Lemma gradient_sqnorm m n (M : 'M[R]_(m, n)) : has_gradient (@sqnorm R m n) M (2%:R *: M).
Proof.
apply: negligible_ext (negligible_mul (moderate_size _) (moderate_size _)) _ => X.
by rewrite sqnormD dotZl -expr2 sqr_norm; by_ring.
Qed.

(** The weights d must agree on equal singular values, and vanish on those that are zero. *)
Lemma gradient_singular m n (M : 'M[R]_(m, n)) (D : svd M) (d : nat -> R) : largest_first D ->
  (forall i j, singular M i = singular M j -> d i = d j) -> (forall i, singular M i = 0 -> d i = 0) ->
  has_gradient (fun X => \sum_(i < minn m n) d i * singular X i) M
    (\sum_(i < terms D) d i *: (left_vector D i *m (right_vector D i)^T)).
Proof.
move=> sorted ties zeros; have [g g0 [c bound]] := singular_expansion sorted ties zeros.
apply: negligible_near (negligible_scale c (negligible_mul (moderate_size _) (moderate_size _))) _.
exists g => // X; rewrite ger0_norm ?norm_ge0 // -expr2 sqr_norm => /bound /le_trans; apply; exact: ler_norm.
Qed.

Definition simple_nonzero m n (M : 'M[R]_(m, n)) i :=
  singular M i != 0 /\ forall j, singular M j = singular M i -> j = i.

Lemma singular_velocity m n (X : R -> 'M[R]_(m, n)) t V (D : svd (X t)) i :
  has_velocity X t V -> largest_first D -> simple_nonzero (X t) i ->
  has_derivative (fun s => singular (X s) i) t (dot (left_vector D i) (V *m right_vector D i)).
Proof.
move=> moves sorted [nz simple].
have ir : (i < terms D)%N by case: ltnP nz => // /sigma_past; rewrite (singular_svd sorted) => ->; rewrite eqxx.
have ik : (i < minn m n)%N by rewrite (leq_trans _ (rank_le_min (X t))) // -singular_gt0 lt_def nz singular_ge0.
rewrite dotC dot_mulr dotC; apply: (@chain_rule _ _ _ (fun Y => singular Y i)) moves.
apply: gradient_ext (@gradient_singular _ _ _ D (fun j => (j == i)%:R) sorted _ _) _ _ => [j k same|j zero|Y|].
- by congr (nat_of_bool _)%:R; apply/eqP/eqP => at_i; apply: simple; rewrite -at_i.
- by case: (j =P i) nz => // <-; rewrite zero eqxx.
- by rewrite (sum_delta (Ordinal ik) (fun j => singular Y j)).
rewrite (bigD1 (Ordinal ir)) //= eqxx scale1r big1 ?addr0 // => j ji.
by rewrite [_ == _](negPf ji) scale0r.
Qed.
End Rules.
