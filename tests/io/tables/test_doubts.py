import numpy as np
import pytest

from rankproof.errors import InputError
from rankproof.io.tables.files import TableOptions, read_table


@pytest.fixture
def read(tmp_path):
    def save_and_read(lines, **options):
        (tmp_path / "t.csv").write_text("\n".join(["a,b,c,d", *lines]))
        return read_table(tmp_path / "t.csv", TableOptions(**options))

    return save_and_read


def lines(levels, rows=20, seed=0):
    """Numbers near these levels, with a gap in the second row."""
    cells = (np.random.default_rng(seed).normal(1, 0.05, (rows, 4)) * levels).round(2).astype(str)
    cells[1, 1] = ""
    return [",".join(row) for row in cells]


ALIKE, APART = lines(20), lines([1, 20, 300, 4000])


def test_a_mark_of_a_gap_is_refused_until_it_is_named_or_denied(read):
    marked = [*ALIKE, "20,-999,21,19"]
    with pytest.raises(InputError, match=r"line 22, column 'b'.*--missing -999\..*--missing none"):
        read(marked)
    assert np.isnan(read(marked, missing=["-999"]).values[-1, 1])
    assert read(marked, missing=["none"]).values[-1, 1] == -999
    with pytest.raises(InputError, match="--missing 9999"):
        read([*marked, "9999,20,20,20"], missing=["-999"])


def test_no_option_is_advised_that_would_take_real_values(read):
    with pytest.raises(InputError, match=r"column 'a'.*empty those cells.* 99 in 'b'"):
        read([*lines([20, 100, 5, 5]), "99,99,5,5"])


@pytest.mark.parametrize(
    ("rows", "short"),
    [(ALIKE, "20,21,19"), (APART, "20,300,4000"), (APART, "1,300,4000"), (APART, "1,20,"), (APART, "300")],
)
def test_a_row_that_may_lack_any_field_is_refused(read, rows, short):
    with pytest.raises(InputError, match=r"line 7 has . fields of 4.*--short-rows"):
        read([*rows[:5], short, *rows[5:]])
    assert np.isnan(read([*rows, short], short_rows=True).values[-1, -1])


def test_a_short_row_whose_last_number_fits_no_later_column_is_read(read):
    np.testing.assert_array_equal(read([*APART, "1,20,300"]).values[-1], [1, 20, 300, np.nan])
    assert len(read(["1,2,3,a note", "2,,6", "3,6,9"]).values) == 3


def test_a_shifted_row_that_a_spreadsheet_padded_is_refused(read):
    with pytest.raises(InputError, match=r"line 22: its numbers suit the columns to their right"):
        read([*APART, "20,300,4000,"])
    assert len(read([*APART, "50,1000,15000,"]).values) == 21


@pytest.mark.parametrize("between", [[""], [",,,"], ["", "Table 2", ""], ["Table 2"]])
@pytest.mark.parametrize("second", [lines(900, seed=1), lines([20, 20, 5, 5], 8), lines(900, 3)])
def test_a_second_table_without_a_header_is_refused(read, between, second):
    both = [*ALIKE, *between, *second]
    with pytest.raises(InputError, match=f"line {22 + len(between)} may start a second table.*--one-table"):
        read(both)
    assert len(read(both, one_table=True).values) == 20 + len(second)


@pytest.mark.parametrize("rows", [ALIKE, lines(np.arange(1, 21)[:, None] * [1, 2, 3, 4])])
def test_a_blank_row_within_one_table_changes_nothing(read, rows):
    for place in range(1, 20):
        np.testing.assert_array_equal(read([*rows[:place], "", *rows[place:]]).values, read(rows).values)


def test_groups_that_each_have_a_heading_are_one_table(read):
    assert len(read(["North", *ALIKE, "", "South", *lines(900)]).values) == 40
