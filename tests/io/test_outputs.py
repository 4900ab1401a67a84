import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rankproof.errors import InputError
from rankproof.io.outputs import MANIFEST, write_outputs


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


def run(text):
    return dict.fromkeys(("results.json", "index.html", f"figures/{text}.svg"), text)


def visible(folder):
    paths = (path for pattern in ("[!.]*", "figures/*") for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


@pytest.mark.parametrize(("owner", "name", "count"), [(shutil, "move", 6), (Path, "write_bytes", 3)])
def test_a_write_that_fails_at_any_step_leaves_the_old_files(tmp_path, monkeypatch, owner, name, count):
    write_outputs(tmp_path, run("old"))
    real, failures = getattr(owner, name), []

    def failing(*arguments):
        assert len(set(visible(tmp_path).values())) <= 1  # what a kill would leave
        if failures and failures.pop():
            raise OSError("No space left on device")
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)
    for step in range(count):
        failures[:] = [True] + [False] * step
        with pytest.raises(OSError, match="No space"):
            write_outputs(tmp_path, run("new"), prune="figures/")
        assert visible(tmp_path) == run("old")
    write_outputs(tmp_path, run("new"), prune="figures/")
    assert visible(tmp_path) == run("new")


def test_runs_in_one_folder_take_turns(tmp_path):
    texts = [str(k) for k in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda text: write_outputs(tmp_path, run(text), prune="figures/"), texts))
    assert visible(tmp_path) in map(run, texts)


def test_a_manifest_cannot_have_a_file_outside_its_folder_removed(tmp_path):
    write_outputs(out := tmp_path / "out", run("old"))
    (tmp_path / "thesis").write_text("old")
    manifest = json.loads((out / MANIFEST).read_text())
    manifest["files"]["figures/../../thesis"] = manifest["files"]["index.html"]
    (out / MANIFEST).write_text(json.dumps(manifest))
    write_outputs(out, run("new"), prune="figures/")
    assert (tmp_path / "thesis").exists()
