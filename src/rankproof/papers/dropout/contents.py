"""Every numbered statement and equation of the supplement, in its order, and the main text."""

from ...model.paper import Part


def _part(label: str, subject: str, *claims: str, note: str = "") -> Part:
    return Part(label, subject, [f"dropout.{claim}" for claim in claims], note)


CONTENTS = (
    _part("Lemma A.1", "The mean over one layer's mask", "lemma-a1", "lemma-a1.printed"),
    _part("Proposition 2.1", "Dropout adds an explicit regularizer", "prop-2.1"),
    _part("Eqs. 10 to 14", "The proof of Proposition 2.1, layer by layer", "eq-10-14", "eq-10-14.printed"),
    _part("Lemma A.2, part 1", "Invariance under rescaling", "lemma-a2.rescaling"),
    _part("Lemma A.2, part 2", "The infimum is attained", "lemma-a2.attained", "lemma-a2.singular"),
    _part("Lemma A.2, part 3", "The induced regularizer is spectral", "lemma-a2.spectral"),
    _part("Eq. 15", "The infimum over a compact set", "eq-15.printed"),
    _part("Theorem 2.6", "The convex envelope", "thm-2.6", "thm-2.6.printed"),
    _part(
        "Lemma 3.1",
        "The lower bound, and its case of equality",
        "lemma-3.1",
        "lemma-3.1.sets",
        "lemma-3.1.equality",
    ),
    _part("Lemma 3.2", "The upper bound on the envelope", "lemma-3.2", "conjugate-pair"),
    _part("Eq. 16", "The conjugate as a maximum over networks", "eq-16"),
    _part("Proposition 3.3", "Maps of rank one can be equalized", "prop-3.3"),
    _part("Lemma A.3", "Woodbury's identity", "lemma-a3"),
    _part("Lemma A.4", "The convex optimum", "lemma-a4", "lemma-a4.printed", "lemma-a4.sum.printed"),
    _part("Eq. 17", "The problem with the convex envelope", note="It defines the problem of Lemma A.4."),
    _part(
        "Eq. 18",
        "The same problem, whitened",
        note="It is a change of variable in the proof of Lemma A.4, whose conclusion is checked for the "
        "problem of Eq. 17 itself.",
    ),
    _part("Theorem 2.7", "Under a spectral gap, the optimum has rank one", "thm-2.7"),
    _part("Eq. 19", "The dropout problem reduces to the convex one", "thm-2.7.step.printed"),
    _part(
        "Eqs. 2 and 3",
        "The induced regularizer, and the problem lifted to maps",
        note="They are definitions of the main text, which we rebuilt from their use in the supplement.",
    ),
    _part(
        "The rest of the main text",
        "Its other statements, equations and figures",
        note="We did not have it. The statements above that are numbered 2 or 3 are rebuilt from their "
        "proofs. Our dropout experiments follow the authors' notebook, and have no published values to meet.",
    ),
)
