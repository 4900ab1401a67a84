"""Markdown and notebooks."""

import json

import pytest

from rankproof.errors import InputError
from rankproof.manuscripts.blocks import Begin, Heading, Prose

TEXT = r"""# Notes on $f$

It costs $5 or $6, which is 10% of {this}. Let $x \in \R^n$ be **convex**; see :eqref:`one`.
$\newcommand{\n}[1]{\|#1\|}$

```python
s = "$$ a = b $$"
```

$$
\begin{aligned}
\n{x} &= a
- b \\
&\le c
\end{aligned}
$$
:eqlabel:`one`

<!-- $$ a = b $$ -->
## More
Use `$$`. <!-- rankproof: ignore -->
$$g = h$$ <!-- rankproof: ignore -->
"""


def steps(found):
    return [(step.place.line, step.formula) for step in found.steps]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_has_its_displays_prose_and_headings(outline, line_end):
    found = outline(TEXT.replace("\n", line_end), name="notes.md")
    assert steps(found) == [(12, r"\|x\| = a-b"), (14, r"a-b \le c"), (22, "g = h")]
    assert [(step.labels, step.silenced) for step in found.steps] == [(("one",), False)] * 2 + [((), True)]
    assert (found.title, found.problems) == ("Notes on f", ())
    assert [block.title.text for block in found.blocks if isinstance(block, Heading)] == [
        "Notes on $f$",
        "More",
    ]
    prose = next(block for block in found.blocks if isinstance(block, Prose))
    assert ([each.latex for each in prose.formulas if each.latex], prose.references) == (
        [r"x\in \mathbb{R}^{n}"],
        ["one"],
    )
    assert "10% of this. Let" in prose.text


@pytest.mark.parametrize(
    "text",
    [
        "Text\n```math\na = b\n```",
        "```{math}\n:label: x\na = b\n```",
        "Text\n\\[\na = b\n\\]",
        "Text\n\\begin{align}\na &= b\n\\end{align}",
        "$$\n\\begin{equation}\na = b\n\\end{equation}\n$$",
        "> Text\n> $$\n> a = b\n> $$",
        "Text\n\n$$ a = b $$ {#eq-x}",
        "- Text\n  $$\n  a = b\n\n  $$",
    ],
)
def test_the_ways_to_write_a_display(outline, text):
    found = outline(text, name="notes.md")
    assert (steps(found), found.problems) == ([(3, "a = b")], ())


def test_front_matter_and_theorems(outline):
    found = outline('---\ntitle: "A title"\n---\n::: {#thm-a}\n$$ a = b $$\n:::\n', name="notes.qmd")
    (begin,) = (block for block in found.blocks if isinstance(block, Begin))
    assert (found.title, begin.kind, begin.labels, steps(found)) == (
        "A title",
        "theorem",
        ("thm-a",),
        [(5, "a = b")],
    )


def test_a_step_of_a_notebook_has_its_line_in_the_file(outline):
    cells = [
        {"cell_type": "markdown", "source": ["$\\def\\q{a}$\n", "```\n"]},
        {"cell_type": "code", "source": ["$$ x = y $$"], "outputs": []},
        {"cell_type": "markdown", "source": ["$$\\q = b\n", "\\le c$$"]},
        {"cell_type": "markdown", "source": "Then\n$$g = h$$\n"},
        {"cell_type": "markdown", "source": []},
        {"cell_type": "markdown", "source": ["$$s > 0$$"]},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=1)
    found = steps(outline(text, name="notes.ipynb"))
    assert [formula for _, formula in found] == ["a = b", r"b \le c", "g = h", "s > 0"]
    for (line, _), part in zip(found, ("q = b", "le c", "g = h", "s > 0"), strict=True):
        assert part in text.split("\n")[line - 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"cells": [', "not JSON"), ('{"cells": [{}]}', "whose type"), ("[]", "no list of cells")],
)
def test_a_broken_notebook_is_refused(outline, text, cause):
    with pytest.raises(InputError, match=cause):
        outline(text, name="notes.ipynb")


def test_an_escaped_underscore_starts_an_index_but_not_in_a_name(outline):
    escaped = outline(r"$$a\_1 + b\_{ij} = \text{top\_k}$$", name="a.md")
    assert steps(escaped) == steps(outline(r"$$a_1 + b_{ij} = \text{top\_k}$$", name="b.md"))
    assert steps(escaped)[0][1].count(r"\_") == 1
