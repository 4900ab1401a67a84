import zipfile
from datetime import datetime

import numpy as np
import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.worksheet.formula import ArrayFormula, DataTableFormula

from rankproof.errors import InputError
from rankproof.io.tables.files import TableOptions, read_table
from rankproof.io.tables.xlsx import _spliced

nan = np.nan


@pytest.fixture
def book(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Read me", "version", 2])
    sheet = workbook.create_sheet("Data")
    day = datetime(2024, 3, 1)
    for row in (
        ["Title"],
        [],
        ["day", "a", "b", "c"],
        [day, 1, None, 3],
        [day, "NA", "5", None],
        [day, 7, 8, "=B6+C6"],
        [day, 1, None, 2],
    ):
        sheet.append(row)
    sheet["C4"].font, sheet["C4"].number_format = Font(bold=True), "0.0"
    sheet.merge_cells("B7:C7")
    chart = BarChart()
    chart.add_data(Reference(sheet, 2, 4, 2, 6))
    sheet.add_chart(chart, "G2")
    workbook.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_only_the_gaps_of_the_first_sheet_that_has_any_change(book):
    table, out = read_table(book), book.with_name("out.xlsx")
    np.testing.assert_array_equal(table.values, [[1, nan, 3], [nan, 5, nan], [7, 8, nan], [1, nan, 2]])
    assert "sheet 'Data': header on row 3" in table.description
    assert table.write_filled(out, np.full((4, 3), 0.75)) == 2

    sheet = load_workbook(out)["Data"]
    cells = [[cell.value for cell in row] for row in sheet["B4:D7"]]
    assert cells == [[1, 0.75, 3], [0.75, "5", 0.75], [7, 8, "=B6+C6"], [1, None, 2]]
    assert (sheet["C4"].font.bold, sheet["C4"].number_format) == (True, "0.0")
    with zipfile.ZipFile(book) as before, zipfile.ZipFile(out) as after:
        assert "xl/charts/chart1.xml" in after.namelist()
        changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml"]


@pytest.mark.parametrize("formula", [ArrayFormula("C2:C4", "=A2:A4*3"), DataTableFormula("C2:C4", r1="A1")])
def test_the_whole_range_of_an_array_formula_is_left_alone(tmp_path, formula):
    workbook = Workbook()
    for row in ("abc", [1, 2, formula], [2, None, "#N/A"], [3, 6, 9], [4, 8, "#N/A"]):
        workbook.active.append(list(row))
    workbook.save(tmp_path / "book.xlsx")
    assert read_table(tmp_path / "book.xlsx").write_filled(tmp_path / "out.xlsx", np.full((4, 3), 0.75)) == 2
    sheet = load_workbook(tmp_path / "out.xlsx").active
    assert [sheet[name].value for name in ("B3", "C3", "C5")] == [0.75, "#N/A", 0.75]
    assert sheet["C2"].value.ref == "C2:C4"


def test_cells_without_references_and_with_a_prefix_are_spliced():
    xml = '<x:row/><x:row><x:c><x:v>1</x:v></x:c><x:c s="4" t="s"><x:v>0</x:v></x:c></x:row>'
    spliced = '<x:row/><x:row><x:c><x:v>1</x:v></x:c><x:c r="B2" s="4"><x:v>2.5</x:v></x:c></x:row>'
    assert _spliced(xml, {2: {2: 2.5}}) == (spliced, 1)


def test_a_sheet_can_be_named(book):
    assert read_table(book, TableOptions(sheet="Sheet")).values.tolist() == [[2]]
    with pytest.raises(InputError, match="no sheet 'x', only 'Sheet', 'Data'"):
        read_table(book, TableOptions(sheet="x"))


@pytest.mark.parametrize(("name", "cause"), [("a.xlsx", "not a readable"), ("a.xls", "save it as .xlsx")])
def test_other_formats_are_refused(tmp_path, name, cause):
    (tmp_path / name).write_text("1,2\n")
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / name)
