"""A damaged certificate is refused or still proves its true statement. None proves a false one."""

import copy
import json
import random
from functools import cache

import pytest

from rankproof.proving import Prover
from rankproof.proving.samples import Samples
from rankproof.refuting.space import Space
from rankproof.theory.classical import LIBRARY
from rankproof.theory.exact.trials import at_minimizers
from rankproof.theory.kernel import Proof, Proved, Refused, certificate, replay
from rankproof.theory.kernel.proof import RULES
from rankproof.theory.notation import Statement

TWINS = {  # a true statement, and the change that makes it false
    "inverse": (r"A^{-1} - B^{-1} = A^{-1} (B - A) B^{-1}", [], {"B - A": "A - B"}),
    "norms": (r"\|AB + A\|_F \le \|A\|_F (\|B\|_2 + 1)", [], {"+ 1": "- 1"}),
    "squares": (r"A^\top B + B^\top A \preceq A^\top A + B^\top B", [], {r"\preceq": r"\prec"}),
    "gradient": (r"\nabla_x \|Ax - y\|^2 = 2 A^\top w", ["w = Ax - y"], {"Ax - y": "Ax + y"}),
    "induction": (r"\sum_{i=1}^k i = \frac{k (k + 1)}{2}", [r"k \in \mathbb{N}_0"], {"{N}_0": "{Z}"}),
    "recursion": (r"a_k \ge k", [r"a_{t+1} \ge a_t + 1 \forall t \ge 0", "a_0 = 0"], {"a_0 = 0": "a_0 = -1"}),
    "peel": (r"\sum_{i=j}^k \exp(i a) = 0", [r"j, k \in \mathbb{Z}", "k < j"], {"k < j": r"k \le j"}),
    "extremes": (r"\min_i x_i \ge t", [r"x \in \mathbb{R}^n", r"x_i \ge t"], {r"\ge t": "> t"}),
    "entry": (r"x_1 + t > 0", [r"x \in \mathbb{R}^n", r"x_i \ge 0", "t > 0"], {"t > 0": "t > 1"}),
    "spectrum": (
        r"\operatorname{tr}(\exp(A)) \ge n + \operatorname{tr}(A)",
        [r"A \in \mathbb{S}^n"],
        {"n +": "2n +"},
    ),
    "exists": (r"\exists t \in \mathbb{R} : a t = 1", ["a > 0"], {"a > 0": r"a \ge 0"}),
    "optimum": (r"\max_{t \in [0, 1]} t (1 - t) = \frac14", [], {r"\frac14": r"\frac15"}),
    "finite": (
        r"\max_{w \in C} f(w) \ge f(x)",
        [r"f : \mathbb{R}^n \to \mathbb{R}", r"C \text{ finite}", r"x \in C"],
        {r"\max": r"\min"},
    ),
    "chosen": (r"\max_{\|u\|_1 \le 1} u^\top x = \|x\|_\infty", [], {r"\le 1": r"\le 2"}),
    "optimality": (
        r"\langle \nabla f(x), y - x \rangle \ge 0",
        [r"f \text{ differentiable}", r"C \text{ convex}", r"y \in C", r"x \in \arg\min_{u \in C} f(u)"],
        {r"\arg\min": r"\arg\max"},
    ),
    "average": (r"\mathbb{E}[a^2] \le 1", [r"a \text{ random}", r"a^2 \le 1"], {r"a^2 \le 1": r"a \le 1"}),
    "integral": (r"\int_0^a e^t dt = e^a - 1", [], {"- 1": "+ 1"}),
}
GARBAGE = [None, True, 0, -1, 10**30, 0.5, float("inf"), "", "#", "term", [], [[]], [0, 0], {}, {"term": -1}]
GARBAGE += [{"term": None}, {"size": 0}, {"inner": [0, 0, 0, []]}, {"names": {"n": 1}}, {"a": 1, "b": 2}]


@cache
def case(name):
    formula, given, change = TWINS[name]
    true = Statement(formula, given)
    proof = Proof(true, LIBRARY)
    assert Prover(proof, lambda: Samples.of(Space(at_minimizers(true)))).prove(true.conclusions[0])
    stored = certificate(Proved([proof.algebra(true.conclusions[0])]))
    return true, true.replace(change), json.loads(json.dumps(stored))


def accepts(statement, stored):
    try:
        replay(statement, LIBRARY, stored)
    except Refused:
        return False
    return True


