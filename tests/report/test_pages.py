import html
import json
import os
import posixpath
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from rankproof.figures import Plot, Series
from rankproof.model.evidence import Evidence, Method, Outcome, ProofStep
from rankproof.report import render
from rankproof.results import Results
from rankproof.typeset.html_text import value
from rankproof.typeset.markdown_text import MAX_BYTES, MAX_GROUPS, Markdown, math_groups
from rankproof.typeset.values import matrices, refined

PAGES = ["index.html", "README.md"]


def as_html(files, name):
    return MarkdownIt().enable("table").render(files[name]) if name == "README.md" else files[name]


def visible(files, name):
    page = re.sub(r"<head>.*</head>", "", as_html(files, name), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


@pytest.mark.parametrize("name", PAGES)
def test_findings_come_first_then_the_graph_then_the_claims(reports, name):
    text = visible(reports["papers"], name)
    landmarks = [
        "1 statement is false as printed",
        "Were the tables reproduced?",
        "1 statement was not reproduced",
        "4 claims hold",
        "OCR",
        "What fails as printed",
        "Empirical statements",
        "The published tables beside our runs",
        "What rests on what",
    ]
    places = [text.index(landmark) for landmark in [*landmarks, "The claims of the dropout paper"]]
    assert places == sorted(places)


@pytest.mark.parametrize("name", PAGES)
def test_every_part_of_a_claim_is_shown(reports, name):
    text = visible(reports["papers"], name).lower()
    parts = [
        "second paragraph, with code", "lemma a.1", "rebuilt", "our extension",
        "steps that the prover closed",
        "on trust: induction on", "closed by z3", "200 drawn cases", "1.5×10", "7/9", "3/11", "wrong power",
        "17/3", "≰", "5/4", "3/4", "a falling curve", "0.123457", "behind in 2 of 3", "used by",
        "rankproof verify dropout.lemma --seed 3",
    ]  # fmt: skip
    assert [part for part in parts if part not in text] == []


@pytest.mark.parametrize("name", PAGES)
def test_a_users_report_speaks_of_their_file(reports, name):
    text = visible(reports["draft"], name)
    assert "What holds in draft.py" in text
    assert "rankproof recheck results.json --claims draft.py" in text
    assert "It rests on a refuted claim" in text
    assert "Survived every check" in text
    assert not re.search("paper|OCR|Mianjy", text)


@pytest.mark.parametrize("name", PAGES)
def test_users_text_stays_text(reports, markup, name):
    page, text = as_html(reports["draft"], name), visible(reports["draft"], name)
    assert not re.search(r'<img src=x|<!--|href="u"|<em>[bc]</em>|<h1>no heading', page)
    assert text.count(markup) == text.count("onerror") >= 10
    assert "# no heading, from $5 to $6" in text


@pytest.mark.parametrize("name", PAGES)
def test_a_formula_that_cannot_be_typeset_shows_its_source(reports, name):
    assert r"\nosuchthing{x} < y" in visible(reports["papers"], name)
    assert r"\oops" in visible(reports["draft"], name)


@pytest.mark.parametrize("report", ["papers", "draft"])
def test_the_markdown_links_to_its_own_anchors_and_figures(reports, report):
    files = reports[report]
    page = as_html(files, "README.md")
    assert set(re.findall(r'href="#(.*?)"', page)) == set(re.findall(r'<a name="(.*?)"', page))
    images = set(re.findall(r'<img src="(.*?)"', page))
    assert images == set(files) - set(PAGES)
    assert all(ElementTree.fromstring(files[name]).tag.endswith("svg") for name in images)


@pytest.mark.parametrize(
    ("latex", "spelled"),
    [
        (r"\operatorname{tr}(A^{\top} B)", r"$`\mathop{\rm tr}\nolimits(A^\top B)`$"),
        (r"\|x\| < |y|", r"$`\Vert x\Vert \lt \vert y\vert`$"),
        ("a\n\\\\|b|", r"$`a \\ \vert b\vert`$"),
        (r"\frac{a}{b}^{2} + {\alpha}_{i}", r"$`\frac{a}{b}^2 + \alpha_i`$"),
        (r"\phantom{x}", r"`\phantom{x}`"),
        (r"\text{a | b}", r"`\text{a \| b}`"),
    ],
)
def test_formulas_are_respelled_for_a_code_host(latex, spelled):
    assert Markdown().inline(latex) == spelled


def test_long_markdown_sheds_detail_to_fit_a_code_host(claim_result):
    def markdown(steps, reason):
        step = ProofStep(reason, r"\frac{a}{b}" * 20, "algebra", True)
        evidence = Evidence(Method.SYMBOLIC, Outcome.PASSED, "all sizes", steps=[step] * steps)
        return render(Results(0, [claim_result("a", evidence=[evidence])]))["README.md"]

    short, long, huge = markdown(2, "Why."), markdown(60, "Why."), markdown(2, "Why. " * 60_000)
    assert math_groups(short) == 80
    assert math_groups(long) <= MAX_GROUPS / 2 < long.count("{")
    assert len(huge) < MAX_BYTES
    assert "no room" in huge


def test_many_claims_get_a_page_each_well_inside_the_hosts_budget(claim_result):
    """The host charges for each formula as well as for each pair of braces, and these have no braces."""
    plot = Plot("Curve", "x", "y", [Series("run", [1, 2], [1, 2])])
    ids = ["eq:trace", "eq-trace", "EQ:trace", *(f"c{i}" for i in range(9))]
    claims = [
        claim_result(id, explanation="Take $x$. " * 100, uses=("eq:trace",) * (id == "c0")) for id in ids
    ]
    claims += [claim_result("lem:long", explanation="Take $x$. " * 1200, figures=[plot])]
    files = render(Results(0, claims))
    pages = [name for name in files if name.endswith(".md")]
    assert len({name.lower() for name in pages}) == len(claims) + 1
    assert not any(":" in name for name in files)
    assert files["claims/c0.md"].count("$`") == 100
    reached = set()
    for name in pages:
        assert files[name].count("$`") <= MAX_GROUPS / 2
        links = re.findall(r'(?:href|src)="(.*?)"', MarkdownIt().enable("table").render(files[name]))
        reached |= {posixpath.normpath(posixpath.join(posixpath.dirname(name), link)) for link in links}
    assert reached == {*files, "results.json"}


@pytest.mark.parametrize("name", PAGES)
def test_a_table_has_an_answer_its_caveats_and_both_values(reports, name):
    text = visible(reports["papers"], name).lower()
    section = text[text.index("the published tables beside") :].replace(" ", "")
    parts = [
        "partly reproduced", "3 of 6 cells agree", "agreement is calibration", "every depth ran fast",
        "older code", "† a run was cut short", "1.60×10⁻³† ≠ 0.523", "2.32×10⁻⁶ 2.52×10⁻⁶", "– 1.022",
        "lnn: linear neural network", "rmse: root-mean-square error", "rankproof reproduce table2 --all",
    ]  # fmt: skip
    assert [part for part in parts if part.replace(" ", "") not in section] == []


@pytest.mark.parametrize("name", PAGES)
def test_each_claim_says_what_stands_behind_it(reports, name):
    text = visible(reports["papers"], name)
    parts = [
        "proved by Coq", "proved by the kernel", "derived in steps", "by an exact counterexample",
        "Theorem main : forall M, R M = nu * nuclear M ^+ 2.", "Definition nu := 1.",
        "Classical theorems, on trust: The spectral theorem", "Claims cited:", "By Cauchy and Schwarz.",
        "The values behind it: Table 2: matrices",
        "The paper says: Title of spwnn.empirical.best", "SPWNN: self-paced weighted nuclear norm",
    ]  # fmt: skip
    assert [part for part in parts if part not in text] == []


@pytest.mark.parametrize("name", PAGES)
def test_text_cannot_be_taken_for_what_was_proved(claim_result, name):
    proof = Evidence(Method.KERNEL, Outcome.PASSED, "all sizes", theorem=True, decided=r"\text{SQUARE}")
    claim = claim_result("a", statement=r"\text{BOAST}", evidence=[proof])
    text = visible(render(Results(0, [claim, claim_result("b", "undecided")])), name)
    listed, card = text[text.index("Title of a") :].split("The claims of")
    assert "SQUARE" in listed
    assert "BOAST" not in listed
    assert re.search("What was proved.*SQUARE.*no machine checked this wording.*BOAST", card)


def test_a_plot_that_cannot_be_drawn_does_not_stop_the_report(claim_result):
    plot = Plot("Uneven", "x", "y", [Series("run", [1, 2, 3], [1.0])])
    files = render(Results(0, [claim_result("a", figures=[plot])]))
    assert all("It could not be drawn" in files[name] for name in PAGES)


def test_a_partial_run_names_a_repair_without_linking_to_it(claim_result):
    files = render(Results(0, [claim_result("spwnn.a.printed", "refuted", kind="false", repair="spwnn.a")]))
    for name in PAGES:
        assert "spwnn.a (not checked in this run)" in visible(files, name)
        assert '#claim-spwnn.a"' not in as_html(files, name)


def test_an_empty_run_has_a_report():
    assert "No claims were checked." in render(Results(0, []))["index.html"]


def test_stored_results_give_the_same_bytes_in_a_light_process(papers, reports, tmp_path):
    (tmp_path / "results.json").write_text(papers.to_json(), encoding="utf-8")
    script = (
        "import json, pathlib, sys\n"
        "from rankproof.report import render\n"
        "from rankproof.results import read_results\n"
        "files = render(read_results(pathlib.Path('results.json')))\n"
        "assert not {'torch', 'sympy'} & set(sys.modules)\n"
        "print(json.dumps(files))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == reports["papers"]


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("[[1, -2], [1e-05, 3/4]]", [[["1", "-2"], ["1e-05", "3/4"]]]),
        ("[[[1], [2]], [[3, 4]]]", [[["1"], ["2"]], [["3", "4"]]]),
        ("[[1, 2], [3]]", None),
        ("[[1]], [[2]]", None),
        ("[[]]", None),
        ("[1, 2]", None),
    ],
)
def test_only_matrices_are_set_as_matrices(shown, expected):
    assert matrices(shown) == expected


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("-7*sqrt(17)/578 ≈ -0.0499", "−7√(17)/578 ≈ −0.0499"),
        ("[4.48e-5 +/- 1e-17]", "4.48×10<sup>−5</sup> ± 10<sup>−17</sup>"),
        ("[[-1, sqrt(2)]]", '<table class="matrix"><tr><td>−1</td><td>√2</td></tr></table>'),
        ("<b>", "&lt;b&gt;"),
    ],
)
def test_values_get_the_signs_of_print(shown, expected):
    assert value(shown) == expected


def test_powers_of_ten_are_set_and_names_are_left_alone():
    assert refined("by 1.5e-11, 1e-06 and 0.0e+00") == "by 1.5×10⁻¹¹, 10⁻⁶ and 0"
    assert refined("run-1e-06.csv and f'(x)") == "run-1e-06.csv and f'(x)"


def test_a_table_leads_to_its_plots_and_the_lists_of_claims_have_titles(reports):
    page, readme = reports["papers"]["index.html"], reports["papers"]["README.md"]
    table = page[page.index('<article id="table-1"') : page.index('<article id="table-2"')]
    assert '<a href="#figure-spwnn.empirical.best.1">Errors over the published ones</a>' in table
    assert "- [Errors over the published ones](figures/spwnn.empirical.best.1.svg)" in readme
    for name in ("index", "printed"):
        listed = page[page.index(f'<nav id="{name}"') :].partition("</nav>")[0]
        assert "Title of dropout.theorem" in listed
