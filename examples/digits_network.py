"""Train two networks on scikit-learn's digits with the exact dropout loss, and inspect them.

    python examples/digits_network.py [FOLDER]

The first is linear throughout, as the paper assumes. The second has a ReLU body and a linear head.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from sklearn.datasets import load_digits
from torch import nn

from rankproof.numerics import expected_dropout_loss


def train(model, inputs, labels, steps):
    """The loss has no noise, so a quasi-Newton method works."""
    targets = nn.functional.one_hot(labels)
    optimizer = torch.optim.LBFGS(
        model.parameters(), max_iter=steps, history_size=10, line_search_fn="strong_wolfe"
    )

    def closure():
        optimizer.zero_grad()
        loss = expected_dropout_loss(model, inputs, targets)
        loss.backward()
        return loss

    optimizer.step(closure)


def inspect(*arguments):
    command = ["rankproof", "inspect", *map(str, arguments)]
    print("\n$", *command, flush=True)
    subprocess.run([sys.executable, "-m", *command], check=True)


def main(folder):
    torch.manual_seed(0)
    pixels, labels = map(torch.from_numpy, load_digits(return_X_y=True))
    pixels = pixels / 16
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / "pixels.npy", pixels)
    np.save(folder / "labels.npy", labels)

    linear = nn.Sequential(nn.Linear(64, 16, bias=False), nn.Dropout(0.5), nn.Linear(16, 10, bias=False))
    train(linear.double(), pixels, labels, steps=1000)
    save_file(linear.state_dict(), folder / "linear.safetensors")
    inspect(
        folder / "linear.safetensors",
        *("--keep", 0.5, "--inputs", folder / "pixels.npy", "--targets", folder / "labels.npy"),
        *("--out", folder / "linear"),
    )

    usual = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 32), nn.Dropout(0.2), nn.Linear(32, 10))
    train(usual.double(), pixels, labels, steps=200)
    torch.save(usual.state_dict(), folder / "relu.pt")
    np.save(folder / "features.npy", usual[:2](pixels).detach())
    inspect(
        folder / "relu.pt",
        *("--keep", 0.8, "--inputs", folder / "features.npy", "--targets", folder / "labels.npy"),
        *("--from-layer", 2, "--out", folder / "head"),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "rankproof-out/digits"))
