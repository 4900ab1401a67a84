import pytest

from rankproof.errors import InputError
from rankproof.io.outputs import write_outputs


def test_own_files_are_replaced_and_stale_ones_pruned(tmp_path):
    write_outputs(tmp_path, {"a.txt": "old", "figures/old.svg": "old"})
    (tmp_path / "figures/theirs.svg").write_text("theirs")
    write_outputs(tmp_path, {"a.txt": b"new", "figures/new.svg": "new"}, prune="figures/")
    assert (tmp_path / "a.txt").read_text() == "new"
    assert sorted(path.name for path in (tmp_path / "figures").iterdir()) == ["new.svg", "theirs.svg"]


def test_an_edited_file_stops_the_whole_write(tmp_path):
    write_outputs(tmp_path, {"a.txt": "ours", "b.txt": "ours"})
    (tmp_path / "b.txt").write_text("edited")
    with pytest.raises(InputError, match=r"b\.txt"):
        write_outputs(tmp_path, {"a.txt": "new", "b.txt": "new"})
    assert [(tmp_path / name).read_text() for name in ("a.txt", "b.txt")] == ["ours", "edited"]


def test_converted_line_ends_are_no_edit(tmp_path):
    write_outputs(tmp_path, {"a.txt": "one\ntwo\n"})
    (tmp_path / "a.txt").write_bytes(b"one\r\ntwo\r\n")
    write_outputs(tmp_path, {"a.txt": "three\n"})
    assert (tmp_path / "a.txt").read_text() == "three\n"
