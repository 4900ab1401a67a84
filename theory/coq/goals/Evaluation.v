(** Decides a goal at a case of rational values, so that the translator can be tested against Python's evaluator.
    What needs eigenvalues is evaluated for matrices with two columns, and only where its value is rational. *)
From mathcomp Require Import complex.
From RankProof Require Export Kronecker Reals.

Definition table := nat -> nat -> rat.
Definition sum_to n (f : nat -> rat) := foldr (fun i s => f i + s) 0 (iota 0 n).
(** The same table, with each entry computed once. *)
Definition stored m n (f : table) : table :=
  let rows := mkseq (fun i => mkseq (f i) n) m in fun i j => nth 0 (nth [::] rows i) j.
Definition minor (f : table) i j : table := fun a b => f (bump i a) (bump j b).
Fixpoint determinant n (f : table) :=
  if n is k.+1 then sum_to n (fun j => f 0%N j * ((-1) ^+ j * determinant k (minor f 0 j))) else 1.
Definition whole_root n := find (fun k => n <= k * k)%N (iota 0 n.+1).
(** A candidate, which each use checks. *)
Definition rational_root (q : rat) : rat := (whole_root (absz (numq q)))%:R / (whole_root (absz (denq q)))%:R.

Variant decided (P : Prop) (b : bool) : Prop := Decided of P <-> b.

Lemma decided_as P Q b : P <-> Q -> decided Q b -> decided P b. Proof. by move=> same [?]; split; tauto. Qed.
Lemma decided_to P a b : decided P a -> a = b -> decided P b. Proof. by move=> + <-. Qed.
Lemma decided_bool (b : bool) : decided b b. Proof. by []. Qed.
Lemma decided_eq (T : eqType) (x y : T) : decided (x = y) (x == y). Proof. by split; exact: (rwP eqP). Qed.
Lemma decided_unequal (T : eqType) (x y : T) b : decided (x = y) b -> decided (x != y) (~~ b).
Proof. by case=> same; split; split; [apply: contra => /same/eqP | apply: contra => /eqP/same]. Qed.
Lemma decided_or P Q a b : decided P a -> decided Q b -> decided (P \/ Q) (a || b).
Proof. by move=> [p] [q]; split; rewrite -(rwP orP); tauto. Qed.
(** The second part is not evaluated if the first fails, as it may then have no value. *)
Lemma decided_if (P Q : Prop) (a b : bool) : decided P a -> (if a then decided Q b else b = true) -> decided (P -> Q) b.
Proof. by case: a => -[p] => [[q]|->]; split; intuition. Qed.
Lemma decided_and (P Q : Prop) (a b : bool) : decided P a -> (if a then decided Q b else b = false) -> decided (P /\ Q) b.
Proof. by case: a => -[p] => [[q]|->]; split; intuition. Qed.
Lemma decided_none (T : eqType) (P : T -> Prop) : decided (forall i, i \in [::] -> P i) true. Proof. by []. Qed.
Lemma decided_each (T : eqType) (P : T -> Prop) t j s b :
  t = j :: s -> decided (P j /\ forall i, i \in s -> P i) b -> decided (forall i, i \in t -> P i) b.
Proof.
move=> ->; apply: decided_as; split=> [each|[first rest] i]; last by rewrite inE => /orP [/eqP ->|/rest].
by split=> [|i inside]; apply: each; rewrite inE ?eqxx ?inside ?orbT.
Qed.
Lemma decided_both (p q : bool) b : decided (p /\ q) b -> decided (p && q) b.
Proof. by apply: decided_as; split=> /andP. Qed.
Lemma first_case T (c b : bool) (x y : T) : decided c b -> (if c then x else y) = if b then x else y.
Proof. by case: b c => -[] [[p q]] //; [have := q isT | have := p isT]. Qed.
Lemma settled P b : decided P b -> if b then P else ~ P.
Proof. by case: b => -[same]; [exact/same | move/same]. Qed.
Lemma fold_empty (T I : Type) (op : T -> T -> T) a (F : I -> T) : \big[op/a]_(i <- [::]) F i = a.
Proof. exact: big_nil. Qed.
Lemma fold_first (T I : Type) (op : T -> T -> T) a (F : I -> T) j s :
  \big[op/a]_(i <- j :: s) F i = op (F j) (\big[op/a]_(i <- s) F i).
Proof. exact: big_cons. Qed.

Section Values.
Context {R : realType}.

Definition literal m n (rows : seq (seq rat)) : 'M[R]_(m, n) := \matrix_(i, j) ratr (nth 0 (nth [::] rows i) j).

