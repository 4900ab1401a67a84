"""Lays a directed acyclic graph out in columns, left to right, after Sugiyama, Tagawa and Toda (1981)."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import combinations, pairwise, product
from statistics import fmean

Edge = tuple[str, str]
Slot = Hashable  # a node, or the lane in which a long edge passes through a column

SWEEPS = 12
NODE_GAP, LANE_GAP = 14.0, 9.0


@dataclass(frozen=True)
class GraphLayout:
    column: dict[str, int]
    top: dict[str, float]
    lanes: dict[Edge, list[float]]  # the height at which an edge crosses each column between its ends
    height: float


def ancestors(parents: Mapping[str, Sequence[str]]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for node in TopologicalSorter(parents).static_order():
        found[node] = {above for parent in parents.get(node, ()) for above in (parent, *found[parent])}
    return found


def components(nodes: Sequence[str], edges: Sequence[Edge]) -> list[list[str]]:
    """The connected parts, the largest first."""
    part = {node: position for position, node in enumerate(nodes)}
    for start, end in edges:
        merged = {part[start], part[end]}
        part = {node: min(merged) if label in merged else label for node, label in part.items()}
    parts = [[node for node in nodes if part[node] == label] for label in sorted(set(part.values()))]
    return sorted(parts, key=len, reverse=True)


def arrange(heights: Mapping[str, float], edges: Sequence[Edge], *, port: float) -> GraphLayout:
    """Place nodes of these heights. Edges are kept level at `port` below the top of a node."""
    column = _columns(list(heights), edges)
    columns: list[list[Slot]] = [[] for _ in range(max(column.values()) + 1)]
    for node in heights:
        columns[column[node]].append(node)
    links: list[tuple[Slot, Slot]] = []
    # Edges into one node share their lanes, which bundles them.
    lanes = {(a, b): [(b, i) for i in range(column[a] + 1, column[b])] for a, b in edges}
    for (start, end), passes in lanes.items():
        for lane in passes:
            if lane not in columns[lane[1]]:
                columns[lane[1]].append(lane)
        links += [link for link in pairwise([start, *passes, end]) if link not in links]
    columns = _untangled(columns, links)
    extents: dict[Slot, tuple[float, float]] = {
        node: (port + NODE_GAP / 2, height - port + NODE_GAP / 2) for node, height in heights.items()
    }
    extents |= {lane: (LANE_GAP / 2, LANE_GAP / 2) for passes in lanes.values() for lane in passes}
    level = _levels(columns, links, extents)
    highest = min(level[slot] - extents[slot][0] for slot in level)
    return GraphLayout(
        column,
        {node: level[node] - port - highest for node in heights},
        {edge: [level[lane] - highest for lane in passes] for edge, passes in lanes.items()},
        max(level[slot] + extents[slot][1] for slot in level) - highest,
    )


def _columns(nodes: Sequence[str], edges: Sequence[Edge]) -> dict[str, int]:
    """As far left as its parents allow; then moved right, if that shortens the edges in sum."""
    parents = {node: [start for start, end in edges if end == node] for node in nodes}
    order = list(TopologicalSorter(parents).static_order())
    column: dict[str, int] = {}
    for node in order:
        column[node] = max((column[parent] + 1 for parent in parents[node]), default=0)
    for node in reversed(order):
        children = [column[end] for start, end in edges if start == node]
        if len(children) > len(parents[node]):
            column[node] = min(children) - 1
    return column


def _neighbours(links: Sequence[tuple[Slot, Slot]], *, left: bool, right: bool) -> dict[Slot, list[Slot]]:
    found: dict[Slot, list[Slot]] = {slot: [] for link in links for slot in link}
    for start, end in links:
        found[end] += [start] * left
        found[start] += [end] * right
    return found


def _untangled(columns: list[list[Slot]], links: Sequence[tuple[Slot, Slot]]) -> list[list[Slot]]:
    """Sweep back and forth, sorting each column by its neighbours' mean place. The fewest crossings win."""
    place = {slot: (i + 0.5) / len(slots) for slots in columns for i, slot in enumerate(slots)}
    sides = _neighbours(links, left=True, right=False), _neighbours(links, left=False, right=True)

    def crossings(upper: Slot, lower: Slot) -> int:
        pairs = (pair for side in sides for pair in product(side.get(upper, ()), side.get(lower, ())))
        return sum(place[a] > place[b] for a, b in pairs)

    tried = []
    for sweep in range(SWEEPS):
        for slots in reversed(columns) if sweep % 2 else columns:
            beside = sides[sweep % 2]
            pull = {slot: fmean(place[other] for other in beside.get(slot) or [slot]) for slot in slots}
            slots.sort(key=pull.__getitem__)
            place |= {slot: (i + 0.5) / len(slots) for i, slot in enumerate(slots)}
        for slots in columns * SWEEPS:
            for i in range(len(slots) - 1):
                upper, lower = slots[i : i + 2]
                if crossings(lower, upper) < crossings(upper, lower):
                    slots[i : i + 2] = lower, upper
                    place[upper], place[lower] = place[lower], place[upper]
        total = sum(crossings(*pair) for slots in columns for pair in combinations(slots, 2))
        tried.append((total, [list(slots) for slots in columns]))
    return min(tried, key=lambda attempt: attempt[0])[1]


def _levels(
    columns: Sequence[Sequence[Slot]],
    links: Sequence[tuple[Slot, Slot]],
    extents: Mapping[Slot, tuple[float, float]],
) -> dict[Slot, float]:
    """Move each slot as near to the mean level of its neighbours as the others in its column allow."""
    level = dict.fromkeys(extents, 0.0)
    beside = _neighbours(links, left=True, right=True)
    for _ in range(3 * SWEEPS):
        for slots in columns:
            offsets = [0.0]
            for upper, lower in pairwise(slots):
                offsets.append(offsets[-1] + extents[upper][1] + extents[lower][0])
            wanted = [fmean(level[other] for other in beside.get(slot) or [slot]) for slot in slots]
            fitted = _nondecreasing([want - offset for want, offset in zip(wanted, offsets, strict=True)])
            level |= {slot: fit + offset for slot, fit, offset in zip(slots, fitted, offsets, strict=True)}
    return level


def _nondecreasing(values: Sequence[float]) -> list[float]:
    """The nearest nondecreasing sequence in least squares, by pooling adjacent violators."""
    pools: list[list[float]] = []
    for value in values:
        pools.append([value])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [fmean(pool) for pool in pools for _ in pool]
