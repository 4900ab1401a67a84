from xml.etree import ElementTree

import pytest

from rankproof.typeset.latex import BadLatex, split_math, to_breakable_mathml, to_mathml


def tree(formula, **options):
    return ElementTree.fromstring(to_mathml(formula, **options))


def letters(markup):
    return "".join(ElementTree.fromstring(markup).itertext())


def spacing(formula, sign):
    return [(mo.get("lspace"), mo.get("rspace")) for mo in tree(formula).iter("mo") if mo.text == sign]


@pytest.mark.parametrize(
    ("prose", "pieces"),
    [
        ("for $x > 0$.", [(False, "for "), (True, "x > 0"), (False, ".")]),
        (r"costs \$5, not $n$", [(False, "costs $5, not "), (True, "n")]),
        ("from $5 to $6", [(False, "from $5 to $6")]),
        ("so $$a = b$$ holds", [(False, "so "), (True, "a = b"), (False, " holds")]),
        ("a lone $ sign", [(False, "a lone $ sign")]),
        ("$a +\nb$", [(True, "a +\nb")]),
    ],
)
def test_mathematics_is_found_between_dollars(prose, pieces):
    assert split_math(prose) == pieces


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        (r"\nosuchthing x", r"\nosuchthing is not known"),
        (r"\frac{a}{b", "braces"),
        (r"}a{", "braces"),
        (r"\frac{a}", "argument|parsed"),
        ("x^", "parsed|argument"),
        ("\frac{a}{b}", "raw string"),
        ("\theta", "raw string"),
        ("$x$", "dollar"),
        (r"\begin{cases} a", "do not pair up"),
        (r"\begin{tikzcd} a \end{tikzcd}", "tikzcd is not supported"),
        ("a &= b", "aligns nothing"),
        (r"\cancel{x}", "strike out"),
    ],
)
def test_what_would_be_garbled_is_refused(formula, cause):
    with pytest.raises(BadLatex, match=cause.replace("\\", "\\\\")):
        to_mathml(formula)


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (r"\mathbb{E} \mathbb R \mathbb{1}", "𝔼ℝ𝟙"),
        (r"\mathbf 1 \mathbf{ab}", "𝟏𝐚𝐛"),
        (r"\mathcal{L} \mathcal N", "ℒ𝒩"),
        (r"\boldsymbol\theta", "𝜽"),
        (r"\operatorname*{arg\,min}_x", "arg\N{THIN SPACE}minx"),
        (r"\arg\max_x \arg z", "arg\N{THIN SPACE}maxxargz"),
        (r"a \not\in B", "a∉B"),
        (r"\text{5\% \& more}", "5%\xa0&\xa0more"),
    ],
)
def test_letters_need_no_attribute_that_browsers_dropped(formula, text):
    root = tree(formula)
    assert "".join(root.itertext()) == text
    assert {node.get("mathvariant") for node in root.iter()} <= {None, "normal"}


def test_operators_are_spaced_as_in_tex():
    assert spacing("a = -b - c", "−") == [("0", "0"), ("0.222em", "0.222em")]
    assert spacing(r"\|-x\| - |y|", "−") == [("0", "0"), ("0.222em", "0.222em")]
    assert spacing(r"\lVert x \rVert^2", "‖") == [("0", "0")] * 2
    assert spacing(r"\sum_{i=1}^n", "=") == [("0", "0")]
    assert spacing(r"U \operatorname{tr}(A) + \operatorname{tr} B", "tr") == [
        ("0.167em", "0"),
        ("0", "0.167em"),
    ]


def test_only_tall_content_stretches_its_brackets():
    def stretches(formula):
        return {mo.get("stretchy") for mo in tree(formula).iter("mo")}

    assert stretches(r"\left(x\right)") == {"false"}
    assert stretches(r"\left\|\frac{a}{b}\right\|") == {"true"}
    assert stretches(r"\begin{pmatrix} 1 \\ 2 \end{pmatrix}") == {"true"}


def test_aligned_rows_meet_at_their_relations():
    rows = list(tree(r"\begin{aligned} a &= b \\ &\le c \end{aligned}", block=True).iter("mtr"))
    assert [["".join(cell.itertext()) for cell in row] for row in rows] == [["a", "=b"], ["", "≤c"]]
    assert [cell.get("style").rpartition("-")[2] for cell in rows[0]] == ["right", "left"]


def test_lines_break_outside_brackets_and_lose_nothing():
    formula = r"f(a + b, c) = |u + v| + g(x, y), \quad x \ge 0"
    clauses = [[list(map(letters, side)) for side in clause] for clause in to_breakable_mathml(formula)]
    assert clauses == [[["f(a+b,c)"], ["=|u+v|", "+g(x,y),"]], [["x≥0"]]]


def test_a_list_of_assumptions_breaks_between_them_first():
    clauses = to_breakable_mathml(r"u \in f(a; b);\ v \in B; w > 0")
    assert ["".join(letters(term) for side in clause for term in side).strip() for clause in clauses] == [
        "u∈f(a;b);", "v∈B;", "w>0",
    ]  # fmt: skip


@pytest.mark.parametrize("power", ["", "^2"])
@pytest.mark.parametrize(("left", "right"), [("(", ")"), (r"\left(", r"\right)")])
def test_a_long_term_breaks_between_factors_first_and_then_inside_brackets(left, right, power):
    inside = " + ".join(rf"\frac{{a_{i}}}{{b_{i}}}" for i in range(6))
    formula = rf"f(x, y) \, {left}{inside}{right}{power}"
    [[[term]]] = to_breakable_mathml(formula)
    factor, bracket = ElementTree.fromstring(term.replace("<wbr/>", ""))
    assert ["".join(piece.itertext()) for piece in (factor, *bracket)] == [
        "f(x,y)", "(a0b0", "+a1b1", "+a2b2", "+a3b3", "+a4b4", "+a5b5)" + power[1:],
    ]  # fmt: skip
    assert len(bracket.findall(".//mo[@minsize]")) == 2 * (left != "(")


@pytest.mark.parametrize(
    "formula",
    [
        r"\text{<script>alert(1)</script>}",
        r"\text{&lt;b&gt; &#x3C;b&#x3E;}",
        r"\href{javascript:alert(1)}{x}",
        r"\style{background:url(x)}{x}",
    ],
)
def test_a_formula_brings_no_tags_links_or_styles(formula):
    for node in tree(formula).iter():
        assert node.tag.startswith("m")
        assert not {"href", "style"} & set(node.attrib)
