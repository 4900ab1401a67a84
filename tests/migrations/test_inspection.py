"""An inspection.json of any release opens whole."""

import json
import math
from dataclasses import asdict
from pathlib import Path

import pytest

from rankproof.errors import InputError
from rankproof.inspection import read_inspection

RELEASED = Path(__file__).parents[1] / "stored" / "0.1.0" / "inspection-format-1.json"


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old or (old is None and new == math.inf)  # JSON has no infinity


def test_the_inspection_of_each_release_opens_whole(release):
    stored = json.loads((release / "inspection.json").read_bytes())
    (result,) = read_inspection(release / "inspection.json")
    del stored["format"]
    assert holds(asdict(result), stored)


def test_format_1_opens_whole_and_its_optimum_is_marked():
    stored = json.loads(RELEASED.read_bytes())
    (result,) = read_inspection(RELEASED)
    assert stored.pop("format") == 1
    assert holds(asdict(result), stored)
    assert result.optimum.weights_only


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 3}, "Upgrade rankproof"), ({"loss": {"plain": "low"}}, r"loss\.plain")],
)
def test_a_newer_or_damaged_file_is_named(tmp_path, change, message):
    (tmp_path / "inspection.json").write_text(json.dumps(json.loads(RELEASED.read_bytes()) | change))
    with pytest.raises(InputError, match=message):
        read_inspection(tmp_path / "inspection.json")
