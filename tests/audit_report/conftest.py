import pytest

from rankproof.audit_report.review import Review
from rankproof.auditing.findings import Audit, Case, Fact, Source, Status, Step
from rankproof.manuscripts.outline import read_outline
from rankproof.model.evidence import ProofStep

TAG = "<img src=x onerror=alert(1)>"
MAIN = rf"""\title{{On {TAG}}} \newcommand\n[1]{{\|#1\|}}
\section{{One {TAG}}} \begin{{proof}}[{TAG}] \begin{{align}}
  a &= b \label{{{TAG}}} \\
  &\le \text{{{TAG}}} && \text{{by {TAG} \ref{{{TAG}}}}}
\end{{align}} \end{{proof}} \section{{Empty}} \section{{Two}} \input{{my part}} \input{{{TAG}}}"""
PART = "\\[ \\n{x} \\leq \\n{x}^2 \\]\n\\[ \\mine = 1 \\]"


@pytest.fixture(scope="package")
def review(tmp_path_factory):
    """An audit whose findings are set here: a step that follows, an open, a suspect and an unread one."""
    folder = tmp_path_factory.mktemp("audit")
    (folder / "paper.tex").write_text(MAIN)
    (folder / "my part.tex").write_text(PART)
    outline = read_outline(folder / "paper.tex")
    fact, proof = Fact("paper.tex", 3, "a = b", Source.EARLIER), [ProofStep("Expand.", "a = a", "", True)]
    suspect = {
        "facts": [fact],
        "repairs": [r"\|x\|^{2} \le \|x\|^{2}"],
        "proof": proof,
        "counterexample": Case({"x": "[1/2]"}, "1/2", "1/4"),
    }
    findings = [
        (Status.FOLLOWS, {"proof": proof}),
        (Status.OPEN, {}),
        (Status.SUSPECT, suspect),
        (Status.UNREAD, {}),
    ]
    steps = [
        Step(*step.place, status, step.formula, f"Because $x$ {TAG}\x1b.", position=position, **more)
        for position, (step, (status, more)) in enumerate(zip(outline.steps, findings, strict=True))
    ]
    return Review(outline, Audit(steps))
