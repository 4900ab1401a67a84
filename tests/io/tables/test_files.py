import gzip

import numpy as np
import pytest

from rankproof.errors import InputError
from rankproof.io.tables.files import TableOptions, read_table
from rankproof.numerics.completion.tables import input as imputer_input

nan = np.nan
VALUES = [[1200.5, nan, 7], [-3, 4.25, nan], [9, 8, 2.5]]
FILL = 0.75

# Each file holds VALUES. The mark ¤text¤ stands for a gap that is written as `text`.
FILES = {
    "plain": "a,b,c\n1200.5,¤¤,7\n-3,4.25,¤¤\n9,8,2.5\n",
    "no header, no last line end": "1200.5,¤NA¤,7\n-3,4.25,¤?¤\n9,8,2.5",
    "labels and CRLF": "town,a,b,c\r\nKöln,1200.50,¤n/a¤,7\r\n<b>,-3,4.25,¤#N/A¤\r\nx,9,8e0,2.5\r\n",
    "CR and blank rows": "a,b,c\r1200.5,¤nan¤,7\r\r-3,4.25,¤-¤\r  \r9,8,2.5\r,,\r",
    "pandas index": ",0,1,2\n0,1200.5,¤¤,7\n1,-3,4.25,¤¤\n2,9,8,2.5\n",
    "R row names": '"a","b","c"\n"1",1200.5,¤NA¤,7\n"2",-3,4.25,¤NA¤\n"3",9,8,2.5\n',
    "years under a title": "GDP\n\nRows,3\nland,2019,2020,2021\nx,1200.5,¤..¤,7\ny,-3,4.25,¤¤\nz,9,8,2.5\n",
    "ids among the numbers": "a,patient_id,b,c\n1200.5,17,¤¤,7\n-3,2b,4.25,¤¤\n9,5,8,2.5\n",
    "groups and units": ",first,,last\nn,a,b,c\n,kg,-,m\nx,1200.5,¤¤,7\ny,-3,4.25,¤¤\nz,9,8,2.5\n",
    "units that are dashes": "n,a,b,c\n,-,-,-\nx,1200.5,¤¤,7\ny,-3,4.25,¤¤\nz,9,8,2.5\n",
    "totals and notes": "n,a,b,c\nx,1200.5,¤¤,7\ny,-3,4.25,¤¤\nz,9,8,2.5\nTotal,1206.5,,9.5\n\nNote,,,\n",
    "quoted labels": 'n,a,b,c\n"x, ""1""\ny","1,200.5",¤¤,7\n5" disk,(3),4.25,¤¤\nz,9,8,2.5\n',
    "spaces after commas": "a, b, c\n1200.5, ¤¤, 7\n−3, 4.25, ¤?¤\n9, 8, 2.5\n",
    "tabs": "a\tb\tc\t\n1200.5\t¤¤\t7\t\n3-\t4.25\t¤¤\t\n9\t8\t2.5\t\n",
    "aligned by spaces": "1200.5   ¤NA¤    7\n    -3 4.25   ¤NA¤ \n     9    8  2.5\n",
    "decimal commas": "sep=;\na;b;c\n1.200,5;¤¤;7\n-3;4,25;¤¤\n9;8;2,5\n",
    "thousands spaces": "a;b;c\n1\u00a0200,5;¤¤;7\n-3;4,25;¤¤\n9;8;2,5\n",
}


