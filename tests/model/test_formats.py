from dataclasses import dataclass

import pytest

from rankproof.errors import InputError
from rankproof.model.formats import Format


@dataclass
class Sizes:
    sizes: list[int]
    unit: str


SIZES = Format(
    "a list of sizes", 3, Sizes, {1: lambda old: {"sizes": [old["size"]]}, 2: lambda old: old | {"unit": "m"}}
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_old_file_goes_through_each_migration(tmp_path, encoding):
    (tmp_path / "old.json").write_text('{"format": 1,\r\n"size": 4}', encoding=encoding)
    assert SIZES.read(tmp_path / "old.json") == Sizes([4], "m")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Expecting value"),
        ("[]", "no known format"),
        ('{"format": "3"}', "no known format"),
        ('{"format": 0}', "no known format"),
        ('{"format": 1}', "it lacks 'size'"),
        ('{"format": 3, "sizes": [1, null], "unit": "m"}', "sizes.1: "),
        ('{"format": 4}', "Upgrade rankproof"),
        pytest.param("[" * 100_000, "recursion", id="deep"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(text, cause):
    with pytest.raises(InputError, match=f"^mine.json .*{cause}"):
        SIZES.parse(text, "mine.json")
