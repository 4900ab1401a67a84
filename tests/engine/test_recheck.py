"""Edited results are rejected, even when their digests are made anew or they claim to be older."""

import copy
import json
from dataclasses import replace

import pytest

from rankproof import __version__
from rankproof.checks.casewise import digest_of
from rankproof.engine import recheck as engine
from rankproof.engine.catalogue import build_catalogue
from rankproof.engine.runner import verify
from rankproof.engine.workers import Watch
from rankproof.errors import InputError
from rankproof.model.evidence import Witness
from rankproof.results import read_results

SOURCE = """
from fractions import Fraction
import sympy as sp
from rankproof import Paper, checks, claim, figures, strategies
a, b = sp.symbols("a b")

@claim("square", statement="(a+b)^2 = a^2+2ab+b^2", title="A square", mutants={"three": {"k": 3}},
       paper=Paper("A. Writer, On Squares", caveats=["A draft."]))
def square(k=2):
    yield checks.identity((a + b) ** 2, a**2 + k * a * b + b**2)
    yield checks.figure(lambda rng: figures.Table("Squares", ["x"], [[4.5]]))

@claim("grows", statement=r"x \\le x^2", expect="refuted", kind="boundary")
def grows():
    yield checks.inequality(lambda x: x, 5, at=[1], name="Small")
    yield checks.inequality(lambda x: x, lambda x: x * x, at=[Fraction(1, 2)], name="Half")

@claim("open", statement=r"0 \\le 1", expect="undecided")
def open_question():
    yield checks.inequality(0, 1, over=strategies.reals(), given=lambda x: x > 99, examples=10)

@claim("tested", statement=r"x \\le |x|")
def tested():
    yield checks.inequality(lambda x: x, abs, over=strategies.reals(), examples=10)
"""
SQUARE, GROWS, OPEN, TESTED = range(4)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "mine.py"
    path.write_text(SOURCE)
    catalogue = build_catalogue([str(path)])
    return catalogue, verify(catalogue, list(catalogue.entries))


@pytest.fixture
def rechecked(run, tmp_path, monkeypatch):
    """Recheck the run after `edit(claims)`, with fresh digests. Its replay is the run itself."""
    catalogue, results = run
    monkeypatch.setattr(engine, "verify", lambda *_, **__: results)

    def after(edit, version=None, sealed=True):
        stored = json.loads(results.to_json())
        edit(stored["claims"])
        stored["environment"]["rankproof"] = version or stored["environment"]["rankproof"]
        (path := tmp_path / "results.json").write_text(json.dumps(stored))
        edited = read_results(path)
        if sealed:
            edited = replace(edited, digest="", claims=[replace(claim, digest="") for claim in edited.claims])
        path.write_text(edited.to_json(), encoding="utf-8")
        reports = engine.recheck(read_results(path), catalogue)
        return [" ".join(line for r in reports for line in getattr(r, n)) for n in ("problems", "changes")]

    return after


def upheld(claim):
    claim["verdict"] = "supported"
    for evidence in claim["evidence"]:
        evidence.update(outcome="passed", witnesses=[])


def half(claims):
    return claims[GROWS]["evidence"][1]


def timed_out(claim):
    claim["verdict"] = "undecided"
    claim["evidence"][1].update(outcome="undecided", scope="", witnesses=[])


FALSE_VERDICTS = {
    "another statement": lambda c: c[SQUARE].update(statement="1 = 2"),
    "other hypotheses": lambda c: c[GROWS].update(hypotheses="$x > 1$"),
    "a refutation called undecided": lambda c: c[GROWS].update(verdict="undecided"),
    "a refutation called a time-out": lambda c: timed_out(c[GROWS]),
    "undecided turned to supported": lambda c: c[OPEN].update(verdict="supported"),
    "the same, with its evidence": lambda c: upheld(c[OPEN]),
    "a counterexample hidden": lambda c: upheld(c[GROWS]),
    "a counterexample deleted": lambda c: (c[GROWS]["evidence"].pop(), upheld(c[GROWS])),
    "a counterexample replaced": lambda c: half(c)["witnesses"][0].update(case={"fraction": [3, 1]}),
    "a counterexample borrowed": lambda c: c[TESTED].update(verdict="refuted", evidence=[half(c)]),
    "refuted without a case": lambda c: c[TESTED].update(verdict="refuted"),
    "a search called a derivation": lambda c: (
        c[TESTED].update(verdict="derived"),
        c[TESTED]["evidence"][0].update(proof=True),
    ),
    "a derivation called a theorem": lambda c: (
        c[SQUARE].update(verdict="proved"),
        c[SQUARE]["evidence"][0].update(theorem=True),
    ),
}
REWORDINGS = {
    "derivation": lambda c: c[SQUARE]["evidence"][0]["steps"][0].update(latex="1 = 2"),
    "mutants": lambda c: c[SQUARE].update(mutants=[]),
    "kind": lambda c: c[GROWS].update(kind="false"),
    "title": lambda c: c[SQUARE].update(title="A cube"),
    "origin": lambda c: c[SQUARE].update(origin="extension"),
    "was undecided": lambda c: (
        c[TESTED].update(verdict="undecided"),
        c[TESTED]["evidence"][0].update(outcome="undecided"),
    ),
}


@pytest.mark.parametrize("version", [None, "0.0.9"])
def test_untouched_results_stand(rechecked, version):
    assert rechecked(lambda claims: None, version) == ["", ""]


@pytest.mark.parametrize("version", [None, "0.0.9"])
@pytest.mark.parametrize("name", FALSE_VERDICTS)
def test_a_false_verdict_is_rejected_whatever_the_version(rechecked, name, version):
    assert rechecked(FALSE_VERDICTS[name], version)[0]


