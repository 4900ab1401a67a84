"""A formula is data: any text gives a statement or `Unreadable`, and none is run."""

import json
import random
import re
from pathlib import Path

import pytest

from rankproof.theory.notation import Statement
from rankproof.theory.terms import Unreadable

BENCHMARK = Path(__file__).parents[3] / "benchmarks" / "statements.jsonl"
ROWS = [json.loads(line) for line in BENCHMARK.read_text(encoding="utf-8").splitlines()]
TOKEN = re.compile(r"\\(?:operatorname|mathbb|mathcal|text|begin|end)\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S")
WRITTEN = [token for row in ROWS for text in (row["formula"], *row["given"]) for token in TOKEN.findall(text)]
TOKENS = [*sorted(set(WRITTEN)), *"\\$%#~'\"!.:;?@é²≤\0\n", r"\implies", r"\forall", r"\dots", "1e9"]


def soup(rng):
    def some():
        return " ".join(rng.choice(rng.choice([TOKENS, WRITTEN])) for _ in range(rng.randint(0, 4)))

    return [f"{some()} {rng.choice(['=', '<', ''])} {some()}" for _ in range(rng.randint(1, 2))]


def damaged(rng):
    row = rng.choice(ROWS)
    texts = [row["formula"], *row["given"]]
    tokens = TOKEN.findall(texts[k := rng.randrange(len(texts))])
    for _ in range(rng.randint(1, 2)):
        place = rng.randint(0, len(tokens))
        tokens[place : place + rng.randint(0, 2)] = rng.choices(
            rng.choice([TOKENS, tokens or TOKENS]), k=rng.randint(0, 1)
        )
    texts[k] = " ".join(tokens)
    return texts


@pytest.mark.parametrize(("make", "count"), [(soup, 2000), (damaged, 1000)])
def test_any_text_is_read_or_refused_with_a_cause(make, count):
    rng, read, causes = random.Random(0), 0, set()
    for _ in range(count):
        formula, *given = make(rng)
        try:
            Statement(formula, given)
            read += 1
        except Unreadable as error:
            causes.add(str(error))
        except Exception as error:
            pytest.fail(f"{formula!r} with {given!r} raises {error!r}")
    assert 0 < read < count
    assert len(causes) > 50
    assert "" not in causes


@pytest.mark.parametrize(
    "code",
    [
        "open('ran', 'w')",
        "__import__('pathlib').Path('ran').touch()",
        r"\operatorname{open}('ran', 'w')",
        r"\operatorname{eval}(a)",
        r"\text{open('ran', 'w')}",
        r"\input{ran}",
    ],
)
def test_a_formula_is_never_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for formula, given in [(code, []), (f"{code} = 1", []), ("a = a", [f"a = {code}"])]:
        with pytest.raises(Unreadable):
            Statement(formula, given)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"\mathrm{Tr}(A^T B) = 0", r"\operatorname{tr}\left(A^\top B\right) = 0"),
        (r"||x|| \leq \lVert y \rVert", r"\|x\|_2 \le \|y\|_2"),
        (r"A^+ = B", r"A^\dagger = B"),
        (r"\sqrt{a} \geq a / 2", r"a^{1/2} \ge \frac{a}{2}"),
        (r"-a^2 = b", r"-(a^{2}) = b"),
        (r"\frac12 a = b", r"\frac{1}{2} \cdot a = b"),
    ],
)
def test_two_spellings_are_one_statement(one, other):
    assert Statement(one) == Statement(other)
