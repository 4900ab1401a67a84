"""Which cells of a grid a command means."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from rankproof.errors import InputError

from .model import Cell, Experiment, Setting


@dataclass(frozen=True)
class Selection:
    """Filters on settings, as typed. With no filter, the quick slice, unless `whole` asks for every cell."""

    filters: Mapping[str, Sequence[str]] = field(default_factory=dict)
    seeds: Sequence[int] = ()
    protocol: str | None = None
    whole: bool = False

    def cells(self, experiment: Experiment) -> list[Cell]:
        protocol = self.protocol or experiment.protocols[0]
        if protocol not in experiment.protocols:
            choices = ", ".join(experiment.protocols)
            raise InputError(f"{experiment.name} has no protocol {protocol!r}; choose from {choices}")
        grid = list(experiment.grid(protocol))
        for name, values in self.filters.items():
            _require_known(experiment.name, grid, name, values)
        if self.filters:
            cells = [cell for cell in grid if self._admits(cell)]
        else:
            cells = grid if self.whole else [cell for cell in grid if cell.quick] or grid
        if not cells:
            wanted = " and ".join(f"{name} {' or '.join(values)}" for name, values in self.filters.items())
            raise InputError(f"no cell of {experiment.name} has {wanted} together")
        if self.seeds:
            cells = [replace(cell, seed=seed) for cell in cells for seed in self.seeds]
        return list({cell.identity: cell for cell in cells}.values())

    def _admits(self, cell: Cell) -> bool:
        return all(
            name in cell.settings and any(_means(typed, cell.settings[name]) for typed in values)
            for name, values in self.filters.items()
        )


def _require_known(experiment: str, grid: Sequence[Cell], name: str, values: Sequence[str]) -> None:
    known = list(dict.fromkeys(cell.settings[name] for cell in grid if name in cell.settings))
    if not known:
        names = ", ".join(dict.fromkeys(setting for cell in grid for setting in cell.settings))
        raise InputError(f"{experiment} has no setting {name!r} to filter by; it has {names}")
    for typed in values:
        if not any(_means(typed, value) for value in known):
            raise InputError(
                f"{experiment} has no {name} {typed!r}; choose from {', '.join(map(str, known))}"
            )


def _means(typed: str, value: Setting) -> bool:
    """Whether text from the command line names this value: 1e-5 names 0.00001, and SPWNN names spwnn."""
    try:
        return float(typed) == value or typed == value
    except ValueError:
        return typed.casefold() == str(value).casefold()