@pytest.mark.parametrize("name", REWORDINGS)
def test_other_wording_is_a_forgery_today_and_a_change_in_an_older_report(rechecked, name):
    assert rechecked(REWORDINGS[name])[0]
    problems, changes = rechecked(REWORDINGS[name], "0.0.9")
    assert not problems
    assert name in changes


def test_an_edit_is_not_excused_by_naming_an_older_version(rechecked):
    assert "its version" in rechecked(lambda claims: None, "0.0.9", sealed=False)[0]
    assert "it was edited" in rechecked(REWORDINGS["title"], "0.0.9", sealed=False)[0]


def test_an_older_counterexample_finds_its_check_wherever_that_is_now(rechecked):
    def reorder(claims):
        claims[GROWS]["evidence"] = [half(claims) | {"name": "An older name"}]

    assert rechecked(reorder, "0.0.9") == ["", ""]
    assert rechecked(reorder)[0]


def test_an_older_case_stands_if_its_check_now_compares_other_sides(rechecked):
    def doubled(sides, sealed=True):
        def edit(claims):
            (witness,) = half(claims)["witnesses"]
            witness.update(left=["1"], right=["1/2"])
            witness["digest"] = digest_of(Witness(**witness)) if sealed else witness["digest"]
            half(claims)["sides"] = sides or half(claims)["sides"]

        return edit

    problems, changes = rechecked(doubled(["2x", "2x²"]), "0.0.9")
    assert (problems, "other sides" in changes) == ("", True)
    assert rechecked(doubled(["2x", "2x²"]))[0]
    assert rechecked(doubled(["2x", "2x²"], sealed=False), "0.0.9")[0]
    assert rechecked(doubled(None), "0.0.9")[0]


def edits(value):
    """Copies of `value` in each of which one number, text or flag is changed, or one list is cut short."""
    if isinstance(value, dict):
        yield from (value | {key: edit} for key in value for edit in edits(value[key]))
    elif isinstance(value, list):
        yield from ([*value[:i], e, *value[i + 1 :]] for i, item in enumerate(value) for e in edits(item))
        yield from [value[:-1]] * bool(value)
    elif value is not None:
        yield not value if isinstance(value, bool) else value + ("x" if isinstance(value, str) else 1)


def test_no_single_edit_goes_unseen(run, tmp_path):
    _, results = run
    unseen, tried = [], 0
    for stored in edits(json.loads(results.to_json())):
        (path := tmp_path / "results.json").write_text(json.dumps(stored))
        try:
            edited = read_results(path)
        except InputError:
            continue
        if all(claim.id in run[0].entries for claim in edited.claims):
            reports = {claim.id: engine.Rechecked(claim.id) for claim in edited.claims}
            found = engine._require_the_same(edited, copy.deepcopy(results), reports)
            tried, unseen = tried + 1, unseen + [stored] * (not any(report.problems for report in found))
    assert tried > 100
    assert unseen == []


PROVED = """
from rankproof import Statement, checks, claim
from rankproof.theory import Derivation
goal = Statement(r"\\|A\\|_2 \\le \\|A\\|_F + \\|A\\|_*")

@claim("norms", statement=goal)
def norms():
    proof = Derivation(goal=goal)
    for line in LINES:
        proof.holds(line)
    yield checks.derivation(proof)
"""


def test_another_proof_stands_if_its_steps_are_those_of_its_certificate(tmp_path):
    def proved(name, lines):
        (path := tmp_path / name).write_text(PROVED.replace("LINES", repr(lines)))
        catalogue = build_catalogue([str(path)])
        return catalogue, verify(catalogue, ["norms"])

    def problems(**fields):
        (claim,) = today.claims
        claim = replace(claim, digest="", evidence=[replace(claim.evidence[0], **fields)])
        (path := tmp_path / "results.json").write_text(
            replace(today, digest="", claims=[claim]).to_json(), encoding="utf-8"
        )
        return " ".join(line for r in engine.recheck(read_results(path), catalogue) for line in r.problems)

    catalogue, today = proved("one.py", [r"\|A\|_2 \le \|A\|_F", r"0 \le \|A\|_*"])
    (other,) = proved("other.py", [r"\|A\|_2 \le \|A\|_*", r"0 \le \|A\|_F"])[1].claims[0].evidence
    assert other.steps != today.claims[0].evidence[0].steps
    assert not problems(steps=other.steps, classical=other.classical, certificate=other.certificate)
    assert "not those of its certificate" in problems(steps=other.steps)
    assert "not those of its certificate" in problems(classical=[])
    assert "not those of its certificate" in problems(cites=["norms"])
    assert problems(steps=other.steps, certificate=None)


@pytest.mark.parametrize("version", [__version__, "0.9.9"])
def test_a_stored_proof_is_replayed_and_not_searched_for(tmp_path, monkeypatch, version):
    def here(function, arguments, **_):
        return [(position, function(Watch(), *each)) for position, each in enumerate(arguments)]

    (path := tmp_path / "mine.tex").write_text("% rankproof:\n\\[ \\|A\\|_2 \\le \\|A\\|_F + \\|A\\|_* \\]\n")
    monkeypatch.setattr("rankproof.engine.runner.run_jobs", here)
    catalogue = build_catalogue([str(path)])
    stored = verify(catalogue, list(catalogue.entries))
    stored.environment["rankproof"] = version
    (tmp_path / "results.json").write_text(stored.to_json(), encoding="utf-8")
    searches = []
    monkeypatch.setattr("rankproof.proving.Prover.prove", lambda *arguments: searches.append(arguments))
    (report,) = engine.recheck(read_results(tmp_path / "results.json"), catalogue)
    assert (report.problems, report.changes, report.confirmed["derivation"]) == ([], [], 1)
    assert not searches
