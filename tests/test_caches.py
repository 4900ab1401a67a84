"""Values that are kept from run to run."""

import pytest

from rankproof.caches import Kept


def test_a_value_is_kept_for_the_same_code_only(tmp_path):
    first = Kept(path := tmp_path / "new" / "cache.json", ["rankproof.typeset"])
    first.put("a", [1])
    first.save()
    assert (Kept(path, ["rankproof.typeset"]).get("a"), Kept(path, ["rankproof.io"]).get("a")) == ([1], None)


@pytest.mark.parametrize("content", ["", "[1]", '{"a": '])
def test_a_file_that_is_damaged_or_cannot_be_written_stops_nothing(tmp_path, content):
    (path := tmp_path / "cache.json").write_text(content)
    for kept in (Kept(path, []), Kept(path / "below.json", [])):
        kept.put("a", 1)
        kept.save()
        assert (kept.get("a"), kept.get("b")) == (1, None)
