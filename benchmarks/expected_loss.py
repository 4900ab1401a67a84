"""The exact dropout loss against sampling `nn.Dropout` to a standard error of 0.1%, on scikit-learn's digits.

Targets: with widths (64, 256, 256, 10) and drop rate 0.5, at least 20 times faster, in memory that does not
grow with rows × width².
"""

import math
import time
import timeit
from itertools import pairwise

import torch
from sklearn.datasets import load_digits
from torch import nn
from torch.profiler import ProfilerActivity, profile

from rankproof.numerics import expected_dropout_loss

STANDARD_ERROR = 1e-3
PASSES = 300


def network(width):
    layers = [(nn.Dropout(0.5), nn.Linear(*shape)) for shape in pairwise((64, width, width, 10))]
    return nn.Sequential(*[module for pair in layers for module in pair][1:])


@torch.no_grad()
def race(name, model, inputs, targets):
    """A sample is one pass over all rows, which spares sampling the noise of choosing rows."""
    times = timeit.repeat(
        lambda: expected_dropout_loss(model, inputs, targets), timer=time.process_time, number=1, repeat=30
    )
    exact, exact_time = expected_dropout_loss(model, inputs, targets).item(), sorted(times)[len(times) // 2]
    start = time.process_time()
    losses = torch.tensor([(model(inputs) - targets).square().sum(1).mean() for _ in range(PASSES)])
    each = (time.process_time() - start) / PASSES
    needed = math.ceil((losses.std() / exact / STANDARD_ERROR) ** 2)
    print(
        f"{name}: exact {exact:.5f} in {exact_time * 1e3:.1f} ms; {PASSES} passes give {losses.mean():.5f} ± "
        f"{losses.std() / PASSES**0.5:.5f}, so 0.1% needs {needed} passes of {each * 1e3:.1f} ms: "
        f"{needed * each / exact_time:.0f} times faster"
    )


def peak_megabytes(model, inputs, targets):
    """The most that torch's allocator holds at once for the loss and its gradient."""
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as trace:
        expected_dropout_loss(model, inputs, targets).backward()
    changes = [event for event in trace.profiler.kineto_results.events() if event.name() == "[memory]"]
    changes.sort(key=lambda event: event.start_ns())
    return torch.tensor([event.nbytes() for event in changes]).cumsum(0).max().item() / 1e6


def main():
    torch.manual_seed(0)
    torch.set_num_threads(1)
    pixels, labels = map(torch.from_numpy, load_digits(return_X_y=True))
    inputs, targets = pixels.float() / 16, nn.functional.one_hot(labels).float()

    model = network(256)
    race("untrained", model, inputs, targets)
    optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
    for _ in range(200):
        optimizer.zero_grad()
        expected_dropout_loss(model, inputs, targets).backward()
        optimizer.step()
    race("trained", model, inputs, targets)

    for copies, width in ((1, 256), (4, 256), (1, 1024)):
        rows = copies * len(inputs)
        peak = peak_megabytes(network(width), inputs.repeat(copies, 1), targets.repeat(copies, 1))
        print(
            f"{rows} rows, width {width}: peak {peak:.0f} MB; rows × width² is "
            f"{rows * width**2 * 4e-6:.0f} MB"
        )


if __name__ == "__main__":
    main()
