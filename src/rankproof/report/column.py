"""The dependency graph in one column, for a box that is too narrow for `graph.dependency_graph`."""

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter

from ..results import ClaimResult
from .findings import ClaimGroup
from .graph import LINE, MARGIN, PADDING, Box, Graph, label_lines, links_of
from .layout import Edge

WIDTH, ROW_GAP = 210, 6
LANE, ARROW = 9, 14  # between two lanes, and between the boxes and the first lane
TURN = 5  # the radius of a corner


def column_graph(group: ClaimGroup, by_id: Mapping[str, ClaimResult]) -> Graph:
    """Each claim stands below those that it uses. Uses run down the left side, and repairs the right."""
    claims, uses, repairs = links_of(group, by_id)
    rows = {id: row for row, id in enumerate(_downward(list(claims), uses))}
    left, right = _lanes(uses, rows, shared=0), _lanes(repairs, rows, shared=1)
    x, y, boxes = MARGIN + _breadth(left), MARGIN, dict[str, Box]()
    for id in rows:
        lines = label_lines(group.short(id), WIDTH)
        boxes[id] = Box(claims[id], lines, x, y, WIDTH, PADDING + LINE * len(lines))
        y += PADDING + LINE * len(lines) + ROW_GAP
    graph = Graph(list(boxes.values()), width=x + WIDTH + _breadth(right) + MARGIN, height=y)
    for (start, end), lane in left.items():
        graph.uses.append(_path(boxes[start], boxes[end], x, -ARROW - lane * LANE))
        for id in (start, end):
            graph.touching.setdefault(id, []).append(graph.uses[-1])
    for (start, end), lane in right.items():
        graph.repairs.append(_path(boxes[start], boxes[end], x + WIDTH, ARROW + lane * LANE))
    return graph


def _downward(ids: list[str], uses: Sequence[Edge]) -> list[str]:
    """In the given order, as far as the uses allow."""
    sorter = TopologicalSorter({id: [start for start, end in uses if end == id] for id in ids})
    sorter.prepare()
    order, ready = list[str](), list[str]()
    while ready := sorted([*ready, *sorter.get_ready()], key=ids.index):
        order.append(ready.pop(0))
        sorter.done(order[-1])
    return order


def _lanes(edges: Sequence[Edge], rows: Mapping[str, int], shared: int) -> dict[Edge, int]:
    """Edges with one start, or one end, share a lane. The shortest lie nearest to the boxes."""
    spans: dict[str, set[int]] = {}
    for edge in edges:
        spans.setdefault(edge[shared], set()).update(rows[id] for id in edge)
    taken: list[set[int]] = [set() for _ in spans]
    lanes = {}
    for id, ends in sorted(spans.items(), key=lambda span: max(span[1]) - min(span[1])):
        passed = set(range(min(ends), max(ends) + shared))
        lanes[id] = next(lane for lane, rows_ in enumerate(taken) if rows_.isdisjoint(passed))
        taken[lanes[id]] |= passed
    return {edge: lanes[edge[shared]] for edge in edges}


def _breadth(lanes: Mapping[Edge, int]) -> int:
    return ARROW + LANE * max(lanes.values()) if lanes else 0


def _path(start: Box, end: Box, side: int, reach: int) -> str:
    """Out of the lower part of one box, along a lane, and into the upper part of the other."""
    y0, y1, lane = round(start.y + start.height) - 10, round(end.y) + 12, side + reach
    near = lane - TURN if reach > 0 else lane + TURN
    turn = TURN if y1 > y0 else -TURN
    return f"M{side} {y0}H{near}Q{lane} {y0} {lane} {y0 + turn}V{y1 - turn}Q{lane} {y1} {near} {y1}H{side}"
