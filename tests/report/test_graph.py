import random
import re
from itertools import combinations

import pytest

from rankproof.report import lettering
from rankproof.report.column import column_graph
from rankproof.report.findings import Findings
from rankproof.report.graph import INSET, LETTERS, dependency_graph
from rankproof.report.layout import arrange
from rankproof.results import Results


def graph_of(results, draw=dependency_graph):
    findings = Findings(results)
    return draw(findings.groups[0], findings.by_id)


def ends(path, graph):
    """The ids of the boxes that a path's two ends touch."""
    points = []
    for command, numbers in re.findall(r"([MCHQVh])([-\d ]+)", path):
        values = [int(number) for number in numbers.split()]
        x, y = points[-1] if points else (0, 0)
        moved = {"H": (values[0], y), "V": (x, values[0]), "h": (x + values[0], y)}
        points.append(moved.get(command, tuple(values[-2:])))
    return tuple(
        box.claim.id
        for x, y in (points[0], points[-1])
        for box in graph.boxes
        if box.x <= x <= box.x + box.width and box.y <= y <= box.y + box.height + 1
    )


def test_implied_arrows_are_left_out_and_repairs_point_at_the_repair(papers):
    graph = graph_of(papers)
    assert {ends(path, graph) for path in graph.uses} == {
        ("dropout.lemma", "dropout.theorem"),
        ("dropout.theorem", "dropout.ours"),
        ("dropout.lemma", "dropout.step.printed"),
    }
    assert {ends(path, graph) for path in graph.repairs} == {
        ("dropout.lemma.printed", "dropout.lemma"),
        ("dropout.step.printed", "dropout.theorem"),
    }


def test_unlinked_claims_need_no_graph(claim_result):
    assert graph_of(Results(0, [claim_result("a"), claim_result("b", repair="elsewhere")])) is None


def test_crossings_are_undone():
    edges = [("a", "z"), ("b", "y"), ("c", "x"), ("b", "z"), ("c", "y")]
    top = arrange(dict.fromkeys("abcxyz", 30), edges, port=15).top
    assert all((top[a] - top[c]) * (top[b] - top[d]) >= 0 for (a, b), (c, d) in combinations(edges, 2))


@pytest.mark.parametrize("draw", [dependency_graph, column_graph])
@pytest.mark.parametrize("seed", range(25))
def test_any_links_give_separate_boxes_and_true_arrows(claim_result, seed, draw):
    """Repairs may form chains and cycles, and may use what they repair."""
    rng = random.Random(seed)
    ids = [f"c{i}" + rng.choice([".part", "MMMM"]) * rng.randrange(6) for i in range(rng.randrange(3, 18))]
    uses = {id: tuple(rng.sample(ids[:i], min(i, rng.randrange(3)))) for i, id in enumerate(ids)}
    repairs = {id: rng.choice(ids) for id in ids if rng.random() < 0.4} | {ids[0]: ids[1]}
    graph = graph_of(
        Results(0, [claim_result(id, uses=uses[id], repair=repairs.get(id)) for id in ids]), draw
    )

    assert sorted("".join(box.lines) for box in graph.boxes) == sorted(ids)
    for box in graph.boxes:
        assert max(lettering.width(line, LETTERS) for line in box.lines) <= box.width - 2 * INSET
        assert 0 <= box.x <= graph.width - box.width
        assert 0 <= box.y <= graph.height - box.height
    for a, b in combinations(graph.boxes, 2):
        assert max(a.x - b.x - b.width, b.x - a.x - a.width, a.y - b.y - b.height, b.y - a.y - a.height) > 0
    assert {ends(path, graph) for path in graph.uses} <= {(used, id) for id in ids for used in uses[id]}
    assert {ends(path, graph) for path in graph.repairs} == {(a, b) for a, b in repairs.items() if a != b}
