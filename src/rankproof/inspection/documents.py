"""The files that `rankproof inspect` writes, and its summary in the terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence

from rankproof.figures.drawing import svg
from rankproof.typeset.markdown_text import Markdown
from rankproof.typeset.templates import templates_of

from .answer import answer
from .findings import adapter_sections, caveats, headlines, sections
from .inspection import Inspection
from .stored import stored_text
from .wording import diagram

PAGE, MARKDOWN, DATA, PLOT = NAMES = ("inspection.html", "inspection.md", "inspection.json", "inspection.svg")


def documents(inspection: Inspection, *others: Inspection) -> dict[str, str]:
    """The text of each file, by its name. `others` are further adapters from the same file."""
    inspections = [inspection, *others]
    body = adapter_sections(inspections) if others else sections(inspection)
    picture = next((svg(section.plot) for section in body if section.plot), None)
    context = {
        "name": inspection.name,
        "diagram": diagram(inspections),
        "answer": answer(inspections),
        "caveats": caveats(inspection),
        "headlines": [] if others else headlines(inspection.analysis),
        "sections": body,
        "picture": picture,
        "picture_file": PLOT,
    }
    templates = templates_of("rankproof.inspection")
    templates.filters["text"] = Markdown().text
    return {
        PAGE: templates.get_template(PAGE).render(context),
        MARKDOWN: templates.get_template(MARKDOWN).render(context),
        DATA: stored_text(inspections),
        **({PLOT: picture} if picture else {}),
    }


def terminal_summary(inspections: Sequence[Inspection]) -> Iterator[tuple[str, str | None]]:
    """The opening of the page as blocks of text, each with its style."""
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 10**6

    def wrapped(text: str, mark: str = "") -> str:
        return textwrap.fill(
            text,
            width,
            initial_indent=f"  {mark}",
            subsequent_indent=" " * (2 + len(mark)),
            break_on_hyphens=False,
        )

    for section in answer(inspections):
        yield section.title, "bold"
        mark = "- " if section.listed else ""
        yield "\n".join(wrapped(text, mark) for text in section.paragraphs) + "\n", None
    if len(inspections) > 1:
        table = adapter_sections(inspections)[0].table
        assert table is not None
        rows = [[str(cell) for cell in row] for row in (table.header, *table.rows)]
        names, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = ["  ".join(["", name.ljust(names), *map(str.rjust, cells, widths)]) for name, *cells in rows]
        yield "\n".join(lines) + "\n", None
    yield "How the files were read", "bold"
    yield "\n".join(wrapped(text) for text in [diagram(inspections), *inspections[0].sources]), None
    yield from ((wrapped(caveat), "yellow") for caveat in caveats(inspections[0]))
