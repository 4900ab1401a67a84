"""The kernel trusts each classical theorem as it is parsed, so a change to the reader must not change one.

After you add a theorem, read its terms and run this file as a script, which writes them to `parsed.txt`.
"""

from pathlib import Path

from rankproof.theory.classical import LIBRARY
from rankproof.theory.terms import size_term

PINNED = Path(__file__).with_name("parsed.txt")


def parsed(name):
    theorem = LIBRARY[name]
    sorts = [
        f"{symbol}: {type(symbol.sort).__name__}({', '.join(repr(size_term(size)) for size in symbol.shape)})"
        for symbol in theorem.symbols
    ]
    lines = [name, "  for " + ", ".join(sorts), *(f"  if {each!r}" for each in theorem.hypotheses)]
    return "\n".join([*lines, *(f"  then {each!r}" for each in theorem.conclusions)])


def test_each_theorem_is_parsed_as_it_was_when_it_was_reviewed():
    assert list(map(parsed, LIBRARY)) == PINNED.read_text(encoding="utf-8").strip().split("\n\n")


if __name__ == "__main__":
    PINNED.write_text("\n\n".join(map(parsed, LIBRARY)) + "\n", encoding="utf-8")