def places(value, path=()):
    """The path to each part of a JSON value."""
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, part in parts:
        yield (*path, key), part
        yield from places(part, (*path, key))


def altered(stored, path, *value):
    """With a value at the path or, given none, without what stands there."""
    parent = stored = copy.deepcopy(stored)
    for key in path[:-1]:
        parent = parent[key]
    if value:
        (parent[path[-1]],) = value
    else:
        del parent[path[-1]]
    return stored


def steps_of(stored):
    return [(path, part) for path, part in places(stored) if path[0] == "steps" and is_step(part)]


def is_step(part):
    return isinstance(part, list) and part[:1] in [[rule] for rule in RULES]


def test_the_certificates_use_every_rule():
    assert {step[0] for name in TWINS for _, step in steps_of(case(name)[2])} == set(RULES)


@pytest.mark.parametrize("name", TWINS)
def test_a_certificate_proves_only_its_own_statement(name):
    true, false, stored = case(name)
    assert accepts(true, stored)
    assert not accepts(false, stored)
    assert not any(accepts(case(other)[0], stored) for other in TWINS if other != name)


@pytest.mark.parametrize("name", TWINS)
def test_a_step_cannot_be_left_out(name):
    true, _, stored = case(name)
    for path, step in steps_of(stored):
        assert step[0] == "algebra" or not accepts(true, altered(stored, path)), step


@pytest.mark.parametrize("name", TWINS)
def test_no_alteration_crashes_or_proves_the_false_twin(name):
    true, false, stored = case(name)
    rng, parts = random.Random(name), list(places(stored))
    refusals = 0
    for _ in range(40):
        path, old = rng.choice(parts)
        alike = [part for _, part in parts if type(part) is type(old)]
        damaged = altered(stored, path, *rng.choice([[rng.choice(alike)]] * 2 + [[rng.choice(GARBAGE)], []]))
        refusals += not accepts(true, damaged)
        assert not accepts(false, damaged), damaged
    assert refusals >= 20


@pytest.mark.parametrize("garbage", GARBAGE, ids=repr)
def test_garbage_is_refused_wherever_it_stands(garbage):
    true, false, stored = case("squares")
    assert not accepts(true, garbage)
    for field in stored:
        assert not accepts(true, stored | {field: garbage}) or garbage == stored[field] or field == "wider"
    for rule in RULES:
        for count in range(5):
            assert not accepts(false, stored | {"steps": [[rule, *[garbage] * count]]})


@pytest.mark.parametrize("rule", ["hypothesis", "domain", "range", "_learn", "theorem"])
def test_a_certificate_cannot_assume(rule):
    terms = [["Symbol", ["a", "Real"]], ["Number", "0"], ["Below", None, 1, 0]]
    assert not accepts(
        Statement("0 < a"), {"format": 2, "wider": {}, "terms": terms, "steps": [[rule, {"term": 2}]]}
    )


def nested(leaves, term, count):
    """The terms that apply `term` to the last of them, `count` times over."""
    return [*leaves, *(term(k) for k in range(len(leaves) - 1, len(leaves) - 1 + count))]


_A, _N, _16 = ["Symbol", ["a", "Real"]], ["Symbol", ["n", "Integer"]], ["Number", "16"]
HUGE = {
    "sum": nested([_A], lambda k: ["Add", None, k, k], 60),
    "number": nested([_16], lambda k: ["Pow", None, k, 0], 10),
    "power": nested([_16, _N, ["Symbol", ["A", "Real"], 1, 1]], lambda k: ["Pow", None, k, 0], 4),
    "blocks": nested([_A, ["Block", 2, 0, 0, 0, 0]], lambda k: ["Kronecker", None, k, 1], 15),
    "size": [
        *nested([["Number", "4"], _N, ["Add", None, 0, 1]], lambda k: ["Pow", None, k, 0], 9),
        ["Eye", None, 11, 11],
    ],
}


@pytest.mark.parametrize("name", HUGE)
def test_a_short_certificate_cannot_ask_for_endless_work(name, monkeypatch):
    monkeypatch.setattr("rankproof.theory.kernel.proof.MAX_WORK", 50_000)  # the real limit takes seconds
    last = len(HUGE[name]) - 1
    terms, steps = [*HUGE[name], ["Equal", None, last, last]], [["algebra", {"term": last + 1}]]
    statement = Statement(r"\operatorname{tr}(A) \ge a", [r"A \in \mathbb{R}^{n \times n}"])
    assert not accepts(statement, {"format": 2, "wider": {}, "terms": terms, "steps": steps})
