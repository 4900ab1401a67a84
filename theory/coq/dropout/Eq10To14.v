(** Eqs. 10 to 14: the masks can be averaged one layer at a time. The masked products carry no factor of
    theta: in masked_mean, B stands for W~_{k+1 -> 1}. *)
From RankProof Require Export Prop21.

Section Equations.
Context {R : rcfType} {m : nat}.
Implicit Types theta : R.

(** The sum over the units j of hidden layer i + 1 of E |W~_{k+1 -> i+2}(:, j)|^2 |W_{i+1 -> 1}(j, :) A|^2. *)
Fixpoint layer_sum theta n ds (N : network R m n ds) (i : nat) p : 'M[R]_(n, p) -> R :=
  match N with
  | Last _ _ => fun=> 0
  | Layer _ _ _ W rest => fun A =>
      if i is i'.+1 then layer_sum theta rest i' (W *m A)
      else \sum_j masked_mean theta rest (fun B => sqnorm (col j B)) * sqnorm (row j (W *m A))
  end.
Arguments layer_sum theta {n ds} N i {p} A.

Lemma masked_column theta n ds (N : network R m n ds) j : theta != 0 ->
  masked_mean theta N (fun B => sqnorm (col j B)) = theta ^+ (2 * size ds) * gram theta N j j.
Proof.
move=> t0; rewrite -dot_basis -masked_second //.
by apply: (mean_ext (masked_linear_mean theta N)) => B; rewrite colE.
Qed.

Lemma peel theta n d ds (W : 'M_(d, n)) (N : network R m d ds) p (A : 'M_(n, p)) : theta != 0 ->
  masked_mean theta (Layer W N) (fun B => sqnorm (B *m A))
  = theta ^+ 2 * masked_mean theta N (fun B => sqnorm (B *m (W *m A)))
    + (theta - theta ^+ 2) * layer_sum theta (Layer W N) 0 A.
Proof.
move=> t0; rewrite !masked_second //= dot_conjugated -gram_mul dotDl dotZl dot_diagonal.
under [in RHS]eq_bigr do rewrite masked_column // sqnorm_row -mulrA.
by rewrite -mulr_sumr mulnS exprD /lambda; by_field.
Qed.

Lemma peel_all theta n ds (N : network R m n ds) p (A : 'M_(n, p)) : theta != 0 ->
  masked_mean theta N (fun B => sqnorm (B *m A))
  = theta ^+ (2 * size ds) * sqnorm (network_map N *m A)
    + (1 - theta) * \sum_(i < size ds) theta ^+ (2 * i + 1) * layer_sum theta N i A.
Proof.
move=> t0; elim: N A => [? W|? d ds' W N IH] A; first by rewrite /= big_ord0 mulr0 addr0 mul1r.
rewrite peel // IH big_ord_recl; set first := layer_sum _ _ 0 _; rewrite /= mulmxA.
under [in RHS]eq_bigr do rewrite mulnS -addnA exprD -mulrA.
by rewrite -mulr_sumr mulnS exprD muln0 add0n expr1; by_ring.
Qed.

Section Data.
Variables (theta : R) (n : nat) (E : ('cV[R]_n * 'cV[R]_m -> R) -> R) (S : 'M[R]_n).
Hypotheses (rate : 0 < theta <= 1) (Elin : linear_mean E) (root : is_root S (input_moment E)).
Let t0 : theta != 0. Proof. by case/andP: rate => /lt0r_neq0. Qed.

Lemma mean_masked q ds (N : network R m q ds) (W : 'M_(q, n)) :
  E (fun z => masked_mean theta N (fun B => sqnorm (B *m (W *m z.1))))
  = masked_mean theta N (fun B => sqnorm (B *m (W *m S))).
Proof.
rewrite masked_second // gram_mul (root_gram root) -dot_conjugated -(mean_dot Elin) -(meanZ Elin).
by apply: (mean_ext Elin) => z; rewrite masked_second // gram_mul dot_conjugated.
Qed.

Lemma mean_energy ds (N : network R m n ds) :
  E (fun z => masked_mean theta N (fun B => sqnorm (B *m z.1)))
  = masked_mean theta N (fun B => sqnorm (B *m S)).
Proof. by rewrite -[S]mul1mx -mean_masked; apply: (mean_ext Elin) => z; rewrite mul1mx. Qed.

Theorem eq_10 ds (N : network R m n ds) :
  dropout_loss theta E N = E (fun z => sqnorm z.2) - 2%:R * E (fun z => dot (network_map N *m z.1) z.2)
    + theta ^- (2 * size ds) * E (fun z => masked_mean theta N (fun B => sqnorm (B *m z.1))).
Proof.
rewrite -mulNr -!(meanZ Elin) -!(meanD Elin); apply: (mean_ext Elin) => z.
by rewrite masked_error // masked_second // mulKf ?expf_neq0 // mulNr (dotC z.2).
Qed.

Theorem eq_11 d ds (W1 : 'M[R]_(d, n)) (rest : network R m d ds) :
  E (fun z => masked_mean theta (Layer W1 rest) (fun B => sqnorm (B *m z.1)))
  = theta ^+ 2 * E (fun z => masked_mean theta rest (fun B => sqnorm (B *m (W1 *m z.1))))
    + (theta - theta ^+ 2)
      * \sum_j masked_mean theta rest (fun B => sqnorm (col j B)) * sqnorm (row j (W1 *m S)).
Proof. by rewrite mean_energy mean_masked peel. Qed.

(** Here and in Eq. 13, i counts from zero. *)
Theorem eq_12 ds (N : network R m n ds) :
  E (fun z => masked_mean theta N (fun B => sqnorm (B *m z.1)))
  = theta ^+ (2 * size ds) * E (fun z => sqnorm (network_map N *m z.1))
    + (1 - theta) * \sum_(i < size ds) theta ^+ (2 * i + 1) * layer_sum theta N i S.
Proof. by rewrite mean_energy peel_all // (mean_sqnorm Elin) sqnorm_mul (root_gram root). Qed.

Theorem eq_13 ds (N : network R m n ds) :
  dropout_loss theta E N = loss E (network_map N)
    + (1 - theta) * \sum_(i < size ds) theta ^+ (2 * i + 1) / theta ^+ (2 * size ds) * layer_sum theta N i S.
Proof.
rewrite eq_10 eq_12 mulrDr mulKf ?expf_neq0 // addrA; congr (_ + _).
  rewrite -mulNr -(meanZ Elin) -!(meanD Elin); apply: (mean_ext Elin) => z.
  by rewrite sqnormB mulNr (dotC z.2).
by rewrite mulrCA mulr_sumr; congr (_ * _); apply: eq_bigr => i _; rewrite mulrCA mulrA.
Qed.
End Data.

(** W is W_{i+1}, and rest holds the layers after it. *)
Theorem eq_14 theta n d ds (W : 'M[R]_(d, n)) (rest : network R m d ds) j : 0 < theta <= 1 ->
  masked_mean theta (Layer W rest) (fun B => sqnorm (col j B))
  = theta ^+ 2 * masked_mean theta rest (fun B => sqnorm (B *m col j W))
    + (theta - theta ^+ 2) * \sum_l masked_mean theta rest (fun B => sqnorm (col l B)) * W l j ^+ 2.
Proof.
case/andP => /lt0r_neq0 t0 _; rewrite masked_column // -dot_basis -masked_second // peel //= -colE.
by congr (_ + _ * _); apply: eq_bigr => l _; rewrite sqnorm_row mxE big_ord1 !mxE.
Qed.
End Equations.
Arguments layer_sum {R m} theta {n ds} N i {p} A.
