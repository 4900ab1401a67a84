"""Rewrites latex2mathml's output for MathML Core, which is all that Chromium implements.

Core has no ``mathvariant`` but "normal", no ``columnalign`` and no line breaking, and it spaces an operator
by its place in the tree. Here letters become their Unicode variants, and operators get TeX's spacing.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

_ROWS = {"math", "mrow", "mstyle", "mtd", "msqrt", "mpadded", "mphantom", "menclose"}
_SCRIPTS = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_SIGNS = {
    "binary": "+−±∓×÷·⋅∘∗*⊙⊗⊕⊖⊘∪∩∧∨∖⧵⋆•",
    "relation": "=<>≤≥≠≈≃≅≡∼∝≺≻⪯⪰≼≽≪≫⩽⩾≲≳∈∉∋⊂⊃⊆⊇⊊⟂∣∥:≔≜≐→←↔↦⇒⇐⇔⟶⟵⟹⟸⟺⟼↑↓↗↘",
    "open": "([{⟨⌊⌈",
    "close": ")]}⟩⌋⌉!",
    "bar": "|‖",
    "punctuation": ",;",
    "large": "∑∏∐∫∬∮⋃⋂⨁⨂⨀⋀⋁",
    "ordinary": "/∇∂⊤⊥∞∅∀∃¬.?′†",
    "dots": "⋯…",
}
_CLASS = {sign: name for name, signs in _SIGNS.items() for sign in signs}
_WITH_LIMITS = {"min", "max", "inf", "sup", "lim", "argmin", "argmax", "liminf", "limsup", *"∑∏⋃⋂⨁⨂"}
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_ACCENTS = {"^": "ˆ", "~": "˜", "¯": "¯", "˙": "˙", "¨": "¨", "ˇ": "ˇ", "˘": "˘", "→": "→", "―": "‾"}
# How far an italic letter leans out of its box, in em. Chromium does not allow for it.
_OVERHANG = dict.fromkeys("VY", 0.2) | dict.fromkeys("FPTUWfMN", 0.11) | dict.fromkeys("CHIJKSXZ", 0.06)
_OPERANDS = ("ordinary", "close", "dots")
_STUB = 3  # letters: too few to stand on a line of their own
_THIN, _MEDIUM, _THICK = "0.167em", "0.222em", "0.278em"
_ALIGNMENTS = {
    "left": "text-align:left;text-align:-webkit-left",
    "right": "text-align:right;text-align:-webkit-right",
}


def adapt(element: Element, *, script: bool = False) -> None:
    """Rewrite the tree in place. Inside a `script`, operators get no space."""
    if element.tag in ("mi", "mn", "mo", "mtext"):
        _token(element)
        return
    for position, child in enumerate(element):
        adapt(child, script=script or (element.tag in _SCRIPTS and position > 0))
        if not (position == 0 and element.tag in ("msub", "msubsup", "mover")):
            _correct_italic(child)
    if element.tag in _ROWS:
        _join_words(element)
        _relax_fences(element)
        _space(element, script)
    elif element.tag in _SCRIPTS:
        _scripts(element)
    elif element.tag == "mtable":
        _table(element, script)


def breaks(row: Sequence[Element]) -> list[list[list[list[Element]]]]:
    """A row cut where a line may break: into clauses at gaps and semicolons, then into sides and terms."""
    clauses: list[list[list[list[Element]]]] = [[[[]]]]
    depth, previous = 0, ""
    for position, (node, kind) in enumerate(zip(row, tex_classes(row), strict=True)):
        depth += (kind == "open") - (kind == "close" and depth > 0)
        side = clauses[-1][-1]
        roomy = (
            letter_count([part for term in side for part in term]) > _STUB
            and letter_count(row[position:]) > _STUB
        )
        gap = kind == "gap" or (kind == "space" and previous == "gap")
        if depth == 0 and side[-1] and not gap:
            if previous == "gap":
                clauses.append([[[]]])
            elif roomy and kind == "relation" and previous != "relation":
                clauses[-1].append([[]])
            elif roomy and (previous == "punctuation" or (kind == "binary" and node.text in ("+", "−"))):
                side.append([])
        clauses[-1][-1][-1].append(node)
        previous = "gap" if gap or (depth == 0 and node.text == ";") else kind
    return clauses


def letter_count(nodes: Sequence[Element]) -> int:
    return sum(len(text) for node in nodes for text in node.itertext())


def _token(token: Element) -> None:
    text = token.text = "".join(token.itertext())
    if token.tag == "mo" and text == "*":
        token.text = "∗"
    del token[:]
    variant = token.attrib.pop("mathvariant", None)
    if variant not in (None, "normal"):
        token.text = "".join(_styled(letter, variant) for letter in text)
    elif token.tag == "mi" and len(text) == 1 and (variant or "Α" <= text <= "Ω"):
        token.set("mathvariant", "normal")
    if token.tag == "mi" and (text in _CLASS or re.fullmatch("[A-Za-z]{2,}", text)):
        token.tag = "mo"
        token.attrib.pop("mathvariant", None)
    if token.tag == "mo" and text in ("⊗", "⊕", "⊙"):
        token.set("largeop", "false")  # Firefox takes them for their large forms
    if token.tag == "mo" and _CLASS.get(text) in ("open", "close", "bar"):
        token.attrib.setdefault("stretchy", "true" if "minsize" in token.attrib else "false")
        if token.get("stretchy") == "true":
            token.set("symmetric", "true")


def _styled(letter: str, variant: str) -> str:
    """The letter in bold, script, double-struck and so on, where Unicode has it."""
    name = re.sub(r"^(LATIN|GREEK) |LETTER ", "", unicodedata.name(letter, ""))
    style = variant.upper().replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    older = style.replace("FRAKTUR", "BLACK-LETTER")  # ℝ, ℒ and a few more predate the mathematical block
    for candidate in (f"MATHEMATICAL {style} {name}", f"{older} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter


def _join_words(row: Element) -> None:
    r"""``\mathrm{RMSE}`` arrives letter by letter."""
    upright = all(node.get("mathvariant") == "normal" and (node.text or "").isascii() for node in row)
    if row.tag == "mrow" and len(row) > 1 and upright:
        word = Element("mi")
        word.text = "".join(row.itertext())
        row[:] = [word]


def _relax_fences(row: Element) -> None:
    """Chromium pads a stretchy bracket to the width of its largest form, so only tall content gets one."""
    if not is_tall(row):
        for node in row:
            if node.get("fence") == "true":
                node.set("stretchy", "false")


def is_tall(row: Element) -> bool:
    return any(
        node.tag in ("mfrac", "mtable") or _CLASS.get(node.text or "") == "large" for node in row.iter()
    )


def _correct_italic(node: Element) -> None:
    if node.tag == "mi" and not node.attrib and node.text in _OVERHANG:
        node.set("style", f"padding-right:{_OVERHANG[node.text]}em")


def _core(node: Element) -> Element:
    """The operator that a browser spaces on behalf of a node with scripts, or of a group of one."""
    while len(node) and (node.tag in _SCRIPTS or (node.tag in ("mrow", "mstyle") and len(node) == 1)):
        node = node[0]
    return node


def tex_classes(row: Sequence[Element]) -> Iterator[str]:
    """TeX's class of each node. A leading sign is ordinary, and bars open and close in turn."""
    previous, bars = "open", set[str]()
    for node in row:
        core = _core(node)
        text = core.text or ""
        if node.tag == "mspace" or (node.tag == "mtext" and text.isspace()):
            yield "gap" if node.get("width") in ("1em", "2em") or node.get("linebreak") else "space"
            continue
        if core.tag != "mo":
            kind = "ordinary"
        elif core.get("form") in ("prefix", "postfix"):
            kind = "open" if core.get("form") == "prefix" else "close"
        elif text == "mod":
            kind = "binary"
        elif len(text) > 1 or text.isalpha():
            kind = "relation" if text.endswith("\N{COMBINING LONG SOLIDUS OVERLAY}") else "function"
        else:
            kind = _CLASS.get(text, "relation" if text else "ordinary")
        if kind == "bar":
            bars ^= {text}
            kind = "open" if text in bars else "close"
        if kind == "binary" and previous not in _OPERANDS:
            kind = "ordinary"
        yield (previous := kind)


