"""Small results, built by hand, with every verdict and every part that a claim can have."""

import pytest

from rankproof.figures import Heatmap, Plot, Series, Table
from rankproof.model.claims import About, Verdict
from rankproof.model.evidence import Evidence, Method, Outcome, ProofStep, Witness
from rankproof.model.reproductions import Answer, Entry, Panel, Reproduction
from rankproof.papers import dropout, spwnn
from rankproof.report import render
from rankproof.results import ClaimResult, MutantResult, Results

SUM = " + ".join(f"x_{{{i}}}^2" for i in range(20))
LONG = rf"\left(\frac12 + {SUM}\right)^2 \left({SUM}\right) \ge 0"
WIDE = rf"\frac{{{SUM}}}{{2}} \ge 0"  # nothing can break it
SUMS = r"\operatorname{tr}(B A B^\top) = \sum_{i=0}^{r-1} a_i \sum_{o=0}^{n-1} B_{o,i}^2"
MARKUP = "<img src=x onerror=alert(1)> | *b* [l](u) <!-- &amp; # _c_"


def build_claim(id, verdict="proved", *, evidence=(), mutants=(), figures=(), note="", rests_on=(), **about):
    about = {
        "statement": "a = b",
        "title": f"Title of {id}",
        "expected": verdict,
        "file": "rankproof/p.py",
        "paper": {"dropout": dropout.PAPER, "spwnn": spwnn.PAPER}.get(id.partition(".")[0]),
    } | about
    return ClaimResult(
        About(id, **about), list(evidence), list(mutants), list(figures), Verdict(verdict), note,
        list(rests_on), f"rankproof verify {id} --seed 3",
    )  # fmt: skip


def counterexample(shown=None, name="Counterexample"):
    shown = shown or {"weights": "[[[1, -2], [3/4, 4]], [[5, 6]]]", "keep": "1/2"}
    witness = Witness(None, None, None, "≤", shown, "17/3", "5/4", "exact")
    return Evidence(
        Method.EXACT, Outcome.VIOLATED, "1 listed case", "It fails by 4.42.", name, ("printed", "true"),
        witnesses=[witness],
    )  # fmt: skip


def proof():
    steps = [
        ProofStep("Induction on $k$.", "", "trusted", False),
        ProofStep("Split the cases.", r"f = \begin{cases} 1 & x < 0 \\ 2 & x \ge 0 \end{cases}", "z3", True),
        ProofStep("Unknown to the converter.", r"\nosuchthing{x} < y", "algebra", True),
        ProofStep("Expand.", WIDE, "normal form", True),
    ]
    return Evidence(
        Method.SYMBOLIC, Outcome.PASSED, "all sizes", "All 3 steps close.", "Derivation", proof=True,
        steps=steps, closed=WIDE, trusted=["Induction on $k$."],
    )  # fmt: skip


def theorem(method, **fields):
    return Evidence(method, Outcome.PASSED, "all sizes", "It is proved.", "Proof", theorem=True, **fields)


def reproduction(title, answer):
    entries = [Entry(0.523, 0.0016, 3, False, ["†"]), Entry(2.52e-6, 2.32e-6, 3, True), Entry(1.022)] * 3
    panel = Panel("Depth 1", ["lnn"], [f"rank {rank}" for rank in range(9)], [entries])
    return Reproduction(
        "table2", title, answer, "3 of 6 cells agree.", "Test RMSE.", ["Every depth ran fast."],
        ["Agreement is calibration."], {"†": "a run was cut short"}, [panel], ["spwnn.empirical.best"],
    )  # fmt: skip


@pytest.fixture(scope="session")
def claim_result():
    return build_claim