Variant num (x : R) (q : rat) : Prop := Num of x = ratr q.
Variant mat m n (A : 'M[R]_(m, n)) (f : table) : Prop := Mat of forall i j, A i j = ratr (f i j).

Lemma num_as x y q : x = y -> num y q -> num x q. Proof. by move->. Qed.
Lemma mat_as m n (A B : 'M_(m, n)) f : A = B -> mat B f -> mat A f. Proof. by move->. Qed.

Lemma num_ratr q : num (ratr q) q. Proof. by []. Qed.
Lemma num_int (z : int) : num z%:~R z%:~R. Proof. by split; rewrite ratr_int. Qed.
Lemma num_nat k : num k%:R k%:R. Proof. exact: (num_int k). Qed.
Lemma num_add x y p q : num x p -> num y q -> num (x + y) (p + q). Proof. by move=> [->] [->]; split; rewrite rmorphD. Qed.
Lemma num_mul x y p q : num x p -> num y q -> num (x * y) (p * q). Proof. by move=> [->] [->]; split; rewrite rmorphM. Qed.
Lemma num_opp x p : num x p -> num (- x) (- p). Proof. by move=> [->]; split; rewrite rmorphN. Qed.
Lemma num_inv x p : num x p -> num x^-1 p^-1. Proof. by move=> [->]; split; rewrite fmorphV. Qed.
Lemma num_exp x p k : num x p -> num (x ^+ k) (p ^+ k). Proof. by move=> [->]; split; rewrite rmorphX. Qed.
Lemma num_expz x p z : num x p -> num (x ^ z) (p ^ z). Proof. by move=> [->]; split; rewrite fmorphXz. Qed.
Lemma num_abs x p : num x p -> num `|x| `|p|. Proof. by move=> [->]; split; rewrite ratr_norm. Qed.
Lemma num_sg x p : num x p -> num (Num.sg x) (Num.sg p). Proof. by move=> [->]; split; rewrite ratr_sg. Qed.
Lemma num_max x y p q : num x p -> num y q -> num (Num.max x y) (Num.max p q).
Proof. by move=> [->] [->]; split; rewrite !maxElt ltr_rat; case: ifP. Qed.
Lemma num_min x y p q : num x p -> num y q -> num (Num.min x y) (Num.min p q).
Proof. by move=> [->] [->]; split; rewrite !minElt ltr_rat; case: ifP. Qed.
Lemma num_sqrt x p : num x p -> rational_root p ^+ 2 == p -> num (Num.sqrt x) `|rational_root p|.
Proof. by move=> [->] /eqP {1}<-; split; rewrite rmorphX sqrtr_sqr ratr_norm. Qed.
Lemma num_at (f : R -> R) a b x p : f (ratr a) = ratr b -> num x p -> p == a -> num (f x) b.
Proof. by move=> value [->] /eqP ->. Qed.
Lemma sgz_value x p : num x p -> sgz x = sgz p.
Proof. by move=> [->]; rewrite /sgz fmorph_eq0 ltrq0. Qed.

Lemma power_value x y p q : num x p -> num y q -> (0 <= p) && (0 <= q) && (denq (2%:R * q) == 1) ->
  real_power x y = Num.sqrt x ^+ absz (numq (2%:R * q)).
Proof.
move=> [->] [->] /andP [/andP [p0 q0] /eqP whole]; set k := absz _.
have -> : q = k%:R / 2%:R by rewrite natr_absz ger0_norm ?numq_ge0 ?mulr_ge0 // numqE whole mulr1 mulrC mulKf.
rewrite -(ler0q R) le0r in p0; rewrite fmorph_div !rmorph_nat; case/orP: p0 => [/eqP ->|p0].
  by rewrite real_power0 sqrtr0 expr0n mulf_eq0 invr_eq0 !pnatr_eq0 orbF.
rewrite real_powerE // -{1}(sqr_sqrtr (ltW p0)) lnX ?sqrtr_gt0 // -[ln _ *+ 2]mulr_natl mulrA mulfVK ?pnatr_eq0 //.
by rewrite expRMm lnK // posrE sqrtr_gt0.
Qed.

Lemma sum_toE n f : ratr (sum_to n f) = \sum_(i < n) ratr (f i) :> R.
Proof.
rewrite -(big_mkord xpredT (fun i => ratr (f i))) /index_iota subn0 /sum_to.
by elim: (iota 0 n) => [|i s IH]; rewrite ?big_nil ?rmorph0 // big_cons rmorphD /= IH.
Qed.

Section Shaped.
Context {m n : nat}.
Implicit Types A B : 'M[R]_(m, n).

Lemma mat_literal rows : mat (literal m n rows) (fun i j => nth 0 (nth [::] rows i) j).
Proof. by split=> i j; rewrite mxE. Qed.
Lemma mat_const x p : num x p -> mat (const_mx x : 'M_(m, n)) (fun _ _ => p).
Proof. by move=> [->]; split=> i j; rewrite mxE. Qed.
Lemma mat_add A B f g : mat A f -> mat B g ->mat (A + B) (fun i j => f i j + g i j).
Proof. by move=> [a] [b]; split=> i j; rewrite mxE a b rmorphD. Qed.
Lemma mat_opp A f : mat A f -> mat (- A) (fun i j => - f i j).
Proof. by move=> [a]; split=> i j; rewrite mxE a rmorphN. Qed.
Lemma mat_scale x A p f : num x p -> mat A f -> mat (x *: A) (fun i j => p * f i j).
Proof. by move=> [->] [a]; split=> i j; rewrite mxE a rmorphM. Qed.
Lemma mat_hadamard A B f g : mat A f -> mat B g ->mat (hadamard A B) (fun i j => f i j * g i j).
Proof. by move=> [a] [b]; split=> i j; rewrite mxE a b rmorphM. Qed.
Lemma mat_tr A f : mat A f -> mat A^T (fun i j => f j i).
Proof. by move=> [a]; split=> i j; rewrite mxE. Qed.
Lemma mat_mul p A (B : 'M_(n, p)) f g : mat A f -> mat B g ->
  mat (A *m B) (stored m p (fun i j => sum_to n (fun k => f i k * g k j))).
Proof. by move=> [a] [b]; split=> i j; rewrite /stored !nth_mkseq // mxE sum_toE; apply: eq_bigr => k _; rewrite a b rmorphM. Qed.
Lemma mat_tensor p q A (B : 'M_(p, q)) f g : mat A f -> mat B g ->
  mat (A *t B) (fun i j => f (i %/ p)%N (j %/ q)%N * g (i %% p)%N (j %% q)%N).
Proof. by move=> [a] [b]; split=> i j; rewrite mxE a b rmorphM. Qed.
Lemma mat_beside q A (B : 'M_(m, q)) f g : mat A f -> mat B g ->
  mat (row_mx A B) (fun i j => if (j < n)%N then f i j else g i (j - n)%N).
Proof. by move=> [a] [b]; split=> i j; rewrite mxE; case: splitP => k ->; rewrite ?addKn. Qed.
Lemma mat_above p A (B : 'M_(p, n)) f g : mat A f -> mat B g ->
  mat (col_mx A B) (fun i j => if (i < m)%N then f i j else g (i - m)%N j).
Proof. by move=> [a] [b]; split=> i j; rewrite mxE; case: splitP => k ->; rewrite ?addKn. Qed.

Lemma num_entry A f i j : mat A f -> (i < m)%N && (j < n)%N -> num (entry A i j) (f i j).
Proof. by move=> [a] /andP [im jn]; split; rewrite (entryE A (Ordinal im) (Ordinal jn)) a. Qed.
Lemma mat_row A f i : mat A f -> (i < m)%N -> mat (row_at A i) (fun _ j => f i j).
Proof. by move=> [a] im; split=> k j; rewrite mxE (entryE A (Ordinal im)) a. Qed.
Lemma mat_column A f j : mat A f -> (j < n)%N -> mat (column_at A j) (fun i _ => f i j).
Proof. by move=> [a] jn; split=> i k; rewrite mxE (entryE A i (Ordinal jn)) a. Qed.

Lemma mat_resized p q A f : mat A f -> (p <= m)%N && (q <= n)%N -> mat (resized p q A) f.
Proof.
move=> a /andP [pm qn]; split=> i j; rewrite mxE.
by have [|//] := @num_entry A f i j a; rewrite (leq_trans _ pm) ?(leq_trans _ qn).
Qed.
Lemma mat_stacked p A f : mat A f -> (0 < m)%N && (p <= n * m)%N -> mat (stacked_columns p A) (fun k _ => f (k %% m)%N (k %/ m)%N).
Proof.
move=> a /andP [m0 most]; split=> k j; rewrite mxE.
by have [|//] := @num_entry A f (k %% m) (k %/ m) a; rewrite ltn_mod m0 ltn_divLR // (leq_trans _ most).
Qed.

Lemma one_normE A : one_norm A = \big[Num.max/0]_(0 <= j < n) \sum_(0 <= i < m) `|entry A i j|.
Proof. by rewrite big_mkord; apply: eq_bigr => j _; rewrite big_mkord; apply: eq_bigr => i _; rewrite entryE. Qed.

Lemma decided_matrices A B f g : mat A f -> mat B g ->
  decided (A = B) (all (fun i => all (fun j => f i j == g i j) (iota 0 n)) (iota 0 m)).
Proof.
move=> [a] [b]; split; split=> [same|/allP same].
  apply/allP => i; rewrite mem_iota => im; apply/allP => j; rewrite mem_iota => jn.
  by rewrite -(inj_eq (fmorph_inj (ratr_rmorphism R))) /= -(a (Ordinal im) (Ordinal jn)) same b.
apply/matrixP => i j; rewrite a b; congr ratr; apply/eqP.
by apply: (allP (same i _)); rewrite mem_iota /= add0n.
Qed.
End Shaped.

Lemma mat_scalar n x p : num x p -> mat (x%:M : 'M_n) (fun i j => p *+ (i == j)).
Proof. by move=> [->]; split=> i j; rewrite mxE rmorphMn. Qed.
Lemma mat_diag n (x : 'rV_n) f : mat x f -> mat (diag_mx x) (fun i j => f 0%N i *+ (i == j)).
Proof. by move=> [a]; split=> i j; rewrite mxE a rmorphMn. Qed.
Lemma mat_diagonal n (A : 'M_n) f : mat A f -> mat (diagonal A) (fun i _ => f i i).
Proof. by move=> [a]; split=> i j; rewrite mxE. Qed.
Lemma num_only A f : mat A f -> num (only_entry A) (f 0%N 0%N).
Proof. by move=> [a]; split; exact: a. Qed.
Lemma num_trace n (A : 'M_n) f : mat A f -> num (\tr A) (sum_to n (fun i => f i i)).
Proof. by move=> [a]; split; rewrite sum_toE; apply: eq_bigr. Qed.

Lemma num_det n (A : 'M_n) f : mat A f -> num (\det A) (determinant n f).
Proof.
move=> [a]; split; elim: n A f a => [|n IH] A f a; first by rewrite det_mx00 rmorph1.
rewrite (expand_det_row A ord0) [RHS]sum_toE; apply: eq_bigr => j _; rewrite a !rmorphM rmorphX rmorphN1.
by congr (_ * (_ * _)); apply: IH => k l; rewrite !mxE a.
Qed.
Lemma mat_inverse n (A : 'M_n.+1) f : mat A f -> determinant n.+1 f != 0 ->
  mat (invmx A) (fun i j => (determinant n.+1 f)^-1 * ((-1) ^+ (j + i) * determinant n (minor f j i))).
Proof.
move=> a; have [det] := num_det a; move=> unit; rewrite /invmx unitmxE unitfE det fmorph_eq0 unit; split=> i j.
rewrite !mxE rmorphM fmorphV rmorphM rmorphX rmorphN1; congr (_ * (_ * _)).
by have [|//] := @num_det _ (row' j (col' i A)) (minor f j i); case: a => a; split=> k l; rewrite !mxE a.
Qed.

Lemma decided_numbers x y p q : num x p -> num y q -> decided (x = y) (p == q).
Proof. by move=> [->] [->]; split; split=> [/fmorph_inj|/eqP] ->. Qed.
Lemma decided_le x y p q : num x p -> num y q -> decided (x <= y) (p <= q). Proof. by move=> [->] [->]; rewrite ler_rat. Qed.
Lemma decided_lt x y p q : num x p -> num y q -> decided (x < y) (p < q). Proof. by move=> [->] [->]; rewrite ltr_rat. Qed.

Section Plane.
Implicit Type A : 'M[R]_2.

Definition discriminant A := \tr A ^+ 2 - 4%:R * \det A.

Lemma plane_char_poly A : char_poly A = 'X^2 - (\tr A)%:P * 'X + (\det A)%:P.
Proof.
apply/polyP => -[|[|k]]; rewrite coefD coefB coefCM coefXn coefX coefC /=.
- by rewrite char_poly_det; by_ring.
- by rewrite (@char_poly_trace _ 2) //; by_ring.
case: k => [|k]; last by rewrite nth_default ?size_char_poly //=; by_ring.
by have /monicP := char_poly_monic A; rewrite lead_coefE size_char_poly => -> /=; by_ring.
Qed.

Lemma plane_spectrum A : 0 <= discriminant A -> real_spectrum A /\
  forall k, (k < 2)%N -> eigen A k = (\tr A + (-1) ^+ k * Num.sqrt (discriminant A)) / 2%:R.
Proof.
move/sqr_sqrtr; move: (Num.sqrt _) (sqrtr_ge0 (discriminant A)) => s s0 sE; pose l k := (\tr A + (-1) ^+ k * s) / 2%:R.
have [|real values] := @split_spectrum _ _ A [:: l 0%N; l 1%N].
  have sum : \tr A = l 0%N + l 1%N by rewrite /l expr0; by_field.
  have product : \det A = l 0%N * l 1%N.
    by transitivity ((\tr A ^+ 2 - s ^+ 2) / 4%:R); [rewrite sE /discriminant | rewrite /l expr0]; by_field.
  by rewrite plane_char_poly !big_cons big_nil sum product polyCD polyCM; move: (l 0%N)%:P (l 1%N)%:P 'X => p q x; ring.
split=> // k; rewrite values sorted_sort /= ?andbT; [by case: k => [|[|]] | exact: ge_trans |].
by apply: ler_by s0 _; rewrite /l expr0; by_field.
Qed.

Lemma plane_real A : real_spectrum A <-> 0 <= discriminant A.
Proof.
split=> [|/plane_spectrum [] //]; have := count_eigenvalues A; rewrite /real_spectrum /complex_eigenvalues.
case: closed_field_poly_normal => -[|[a b] r] //= roots _ /(_ _ (mem_head _ _)) /= b0.
have : poly.root (map_poly (real_complex R) (char_poly A)) (real_complex R a).
  by rewrite roots big_cons b0 /poly.root hornerZ hornerM hornerXsubC subrr mul0r mulr0.
rewrite fmorph_root plane_char_poly /poly.root !(hornerD, hornerN, hornerCM, hornerXn, hornerX, hornerC) addr_eq0.
rewrite -eqr_oppLR /discriminant => /eqP <-; apply: ler_by (sqr_ge0 (\tr A - 2%:R * a)) _; by_ring.
Qed.

Lemma plane_eigen A k : decided (0 <= discriminant A) true -> (k < 2)%N ->
  eigen A k = (\tr A + (-1) ^+ k * Num.sqrt (discriminant A)) / 2%:R.
Proof. by move/settled/plane_spectrum => [_]; apply. Qed.

Lemma plane_semidefinite A : semidefinite A <-> A^T = A /\ 0 <= eigen A 1.
Proof.
split=> [psd|[sym pos]]; first by rewrite psd.1 eigen_ge0.
by split=> // x; rewrite (le_trans _ (eigen_bottom x sym)) // mulr_ge0 ?sqnorm_ge0.
Qed.

Lemma plane_function f A : decided (A^T = A /\ eigen A 0 != eigen A 1) true -> function_of f A =
  f (eigen A 1) *: 1%:M + ((f (eigen A 0) - f (eigen A 1)) / (eigen A 0 - eigen A 1)) *: (A - eigen A 1 *: 1%:M).
Proof.
case/settled => /symmetricP [U [d [oU falls ->]]]; rewrite !eigen_composed // -subr_eq0 => apart.
rewrite function_of_composed // (composed1 oU) !composedZ composedB composedZ composedD.
by apply: composed_ext => -[|[|]] // _; by_field.
Qed.
End Plane.

Lemma definite_as n (A : 'M[R]_n) : definite A <-> semidefinite A /\ \det A != 0.
Proof.
split=> [pd|[]]; last exact: invertible_definite.
by split; [exact: definite_semidefinite | exact/lt0r_neq0/definite_det].
Qed.
Lemma singular_as m n (A : 'M[R]_(m, n)) k : singular A k = Num.sqrt (eigen (A^T *m A) k).
Proof. by rewrite -singular_gram sqrtr_sqr ger0_norm ?singular_ge0. Qed.
Lemma nuclear_as m n (A : 'M[R]_(m, n)) : nuclear A = \sum_(0 <= i < n) singular A i.
Proof. by rewrite big_mkord -nuclear_singular ?rank_leq_col. Qed.

Lemma pseudo_inverse_tall m n (A : 'M[R]_(m, n)) :
  decided (\det (A^T *m A) != 0) true -> pseudo_inverse A = invmx (A^T *m A) *m A^T.
Proof.
move/settled/unit_det => unit; have [[aba _ sym _] _] := pseudo_inverse_penrose A.
by rewrite -[LHS](mulKmx unit) -mulmxA -sym -trmx_mul aba.
Qed.
Lemma pseudo_inverse_partial m n (A : 'M[R]_(m, n)) : decided (A *m A^T *m A = A) true -> pseudo_inverse A = A^T.
Proof.
move/settled => aba; apply: penrose_unique; split; rewrite ?trmx_mul ?trmxK //.
by rewrite -[in RHS]aba !trmx_mul trmxK mulmxA.
Qed.
Lemma plane_rank (A : 'M[R]_2) a b k : decided (\det A != 0) a -> decided (A != 0) b -> (if a then 2%N else b) = k -> \rank A = k.
Proof.
move=> [det] [some] <-; case: a det => [det|det]; first exact/mxrank_unit/unit_det/det.
have : \rank A != 2%N by apply/negP; rewrite -/(row_free A) row_free_unit unitmxE unitfE => /det.
by move: (rank_leq_row A) some; rewrite -mxrank_eq0; case: (\rank A) b => [|[|[|]]] [] //= _; intuition.
Qed.

Lemma bernoulli_none (theta : R) (f : 'cV_0 -> R) : bernoulli theta f = f 0.
Proof.
rewrite /bernoulli /mask_mean (big_pred1 [ffun=> true]) => [|b]; last by apply/esym/eqP/ffunP => -[].
by rewrite big_ord0 mul1r [_^T]flatmx0.
Qed.

Lemma bernoulli_first (theta : R) n (f : 'cV_(1 + n) -> R) : bernoulli theta f
  = theta * bernoulli theta (fun b => f (col_mx 1%:M b)) + (1 - theta) * bernoulli theta (fun b => f (col_mx 0%:M b)).
Proof.
pose join (p : {ffun 'I_n -> bool} * bool) : {ffun 'I_(1 + n) -> bool} :=
  [ffun i : 'I_(1 + n) => if unlift ord0 i is Some j then p.1 j else p.2].
rewrite /bernoulli /mask_mean (reindex join) /=; last first.
  exists (fun b : {ffun 'I_n.+1 -> bool} => ([ffun j => b (lift ord0 j)] : {ffun 'I_n -> bool}, b ord0)) => [[b x] _|b _].
    by rewrite ffunE unlift_none; congr pair; apply/ffunP => j; rewrite !ffunE liftK.
  by apply/ffunP => i; rewrite ffunE; case: unliftP => [j|] -> /=; rewrite ?ffunE.
have each b x : (\prod_i (if join (b, x) i then theta else 1 - theta)) * f (\row_i (join (b, x) i)%:R)^T
    = (if x then theta else 1 - theta) * ((\prod_i (if b i then theta else 1 - theta)) * f (col_mx x%:R%:M (\row_i (b i)%:R)^T)).
  rewrite big_ord_recl ffunE unlift_none mulrA; congr (_ * _ * f _); first by apply: eq_bigr => i _; rewrite ffunE liftK.
  apply/colP => i; rewrite !mxE ffunE; case: splitP => j same; rewrite !mxE.
    by rewrite (_ : i = ord0) ?unlift_none ?ord1 //; apply: val_inj; rewrite /= same ord1.
  by rewrite (_ : i = lift ord0 j) ?liftK //; exact: val_inj.
pose term (b : {ffun 'I_(1 + n) -> bool}) := (\prod_i (if b i then theta else 1 - theta)) * f (\row_i (b i)%:R)^T.
transitivity (\sum_b \sum_x term (join (b, x))); first by rewrite pair_bigA; apply: eq_bigr => -[].
by rewrite !mulr_sumr -big_split; apply: eq_bigr => b _; rewrite big_bool /term !each.
Qed.

Definition unit_at m n (i j : nat) : 'M[R]_(m, n) := \matrix_(a, b) ((a == i :> nat) && (b == j :> nat))%:R.
Lemma mat_unit m n i j : mat (unit_at m n i j) (fun a b => ((a == i) && (b == j))%:R).
Proof. by split=> a b; rewrite mxE ratr_nat. Qed.
Lemma mat_mean T (E : (T -> R) -> R) m n (F : T -> 'M_(m, n)) :
  matrix_mean E F = \sum_(0 <= i < m) \sum_(0 <= j < n) E (fun t => entry (F t) i j) *: unit_at m n i j.
Proof.
rewrite [LHS]matrix_sum_delta big_mkord; apply: eq_bigr => i _; rewrite big_mkord; apply: eq_bigr => j _.
by rewrite mxE; congr (E _ *: _); [apply: boolp.funext => t; rewrite entryE | apply/matrixP => a b; rewrite !mxE].
Qed.

Section Families.
Variables (d : nat -> nat) (F : forall j, 'M[R]_(d j, d j.-1)) (b : forall j, 'cV[R]_(d j)).

Lemma layers_none a : layers d F a a = 1%:M.
Proof. by case: a => [|a] /=; rewrite ?ltnn pid_mx_1. Qed.
Lemma layers_last a k : (a <= k)%N -> layers d F a k.+1 = F k.+1 *m layers d F a k.
Proof. by move=> /= ->. Qed.
Lemma member_same j x : with_member b j x j = x.
Proof. by rewrite /with_member eqxx conform_mx_id. Qed.
Lemma member_other j x i : i != j -> with_member b j x i = b i.
Proof. by rewrite /with_member => /negPf ->. Qed.
End Families.

Lemma possible_none (theta : R) (P : 'cV_0 -> Prop) : (forall b, possible theta b -> P b) <-> P 0.
Proof. by split=> [|zero b _]; [apply=> -[] | rewrite [b]flatmx0]. Qed.

Lemma possible_first (theta : R) n (P : 'cV_(1 + n) -> Prop) : (forall b, possible theta b -> P b) <->
  (theta != 0 -> forall b, possible theta b -> P (col_mx 1%:M b)) /\
  (theta != 1 -> forall b, possible theta b -> P (col_mx 0%:M b)).
Proof.
split=> [each|[kept lost] b may].
  by split=> t b may; apply: each => i; rewrite mxE; case: splitP => j _; rewrite ?ord1 ?mxE; auto.
have rest : possible theta (dsubmx b) by move=> i; rewrite mxE.
rewrite -[b]vsubmxK [usubmx b]mx11_scalar mxE.
by case: (may (lshift n 0)) => -[-> t]; [exact: kept | exact: lost].
Qed.

Lemma exp_zero : expR (ratr 0) = ratr 1 :> R. Proof. by rewrite rmorph0 rmorph1 expR0. Qed.
Lemma ln_one : ln (ratr 1) = ratr 0 :> R. Proof. by rewrite rmorph0 rmorph1 ln1. Qed.
Lemma sin_zero : sin (ratr 0) = ratr 0 :> R. Proof. by rewrite rmorph0 sin0. Qed.
Lemma cos_zero : cos (ratr 0) = ratr 1 :> R. Proof. by rewrite rmorph0 rmorph1 cos0. Qed.
End Values.

Ltac computed := vm_compute; reflexivity.
Ltac listed s := let t := eval vm_compute in s in change s with t.

(** Each goal is [num x _], [mat A _] or [decided P _], and the tactic fills the blank. *)
Ltac value :=
  cbv beta;
  lazymatch goal with
  | |- num ?x _ => number x
  | |- mat ?A _ => matrix A
  | |- decided ?P ?b => tryif is_evar b then formula P else (eapply decided_to; [value | computed])
  | |- (if ?a then _ else _) => listed a; cbv iota; lazymatch goal with |- _ = _ => reflexivity | _ => value end
  | |- is_true _ => computed
  end
with chosen := lazymatch goal with |- context [if ?b then _ else _] => listed b; cbv iota; value end
with by_rule rule := eapply rule; value
with as_number equation := eapply num_as; [eapply equation; value | value]
with as_matrix equation := eapply mat_as; [eapply equation; value | value]
with as_formula equivalence := eapply decided_as; [eapply equivalence | value]
with number x :=
  lazymatch x with
  | ratr _ => eapply num_ratr
  | if _ then _ else _ => eapply num_as; [eapply first_case; value | chosen]
  | 0 => exact (num_nat 0)
  | 1 => exact (num_nat 1)
  | _%:R => eapply num_nat
  | _%:~R => eapply num_int
  | _ + _ => by_rule @num_add
  | _ * _ => by_rule @num_mul
  | - _ => by_rule @num_opp
  | _^-1 => by_rule @num_inv
  | norm ?A ^+ 2 => as_number (sqr_norm A)
  | _ ^+ _ => by_rule @num_exp
  | _ ^ _ => by_rule @num_expz
  | `|_| => by_rule @num_abs
  | Num.sg _ => by_rule @num_sg
  | Num.max _ _ => by_rule @num_max
  | Num.min _ _ => by_rule @num_min
  | Num.sqrt _ => by_rule @num_sqrt
  | real_power _ _ => as_number @power_value
  | expR _ => eapply (num_at exp_zero); value
  | ln _ => eapply (num_at ln_one); value
  | sin _ => eapply (num_at sin_zero); value
  | cos _ => eapply (num_at cos_zero); value
  | \big[_/_]_(_ <- ?s) _ => listed s; first [as_number @fold_empty | as_number @fold_first]
  | largest (map _ ?s) => listed s; cbn [map]; unfold largest; cbn [head]; rewrite !big_cons big_nil; value
  | least (map _ ?s) => listed s; cbn [map]; unfold least; cbn [head]; rewrite !big_cons big_nil; value
  | only_entry _ => by_rule @num_only
  | entry _ _ _ => by_rule @num_entry
  | \tr _ => by_rule @num_trace
  | \det _ => by_rule @num_det
  | dot ?A ?B => as_number (dot_trace A B)
  | one_norm _ => as_number @one_normE
  | eigen _ _ => as_number @plane_eigen
  | singular _ _ => as_number @singular_as
  | @spectral _ _ 1 ?A => as_number (spectral_vector A)
  | spectral ?A => as_number (spectral_singular A)
  | nuclear _ => as_number @nuclear_as
  | @bernoulli _ ?theta ?n ?f =>
      lazymatch eval vm_compute in n with
      | 0%N => as_number (@bernoulli_none _ theta f)
      | ?k.+1 => as_number (@bernoulli_first _ theta k f)
      end
  | masks _ _ ?s _ => listed s; unfold masks; cbn [drawn]; value
  | _ => progress unfold norm, sqnorm, infinity_norm, discriminant, tan, tanh, with_moments; value
  end
with matrix A :=
  lazymatch A with
  | literal _ _ _ => eapply mat_literal
  | if _ then _ else _ => eapply mat_as; [eapply first_case; value | chosen]
  | 0 => exact (mat_const (num_nat 0))
  | const_mx _ => by_rule @mat_const
  | _%:M => by_rule @mat_scalar
  | _ + _ => by_rule @mat_add
  | - _ => by_rule @mat_opp
  | _ *: _ => by_rule @mat_scale
  | _ *m _ => by_rule @mat_mul
  | _ *t _ => by_rule @mat_tensor
  | _^T => by_rule @mat_tr
  | resized _ _ _ => by_rule @mat_resized
  | stacked_columns _ _ => by_rule @mat_stacked
  | hadamard _ _ => by_rule @mat_hadamard
  | row_mx _ _ => by_rule @mat_beside
  | @col_mx _ ?m ?p ?n ?B ?C => by_rule (@mat_above _ m n p B C)
  | row_at _ _ => by_rule @mat_row
  | column_at _ _ => by_rule @mat_column
  | diag_mx _ => by_rule @mat_diag
  | diagonal _ => by_rule @mat_diagonal
  | invmx _ => by_rule @mat_inverse
  | function_of _ _ => as_matrix @plane_function
  | pseudo_inverse _ => first [as_matrix @pseudo_inverse_tall | as_matrix @pseudo_inverse_partial]
  | \big[_/_]_(_ <- ?s) _ => listed s; first [as_matrix @fold_empty | as_matrix @fold_first]
  | matrix_power _ ?k => listed k; unfold matrix_power; cbn [iter]; value
  | integer_power ?B (Posz ?k) => change A with (matrix_power B k); value
  | integer_power ?B (- Posz ?k) => change A with (matrix_power (invmx B) k); value
  | unit_at _ _ _ _ => eapply mat_unit
  | matrix_mean _ _ => as_matrix @mat_mean
  | layers ?d ?F ?a ?b =>
      lazymatch eval vm_compute in (a < b)%N with
      | true => let k := eval vm_compute in b.-1 in as_matrix (@layers_last _ d F a k)
      | false => as_matrix (@layers_none _ d F a)
      end
  | with_member ?b ?j ?x ?i =>
      lazymatch eval vm_compute in (i == j) with
      | true => as_matrix (@member_same _ _ b j x)
      | false => as_matrix (@member_other _ _ b j x i)
      end
  | nth _ _ ?k => listed k; cbn [nth]; value
  end
with formula P :=
  lazymatch P with
  | forall i, is_true (i \in ?s) -> @?Q i =>
      lazymatch eval vm_compute in s with
      | [::] => exact (decided_none Q)
      | ?j :: ?rest => eapply (@decided_each _ Q s j rest); [reflexivity | value]
      end
  | forall b, @possible _ ?theta ?n b -> @?Q b =>
      lazymatch eval vm_compute in n with
      | 0%N => as_formula (@possible_none _ theta Q)
      | ?k.+1 => as_formula (@possible_first _ theta k Q)
      end
  | _ -> _ => by_rule @decided_if
  | _ /\ _ => by_rule @decided_and
  | _ \/ _ => by_rule @decided_or
  | is_true (_ && _) => by_rule @decided_both
  | is_true (_ != _) => by_rule @decided_unequal
  | @eq nat _ _ => eapply decided_eq
  | _ = _ => first [eapply decided_matrices | eapply decided_numbers | eapply (@decided_eq int_eqType) | eapply (@decided_eq nat_eqType)]; value
  | is_true (leq _ _) => eapply decided_bool
  | is_true _ => first [eapply decided_le | eapply decided_lt | eapply decided_bool]; value
  | real_spectrum _ => as_formula @plane_real
  | semidefinite _ => as_formula @plane_semidefinite
  | definite _ => as_formula @definite_as
  | _ => progress unfold loewner, strict_loewner; value
  end.

(** Closes P or ~ P. Ranks and signs are put in first, as they stand among whole numbers. *)
Ltac evaluate :=
  cbv zeta;
  repeat match goal with
  | |- context [\rank ?A] =>
      let rank := fresh in eassert (rank : \rank A = _) by (eapply (@plane_rank _ A); [value | value | computed]); rewrite rank
  | |- context [sgz ?x] => erewrite (@sgz_value _ x); [|solve [value]]
  end;
  lazymatch goal with
  | |- ~ ?P => apply (@settled P false)
  | |- ?P => apply (@settled P true)
  end; value.
