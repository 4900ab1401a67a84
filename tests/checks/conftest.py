import pytest

from rankproof.checks.base import Context


@pytest.fixture
def tell_apart():
    """Asserts of a check that is true at k = 1 and false at k = 1.1 that it finds out which."""

    def run(check_at):
        assert check_at(1).run(Context()).outcome == "passed"
        evidence = check_at(1.1).run(Context())
        assert evidence.outcome == "violated"
        check_at(1.1).recompute(evidence.witnesses[0], violated=True)

    return run
