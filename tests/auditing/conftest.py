import textwrap

import pytest

from rankproof.auditing import audit
from rankproof.manuscripts.outline import read_outline

PREAMBLE = (
    r"\documentclass{article}\newcommand{\R}{\mathbb{R}}\newcommand{\E}{\mathbb{E}}"
    r"\newcommand{\tr}{\operatorname{tr}}\newcommand{\ip}[2]{\langle #1, #2 \rangle}"
    r"\newtheorem{lemma}{Lemma}\newtheorem{assumption}{Assumption}\newtheorem{example}{Example}"
    r"\begin{document}"
)


@pytest.fixture
def outline_of(tmp_path):
    """The first line of a body is line 1."""

    def read(body):
        path = tmp_path / "main.tex"
        path.write_text(
            PREAMBLE + textwrap.dedent(body).lstrip("\n") + "\n\\end{document}\n", encoding="utf-8"
        )
        return read_outline(path)

    return read


@pytest.fixture
def steps_of(outline_of):
    return lambda body: audit(outline_of(body)).steps


@pytest.fixture
def last(steps_of):
    return lambda body: steps_of(body)[-1]
