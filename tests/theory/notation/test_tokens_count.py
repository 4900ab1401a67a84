"""Every token is used: deleting or changing one changes the reading, or the formula is refused."""

import json
import random
import re
from pathlib import Path

from rankproof import Statement, Unreadable

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"
TOKEN = re.compile(r"\\(?:operatorname\*?|math[a-z]+|text|begin|end)\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S")
# These only group, space or multiply, so that what is left may well say the same.
LAYOUT = {
    *"{}()[],",
    r"\left",
    r"\right",
    r"\big",
    r"\Big",
    r"\,",
    r"\ ",
    r"\quad",
    r"\cdot",
    r"\times",
    r"\forall",
}
CHANGES = [
    ("+", "-"),
    ("=", r"\le"),
    ("<", r"\le"),
    (r"\ge", ">"),
    ("^", "_"),
    (r"\sum", r"\prod"),
    (r"\max", r"\min"),
]


def readable():
    for name in ("statements.jsonl", "statements-held-out.jsonl", "misread.jsonl"):
        for row in map(json.loads, (BENCHMARKS / name).read_text(encoding="utf-8").splitlines()):
            try:
                yield [row["formula"], *row["given"]], Statement(row["formula"], row["given"])
            except Unreadable:
                continue


def others(token):
    if token.isdigit():
        return ["", str(int(token) + 2)]
    return ["", *(b for pair in CHANGES for a, b in (pair, pair[::-1]) if a == token), *"o" * token.isalpha()]


def is_default(text, match, new):
    """Whether the edit takes away only what the conventions put back, or renames what is bound or unused."""
    token, before, after = match[0], text[: match.start()], text[match.end() :]
    is_vector_norm = token == "2" and re.search(r"(\\\||Vert)_\{?$", before)
    return is_vector_norm or (not new and token == "+" and not before.strip()) or (token, after) == ("1", "")


def reading(statement):
    return statement.latex, statement.given


def test_an_edit_changes_the_reading_or_is_refused():
    rng, rows, unnoticed, read = random.Random(0), list(readable()), [], 0
    for _ in range(1400):
        texts, statement = rng.choice(rows)
        line = rng.randrange(len(texts))
        text = texts[line]
        match = rng.choice([each for each in TOKEN.finditer(text) if each[0] not in LAYOUT])
        new = rng.choice(others(match[0]))
        formula, *given = [
            *texts[:line],
            f"{text[: match.start()]} {new} {text[match.end() :]}",
            *texts[line + 1 :],
        ]
        try:
            edited = Statement(formula, given)
        except Unreadable:
            continue
        read += 1
        is_declaration = line and r"\in" in text and not re.search(r"\\forall|[\[(+]", text)
        if reading(edited) == reading(statement) and not is_declaration and not is_default(text, match, new):
            unnoticed.append((text, match.start(), match[0], new))
    assert unnoticed == []
    assert read > 300
