import os
import stat
import sys
import tempfile

import pytest

from rankproof.errors import InputError
from rankproof.io.atomic import replacing, write_text
from rankproof.io.outputs import require_writable

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="modes, links and pipes are POSIX")


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_file_keeps_its_mode_and_is_private_meanwhile(tmp_path, mode):
    (path := tmp_path / "a").touch()
    path.chmod(mode)
    with replacing(path) as temporary:
        temporary.write_text("new")
        assert stat.S_IMODE(temporary.stat().st_mode) == 0o600
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_a_link_stays_a_link(tmp_path, link):
    (target := tmp_path / "a").write_text("old and longer")
    getattr(tmp_path / "b", link)(target)
    write_text(tmp_path / "b", "new")
    assert target.read_text() == "new"
    assert target.samefile(tmp_path / "b")


def test_a_pipe_gets_the_content(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_text(pipe, "new")
        assert reader.read() == "new"
    assert pipe.is_fifo()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a").write_text("old")
    with pytest.raises(UnicodeError):
        write_text(path, "\udc80")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_folder_that_takes_no_file_is_found_before_the_work(tmp_path, monkeypatch):
    def deny(dir):  # a mode would not stop root
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(tempfile, "TemporaryFile", deny)
    with pytest.raises(InputError, match="takes no new file: Permission denied"):
        require_writable(tmp_path / "new", ["a"])
