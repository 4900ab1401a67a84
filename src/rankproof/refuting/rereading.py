"""Read many edits of one formula, for a small part of what each would cost as a `Statement`.

The hypotheses are read once, every symbol keeps its shape, and only the summands that change are read again.
This only nominates: a repair is read in full before it is offered.
"""

import contextlib
import copy
from collections.abc import Iterator, Sequence

from ..theory.notation import Statement, choosing
from ..theory.notation.dependence import Dependence
from ..theory.notation.functions import IsSymbol
from ..theory.notation.reader import IsFamily, Reader
from ..theory.notation.readings import Built
from ..theory.notation.syntax import Node, term_node
from ..theory.notation.tokens import tokens
from ..theory.operators import written_out
from ..theory.terms import ONE, Shape, Term, Unreadable, substitute
from ..theory.terms.binding import size_names
from .edits import changed
from .slips import Change
from .spans import Span, Sum, chains_in

_NOT_READ = (Unreadable, IsFamily, IsSymbol, RecursionError)


class _Remembering(Reader):
    """It reads a tree once, unless the tree stands under a binder or has a constant of unknown size."""

    def __init__(self, reader: Reader) -> None:
        vars(self).update(vars(reader))
        self._terms: dict[Node, Term] = {}

    def term(self, node: Node) -> Term:
        if self.scope or self.in_index or self.hidden:
            return super().term(node)
        if (term := self._terms.get(node)) is None:
            before = len(self.names.symbols), self.names.unknowns._count
            term = super().term(node)
            if before == (len(self.names.symbols), self.names.unknowns._count):
                self._terms[node] = term
        return term


class Rereader:
    def __init__(self, statement: Statement, formula: str, given: Sequence[str]) -> None:
        self.statement, self.formula, self._chains = statement, formula, chains_in(formula)
        reading = choosing.read(formula, list(given), Built(), statement.functions)
        self._reader, self._names = _Remembering(reading.reader), reading.names
        self._names.symbols = {symbol.name: symbol for symbol in reading.symbols}
        self._dependence = Dependence([each for chain in reading.hypotheses for each in chain], reading.laws)
        self._nodes: dict[str, Node] = {}
        self._by_summands = True

    def agrees(self) -> bool:
        """Whether it reads the formula itself as the statement does. Dots need a whole side at once."""
        if self.links(()) != self.statement.conclusions:
            self._by_summands = False
        return self.links(()) == self.statement.conclusions

    def links(self, changes: Sequence[Change]) -> tuple[Term, ...] | None:
        """None if the edited formula cannot be read with the same symbols and sizes."""
        try:
            with self._trial() as reader:
                chains = [reader.chain(self._chain(sides, changes), claimed=True) for sides in self._chains]
                sized = [self._sized(link) for chain in chains for link in chain]
            links = tuple(written_out(self._dependence.resolved(link)) for link in sized)
        except _NOT_READ:
            return None
        return links if all(link.free.issubset(self.statement.symbols) for link in links) else None

    def shape_of(self, text: str) -> Shape | None:
        try:
            with self._trial() as reader:
                known = set(self._names.symbols)
                term = reader.term(self._node(text))
                is_guess = any(not (symbol.whole or symbol.name in known) for symbol in term.free)
                shape = term.shape if term.numeric and not is_guess else None
                return None if shape and any(map(self._names.unknowns.open_in, shape)) else shape
        except _NOT_READ:
            return None

    @contextlib.contextmanager
    def _trial(self) -> Iterator[Reader]:
        """All that the reading learns is forgotten again."""
        reader, names = copy.copy(self._reader), self._names
        saved = vars(names).copy()
        for owner in (reader, names):
            for name, value in vars(owner).items():
                if isinstance(value, dict | set | list) and name != "_terms":
                    setattr(owner, name, value.copy())
        names.unknowns = type(names.unknowns)()
        try:
            yield reader
        finally:
            vars(names).update(saved)

    def _sized(self, link: Term) -> Term:
        unknowns = self._names.unknowns
        sized = substitute(link, {}, unknowns.solved | {"?": ONE}) if unknowns.settle() else None
        if sized is None or any(name.startswith("?") for name in size_names(sized)):
            raise Unreadable("its sizes do not fit, or are left open")
        return sized

    def _chain(self, sides: list[Sum], changes: Sequence[Change]) -> Node:
        parts = [self._side(sides[0], changes)]
        for side in sides[1:]:
            assert side.after
            sign = "".join(tokens(self._text(side.after, changes)))
            parts += [Node("relation", sign), self._side(side, changes)]
        return Node("chain", "", tuple(parts))

    def _side(self, side: Sum, changes: Sequence[Change]) -> Node:
        own = [each for each in changes if side.start <= each.start <= side.end]
        pieces: list[Span] = list(side.summands)
        if not self._by_summands or any(sum(piece.holds(*each[:2]) for piece in pieces) != 1 for each in own):
            pieces = [side]
        nodes = [self._node(self._text(piece, own)) for piece in pieces]
        if len(nodes) == 1:
            return nodes[0]
        parts = (part for node in nodes for part in (node.parts if node.kind == "sum" else [node]))
        return Node("sum", "", tuple(parts))

    def _text(self, span: Span, changes: Sequence[Change]) -> str:
        return changed(span.of(self.formula), [each for each in changes if span.holds(*each[:2])], span.start)

    def _node(self, text: str) -> Node:
        if text not in self._nodes:
            self._nodes[text] = term_node(tokens(text))
        return self._nodes[text]
