import gc
import os
import sys

import pytest
from hypothesis import settings

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # as in the commands: a search makes millions of short-lived objects


def pytest_collection_finish():
    gc.freeze()  # no later collection looks through the libraries and the tests themselves


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command line in this process: `cli("list")` gives the exit code and all that was printed."""
    from rankproof.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rankproof", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        return stop.value.code, printed.out + printed.err

    return run


@pytest.fixture(scope="session")
def planted():
    """Biases plus rank 2 plus noise of 0.3 on 80 × 50: training pairs and ratings, test pairs and truth."""
    import numpy as np

    rng = np.random.default_rng(0)
    truth = 3 + 0.4 * rng.normal(size=(80, 1)) + 0.4 * rng.normal(size=50)
    truth += 0.5 * rng.normal(size=(80, 2)) @ rng.normal(size=(2, 50))
    pairs = rng.permutation(np.argwhere(np.isfinite(truth)))
    values = truth[pairs[:, 0], pairs[:, 1]]
    return pairs[:1600], values[:1600] + 0.3 * rng.normal(size=1600), pairs[1600:], values[1600:]


@pytest.fixture(scope="session")
def model(planted):
    from rankproof.numerics import RatingCompleter

    return RatingCompleter().fit(*planted[:2])
