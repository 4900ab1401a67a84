"""How wide a label is in the embedded font, so that a drawing can make room for it."""

import re
import unicodedata

# The advances of the characters from the space to the tilde in fonts/stix-two-math.woff2, in 1/100 em.
_ADVANCES = (
    24, 28, 33, 70, 50, 69, 74, 19, 36, 36, 41, 72, 24, 32, 24, 39, 50, 50, 50, 50, 50, 50, 50, 50, 50, 50,
    24, 24, 72, 72, 72, 41, 90, 72, 62, 67, 73, 63, 59, 72, 78, 36, 40, 70, 58, 90, 74, 74, 57, 74, 66, 50,
    60, 75, 68, 94, 66, 65, 59, 35, 38, 35, 48, 51, 22, 48, 52, 45, 54, 46, 31, 48, 58, 28, 26, 54, 28, 85,
    58, 51, 54, 52, 38, 40, 32, 57, 48, 75, 48, 48, 46, 33, 27, 33, 56,
)  # fmt: skip


def width(text: str, size: float) -> float:
    return round(sum(map(_advance, text)) * size / 100, 1)


def wrapped(label: str, size: float, room: float) -> list[str]:
    """Broken after a dot or a hyphen where possible, but not inside a number such as 3.1."""
    lines = [""]
    for word in re.split(r"(?<=[._:-])(?=\D)", label):
        for piece in [word] if width(word, size) <= room else word:
            if width(lines[-1] + piece, size) > room:
                lines.append("")
            lines[-1] += piece
    return lines


def _advance(character: str) -> int:
    if " " <= character <= "~":
        return _ADVANCES[ord(character) - ord(" ")]
    return 100 if unicodedata.east_asian_width(character) in ("W", "F") else 60