@pytest.fixture(scope="session")
def papers():
    certificate = Witness(None, None, None, "≤", {"t": "7/9"}, "2/11", "3/11", "exact")
    bound = Evidence(
        Method.FUZZ,
        Outcome.PASSED,
        "200 drawn cases",
        "A difference of 1.5e-11.",
        "Bound",
        witnesses=[certificate],
    )
    figures = [
        Plot("A falling curve", "step", "loss", [Series("run", [1, 2, 3], [3.0, 2.0, 1.5])]),
        Table("A wide table", [f"column {i}" for i in range(14)], [[0.123456789, None, *["text"] * 12]]),
    ]
    heat = Heatmap("Errors over the published ones", ["a"], ["b", "c"], [[2.0, None]])
    runs = Evidence(Method.TRAINING, Outcome.NOT_SHOWN, "3 runs", "Behind in 2 of 3.", "Runs", figures=[heat])

    listing = "Theorem main : forall M, R M = nu * nuclear M ^+ 2.\n\n(* Definitions *)\nDefinition nu := 1."
    coq = theorem(Method.COQ, listing=listing)
    step = ProofStep("By Cauchy and Schwarz.", LONG, "a classical theorem", True)
    kernel = theorem(
        Method.KERNEL, steps=[step], classical=["The spectral theorem"], cites=["dropout.theorem"]
    )

    many = ", ".join(f"${each}$" for each in [*(f"{letter} > 0" for letter in "abcdef"), WIDE]) + "."

    def refuted(id, kind, repair, **about):
        return build_claim(id, "refuted", kind=kind, repair=repair, evidence=[counterexample()], **about)

    claims = [
        build_claim(
            "dropout.lemma",
            "derived",
            statement=r"\mathbb{E}\|x\|^2 = \left(\frac{\operatorname{tr} C}{\theta}\right)",
            hypotheses=f"Where $|x| < 1$ and ${WIDE}$.",
            explanation="First paragraph.\n\nSecond paragraph, with `code`.",
            source="Lemma A.1",
            evidence=[proof(), bound],
            mutants=[MutantResult("wrong power", "power = 1", True, ["Bound"], "It fails by 2.")],
            figures=figures,
        ),
        refuted("dropout.lemma.printed", "misprint", "dropout.lemma"),
        build_claim(
            "dropout.theorem",
            statement=SUMS,
            origin="rebuilt",
            uses=("dropout.lemma",),
            evidence=[proof(), coq],
        ),
        refuted("dropout.step.printed", "gap", "dropout.theorem", uses=("dropout.lemma",)),
        build_claim(
            "dropout.ours",
            "supported",
            statement=r"\begin{aligned} a + b + c &= d \\ e &\le f + g + h \end{aligned}",
            origin="extension",
            uses=("dropout.theorem", "dropout.lemma"),
        ),
        build_claim("spwnn.descent", formal=True, hypotheses=many, evidence=[kernel]),
        refuted("spwnn.descent.printed", "false", "spwnn.descent"),
        refuted("spwnn.descent.frozen", "boundary", "spwnn.descent"),
        build_claim("spwnn.empirical.best", "not-reproduced", evidence=[runs], empirical=True),
    ]
    tables = [reproduction("Table 2: matrices", Answer.PARTLY), reproduction("Table 3: ratings", Answer.NO)]
    return Results(
        3, claims, environment={"rankproof": "0.1.0"}, reproductions={"spwnn": tables},
        stale={"spwnn": "2 of the 9 runs come from older code."},
    )  # fmt: skip


@pytest.fixture(scope="session")
def draft():
    """A user's file, with markup in every text, long words, and each way of going wrong."""
    own = {"file": "draft.py", "expected": "holds"}
    crash = Evidence(Method.NUMERIC, Outcome.ERROR, "", f"draft.py:9: $\\oops$ ``` {MARKUP}\n" + "x" * 300)
    claims = [
        build_claim(
            "mine.slip",
            "refuted",
            title=MARKUP,
            hypotheses=MARKUP,
            explanation=f"{MARKUP}\n\n# no heading, from $5 to $6",
            source=MARKUP,
            evidence=[counterexample({MARKUP: MARKUP, "M": str([list(range(1000, 1030))] * 2)}, MARKUP)],
            figures=[Table(MARKUP, [MARKUP], [[MARKUP]])],
            **own,
        ),
        build_claim("mine.crash", "error", title="", evidence=[crash], **own),
        build_claim("mine.on_top", "supported", uses=("mine.slip",), rests_on=["mine.slip"], **own),
        build_claim("mine." + "long" * 25, mutants=[MutantResult(MARKUP, MARKUP)], **own),
    ]
    return Results(0, claims, files=["draft.py"])


@pytest.fixture(scope="session")
def reports(papers, draft):
    return {"papers": render(papers), "draft": render(draft)}


@pytest.fixture(scope="session")
def markup():
    return MARKUP
