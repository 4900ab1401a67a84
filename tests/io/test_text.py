import gzip

import pytest

from rankproof.errors import InputError
from rankproof.io.text import as_spreadsheet_text, read_text

TEXT = "Stadt;Größe;Höhe\r\nMünchen;310,7;519\r\nKöln;405,2;53\r\nDüsseldorf;217,4;38\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_is_the_same_however_it_was_stored(tmp_path, encoding, pack):
    path = tmp_path / "cities"
    path.write_bytes(pack(TEXT.encode(encoding)))
    file = read_text(path)
    assert file.text == TEXT
    assert file.gzipped == (pack is gzip.compress)
    assert file.byte_order_mark == (encoding in ("utf-8-sig", "utf-16"))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("shift_jis", "次の不等式は、任意の正定値行列について成り立つ。証明は表の通りである。\n"),
        ("cp1251", "Следующее неравенство верно для любой положительной матрицы. Доказательство ниже.\n"),
        ("gb18030", "下面的不等式对于任意的正定矩阵都成立。我们在下一节中给出这个定理的证明。\n"),
    ],
)
def test_other_code_pages_are_read(tmp_path, encoding, text):
    (path := tmp_path / "paper.tex").write_bytes(text.encode(encoding))
    assert read_text(path).text == text


@pytest.mark.parametrize(
    "name", ["Søren", "Muñoz", "Forlì", "Île-de-France", "São Paulo", "Guðrún", "Œuvre", "µg/m³", "O’Brien"]
)
@pytest.mark.parametrize("rows", [1, 3, 200])
def test_a_western_name_among_numbers_is_read(tmp_path, name, rows):
    text = "name,x,y\n" + f"{name},1.5,20\nLee,2.5,31\n" * rows
    (path := tmp_path / "names.csv").write_bytes(text.encode("cp1252"))
    assert read_text(path).text == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "1,2\n?,4\n",
        "a, b\n1.5, , 7\n−3, 4, ?\n",
        "€,1\n",
        "?,?,1\n?,?,?\n",
        "1::2::3\n4::5::1\n",
        "a\tb\n1\t\t\n",
    ],
)
def test_short_files_of_numbers_and_signs_are_read(tmp_path, text):
    path = tmp_path / "small.csv"
    path.write_bytes(text.encode())
    assert read_text(path).text == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"1,2\n" * 99, mtime=0)[:-9], "damaged gzip"),
        (b"1,2\n" * 999, "limit"),
        (gzip.compress(b"1,2\n" * 999, mtime=0), "unpacks to more"),
        (bytes(range(256)), "not text"),
    ],
)
def test_unreadable_files_are_refused_by_cause(tmp_path, content, cause):
    path = tmp_path / "bad.csv"
    path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_text(path, max_bytes=1000)


@pytest.mark.parametrize("field", ["=1+1", "+A1", "-1+1", "@SUM(A1)", "\t=1", "-e5", "-cmd|x"])
def test_formulas_become_text(field):
    assert as_spreadsheet_text(field) == f"'{field}"


@pytest.mark.parametrize("field", ["-1", "-1.5e-3", "+2", "-1,5", "-.5", "-3%", "-", "<b>", "a=b", ""])
def test_numbers_and_plain_text_are_left_alone(field):
    assert as_spreadsheet_text(field) == field
