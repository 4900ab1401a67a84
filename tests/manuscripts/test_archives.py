"""The archives of Overleaf and arXiv."""

import gzip
import io
import tarfile
import zipfile

import pytest

from rankproof.errors import InputError
from rankproof.manuscripts.outline import read_outline

DOCUMENT = "\\documentclass{article}\n\\begin{document} %s \\end{document}"
SOURCES = {
    "draft/figure.tex": r"\documentclass{standalone}",
    "draft/z.tex": DOCUMENT % r"\usepackage{mine} \input{parts/a}",
    "draft/mine.sty": r"\def\q{a}",
    "draft/parts/a.tex": "Hölder\n\\[ \\q = b \\]".encode("cp1252"),
    "draft/plot.png": b"\x89PNG",
    "__MACOSX/draft/._z.tex": b"\0\5",
}


def contents(files):
    return {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents(files).items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, mode="w:gz", link=None):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for name, content in contents(files).items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        if link:
            member = tarfile.TarInfo("link.tex")
            member.type, member.linkname = tarfile.SYMTYPE, str(link)
            archive.addfile(member)
    return buffer.getvalue()


def steps(found):
    return [(str(step.place), step.formula) for step in found.steps]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.zip", zipped(SOURCES)), ("a.tar.gz", tarred(SOURCES)), ("2401.00001", tarred(SOURCES, "w"))],
    ids=["zip", "tar.gz", "tar"],
)
def test_an_archive_is_read_where_it_is(outline, tmp_path, name, content):
    found = outline(content, name=name)
    assert (steps(found), found.files[0], found.problems) == ([("parts/a.tex:2", "a = b")], "z.tex", ())
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_paper_of_one_file_is_only_gzipped(outline):
    assert steps(outline(gzip.compress(b"$$ a = b $$"), name="2401.00001.gz")) == [
        ("2401.00001.tex:1", "a = b")
    ]


@pytest.mark.parametrize(
    ("more", "main"),
    [
        ({}, "long.tex"),
        ({"main.tex": DOCUMENT}, "main.tex"),
        ({"00README.XXX": "short.tex toplevelfile"}, "short.tex"),
        ({"00README.json": '{"sources": [{"usage": "toplevel", "filename": "short.tex"}]}'}, "short.tex"),
    ],
)
def test_of_several_documents_the_likeliest_is_read_and_the_others_are_named(outline, more, main):
    files = {
        "short.tex": DOCUMENT % ("a " * 20),
        "long.tex": DOCUMENT % r"\input{body}",
        "body.tex": "a" * 99,
    }
    found = outline(zipped(files | more), name="a.zip")
    assert (found.files[0], "as in a.zip/" in found.problems[0].message) == (main, True)


def test_a_document_in_an_archive_can_be_named(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"main.tex": DOCUMENT, "b/more.tex": DOCUMENT % "$$ a = b $$"}))
    assert steps(read_outline(tmp_path / "a.zip/b/more.tex")) == [("more.tex:2", "a = b")]
    with pytest.raises(InputError, match=r"holds no gone\.tex"):
        read_outline(tmp_path / "a.zip/gone.tex")


def test_nothing_outside_an_archive_is_read(outline, tmp_path):
    (outside := tmp_path / "outside.tex").write_text("$$ a = b $$")
    main = DOCUMENT % rf"\input{{../outside}} \input{{{outside}}} \input{{link}}"
    found = outline(tarred({"main.tex": main, "../outside.tex": "$$ c = g $$"}, link=outside), name="a.tgz")
    assert (steps(found), len(found.problems), outside.read_text()) == ([], 3, "$$ a = b $$")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped(SOURCES)[:-40], "damaged"),
        (tarred(SOURCES)[:-60], "damaged"),
        (zipped({"a.png": "a"}), "holds no LaTeX"),
        (zipped({"main.tex": "a" * 6_000_000}), "5 MB"),
        (zipped({"main.tex": DOCUMENT % r"\input{a}", "a.tex": "a" * 6_000_000}), "5 MB"),
        (gzip.compress(b"a" * 6_000_000), "5 MB"),
        (zipped({f"{k}.tex": "a" * 4_000_000 for k in range(13)}), "limit of 50 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_too_large_archive_is_refused(outline, content, cause):
    with pytest.raises(InputError, match=cause):
        outline(content, name="sources")


def test_names_are_matched_as_a_mac_matches_them(tmp_path):
    files = {
        "main.tex": DOCUMENT % "\\input{th\u00e9orie} \\input{Intro}",
        "the\u0301orie.tex": r"\[ a = b \]",
        "intro.tex": r"\[ c = d \]",
    }
    (tmp_path / "paper.zip").write_bytes(zipped(files))
    assert [step.left for step in read_outline(tmp_path / "paper.zip").steps] == ["a", "c"]
