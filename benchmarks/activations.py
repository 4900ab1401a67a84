"""How often `rankproof inspect` notices activations that it was not told of, and how often it cries wolf.

    python benchmarks/activations.py

Small networks are trained with dropout on half of each data set, and inspected on either half. Their layers
are named fc1, fc2, …, so that only the data can show what lies between them.
"""

import tempfile
from collections import Counter
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import torch
from sklearn import datasets
from torch import nn

from rankproof.errors import InputError
from rankproof.inspection.inspection import inspect_files


def problems():
    for load in (datasets.load_digits, datasets.load_wine, datasets.load_breast_cancer):
        x, labels = load(return_X_y=True)
        yield from ((x, np.eye(labels.max() + 1)[labels], entropy) for entropy in (True, False))
    for x, y in (datasets.load_diabetes(return_X_y=True), datasets.make_friedman1(600, random_state=0)):
        yield x, (y[:, None] - y.mean()) / y.std(), False


def trained(x, y, entropy, activation, depth):
    model = nn.Sequential()
    for inputs, outputs in pairwise([x.shape[1], *[32] * depth, y.shape[1]]):
        model.extend([activation(), nn.Dropout(0.2)] * bool(model) + [nn.Linear(inputs, outputs).double()])
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(300):
        rows = torch.randint(len(x), (64,))
        optimizer.zero_grad()
        (nn.functional.cross_entropy if entropy else nn.functional.mse_loss)(
            model(x[rows]), y[rows]
        ).backward()
        optimizer.step()
    return model.eval()


def main(folder):
    torch.manual_seed(0)
    counts, misses = Counter(), []
    activations = (nn.Identity, nn.ReLU, nn.Tanh, nn.Mish)
    for (x, y, entropy), activation, depth in product(problems(), activations, (1, 2)):
        x, y = torch.tensor((x - x.mean(0)) / np.maximum(x.std(0), 1e-9)), torch.tensor(y)
        model = trained(x[::2], y[::2], entropy, activation, depth)
        state = {
            f"fc{i}.{key}": t
            for i, layer in enumerate(model[::3], 1)
            for key, t in layer.state_dict().items()
        }
        torch.save(state, folder / "w.pt")
        for half in (slice(0, None, 2), slice(1, None, 2)):
            np.save(folder / "x.npy", x[half])
            np.save(folder / "y.npy", y[half])
            kind = "linear" if activation is nn.Identity else "with activations"
            counts[kind] += 1
            try:
                found = inspect_files(
                    folder / "w.pt", keep=0.8, inputs=folder / "x.npy", targets=folder / "y.npy"
                )
            except InputError:
                counts[f"{kind}, refused"] += 1
                continue
            if activation is not nn.Identity:
                outputs, analysis = model(x[half]).detach(), found.analysis
                if analysis.logits:
                    ratio = analysis.classes.cross_entropy / nn.functional.cross_entropy(outputs, y[half])
                else:
                    ratio = analysis.loss.plain / (outputs - y[half]).square().sum(1).mean()
                misses.append(float(ratio))
                print(tuple(x.shape), entropy, activation.__name__, depth, half.start, round(misses[-1], 2))
    print(dict(counts))
    print(
        f"Where activations passed, the loss as read over the true one: {np.percentile(misses, [0, 50, 100])}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
