"""Tables and ratings are split, and their numbers read, by one reader."""

import gzip
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankproof.errors import InputError
from rankproof.io.delimited import choose_separator
from rankproof.io.ratings.files import read_ratings
from rankproof.io.tables.files import TableOptions, read_table

TEXTS = [
    "11 Jan 2024 10:00",
    "12 High Street 3",
    "+44 20 7946 0958",
    "101;202",
    "101;202;303;404",
    "1|2|3",
    "fe80::1",
    "Smith, J",
    "see p. 4, 5 and 6",
]


@given(
    st.sampled_from(",;\t|"),
    st.lists(st.sampled_from(TEXTS), min_size=1, max_size=3),
    st.integers(0, 2),
    st.sampled_from(["", "Our data\n", "Sales, 2024; all shops\n\n"]),
    st.sampled_from(["", "\nSource: ONS, 2024\n"]),
)
def test_the_separator_gives_the_header_and_the_rows_one_width(separator, texts, position, title, note):
    rows = [["the label", "temp max", "wind"]]
    for n, text in enumerate(texts * 3):
        rows.append([f"{n},5" if separator == ";" else f"{n}.5", "60"])
        rows[-1].insert(position, f'"{text}"' if separator in text else text)
    content = title + "".join(separator.join(row) + "\n" for row in rows) + note
    assert choose_separator(content.encode()) == separator


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("11 Jan 2024 10:00,21.5,60\n12 Jan 2024 10:00,,61\n", ","),
        ("30;97;1,5\n30;98;2,5\n", ";"),
        ("Sales, north\n1;2,5\n2;3,5\n", ";"),
        ("Smith, J;1;2\nJones, A;3;4\n", ";"),
        ("30, 97, 1.5\n30, 98, 2\n", ","),
        ("1,\t2,\t3\n4,\t5,\t6\n", ","),
        ("full name,rent\nFlat 12,500\nFlat 13,600\n", ","),
        ("a b c\n1,5 2,5 3,5\n1,5 2,5 3,5\n", " "),
        ("Ann Lee\tApollo 13\nBo Li\tOcean 11\n", "\t"),
    ],
)
def test_other_evidence_settles_a_tie(text, separator):
    assert choose_separator(text.encode()) == separator


@pytest.mark.parametrize("text", ["Flat 12,500\nFlat 13,600\n", "1,5 2,5\n3,5 4,5\n", "1,a;2\n3,b;4\n"])
def test_a_file_that_reads_in_two_ways_is_refused(tmp_path, text):
    (path := tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=r"t\.csv: .* more than one way.*--separator ','"):
        read_table(path)


@pytest.mark.parametrize(
    ("named", "mark"), [("tab", "\t"), (r"\t", "\t"), ("~", "~"), ("||", "||"), (" ", " ")]
)
def test_any_separator_can_be_named(tmp_path, named, mark):
    (path := tmp_path / "t.csv").write_text("1#2#3,5\n1#5#NA\n".replace("#", mark))
    table = read_table(path, TableOptions(separator=named))
    table.write_filled(path, np.full((2, 3), 4.0))
    assert path.read_text() == "1#2#3,5\n1#5#4\n".replace("#", mark)
    assert read_ratings(path, separator=named).values.tolist() == [3.5, 4]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["−1", "2"], [-1, 2]),
        (["(1)", "2-"], [-1, -2]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["0,125", "3,125"], [0.125, 3.125]),
        (["４", "5 €"], [4, 5]),
        (["1\u00a0200", "1e1"], [1200, 10]),
    ],
)
def test_tables_and_ratings_read_numbers_alike(tmp_path, cells, numbers):
    (path := tmp_path / "t.csv").write_text(
        "user;item;rating\n" + "".join(f"u;i;{c}\n" for c in cells), "utf-8"
    )
    assert read_table(path).values.ravel().tolist() == read_ratings(path).values.tolist() == numbers


def test_both_ask_for_a_decimal_mark_that_nothing_proves(tmp_path):
    (path := tmp_path / "t.csv").write_text("user;item;rating\nu;i;1.234\n")
    for read in (read_table, read_ratings):
        with pytest.raises(InputError, match=r"line 2: '1\.234' .* --decimal"):
            read(path)
    assert read_ratings(path, decimal=",").values.tolist() == [1234]


CAPPED = """
import resource, sys, tracemalloc
from pathlib import Path
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)
from rankproof.io.ratings.files import read_ratings
from rankproof.io.tables.files import read_table
tracemalloc.start()
for read, name in (read_ratings, "long"), (read_table, "long"), (read_table, "wide"), (read_table, "titled"):
    try:
        read(Path(sys.argv[1], name))
    except ValueError as error:
        print(error)
print(tracemalloc.get_traced_memory()[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_files_past_a_limit_are_refused_before_they_are_loaded(tmp_path):
    (tmp_path / "long").write_bytes(gzip.compress(b"1,2,3\n" * 10**6) * 42)
    (tmp_path / "wide").write_bytes(gzip.compress(b"1," * 10**6) * 42)
    (tmp_path / "titled").write_bytes(gzip.compress(b"# a note\n" * 150 + (b"1," * 99 + b"1\n") * 210_000, 1))
    printed = subprocess.check_output([sys.executable, "-c", CAPPED, tmp_path], text=True).splitlines()
    assert "the limit is 40,000,000 ratings" in printed[0]
    assert "42,000,000 × 3" in printed[1]
    assert "the limit is 20,000,000" in printed[2]
    assert "210,150 × 100" in printed[3]
    assert int(printed[4]) < 50e6


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/fd")
def test_a_pipe_is_read(tmp_path):
    source, sink = os.pipe()
    os.write(sink, gzip.compress(b"1,2,3\n1,3,4\n"))
    os.close(sink)
    assert read_ratings(tmp_path / f"/dev/fd/{source}").values.tolist() == [3, 4]
    os.close(source)
