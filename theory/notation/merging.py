"""Spellings that are one name: a letter that is bold or plain, and a function with its stars."""

from .tokens import (
    FOR_ALL,
    Tokens,
    closing,
    is_name,
    split,
)


def unify_bold(lines: list[Tokens]) -> None:
    """A letter is one symbol whether bold or not, unless a line has both, or the plain one is a scalar."""
    apart, bold = set(), set()
    declarations = [
        split(item, (r"\in",)) for line in lines for item in split(line, FOR_ALL)[:1] if r"\in" in item
    ]
    declared = [token for parts in declarations for token in parts[0]]
    for line in [*lines, declared]:
        bare = _without_subscripts(line)
        apart |= {token for token in bare if _plain(token) != token and _plain(token) in bare}
        bold |= {token for token in line if _plain(token) != token and is_name(token)}
    scalars = {
        token for parts in declarations if "^" not in parts[-1] for token in _without_subscripts(parts[0])
    }
    spelling = {_plain(token): token for token in bold - apart if _plain(token) not in scalars}
    for line in lines:
        for at, token in enumerate(line):
            is_transposition = token == "T" and line[at - 2 : at] == ["^", "{"]
            line[at] = token if is_transposition else spelling.get(token, token)


def join_stars(lines: list[Tokens], given: list[Tokens]) -> None:
    """Where a hypothesis defines f^*(y) or f^{**}(x), the letter with its stars is one name."""
    for stars in (["*", "*"], [r"\star"]):
        tail = ["^", "{", *stars, "}", "("]
        size = len(tail)
        defined = {
            line[0]
            for line in given
            if line[1 : size + 1] == tail and line[closing(line, size) + 1 :][:1] in (["="], [":="])
        }
        for line in lines:
            for at in reversed(range(len(line))):
                if line[at] in defined and line[at + 1 : at + size + 1] == tail:
                    line[at : at + size] = [f"{line[at]}^{{{'*' * len(stars)}}}"]


def _without_subscripts(line: Tokens) -> set[str]:
    return {token for token, after in zip(line, [*line[1:], ""], strict=False) if after != "_"}


def _plain(token: str) -> str:
    return token[len(r"\mathbf{") : -1] if token.startswith(r"\mathbf{") and token.endswith("}") else token
