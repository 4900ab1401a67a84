"""Every numbered statement, equation, table and figure of the paper, and what its prose asserts, in order."""

from ...model.paper import Part


def _part(label: str, subject: str, *claims: str, note: str = "") -> Part:
    return Part(label, subject, [f"spwnn.{claim}" for claim in claims], note)


CONTENTS = (
    _part("Abstract and Section 4", "The penalty speeds up convergence", "empirical.converges-faster"),
    _part(
        "Figure 1",
        "The level sets of four penalties",
        note="It is an illustration, and asserts nothing. `rankproof reproduce figures` draws it.",
    ),
    _part("Sections 2, 3 and 6", "Robustness to noise", "empirical.robust-to-noise"),
    _part("Table 1", "The rival penalties", "table-1"),
    _part("Figure 2", "Every singular value is restored", "empirical.restores-singular-values"),
    _part("Definition 1 and Eq. 1", "The self-paced regularizer", "def-1", "def-1.limits", "def-1.printed"),
    _part(
        "Section 3, on pacing",
        "Singular values are brought in gradually, and that helps",
        "selection-order",
        "pacing-inactive",
        "empirical.pacing-contributes",
    ),
    _part(
        "Section 3, on the normalization", "Only relative size matters", "scale-free.printed", "scale-free"
    ),
    _part(
        "Eq. 2", "The objective", "minimizer-exists", "bias-law", note="It is a definition, so both are ours."
    ),
    _part(
        "Lemma 1 and Eq. 3",
        "The trajectory under Adam, quoted from Zhao (2022)",
        "lemma-1.printed",
        "lemma-1",
        "lemma-1.singular-values",
        "gradient-flow",
    ),
    _part("Section 4, below Lemma 1", "Depth separates large from small singular values", "depth-separates"),
    _part("Theorem 1", "The trajectory with the penalty", "thm-1.printed", "thm-1"),
    _part("Sections 4 and 5.2", "Depth 1 needs a penalty", "depth-one", "empirical.depth-one-needs-penalty"),
    _part(
        "Section 4, below Theorem 1",
        "Deeper networks converge sooner, and gain more speed from the penalty",
        note="The paper gives no measure of it, and its rate at depth 1 is a hundred times that at the other "
        "depths. We compare speeds at depth 2 alone.",
    ),
    _part(
        "Sections 4, 5.2 and 6", "A deep network needs none at high rank", "empirical.deep-needs-no-penalty"
    ),
    _part("Theorem 2", "The penalty lies below its tangent", "thm-2", "latent-penalty"),
    _part("Eqs. 4 and 5", "The majorizing bound", "mm-descent"),
    _part(
        "Eq. 6",
        "The minimization step",
        "mm-descent.printed",
        "mm-descent.frozen",
        "mm-descent.growing",
        "mm-descent.adam",
    ),
    _part("Section 4, below Eq. 6", "The algorithm converges", "convergence.printed"),
    _part("Section 4, complexity analysis", "A step takes cubic time", "complexity"),
    _part(
        "Table 2",
        "SPWNN has the least error on simulated matrices",
        "empirical.best-at-depths-1-and-2",
        "empirical.best-at-every-depth",
    ),
    _part(
        "Figure 3a",
        "The error as μ varies",
        note="The text draws no conclusion from it. `rankproof reproduce figures` draws it, on one seed.",
    ),
    _part("Figure 3b", "The effective rank by depth", "empirical.effective-rank"),
    _part(
        "Figure 4",
        "The methods compared at rank 30, with 70% seen",
        "empirical.converges-faster",
        note="That sets SPWNN against the plain network. The other penalties have no such runs at the "
        "paper's rate.",
    ),
    _part(
        "Table 3",
        "SPWNN is the best penalty on real ratings",
        "empirical.ratings-best",
        "empirical.filmtrust-baselines",
        note="MovieLens 1M enters no verdict: we had only a partial copy.",
    ),
    _part(
        "Figure 5",
        "A t-SNE map of the restored rows",
        note="The paper judges it by eye. Our map pairs the true and the restored rows even at an RMSE of "
        "0.5, so it cannot tell the methods apart.",
    ),
    _part(
        "Section 5.3, on depth",
        "On real ratings a penalty is needed at depth 1, helps at depth 2, and adds nothing at depth 5",
        note="It needs dense runs of the paper's length, which we lack. A cap on the rank, which our runs "
        "have, is itself a regularizer.",
    ),
    _part(
        "Appendices A and B",
        "The proofs, and tests at other sizes and shares",
        note="Our copy lacks them. We proved Theorems 1 and 2 afresh.",
    ),
)
