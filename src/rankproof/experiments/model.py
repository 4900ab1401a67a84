"""An experiment is a grid of cells. A finished cell is a run, and tables and figures derive from runs."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from rankproof.figures import Figure
from rankproof.model.reproductions import Reproduction

from .names import home_of, name_of

Setting = str | int | float | bool | None


@dataclass(frozen=True)
class Cell:
    """One call ``function(**settings, seed=seed)``, which returns a small mapping of JSON data.

    The function is defined at the top level of a module. It also gets `device`, `data_dir` and `inputs` if
    it names them, and raises an `ArithmeticError` to say that training diverged.
    """

    function: Callable[..., Mapping[str, Any]]
    settings: Mapping[str, Setting]
    seed: int = 0
    seconds: float = 1.0  # a rough cost, which weights the estimate of the time left
    quick: bool = False  # part of the slice that runs by default
    optional: bool = False  # may stay unrun in a published experiment
    inputs: str = ""  # digest of the data files that the function reads

    @property
    def function_name(self) -> str:
        """The name under which its runs are stored."""
        return name_of(self.function)

    @property
    def identity(self) -> str:
        return _identity(self.function_name, self.settings, self.seed)

    @property
    def label(self) -> str:
        return " ".join(f"{name}={value}" for name, value in {**self.settings, "seed": self.seed}.items())


@dataclass(frozen=True)
class SameStart:
    """Later code that was found to take a run's first steps, bit for bit. The run was not repeated."""

    code: str
    commit: str
    steps: int


@dataclass(frozen=True)
class Run:
    """What a cell gave, and the code that gave it. ``run[name]`` looks in the settings, then the result."""

    function: str
    settings: Mapping[str, Setting]
    seed: int
    result: Mapping[str, Any] = field(default_factory=dict)
    status: Literal["ok", "diverged"] = "ok"
    note: str = ""  # why it diverged
    seconds: float = 0.0  # of processor time
    code: str = ""  # see `provenance.fingerprint`
    commit: str = ""
    inputs: str = ""
    device: str = "cpu"
    finished: str = ""  # ISO 8601, in UTC
    same_start: SameStart | None = None

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def identity(self) -> str:
        return _identity(self.function, self.settings, self.seed)

    def __getitem__(self, name: str) -> Any:
        return self.settings[name] if name in self.settings else self.result[name]

    def get(self, name: str, default: Any = None) -> Any:
        return {**self.result, **self.settings}.get(name, default)

    def cell(self) -> Cell:
        """The cell that repeats this run with today's code."""
        if ":" in self.function:
            raise ValueError(f"{self.function} is not one of rankproof's experiments")
        module, name = home_of(self.function)
        return Cell(getattr(import_module(module), name), self.settings, self.seed, inputs=self.inputs)


@dataclass(frozen=True)
class Experiment:
    """A grid of cells and the views of their runs.

    Attributes:
        name: What ``rankproof reproduce`` calls it.
        title: Where it stands in its paper.
        summary: A sentence or two for the index of outputs.
        grid: All the cells under a protocol, the most important first.
        views: File stem → figure, for any non-empty set of runs. A `Table` becomes CSV, the others SVG.
        protocols: The first is the default.
        prepare: Finds the data of the chosen cells before any of them runs, given ``--data-dir``, and returns
            the cells with their `inputs` set. It may leave out optional cells whose data are missing.
        compare: Sets the shipped runs beside the published table, for the report of ``rankproof verify``.
    """

    name: str
    title: str
    summary: str
    grid: Callable[[str], Iterable[Cell]]
    views: Callable[[Sequence[Run]], Mapping[str, Figure]]
    protocols: tuple[str, ...] = ("default",)
    prepare: Callable[[Sequence[Cell], Path | None], list[Cell]] | None = None
    compare: Callable[[Sequence[Run]], Reproduction] | None = None


def _identity(function: str, settings: Mapping[str, Setting], seed: int) -> str:
    return json.dumps([function, dict(settings), seed], sort_keys=True)
