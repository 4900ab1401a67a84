(** Semidefinite matrices, their roots and determinants, and the min-max principle for eigenvalues. *)
From RankProof Require Export Meanings.

(** Names the variables and the premises of a generated goal as the goal does. *)
Ltac start := hnf; intros; repeat match goal with sym : ?A = ?A^T |- _ => symmetry in sym end.

Notation form A x := (dot x (A *m x)).

Lemma in_range n (i : 'I_n) : i.+1 \in index_iota 1 n.+1.
Proof. by rewrite mem_index_iota /= ltnS. Qed.

Section Numbers.
Context {R : rcfType}.

Lemma from_one (idx : R) op n (F : nat -> R) : \big[op/idx]_(1 <= i < n.+1) F i = \big[op/idx]_(i < n) F i.+1.
Proof. by rewrite big_add1 /= big_mkord. Qed.

Lemma entryE m n (A : 'M[R]_(m, n)) (i : 'I_m) (j : 'I_n) : entry A i j = A i j.
Proof. by rewrite /entry !valK. Qed.
Lemma entry_vector n (x : 'cV[R]_n) (i : 'I_n) : entry x i 0 = x i 0.
Proof. exact: (entryE x i 0). Qed.

Lemma resized_id m n (A : 'M[R]_(m, n)) : resized m n A = A.
Proof. by apply/matrixP => i j; rewrite mxE entryE. Qed.

Lemma only_dot n (x y : 'cV[R]_n) : only_entry (x^T *m y) = dot x y.
Proof. by rewrite /only_entry mxE; apply: eq_bigr => i _; rewrite big_ord1 mxE. Qed.
Lemma only_form m n (x : 'cV[R]_m) A (y : 'cV_n) : only_entry (x^T *m A *m y) = dot x (A *m y).
Proof. by rewrite -mulmxA only_dot. Qed.

Lemma unit_det n (A : 'M[R]_n) : \det A != 0 -> A \in unitmx.
Proof. by rewrite unitmxE unitfE. Qed.
Lemma inverse_unique n (A B : 'M[R]_n) : A *m B = 1%:M -> invmx A = B.
Proof. by move=> AB; have [uA _] := mulmx1_unit AB; rewrite -[B](mulKmx uA) AB mulmx1. Qed.

Lemma ler_squares (a b : R) : 0 <= b -> a ^+ 2 <= b ^+ 2 -> a <= b.
Proof. by move=> b0 /ler_wsqrtr; rewrite !sqrtr_sqr (ger0_norm b0); exact: le_trans (ler_norm a). Qed.
Lemma squares_le (a b : R) : 0 <= a -> a <= b -> a ^+ 2 <= b ^+ 2.
Proof. by move=> a0 ab; rewrite !expr2 ler_pmul. Qed.
Lemma le_both (a b : R) : a <= b -> b <= a -> a = b.
Proof. by move=> ab ba; apply/eqP; rewrite eq_le ab. Qed.

Lemma term_le_sum (I : finType) (F : I -> R) i : (forall j, 0 <= F j) -> F i <= \sum_j F j.
Proof. by move=> F0; rewrite (bigD1 i) //= ler_addl sumr_ge0. Qed.

Lemma le_maximum (I : eqType) (F : I -> R) a (s : seq I) i : i \in s -> F i <= \big[Num.max/a]_(j <- s) F j.
Proof. by elim: s => // j s IH; rewrite inE big_cons le_maxr => /orP [/eqP <-|/IH ->]; rewrite ?lexx ?orbT. Qed.

Lemma largestP (F : nat -> R) n : (0 < n)%N ->
  exists2 i : 'I_n, largest [seq F i | i <- index_iota 1 n.+1] = F i.+1 & forall j : 'I_n, F j.+1 <= F i.+1.
Proof.
move=> n0; have [i E] : exists i : 'I_n, largest [seq F i | i <- index_iota 1 n.+1] = F i.+1.
  rewrite /largest big_map from_one; elim/big_rec: _ => [|i a _ [j ->]]; first by case: n n0 => // n _; exists ord0.
  by case: leP => _; [exists j | exists i].
by exists i => // j; rewrite -E /largest big_map le_maximum ?in_range.
Qed.

Lemma sum_const n (c : R) : \sum_(i < n) c = n%:R * c.
Proof. by rewrite sumr_const card_ord mulr_natl. Qed.

Lemma sums_cauchy n (a b : 'I_n -> R) : (\sum_i a i * b i) ^+ 2 <= (\sum_i a i ^+ 2) * (\sum_i b i ^+ 2).
Proof.
have E (f g : 'I_n -> R) : dot (\col_i f i) (\col_i g i) = \sum_i f i * g i.
  by apply: eq_bigr => i _; rewrite big_ord1 !mxE.
have := squares_le (normr_ge0 _) (cauchy_schwarz (\col_i a i) (\col_i b i)).
by rewrite real_normK ?num_real // exprMn !sqr_norm /sqnorm !E.
Qed.

Lemma harmonic_mean n (d : 'I_n -> R) : (forall i, 0 < d i) -> n%:R ^+ 2 <= (\sum_i d i) * (\sum_i (d i)^-1).
Proof.
move=> d0; have := sums_cauchy (fun i => Num.sqrt (d i)) (fun i => (Num.sqrt (d i))^-1).
congr (_ ^+ 2 <= _ * _); try by apply: eq_bigr => i _; rewrite ?exprVn sqr_sqrtr // ltW.
by rewrite -[RHS]mulr1 -sum_const; apply: eq_bigr => i _; rewrite divff // gt_eqF // sqrtr_gt0.
Qed.

Lemma geometric_mean n (d : 'I_n -> R) : (forall i, 0 <= d i) -> \prod_i d i <= ((\sum_i d i) / n%:R) ^+ n.
Proof. by move=> d0; have [] := @leif_AGM _ _ predT d (fun i _ => d0 i); rewrite cardT size_enum_ord. Qed.

Lemma sqnorm_vector n (x : 'cV[R]_n) : sqnorm x = \sum_i x i 0 ^+ 2.
Proof. by apply: eq_bigr => i _; rewrite big_ord1. Qed.
Lemma sqnorm_gt0 m n (A : 'M[R]_(m, n)) : A != 0 -> 0 < sqnorm A.
Proof. by move=> A0; rewrite lt_def sqnorm_eq0 A0 sqnorm_ge0. Qed.
Lemma sqnorm_delta n (i : 'I_n) : sqnorm (delta_mx i 0 : 'cV[R]_n) = 1.
Proof. by rewrite /sqnorm dot_delta mxE !eqxx. Qed.
Lemma delta_neq0 n (i : 'I_n) : (delta_mx i 0 : 'cV[R]_n) != 0.
Proof. by rewrite -sqnorm_eq0 sqnorm_delta oner_eq0. Qed.
Lemma dot_deltas m n (A : 'M[R]_(m, n)) i j : dot (delta_mx i 0 : 'cV_m) (A *m delta_mx j 0) = A i j.
Proof. by rewrite dotC dot_delta -colE mxE. Qed.
Lemma normN m n (A : 'M[R]_(m, n)) : norm (- A) = norm A.
Proof. by rewrite -scaleN1r normZ normrN1 mul1r. Qed.
Lemma dotBr m n (A B C : 'M[R]_(m, n)) : dot C (A - B) = dot C A - dot C B.
Proof. by rewrite dotDr dotNr. Qed.
Lemma dotBl m n (A B C : 'M[R]_(m, n)) : dot (A - B) C = dot A C - dot B C.
Proof. by rewrite dotDl dotNl. Qed.

Lemma sqnorm_isometry m n p (U : 'M[R]_(m, n)) (A : 'M_(n, p)) : U^T *m U = 1%:M -> sqnorm (U *m A) = sqnorm A.
Proof. by move=> oU; rewrite /sqnorm dot_mull mulmxA oU mul1mx. Qed.
Lemma sqnorm_rotated n (U : 'M[R]_n) (x : 'cV_n) : orthogonal U -> sqnorm x = \sum_i (U^T *m x) i 0 ^+ 2.
Proof. by move=> oU; rewrite -sqnorm_vector sqnorm_isometry // trmxK orthogonal_rows. Qed.

Lemma form_congruent m n (P : 'M[R]_(n, m)) A (x : 'cV_m) : form (P^T *m A *m P) x = form A (P *m x).
Proof. by rewrite [RHS]dot_mull !mulmxA. Qed.
Lemma form_gram m n (A : 'M[R]_(m, n)) (x : 'cV_n) : form (A^T *m A) x = sqnorm (A *m x).
Proof. by rewrite [RHS]dot_mull mulmxA. Qed.
Lemma tr_gram m n (A : 'M[R]_(m, n)) : (A^T *m A)^T = A^T *m A.
Proof. by rewrite trmx_mul trmxK. Qed.
Lemma tr_congruent m n (P : 'M[R]_(n, m)) A : A^T = A -> (P^T *m A *m P)^T = P^T *m A *m P.
Proof. by move=> sym; rewrite !trmx_mul trmxK sym mulmxA. Qed.

Lemma gram_semidefinite m n (A : 'M[R]_(m, n)) : semidefinite (A^T *m A).
Proof. by split=> [|x]; rewrite ?tr_gram // form_gram sqnorm_ge0. Qed.
Lemma congruent_semidefinite m n (P : 'M[R]_(n, m)) A : semidefinite A -> semidefinite (P^T *m A *m P).
Proof. by case=> sym pos; split=> [|x]; rewrite ?tr_congruent // form_congruent. Qed.

Lemma rank_stacked r s n (K : 'M[R]_(r, n)) (L : 'M_(s, n)) : (\rank (col_mx K L) <= \rank K + \rank L)%N.
Proof. by rewrite -addsmxE; exact: mxrank_adds_leqif. Qed.
Lemma stacked_zero r s n (K : 'M[R]_(r, n)) (L : 'M_(s, n)) (x : 'cV_n) :
  col_mx K L *m x = 0 -> K *m x = 0 /\ L *m x = 0.
Proof. by rewrite mul_col_mx -col_mx0 => /eq_col_mx. Qed.
Lemma null_vector r n (K : 'M[R]_(r, n)) : (\rank K < n)%N -> exists2 x : 'cV_n, x != 0 & K *m x = 0.
Proof.
move=> low; have /rowV0Pn [y /sub_kermxP yK y0] : kermx K^T != 0.
  by rewrite -mxrank_eq0 mxrank_ker mxrank_tr subn_eq0 -ltnNge.
by exists y^T; rewrite ?trmx_eq0 // -[K]trmxK -trmx_mul yK trmx0.
Qed.
End Numbers.

Section Order.
Context {R : rcfType} {n : nat}.
Implicit Types (A B C P U : 'M[R]_n) (d : nat -> R) (x y : 'cV[R]_n).

Lemma formD A B x : form (A + B) x = form A x + form B x.
Proof. by rewrite mulmxDl dotDr. Qed.
Lemma formB A B x : form (A - B) x = form A x - form B x.
Proof. by rewrite mulmxBl dotBr. Qed.
Lemma formZ t A x : form (t *: A) x = t * form A x.
Proof. by rewrite -scalemxAl dotZr. Qed.
Lemma form1 x : form 1%:M x = sqnorm x.
Proof. by rewrite mul1mx. Qed.

Lemma trD A B : A^T = A -> B^T = B -> (A + B)^T = A + B.
Proof. by move=> a b; rewrite linearD /= a b. Qed.
Lemma trN A : A^T = A -> (- A)^T = - A.
Proof. by move=> a; rewrite linearN /= a. Qed.
Lemma trZ t A : A^T = A -> (t *: A)^T = t *: A.
Proof. by move=> a; rewrite linearZ /= a. Qed.
Lemma tr_level (t : R) : (t *: 1%:M : 'M_n)^T = t *: 1%:M.
Proof. exact/trZ/trmx1. Qed.

Lemma loewnerP A B : loewner A B <-> [/\ A^T = A, B^T = B & forall x, form A x <= form B x].
Proof.
split=> [[a [gap pos]]|[a b le]]; last by split=> //; split=> [|x]; rewrite ?formB ?subr_ge0 // trD ?trN.
by split=> [//||x]; [rewrite -(subrK A B) trD | rewrite -subr_ge0 -formB].
Qed.

Lemma semidefiniteD A B : semidefinite A -> semidefinite B -> semidefinite (A + B).
Proof. by move=> [a p] [b q]; split=> [|x]; rewrite ?trD // formD addr_ge0. Qed.
Lemma definiteD A B : definite A -> semidefinite B -> definite (A + B).
Proof. by move=> [a p] [b q]; split=> [|x x0]; rewrite ?trD // formD ltr_paddr ?p. Qed.
Lemma semidefiniteZ t A : 0 <= t -> semidefinite A -> semidefinite (t *: A).
Proof. by move=> t0 [a p]; split=> [|x]; rewrite ?trZ // formZ mulr_ge0. Qed.
Lemma definiteZ t A : 0 < t -> definite A -> definite (t *: A).
Proof. by move=> t0 [a p]; split=> [|x x0]; rewrite ?trZ // formZ mulr_gt0 ?p. Qed.
Lemma definite1 : definite (1%:M : 'M[R]_n).
Proof. by split=> [|x]; rewrite ?trmx1 // form1; exact: sqnorm_gt0. Qed.

Lemma composed_at P d (i : 'I_n) : P \in unitmx -> exists2 x : 'cV_n, x != 0 & form (composed P d) x = d i.
Proof.
rewrite -unitmx_tr => uP; exists (invmx P^T *m delta_mx i 0).
  by apply: contra (@delta_neq0 R _ i) => /eqP zero; rewrite -(mulKVmx uP (delta_mx _ _)) zero mulmx0.
rewrite composed_form mulKVmx // (bigD1 i) //= big1 => [|j /negPf ji]; rewrite mxE ?ji ?eqxx /=.
  by rewrite expr1n mulr1 addr0.
by rewrite expr0n mulr0.
Qed.

Lemma composed_semidefinite P d : (forall i, (i < n)%N -> 0 <= d i) -> semidefinite (composed P d).
Proof.
by move=> d0; split=> [|x]; rewrite ?composed_tr // composed_form sumr_ge0 // => i _; rewrite mulr_ge0 ?sqr_ge0 ?d0.
Qed.
Lemma composed_ge0 P d i : P \in unitmx -> semidefinite (composed P d) -> (i < n)%N -> 0 <= d i.
Proof. by move=> uP [_ pos] i_n; have [x _ <-] := composed_at d (Ordinal i_n) uP. Qed.
Lemma composed_gt0 P d i : P \in unitmx -> definite (composed P d) -> (i < n)%N -> 0 < d i.
Proof. by move=> uP [_ pos] i_n; have [x /pos + <-] := composed_at d (Ordinal i_n) uP. Qed.

Lemma semidefiniteP A : semidefinite A ->
  exists U d, [/\ orthogonal U, @descending _ n d, forall i, (i < n)%N -> 0 <= d i & A = composed U d].
Proof.
move=> psd; have [U [d [oU falls E]]] := symmetricP psd.1; exists U, d; split=> // i.
by apply: composed_ge0 (orthogonal_unit oU) _; rewrite -E.
Qed.
Lemma definiteP A : definite A ->
  exists U d, [/\ orthogonal U, @descending _ n d, forall i, (i < n)%N -> 0 < d i & A = composed U d].
Proof.
move=> pd; have [U [d [oU falls E]]] := symmetricP pd.1; exists U, d; split=> // i.
by apply: composed_gt0 (orthogonal_unit oU) _; rewrite -E.
Qed.

Lemma orthogonal_det U d : orthogonal U -> \det (composed U d) = \prod_(i < n) d i.
Proof. by move=> oU; rewrite composed_det orthogonal_rows // det1 mul1r. Qed.

Lemma semidefinite_det A : semidefinite A -> 0 <= \det A.
Proof. by case/semidefiniteP => U [d [oU _ d0 ->]]; rewrite orthogonal_det // prodr_ge0 // => i _; exact: d0. Qed.
Lemma definite_det A : definite A -> 0 < \det A.
Proof. by move=> pd; rewrite lt_def -unitfE -unitmxE definite_unit // semidefinite_det //; exact: definite_semidefinite. Qed.

Lemma semidefinite_gram A : semidefinite A -> exists P, A = P^T *m P.
Proof. by case/root_exists => S [[sym _] <-]; exists S; rewrite sym. Qed.

Lemma invertible_definite A : semidefinite A -> \det A != 0 -> definite A.
Proof.
case/semidefinite_gram => P -> /unit_det; rewrite unitmx_mul => /andP [_ uP]; split=> [|x x0]; first exact: tr_gram.
by rewrite form_gram sqnorm_gt0 //; apply: contra x0 => /eqP zero; rewrite -(mulKmx uP x) zero mulmx0.
Qed.

Lemma composed_definite P d : P \in unitmx -> (forall i, (i < n)%N -> 0 < d i) -> definite (composed P d).
Proof.
move=> uP d0; apply: invertible_definite; first by apply: composed_semidefinite => i /d0/ltW.
rewrite composed_det mulf_neq0 //; first by rewrite -unitfE -unitmxE unitmx_mul unitmx_tr uP.
by rewrite gt_eqF // prodr_gt0 // => i _; exact: d0.
Qed.

Lemma composed_inverse P d : P \in unitmx -> (forall i, (i < n)%N -> d i != 0) ->
  invmx (composed P d) = composed (invmx P)^T (fun i => (d i)^-1).
Proof.
move=> uP d0; apply: inverse_unique; rewrite /composed trmxK !mulmxA trmx_inv mulmxK ?unitmx_tr //.
rewrite -(mulmxA P) mulmx_diag; set D := diag_mx _; suff -> : D = 1%:M by rewrite mulmx1 mulmxV.
by apply/matrixP => i j; rewrite !mxE divff ?d0.
Qed.
Lemma orthogonal_inverse U d : orthogonal U -> (forall i, (i < n)%N -> 0 < d i) ->
  invmx (composed U d) = composed U (fun i => (d i)^-1).
Proof.
move=> oU d0; rewrite composed_inverse ?orthogonal_unit // => [|i /d0/lt0r_neq0 //].
by rewrite (inverse_unique (orthogonal_rows oU)) trmxK.
Qed.

(** A definite matrix and a symmetric one are diagonal in one basis. *)
Lemma pencil A B : definite A -> B^T = B ->
  exists P d, [/\ P \in unitmx, A = composed P (fun=> 1) & B = composed P d].
Proof.
move=> pd sym; have [S AE] := semidefinite_gram (definite_semidefinite pd).
have uS : S \in unitmx by move: (definite_unit pd); rewrite AE unitmx_mul => /andP [].
have [U [d [oU _ E]]] := symmetricP (tr_congruent (invmx S) sym).
have moved e : composed (S^T *m U) e = S^T *m composed U e *m S by rewrite /composed trmx_mul trmxK !mulmxA.
exists (S^T *m U), d; split; rewrite ?moved; first by rewrite unitmx_mul unitmx_tr uS orthogonal_unit.
  by rewrite -composed1 // mulmx1.
by rewrite -E !mulmxA mulmxKV // trmx_inv mulmxV ?unitmx_tr // mul1mx.
Qed.

(** If the sum of two semidefinite matrices is invertible, they share its determinant out. *)
Lemma shared_determinant A B : semidefinite A -> semidefinite B ->
  \det A = 0 /\ \det B = 0 \/ exists d, [/\ forall i, (i < n)%N -> 0 <= d i <= 1,
    \det A = \det (A + B) * \prod_(i < n) d i & \det B = \det (A + B) * \prod_(i < n) (1 - d i)].
Proof.
move=> a b; have [zero|/(invertible_definite (semidefiniteD a b)) pd] := eqVneq (\det (A + B)) 0.
  left; split; apply: contra_eq zero => /invertible_definite pd; apply/lt0r_neq0/definite_det.
    exact: definiteD (pd a) b.
  by rewrite addrC; exact: definiteD (pd b) a.
right; have [P [d [uP sum AE]]] := pencil pd a.1.
have BE : B = composed P (fun i => 1 - d i) by rewrite -composedB -sum -AE addrC addKr.
exists d; split; rewrite ?sum ?composed_gram -?composed_det -?AE -?(composed_det P (fun i => 1 - d i)) -?BE // => i i_n.
by rewrite -[_ <= 1]subr_ge0 (@composed_ge0 P d) -?AE // (@composed_ge0 P (fun i => 1 - d i)) -?BE.
Qed.

Lemma det_monotone A B : semidefinite A -> semidefinite B -> \det A <= \det (A + B).
Proof.
move=> a b; have sum := semidefinite_det (semidefiniteD a b).
case: (shared_determinant a b) => [[-> //]|[d [d01 -> _]]]; rewrite ler_pimulr //.
by apply: le_trans (ler_prod _ (fun (i : 'I_n) _ => d01 i (ltn_ord i))) _; rewrite big1.
Qed.

Lemma det_le_trace A : semidefinite A -> \det A <= (\tr A / n%:R) ^+ n.
Proof.
case/semidefiniteP => U [d [oU _ d0 ->]]; rewrite orthogonal_det // composed_trace //.
by apply: geometric_mean => i; exact: d0.
Qed.

Lemma diagonal_ge0 A i : semidefinite A -> 0 <= A i i.
Proof. by case=> _ pos; rewrite -dot_deltas. Qed.
Lemma trace_ge0 A : semidefinite A -> 0 <= \tr A.
Proof. by move=> psd; apply: sumr_ge0 => i _; exact: diagonal_ge0. Qed.
Lemma trace_product_ge0 A B : semidefinite A -> semidefinite B -> 0 <= \tr (A *m B).
Proof.
move=> a /semidefinite_gram [P ->]; rewrite mulmxA mxtrace_mulC mulmxA -{1}[P]trmxK.
exact/trace_ge0/congruent_semidefinite.
Qed.
Lemma trace_monotone A B C : loewner A B -> semidefinite C -> \tr (A *m C) <= \tr (B *m C).
Proof. by move=> [_ gap] /(trace_product_ge0 gap); rewrite mulmxBl linearB subr_ge0. Qed.

Lemma form_cauchy A x y : semidefinite A -> dot x (A *m y) ^+ 2 <= form A x * form A y.
Proof.
case/semidefinite_gram => P ->; rewrite !form_gram -mulmxA -dot_mull -!sqr_norm -exprMn -real_normK ?num_real //.
exact/squares_le/cauchy_schwarz.
Qed.
Lemma inverse_cauchy A x y : definite A -> dot x y ^+ 2 <= form A x * form (invmx A) y.
Proof.
move=> pd; have := form_cauchy x (invmx A *m y) (definite_semidefinite pd).
by rewrite mulKVmx ?definite_unit // (dotC (invmx A *m y)).
Qed.

Notation root := (function_of (fun a : R => Num.sqrt a)).

Lemma root_semidefinite A : semidefinite (root A).
Proof. by apply: composed_semidefinite => i _; exact: sqrtr_ge0. Qed.
Lemma root_squared A : semidefinite A -> root A *m root A = A.
Proof.
case/semidefiniteP => U [d [oU _ d0 ->]]; rewrite function_of_composed // composedM //.
by apply: composed_ext => i /d0/sqr_sqrtr.
Qed.
Lemma root_unique B : semidefinite B -> root (B *m B) = B.
Proof.
case/semidefiniteP => U [d [oU _ d0 ->]]; rewrite composedM // function_of_composed //.
by apply: composed_ext => i /d0 di; rewrite -expr2 sqrtr_sqr ger0_norm.
Qed.

(** * The min-max principle *)

Lemma pid_entry r y i : ((pid_mx r : 'M_n) *m y) i 0 = (i < r)%N%:R * y i 0.
Proof.
rewrite mxE (bigD1 i) //= big1 => [|j ji]; first by rewrite mxE eqxx addr0.
by rewrite mxE eq_sym [_ == _](negPf ji) mul0r.
Qed.

(** Under k linear constraints the form is at most the eigenvalue k, and no k constraints do better. *)
Lemma eigen_caps A k : A^T = A -> (k < n)%N ->
  exists2 K : 'M_n, (\rank K <= k)%N & forall x, K *m x = 0 -> form A x <= eigen A k * sqnorm x.
Proof.
case/symmetricP => U [d [oU falls ->]] kn; exists (pid_mx k *m U^T) => [|x].
  by apply: leq_trans (mxrankM_maxl _ _) _; rewrite rank_pid_mx // ltnW.
rewrite -mulmxA eigen_composed // composed_form (sqnorm_rotated x oU) mulr_sumr => /colP zero; apply: ler_sum => i _.
move: (zero i); rewrite pid_entry [RHS]mxE; case: ltnP => ik; first by rewrite mul1r => ->; rewrite expr0n !mulr0.
by move=> _; rewrite ler_wpmul2r ?sqr_ge0 ?falls.
Qed.

Lemma eigen_le A k c r (K : 'M_(r, n)) : A^T = A -> (k < n)%N -> (\rank K <= k)%N ->
  (forall x, K *m x = 0 -> form A x <= c * sqnorm x) -> eigen A k <= c.
Proof.
case/symmetricP => U [d [oU falls ->]] kn rK; have [|x x0] := @null_vector _ _ _ (col_mx K (copid_mx k.+1 *m U^T)).
  apply: leq_ltn_trans (rank_stacked _ _) _; have := mxrankM_maxl (copid_mx k.+1 : 'M_n) U^T.
  by rewrite rank_copid_mx // => /(leq_add rK)/leq_ltn_trans; apply; lia.
case/stacked_zero => Kx /eqP + /(_ x Kx); rewrite -mulmxA mulmxBl mul1mx subr_eq0 => /eqP/colP zero le.
rewrite -(ler_pmul2r (sqnorm_gt0 x0)); apply: le_trans le.
rewrite eigen_composed // composed_form (sqnorm_rotated x oU) mulr_sumr; apply: ler_sum => i _.
move: (zero i); rewrite pid_entry; case: ltnP => ik; last by rewrite mul0r => ->; rewrite expr0n !mulr0.
by move=> _; rewrite ler_wpmul2r ?sqr_ge0 ?falls.
Qed.

Lemma eigen_top A x : A^T = A -> form A x <= eigen A 0 * sqnorm x.
Proof.
case/symmetricP => U [d [oU falls ->]]; rewrite composed_form (sqnorm_rotated x oU) mulr_sumr; apply: ler_sum => i _.
by rewrite eigen_composed ?ler_wpmul2r ?sqr_ge0 ?falls // (leq_ltn_trans _ (ltn_ord i)).
Qed.
Lemma eigen_bottom A x : A^T = A -> eigen A n.-1 * sqnorm x <= form A x.
Proof.
case/symmetricP => U [d [oU falls ->]]; rewrite composed_form (sqnorm_rotated x oU) mulr_sumr; apply: ler_sum => i _.
by have i_n := ltn_ord i; rewrite eigen_composed ?ler_wpmul2r ?sqr_ge0 ?falls //; move: (i : nat) i_n; lia.
Qed.

Lemma eigen_near A B k c : A^T = A -> B^T = B -> (k < n)%N ->
  (forall x, form A x <= form B x + c * sqnorm x) -> eigen A k <= eigen B k + c.
Proof.
move=> a b kn le; have [K rK cap] := eigen_caps b kn; apply: eigen_le rK _ => // x /cap low.
by rewrite (le_trans (le x)) // mulrDl ler_add2r.
Qed.

Lemma eigenD A B j k : A^T = A -> B^T = B -> (j + k < n)%N -> eigen (A + B) (j + k) <= eigen A j + eigen B k.
Proof.
move=> a b jk; have [|K rK capA] := @eigen_caps A j a; have [|L rL capB] := @eigen_caps B k b; try lia.
apply: (eigen_le (trD a b) jk (leq_trans (rank_stacked K L) (leq_add rK rL))).
by move=> x /stacked_zero [/capA low /capB high]; rewrite formD mulrDl ler_add.
Qed.

Lemma eigen_shifted A t k : A^T = A -> (k < n)%N -> eigen (A + t *: 1%:M) k = eigen A k + t.
Proof.
case/symmetricP => U [d [oU falls ->]] kn; rewrite (composed1 oU) composedZ composedD !eigen_composed ?mulr1 //.
by move=> i j ij jn; rewrite ler_add2r falls.
Qed.
Lemma eigen_negated A t k : A^T = A -> t <= 0 -> (k < n)%N -> eigen (t *: A) k = t * eigen A (n - k.+1).
Proof.
case/symmetricP => U [d [oU falls ->]] t0 kn; rewrite composedZ eigen_reversed ?eigen_composed //; first by lia.
by move=> i j ij jn; rewrite ler_wnmul2l ?falls.
Qed.
Lemma eigen_inverse A k : definite A -> (k < n)%N -> eigen (invmx A) k * eigen A (n - k.+1) = 1.
Proof.
case/definiteP => U [d [oU falls d0 ->]] kn; have last : (n - k.+1 < n)%N by lia.
rewrite orthogonal_inverse // eigen_reversed ?eigen_composed ?mulVf ?gt_eqF ?d0 // => i j ij jn.
by rewrite lef_pinv ?posrE ?falls ?d0 // (leq_ltn_trans ij).
Qed.
Lemma eigen_ge0 A k : semidefinite A -> 0 <= eigen A k.
Proof.
have [kn|/(eigen_past A) -> //] := ltnP k n.
by case/semidefiniteP => U [d [oU falls d0 ->]]; rewrite eigen_composed ?d0.
Qed.
Lemma eigen_trace A : A^T = A -> \tr A = \sum_(i < n) eigen A i.
Proof. by move=> sym; have [U /(_ sym) [oU {1}->]] := diagonalization A; rewrite composed_trace. Qed.
Lemma eigen_det A : A^T = A -> \det A = \prod_(i < n) eigen A i.
Proof. by move=> sym; have [U /(_ sym) [oU {1}->]] := diagonalization A; rewrite orthogonal_det. Qed.

Lemma rayleigh A : A^T = A -> loewner (eigen A n.-1 *: 1%:M) A /\ loewner A (eigen A 0 *: 1%:M).
Proof.
by move=> sym; split; apply/loewnerP; split; rewrite ?tr_level // => x; rewrite formZ form1 ?eigen_top ?eigen_bottom.
Qed.
End Order.

Notation root := (function_of (fun a => Num.sqrt a)).

Lemma eigen_compressed (R : rcfType) m n (A : 'M[R]_n) (U : 'M_(n, m)) k :
  U^T *m U = 1%:M -> A^T = A -> (k < m)%N -> (k < n)%N -> eigen (U^T *m A *m U) k <= eigen A k.
Proof.
move=> oU sym km kn; have [K rK cap] := eigen_caps sym kn.
apply: (eigen_le (tr_congruent U sym) km (leq_trans (mxrankM_maxl K U) rK)) => x.
by rewrite -mulmxA form_congruent => /cap; rewrite sqnorm_isometry.
Qed.