def _space(row: Element, script: bool) -> None:
    atoms = [
        pair for pair in zip(row, tex_classes(list(row)), strict=True) if pair[1] not in ("space", "gap")
    ]
    for position, (node, kind) in enumerate(atoms):
        if (core := _core(node)).tag != "mo":
            continue
        before = atoms[position - 1][1] if position else None
        following, after = atoms[position + 1] if position + 1 < len(atoms) else (None, None)
        left = right = "0"
        if kind in ("function", "large", "dots"):
            left = _THIN if before in ("ordinary", "close") else "0"
            opening = "".join(following.itertext())[:1] if following is not None else ""
            hugs = kind == "function" and opening in "([{" and node is core
            right = "0" if hugs or after in (None, "close", "punctuation", "relation", "binary") else _THIN
        elif script:
            pass
        elif kind == "binary":
            left = right = _MEDIUM
        elif kind == "relation":
            left = _THICK if before in _OPERANDS or (not before and row.tag == "mtd") else "0"
            right = _THICK if after not in (None, "relation", "close", "punctuation") else "0"
        elif kind == "punctuation":
            right = _THIN
        core.attrib.update(lspace=left, rspace=right)


def _scripts(element: Element) -> None:
    base, mark = element[0], element[-1]
    if base.tag == "mo" and "".join((base.text or "").split()) in _WITH_LIMITS and element.tag in _LIMITS:
        element.tag = _LIMITS[element.tag]
        base.set("movablelimits", "true")
    if element.tag == "mover" and mark.tag == "mo" and mark.text in _ACCENTS:
        # Chromium sets an accent on the letter's very top, and ignores its slant.
        slant = 0.25 if "".join(base.itertext()).isupper() and mark.text != "―" else 0.08
        element.set("accent", "true")
        mark.attrib = {"stretchy": str(mark.text == "―").lower(), "style": f"padding:0 0 0.09em {slant}em"}
        mark.text = _ACCENTS[mark.text]


def _table(table: Element, script: bool) -> None:
    leading = 0.05 if script else 0.2
    aligned = table.get("columnspacing", "").startswith("0em")
    for row in table:
        for column, cell in enumerate(row):
            before = 0 if column == 0 or (aligned and column % 2) else 2 if aligned else 0.9
            alignment = _ALIGNMENTS.get(cell.get("columnalign", ""), "")
            cell.set("style", f"padding:{leading}em 0 {leading}em {before}em;{alignment}")
