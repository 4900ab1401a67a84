import numpy as np
import pytest

from rankproof.errors import InputError
from rankproof.io.tables.files import TableOptions, read_table


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, **options):
        (tmp_path / "t.csv").write_text(text)
        return read_table(tmp_path / "t.csv", TableOptions(**options))

    return save_and_read


def with_column(name, cell):
    """Sixteen rows, with a gap in the first column."""
    return f"{name},a,b\n" + "".join(
        f"{'' if n == 5 else cell(n)},{n * 7 % 5}.5,{n % 3}\n" for n in range(16)
    )


def shuffled(n):
    return 1000 + n * 37 % 16


@pytest.mark.parametrize(
    ("name", "cell", "why"),
    [
        *(
            (name, shuffled, "ids")
            for name in ("customer_id", "OrderNo", "ID_Kunde", "userid", "zip", "patient")
        ),
        ("phone number", shuffled, "ids"),
        ("shipped", lambda n: 20240301 + n * 7 % 20, "dates"),
        ("period", lambda n: 202401 + n % 12, "dates"),
        ("created_at", lambda n: 1_700_000_000 + shuffled(n), "dates"),
        ("order date", lambda n: 45366.25 + n, "dates"),
        ("when", lambda n: 45366.25 + n, "dates"),
        ("birth year", lambda n: shuffled(n) + 970, "years"),
        ("area", lambda n: f"0{shuffled(n)}", "leading zeros"),
        ("ticket nº", lambda n: 1001 + n, "serial numbers"),
        ("Beleg", lambda n: 1001 + n * n, "serial numbers"),
        ("visit", lambda n: f"{1 + n * 7 % 20}032024", "dates"),
        ("month", lambda n: f"{2020 + n // 12}.{n % 12 + 1:02}", "dates"),
        ("contact", lambda n: f"+4479{shuffled(n) % 3}0000123", "phone numbers"),
        ("Kundennr.", lambda n: 1000 + n % 3, "ids"),
        ("Vorgang", lambda n: 10007 + n * 48271 % 89989, "likely ids"),
        ("badge", shuffled, "likely ids"),
        ("where", lambda n: (10115, 80331, 20095, 50667)[n % 4], "codes"),
        ("where", lambda n: 10007 + n % 10 * 48271 % 89989 + n % 10 % 3, "codes"),
        ("sales region", lambda n: 1 + n % 4, "codes"),
        ("smokes", lambda n: "1" * (n % 4 == 0), "ticks"),
    ],
)
def test_numbers_that_measure_nothing_are_left_unless_asked_for(read, name, cell, why):
    table = read(with_column(name, cell))
    assert table.columns == ["a", "b"]
    assert why in table.left[0][1]
    assert read(with_column(name, cell), fill=[name]).columns == [name, "a", "b"]


@pytest.mark.parametrize(
    "name", ["acid", "paid", "NO", "orders", "number of rooms", "sales to date", "years"]
)
def test_measurements_with_like_names_are_filled(read, name):
    assert read(with_column(name, lambda n: shuffled(n) // 2)).columns == [name, "a", "b"]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("annual salary", lambda n: 10007 + n * 48271 % 89989),
        ("x", lambda n: 20000 + 9000 * (n * 7 % 5) + 37 * n),
        ("dose", lambda n: 250 * (1 + n % 4)),
        ("price", lambda n: (199, 249, 549, 1299)[n % 4]),
        ("x", lambda n: 100 * (101 + n * 271 % 887)),
    ],
)
def test_amounts_are_filled_whether_or_not_they_repeat(read, name, cell):
    assert read(with_column(name, cell)).columns == [name, "a", "b"]


def test_a_shorter_table_beyond_a_blank_column_is_left(read):
    table = read("a,b,,key,limit\n1,2,,x,7\n2,,,y,9\n3,6,,,\n4,8,,,\n")
    assert table.columns == ["a", "b"]
    assert "beyond a blank column" in table.left[-1][1]
    assert read("a,b,,c\n1,2,,7\n2,,,9\n3,6,,8\n4,8,,\n").columns == ["a", "b", "c"]


def test_a_count_that_another_column_determines_is_filled(read):
    text = "a,b\n" + "".join(f"{'' if n == 5 else n},{3 * n}\n" for n in range(16))
    assert read(text).columns == ["a", "b"]


