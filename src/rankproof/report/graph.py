"""The dependency graph of a group of claims, as boxes and paths for ``templates/graph.svg``."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..results import ClaimResult
from . import lettering
from .findings import ClaimGroup
from .layout import Edge, ancestors, arrange, components

WIDTH, COLUMN_GAP, MARGIN = 122, 34, 2
INDENT, STACK_GAP = 14, 5  # of a claim that hangs below its repair
LINE, PADDING, PORT = 14, 23, 18
LETTERS, INSET = 13.5, 7  # the size of a label, and the room on each side of it
LEGIBLE = {"screen": 0.72, "print": 0.55}  # the least scale at which the labels are easy to read
PART_GAP = 14
MIN_COLUMNS = 4


@dataclass(frozen=True)
class Box:
    claim: ClaimResult
    lines: list[str]
    x: float
    y: float
    width: float
    height: float


@dataclass
class Graph:
    boxes: list[Box] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)  # SVG paths, each ending at the claim that uses the other
    repairs: list[str] = field(default_factory=list)  # each ending at the repair
    touching: dict[str, list[str]] = field(default_factory=dict)  # the paths that light up with a box
    width: float = 0
    height: float = 0


def links_of(
    group: ClaimGroup, by_id: Mapping[str, ClaimResult]
) -> tuple[dict[str, ClaimResult], list[Edge], list[Edge]]:
    """The group's claims and those that they name, with the arrows of uses and of repairs."""
    named = (id for claim in group.claims for id in (*claim.about.uses, claim.id, claim.about.repair or ""))
    claims = {id: by_id[id] for id in named if id in by_id}
    parents = _parents(claims)
    above = ancestors(parents)
    # An arrow that two others imply is left out.
    uses = [(a, b) for b in claims for a in parents[b] if not any(a in above[c] for c in parents[b])]
    named_repairs = ((id, claim.about.repair or "") for id, claim in claims.items())
    return claims, uses, [(id, repair) for id, repair in named_repairs if repair in claims and repair != id]


def _parents(claims: Mapping[str, ClaimResult]) -> dict[str, list[str]]:
    return {id: [used for used in claim.about.uses if used in claims] for id, claim in claims.items()}


def label_lines(label: str, width: int) -> list[str]:
    return lettering.wrapped(label, LETTERS, width - 2 * INSET)


def dependency_graph(group: ClaimGroup, by_id: Mapping[str, ClaimResult]) -> Graph | None:
    """From left to right. None if no claim is linked to another."""
    claims, uses, repairs = links_of(group, by_id)
    if not uses and not repairs:
        return None
    parents = _parents(claims)
    linked = {id for edge in uses for id in edge} | {repair for _, repair in repairs}
    stacks = {id: [id] for id in claims}
    arrows: list[tuple[Edge, bool | None]] = [(edge, None) for edge in uses]
    for id, repair in repairs:
        if id in linked:
            # Either direction will do for the layout, so take one that closes no cycle.
            start, end = (id, repair) if id in ancestors(parents)[repair] else (repair, id)
            parents[end].append(start)
            arrows.append(((start, end), end == repair))
        else:
            stacks[repair] += stacks.pop(id)
    labels = {id: group.short(id) for id in claims}
    return _draw(claims, labels, stacks, arrows)


def _draw(
    claims: Mapping[str, ClaimResult],
    labels: Mapping[str, str],
    stacks: Mapping[str, list[str]],
    arrows: Sequence[tuple[Edge, bool | None]],
) -> Graph:
    """Each arrow is an edge with None for a use, or for a repair whether it points along the edge."""
    lines = {id: label_lines(labels[id], WIDTH if id in stacks else WIDTH - INDENT) for id in claims}
    tall = {id: PADDING + LINE * len(lines[id]) for id in claims}
    heights = {
        id: sum(tall[member] + STACK_GAP for member in stack) - STACK_GAP for id, stack in stacks.items()
    }
    edges = list(dict.fromkeys(edge for edge, _ in arrows))
    layouts = [
        arrange({id: heights[id] for id in part}, [edge for edge in edges if edge[0] in part], port=PORT)
        for part in components(list(stacks), edges)
    ]
    spans = [max(layout.column.values()) + 1 for layout in layouts]
    skyline = [0.0] * max(MIN_COLUMNS, *spans)
    graph = Graph()
    for layout, span in zip(layouts, spans, strict=True):
        top, first = min((max(skyline[i : i + span]), i) for i in range(len(skyline) - span + 1))
        skyline[first : first + span] = [top + layout.height + PART_GAP * (span > 1)] * span
        corner = {
            id: (MARGIN + (first + column) * (WIDTH + COLUMN_GAP), round(top + layout.top[id]))
            for id, column in layout.column.items()
        }
        for id, (x, y) in corner.items():
            for member in stacks[id]:
                indent = INDENT * (member != id)
                graph.boxes.append(
                    Box(claims[member], lines[member], x + indent, y, WIDTH - indent, tall[member])
                )
                if indent:
                    graph.repairs.append(f"M{x + indent} {y + PORT}h-8V{corner[id][1] + tall[id] + 1}")
                y += tall[member] + STACK_GAP
        for (start, end), along in arrows:
            if start in corner:
                lanes = [round(top + level) for level in layout.lanes[start, end]]
                path = _path(
                    corner[start], lanes, corner[end], repair=along is not None, reverse=along is False
                )
                (graph.uses if along is None else graph.repairs).append(path)
                for id in (start, end) if along is None else ():
                    graph.touching.setdefault(id, []).append(path)
    graph.boxes.sort(key=lambda box: list(claims).index(box.claim.id))  # the order for the keyboard
    graph.width = max(box.x + box.width for box in graph.boxes) + MARGIN
    graph.height = round(max(skyline))
    return graph


def _path(
    start: tuple[int, int], lanes: Sequence[int], end: tuple[int, int], *, repair: bool, reverse: bool
) -> str:
    """Level through each column, and curved between them. A repair attaches lower than a use."""
    port = PORT + 9 * repair
    points = [(start[0] + WIDTH, start[1] + port)] * 2
    for step, level in enumerate(lanes, 1):
        x = start[0] + step * (WIDTH + COLUMN_GAP)
        points += [(x, level), (x + WIDTH, level)]
    points += [(end[0], end[1] + port)] * 2
    points = points[::-1] if reverse else points
    tip = (points[-1][0] + (6 if reverse else -6), points[-1][1])  # a level stretch for the arrowhead
    points[-2] = tip
    path = f"M{points[0][0]} {points[0][1]}"
    for (x0, y0), (x1, y1), (x2, _) in zip(points[1::2], points[2::2], points[3::2], strict=False):
        middle = (x0 + x1) // 2
        path += f"C{middle} {y0} {middle} {y1} {x1} {y1}H{x2}"
    return path
