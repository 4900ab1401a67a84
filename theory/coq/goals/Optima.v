(** What an optimum means in a generated goal. That it exists is a part of what the goal claims. *)
From RankProof Require Export goals.RealMeanings goals.Laws.

(** The least upper and the greatest lower bound of the values, if there are some and they have such a bound. *)
Definition supremum_of {R : realType} (values : R -> Prop) := sup values.
Definition infimum_of {R : realType} (values : R -> Prop) := inf values.
