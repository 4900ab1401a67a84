import pytest

from rankproof.engine.catalogue import build_catalogue
from rankproof.engine.execution import Examiner
from rankproof.engine.workers import Watch
from rankproof.summary import explain
from rankproof.verdicts import settle

SOURCE = r"""
import sympy as sp
from rankproof import checks, claim
x, y = sp.symbols("x y", positive=True)
X = sp.MatrixSymbol("X", *[sp.Symbol("n", integer=True, positive=True)] * 2)
root = checks.identity(sp.sqrt(x**2 + 2 * x * y + y**2), x + y)

claim("words", statement=r"\text{A root undoes a square}")(lambda: root)
claim("formula", statement=r"\|M\|_* \le \|M\|_F")(lambda: root)
claim("empty", statement=r"\text{A gradient}")(lambda: checks.identity(sp.log(sp.det(X)).diff(X), 0))

def square(factor=1):
    yield checks.equality(lambda t: (t + 1) ** 2, lambda t: t * t + factor * t + 1, at=[3])

claim("mended", statement="x", expect="refuted", control={"factor": 2})(square)
claim("unmended", statement="x", expect="refuted", control={"factor": -2})(square)
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "mine.py"
    path.write_text(SOURCE)
    found = {
        id: Examiner(Watch(), e).examine(0)
        for id, e in build_catalogue([str(path)]).entries.items()
        if e.file
    }
    settle(list(found.values()))
    return found


@pytest.mark.parametrize(
    ("id", "verdict", "said"),
    [
        ("words", "proved", "y > 0"),
        ("formula", "derived", "decided: "),
        ("empty", "derived", "decided: 0 = 0"),
        ("empty", "derived", "Warning: both sides are the same"),
        ("mended", "refuted", "Its repair passes on the same case."),
        ("unmended", "error", "the repair (factor = -2) fails on the same case"),
    ],
)
def test_a_verdict_says_what_it_rests_on(results, id, verdict, said):
    assert results[id].verdict == verdict
    assert said in "\n".join(explain(results[id]))
