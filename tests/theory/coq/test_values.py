"""The values that Coq proves of its definitions are those that `numerics` computes."""

import ast
import re
from fractions import Fraction

import numpy as np
import pytest

from rankproof.checks.coq import FOLDER
from rankproof.numerics import dropout_regularizer, effective_regularization, sub_regularizers
from rankproof.numerics.dropout.oracles import enumerated_loss, subset_terms
from rankproof.numerics.spwnn import dynamics
from rankproof.numerics.spwnn.pacing import Linear, Mixture
from rankproof.numerics.spwnn.spectrum import Spwnn


def read(file):
    """A file's matrices of integers, and the rational numbers that end its definitions and examples."""
    text = (FOLDER / file).read_text(encoding="utf-8")
    matrices = {
        name: np.array(ast.literal_eval(rows.replace("::", "").replace(";", ",")), dtype=object)
        for name, rows in re.findall(r"^Definition (\w+) .*:= mx \d+ \d+ (\[.*\])\.$", text, re.MULTILINE)
    }
    ends = re.findall(r"^(?:Definition |Example value_)(\w+) .*= ([-\d%:R/ ]+)\.$", text, re.MULTILINE)
    numbers = {name: Fraction(re.sub("%:R| ", "", number)) for name, number in ends}
    assert set(re.findall(r"Example value_(\w+)", text)) <= set(numbers)
    return matrices, numbers


def test_the_dropout_papers_definitions():
    given, values = read("dropout/Values.v")
    keep, weights = values.pop("keep"), [given[f"W{i}"] for i in (1, 2, 3)]
    inputs, targets = (np.hstack([given[f"{name}1"], given[f"{name}2"]]).T for name in "xy")
    cov = inputs.T @ inputs * Fraction(1, 2)
    subsets, sigma = subset_terms(weights, cov), np.linalg.svdvals(given["target"].astype(float))
    assert values == {
        "nuclear": pytest.approx(sigma.sum()),
        "spectral": pytest.approx(sigma[0]),
        "nu": effective_regularization([3, 2], keep=keep),
        "loss": enumerated_loss(weights, inputs, targets, keep=1),
        "dropout_loss": enumerated_loss(weights, inputs, targets, keep=keep),
        "subset_1": subsets[1,],
        "subset_2": subsets[2,],
        "subset_1_2": subsets[1, 2],
        "order_1": sub_regularizers(weights, cov, keep=keep)[0],
        "regularizer": dropout_regularizer(weights, cov, keep=keep),
    }


def test_the_spwnn_papers_definitions():
    given, values = read("spwnn/Values.v")
    sigma = np.linalg.svdvals(read("dropout/Values.v")[0]["target"].astype(float))
    q = dynamics.preconditioner([given["M1"], given["M2"]], [given["S1"], given["S2"]])
    penalty = Spwnn(p=0.5, threshold=0.25)
    computed = {
        "linear_weight": Linear().weight(1, 4),
        "linear_penalty": Linear().regularizer(0.5, 4),
        "mixture_weight": Mixture(gamma=2).weight(4, 3),
        "mixture_penalty": Mixture(gamma=2).regularizer(0.5, 3),
        "cost": penalty.costs(sigma)[1],
        "penalty": penalty.value(sigma) - 2 * penalty.threshold,  # the value leaves out the constant g(1, λ)
        "gain": dynamics.gain(np.array(9.0), depth=4),
        "q_0_1": q[0, 1],
        "q_1_3": q[1, 3],
    }
    assert {name: float(value) for name, value in values.items()} == pytest.approx(computed, rel=1e-12)