@pytest.mark.parametrize(
    ("lines", "summaries"),
    [
        ("poor,1,9 average,4,5 good,8,2", []),
        ("poor,1,9 good,2,8 best,3,9 average,8,2", []),
        ("poor,1,9 average,4, good,8,2 poor,2,7 good,7,1 average,5,5", []),
        ("BP,5,9 Total,4,5 Shell,8,2 Eni,2,2", []),
        ("Up,5,9 Heat,4,5 Total_Recall,8,2 Mean_Girls,1,1", []),
        ("x,1,9 y,3,5 z,8, Total,12,20 Average,4,7", [4, 5]),
        ("x,1,9 y,3,5 Average,2,7 z,8,1 w,6,3 Average,7,2", [3, 6]),
        ("x,1,9 y,3,5 Total_North,4,14 z,8,1 w,6,3 Total_South,14,4", [3, 6]),
        ("v,4,9 w,5,8 x,6, y,5,7 z,4,9 All_regions,24,33", [6]),
        ("v,4,9 w,5,8 x,6, y,5,7 z,4,9 ,24,33", [6]),
        ("v,0,0 w,1,0 x,0, y,0,1 z,0,0 u,1,1", []),
        ("Total,12,15 x,1,9 y,3,5 z,8,1", [1]),
    ],
)
def test_a_row_is_a_summary_by_its_numbers_and_not_by_its_label_alone(read, lines, summaries):
    assert read("n,a,b\n" + lines.replace(" ", "\n").replace("_", " ")).layout.summaries == summaries


FIRST = "land,2019,2020,2021\nx,1,2,3\ny,2,,6\nz,3,6,9\n"


@pytest.mark.parametrize(
    ("below", "line"),
    [
        ("\nshop,a,b,c\nu,70,80,\nv,1,2,3\n", 6),
        (",,,\nTable 2,,,\nregion,2001,2002,2003\nu,70,80,\n", 7),
        ("\n\nshop,kind,b,c\nu,big,80,\nv,big,2,3\nw,big,2,3\nt,big,2,3\ns,big,2,3\n", 7),
        ("land,2019,2020,2021\nu,70,80,\nv,1,2,3\n", 5),
    ],
)
def test_a_second_table_is_named_and_either_can_be_chosen(read, below, line):
    with pytest.raises(InputError, match=f"line {line} starts a second table.*--header 1 or --header {line}"):
        read(FIRST + below)
    np.testing.assert_array_equal(read(FIRST + below, header=1).values, read(FIRST).values)
    assert 80 in read(FIRST + below, header=line).values[0]


@pytest.mark.parametrize(
    "below", ["\nRows exported,3,,\n", "\nu,70\nv,80\n", "Source: ONS,2024,,\n", "\nkey,value\nn,3\n"]
)
def test_notes_with_numbers_are_no_rows(read, below):
    table = read(FIRST + below)
    assert (len(table.values), "notes on line" in table.description) == (3, True)


def test_a_blank_row_alone_ends_no_table(read):
    assert len(read(FIRST + "\nu,70,,90\n").values) == 4


def test_headings_between_rows_of_numbers_are_skipped(read):
    assert read("a,b\nNorth,\n1,2\nSouth\n3,4\n").values.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    "text",
    [
        "user,101,205,317\nann,5,,3\nbo,4,2,1\n",
        "user,101,205,317\n7,5,,3\n9,4,2,1\n",
        "Sample name,1,2,3\nann,5,,3\nbo,4,2,1\n",
        ",7,2,5\nann,5,,3\nbo,4,2,1\n",
        ",101,205,317\n7,5,,3\n9,4,2,1\n",
        "movieId,101,205,317\nuserId,,,\n7,5,,3\n9,4,2,1\n",
    ],
)
def test_a_header_of_numbers_is_no_data(read, text):
    np.testing.assert_array_equal(read(text).values, [[5, np.nan, 3], [4, 2, 1]])


@pytest.mark.parametrize("text", ["Gast,101,205,317\nann,5,,3\nbo,4,2,1\n", "101,205,317\n5,,3\n4,2,1\n"])
def test_a_first_row_that_may_be_a_header_is_asked_about(read, text):
    with pytest.raises(InputError, match=r"may name the columns.*--header 1.*--header 0"):
        read(text)
    assert [len(read(text, header=row).values) for row in (0, 1)] == [3, 2]


def test_labels_that_begin_like_a_header_are_data(read):
    assert len(read("store 1,1,2,3\nstore 2,2,,6\nstore 3,3,6,9\n").values) == 3
