"""Operators that need a set, a table or a binder around them, as they stand in benchmarks/steps.txt."""

import contextlib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from flint import ctx

from rankproof.refuting.draws import draw
from rankproof.refuting.floats import TooLarge
from rankproof.refuting.space import Point, Space
from rankproof.refuting.witnesses import floats
from rankproof.theory.exact import enclosures
from rankproof.theory.exact.evaluation import Exact
from rankproof.theory.exact.trials import trials
from rankproof.theory.notation import Statement
from rankproof.theory.operators import Relation

LINES = (Path(__file__).parents[3] / "benchmarks" / "steps.txt").read_text().splitlines()


@cache
def read(line):
    formula, *given = line[6:].split(" ;; ")
    return Statement(formula, given)


def compared(proposition):
    """How many values of its terms were had both ways."""
    space, rng, count = Space(proposition), np.random.default_rng(0), 0
    terms = [side for link in proposition.conclusions if isinstance(link, Relation) for side in link.args]
    for sizes in space.sizes(rng, 3)[-1:]:
        free = draw(space.plan.free, sizes, 32, rng, small=True)
        at = space.at(sizes, free)
        for k in np.flatnonzero(space.admitted(at) & np.isfinite(space.worst(at)))[:3]:
            with contextlib.suppress(enclosures.Undefined, enclosures.Unclear, TooLarge):
                exact = Exact(space.case(Point(sizes, {term: value[k] for term, value in free.items()})))
                for term in terms:
                    np.testing.assert_allclose(
                        at.full(at(term))[k], floats(exact(term)), rtol=1e-5, atol=1e-5, err_msg=repr(term)
                    )
                    count += 1
    return count


@np.errstate(all="ignore")
def test_exact_values_are_the_values_in_floating_point():
    reached = set()
    for line in LINES:
        with ctx.workprec(enclosures.PRECISION), contextlib.suppress(TooLarge):
            reached |= {line for trial in trials(read(line)) if compared(trial.proposition)}
    assert len(reached) >= 0.8 * len(LINES)


@pytest.mark.parametrize("line", [line for line in LINES if line.startswith("open")])
def test_a_step_that_is_not_proved_reads_back_as_it_is_typeset(line):
    assert Statement(read(line).latex, read(line).given) == read(line)
