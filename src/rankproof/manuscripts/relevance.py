"""Which macros are expanded outside formulas. Most of a class or a style only typesets, as only TeX can."""

from dataclasses import dataclass, field

from .bodies import ENVIRONMENTS
from .commands import REFERENCES
from .definitions import DEFINING
from .macros import Macros
from .writer import HEADINGS

WITH_FOLDER = (
    r"\import",
    r"\subimport",
    r"\inputfrom",
    r"\subinputfrom",
    r"\includefrom",
    r"\subincludefrom",
)
IF_THERE = (r"\InputIfFileExists", r"\@input")
INPUTS = (r"\input", r"\@@input", r"\include", r"\subfile", r"\subfileinclude", *WITH_FOLDER, *IF_THERE)
OPENING = tuple(rf"\{name}{star}" for name in ENVIRONMENTS for star in ("", "*"))
_DELIMITING = frozenset((r"\begin", r"\end", r"\[", r"\]", "$", "%", *OPENING))
_ACTING = _DELIMITING | DEFINING | {*INPUTS, r"\iffalse", r"\fi", r"\csname"}


@dataclass
class Relevance:
    macros: Macros
    reads_prose: bool
    hopeless: set[str] = field(default_factory=set)  # macros that could not be followed

    def give_up(self, name: str) -> None:
        self.hopeless.add(name)
        self.macros.known.clear()

    def matters(self, name: str, *, in_package: bool) -> bool:
        key = "matters", name, in_package
        if key not in self.macros.known:
            self.macros.known[key] = self._acts(name, in_package) or (not in_package and self._speaks(name))
        return bool(self.macros.known[key])

    def _acts(self, name: str, in_package: bool) -> bool:
        """It defines, includes, displays or hides."""
        if (macro := self.macros.defined.get(name)) is None or macro.problem or name in self.hopeless:
            return False
        if macro.of_package and not in_package:  # of a journal's style, only its short names for these
            displays = len(macro.body) < 30 and macro.names & _DELIMITING
            includes = len(macro.body) < 100 and "#" in macro.names and macro.names & set(INPUTS)
            return bool(not macro.body or displays or includes)
        return not macro.body or bool(self.macros.reached(name, in_packages=in_package) & _ACTING)

    def _speaks(self, name: str) -> bool:
        """It stands for prose, which needs none of TeX's internal commands."""
        defined = self.macros.defined
        if (
            not self.reads_prose
            or name not in defined
            or name in self.hopeless
            or name in (*HEADINGS, *REFERENCES)
        ):
            return False
        macros = (defined.get(each) for each in self.macros.reached(name))
        return not any(macro and (macro.problem or macro.is_internal) for macro in macros)
