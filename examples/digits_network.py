"""Train three networks on scikit-learn's digits, and ask what dropout does to each.

    python examples/digits_network.py [FOLDER]

The first is linear. The second has dropout before its linear head alone, so the figures are still exact. The
third is the usual classifier, with two dropouts and cross-entropy, and its figures are sampled.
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


def train_exactly(model, inputs, labels, steps):
    """The expected loss has no noise, so a quasi-Newton method works."""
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


def train_as_usual(model, inputs, labels, steps):
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(steps):
        rows = torch.randint(len(inputs), (128,))
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(inputs[rows]), labels[rows]).backward()
        optimizer.step()


def main(folder):
    torch.manual_seed(0)
    pixels, labels = map(torch.from_numpy, load_digits(return_X_y=True))
    pixels = pixels / 16
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / "pixels.npy", pixels)
    np.save(folder / "labels.npy", labels)

    def inspect(name, model, *options):
        save_file(model.state_dict(), weights := folder / f"{name}.safetensors")
        data = ["--inputs", folder / "pixels.npy", "--targets", folder / "labels.npy"]
        command = ["rankproof", "inspect", *map(str, [weights, *options, *data, "--out", folder / name])]
        print("\n$", *command, flush=True)
        subprocess.run([sys.executable, "-m", *command], check=True)

    linear = nn.Sequential(nn.Linear(64, 16), nn.Dropout(0.5), nn.Linear(16, 10)).double()
    train_exactly(linear, pixels, labels, steps=1000)
    inspect("linear", linear, "--keep", 0.5, "--activation", "none")

    head = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Dropout(0.2), nn.Linear(32, 10)).double()
    train_exactly(head, pixels, labels, steps=200)
    inspect("head", head, "--keep", 0.8, "--activation", "relu")

    body = [nn.Linear(64, 64), nn.ReLU(), nn.Dropout(0.5), nn.Linear(64, 32), nn.ReLU(), nn.Dropout(0.2)]
    usual = nn.Sequential(*body, nn.Linear(32, 10)).double()
    train_as_usual(usual, pixels, labels, steps=400)
    inspect("usual", usual, "--keep", "0.5,0.8", "--activation", "relu")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "rankproof-out/digits"))