def saved(tmp_path, text, name="table.csv"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path / name


def filled(path, options=None):
    table, out = read_table(path, options), path.with_name("out" + "".join(path.suffixes))
    table.write_filled(out, np.full(table.values.shape, FILL))
    return out.read_bytes()


@pytest.mark.parametrize("form", FILES)
def test_every_form_reads_alike_and_only_its_gaps_change(tmp_path, form):
    path = saved(tmp_path, FILES[form].replace("¤", ""))
    np.testing.assert_array_equal(read_table(path).values, VALUES)
    fill = "0,75" if ";" in FILES[form] else "0.75"
    assert filled(path).decode() == fill.join(FILES[form].split("¤")[::2])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_and_the_packing_come_back(tmp_path, encoding):
    text = "Größe,Höhe\n1.5,{}\n3,4\n"
    path = saved(tmp_path, gzip.compress(text.format("").encode(encoding)), "table.csv.gz")
    assert gzip.decompress(filled(path)) == text.format(FILL).encode(encoding)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\n$5,10 %\n,?\n", "a,b\n$5,10 %\n$0.75,0.75 %\n"),
        ('"a","b"\n"1,5",""\n,"2"\n', '"a","b"\n"1,5","0,75"\n"0,75","2"\n'),
        ("n,a,b\nx,1,2\ny,1\nz,,\n", "n,a,b\nx,1,2\ny,1,0.75\nz,0.75,0.75\n"),
        ("a,notes,b\n1,,\n3,,4\n", "a,notes,b\n1,,0.75\n3,,4\n"),
        ("n,=1+1,b\n@x,-1,\n-y,-$2,4\n", "n,'=1+1,b\n'@x,-1,0.75\n'-y,-$2,4\n"),
    ],
)
def test_fills_follow_the_file_and_formulas_stay_text(tmp_path, text, expected):
    assert filled(saved(tmp_path, text)).decode() == expected


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        ("1,2,3\n2,4,6\n", {}, [[1, 2, 3], [2, 4, 6]]),
        ("label\n1\n0\n", {}, [[1], [0]]),
        (",a\n0,5\n1,6\n", {}, [[5], [6]]),
        ("x,1\ny,2\nz,NA\n", {}, [[1], [2], [nan]]),
        ("0,1,2\n3,4,5\n", {"header": 0}, [[0, 1, 2], [3, 4, 5]]),
        ("7,3\n3,4\n", {"header": 1}, [[3, 4]]),
        ("a;b\n1.234;5\n", {"decimal": ","}, [[1234, 5]]),
        ("a,b\n-999.0,ND\ninf,2\n1,3\n", {"missing": ["-999", "nd", "inf"]}, [[nan, nan], [nan, 2], [1, 3]]),
        ("zip,a,b\n10115,1,2\n", {"keep": ["zip", "3"]}, [[1]]),
    ],
)
def test_guesses_and_the_options_that_replace_them(tmp_path, text, options, values):
    np.testing.assert_array_equal(read_table(saved(tmp_path, text), TableOptions(**options)).values, values)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "is empty"),
        ("a,b\n", {}, "no column of numbers"),
        ("a,b\r\n1,2\r\n3,x\r\n4,5\r\n", {}, r"table.csv, line 3, column 'b': 'x'"),
        ("a,b\n1,2\n3,1_0\n4,5\n", {}, "'1_0' is not a finite number"),
        ("1,2\n3,inf\n", {}, "line 2, column 2: 'inf'"),
        ("a,b\n1,2\n3,4,5\n6,7\n", {}, "line 3 has 3 fields"),
        ("1 2 3\n4 5\n6 7 8\n", {}, "line 2 has 2 fields"),
        ('a,b\n1,2\n"x,3\n4,5\n', {}, "line 3: a quote is not closed"),
        ("a;b\n1.234;5\n", {}, "line 2: '1.234' may have a decimal mark or a thousands mark"),
        ("a,b\n1,2\n", {"keep": ["c"]}, "--keep 'c' is no column"),
        ("a,b\n1,2\n", {"header": 2}, "--header 2"),
        ("a,b\n1,2\n", {"sheet": "x"}, "--sheet needs a workbook"),
    ],
)
def test_bad_files_are_refused_by_place_and_cause(tmp_path, text, options, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(tmp_path, text), TableOptions(**options))


def test_a_table_past_the_limit_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(imputer_input, "MAX_CELLS", 1000)
    with pytest.raises(InputError, match=r"601 × 2 has 1,202 cells and would need about .* GB"):
        read_table(saved(tmp_path, "1,2\n" * 600 + '"never reached'))
