import numpy as np
import pytest
import torch

from rankproof.inspection import read_inspection


@pytest.fixture
def inspect(cli, tmp_path, monkeypatch):
    """Run the command in an empty folder on a state dict or a path: the results, and what was printed."""
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)

    def run(weights, *options, x=None, y=None, refused=False):
        if isinstance(weights, dict):
            torch.save(weights, "w.pt")
            weights = "w.pt"
        for option, rows in (("inputs", x), ("targets", y)):
            if rows is not None:
                np.save(f"{option}.npy", rows)
                options += (f"--{option}", f"{option}.npy")
        code, printed = cli("inspect", weights, *options, "--out", "out")
        assert code == 2 * refused, printed
        return printed if refused else (*read_inspection("out/inspection.json"), printed)

    return run


@pytest.fixture
def near_sampled():
    """Whether a figure is within four standard errors of its mean over passes of a model in train()."""

    @torch.no_grad()
    def near(figure, model, x, measure, error=0.0, passes=1500):
        draws = measure(model.train()(x.expand(passes, -1, -1))).double().mean(1)
        margin = 4 * np.hypot(draws.std().item() / passes**0.5, error)
        assert margin < 0.1 * abs(figure), "the sample is too small to tell"
        return abs(draws.mean().item() - figure) < margin

    return near
