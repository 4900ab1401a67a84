"""Finding and downloading rating sets. Downloads go to a server on loopback, and the ratings are made up."""

import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rankproof.errors import InputError
from rankproof.io import datasets

CONTENT = b"7\t9\t4\t0\n8\t9\t2\t0\n"


def archive(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as serving:
        serving.status, serving.requests = 200, 0
        serving.body = archive({"ml-100k/README": b"", "ml-100k/u.data": CONTENT})
        url = f"http://127.0.0.1:{serving.server_port}/ml-100k.zip"
        local = replace(datasets.DATASETS["ml-100k"], url=url, sha256=hashlib.sha256(CONTENT).hexdigest())
        monkeypatch.setattr(datasets, "DATASETS", {"ml-100k": local})
        monkeypatch.setattr(datasets.pooch, "os_cache", lambda _: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=serving.serve_forever, args=(0.01,), daemon=True).start()
        yield serving
        serving.shutdown()


def test_a_download_is_kept_and_fetched_again_only_if_damaged(server):
    path = datasets.locate("ml-100k")
    assert (path.read_bytes(), datasets.locate("ml-100k"), server.requests) == (CONTENT, path, 1)
    path.write_bytes(CONTENT[:5])
    assert (datasets.locate("ml-100k").read_bytes(), server.requests) == (CONTENT, 2)


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (200, archive({"u.data": CONTENT + b"9\t9\t5\t0\n"}), "has the SHA-256"),
        (200, archive({"other.txt": CONTENT}), "holds no file u.data"),
        (200, archive({"u.data": CONTENT})[:-30], "not a whole zip archive"),
        (200, b"<html>Sign in</html>", "not a whole zip archive"),
        (404, b"", "could not be downloaded.*--data-dir"),
    ],
    ids=["altered", "other file", "cut short", "web page", "gone"],
)
def test_a_bad_download_is_named_and_not_kept(server, tmp_path, status, body, message):
    server.status, server.body = status, body
    with pytest.raises(InputError, match=message):
        datasets.locate("ml-100k")
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("place", ["ml-100k/u.data", "u.data", "ml-100k/u.data.gz"])
def test_a_users_copy_is_used_where_it_lies(server, tmp_path, place):
    (tmp_path / place).parent.mkdir(exist_ok=True)
    (tmp_path / place).touch()
    assert (datasets.locate("ml-100k", tmp_path), server.requests) == (tmp_path / place, 0)


def test_a_users_archive_is_unpacked(server, tmp_path):
    (tmp_path / "ml-100k.zip").write_bytes(server.body)
    assert (datasets.locate("ml-100k", tmp_path).read_bytes(), server.requests) == (CONTENT, 0)


def test_a_folder_without_the_set_starts_no_download(server, tmp_path):
    with pytest.raises(datasets.MissingDataset, match=r"expected ml-100k/u\.data"):
        datasets.locate("ml-100k", tmp_path)
    with pytest.raises(InputError, match="is not a folder"):
        datasets.locate("ml-100k", tmp_path / "absent")
    assert server.requests == 0
