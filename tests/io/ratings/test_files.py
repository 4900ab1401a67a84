import gzip
import io
import json

import numpy as np
import pytest

from rankproof.errors import InputError
from rankproof.io.ratings.files import read_pairs, read_ratings
from rankproof.io.ratings.models import load_model, save_model
from rankproof.numerics.completion.ratings import data as rating_data

ROWS = [("30", "97", "1.5"), ("30", "5", "4"), ("8", "97", "0"), ("30", "97", "-2")]


def lines(template, decimal="."):
    return "".join(
        template.format(u=u, i=i, r=r.replace(".", decimal), n=n) for n, (u, i, r) in enumerate(ROWS)
    )


CLEAN = lines("{u},{i},{r}\n")
FORMS = {
    "commas": CLEAN,
    "tabs and a time": lines("{u}\t{i}\t{r}\t88125094{n}\n"),
    "colons": lines("{u}::{i}::{r}::97830076{n}\n"),
    "spaces": lines(" {u}   {i} {r} \r\n"),
    "bars": lines("{u}|{i}|{r}\r"),
    "decimal commas": lines("{u};{i};{r}\n", ","),
    "two columns of decimal commas": lines("{u};{i};{r};0,{n}\n", ","),
    "quoted decimal commas": lines('"{u}","{i}","{r}"\n', ","),
    "spaces after commas": "Exported on 3 May\n" + lines("{u}, {i}, {r}\n"),
    "header": "userId,movieId,rating\r\n" + lines("{u},{i},{r}\r\n"),
    "unknown header": "Kunde;Artikel;Note\n" + lines("{u};{i};{r}\n", ","),
    "reordered": "time,Rating,Item ID,user_id\n" + lines("{n},{r},{i},{u}\n"),
    "index column": ",who,what,how\n" + lines("{n},{u},{i},{r}\n"),
    "titles": "Our ratings\nexported,2024\n\nuser,item,rating\n" + CLEAN,
    "padded title": "Our ratings,,\n,,\n" + CLEAN + ",,\n\n",
    "title that ends in a number": "Ratings of 2024\n" + lines("{u} {i} {r}\n"),
    "separator line": "sep=;\n" + lines("{u};{i};{r}\n"),
    "trailing separator": "user,item,rating,\n" + lines("{u},{i},{r},\n"),
    "ids with exponents": CLEAN.replace("30", "3e+01"),
    "ids as floats": lines("{u}.0,{i}.0,{r}\n"),
    "review text": "user,item,rating,review\n" + lines('{u},{i},{r},"so; so, | 3\nand 4 5 6"\n'),
}


@pytest.fixture
def saved(tmp_path):
    def write(content):
        path = tmp_path / "ratings.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def assert_clean(file):
    assert file.pairs.to_numpy().tolist() == [[user, item] for user, item, _ in ROWS]
    assert file.values.tolist() == [float(rating) for *_, rating in ROWS]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(saved, form):
    assert_clean(read_ratings(saved(FORMS[form])))


@pytest.mark.parametrize("store", [gzip.compress, lambda data: data.decode().encode("utf-16")])
def test_storage_does_not_matter(saved, store):
    assert_clean(read_ratings(saved(store(CLEAN.encode()))))


def test_numpy_savetxt(saved):
    text = io.StringIO()
    np.savetxt(text, np.array(ROWS, dtype=float))
    assert_clean(read_ratings(saved(text.getvalue())))


def test_one_line_says_how_the_file_was_read(saved):
    path = saved(gzip.compress(("Title\n" + FORMS["unknown header"]).encode()))
    assert read_ratings(path).description == (
        f"{path}: 4 ratings; gzipped utf-8, split by semicolons, 1 title line skipped, "
        "user = 'Kunde', item = 'Artikel', rating = 'Note'"
    )


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("user1,item1,3\nuser2,item1,4\n", [["user1", "item1"], ["user2", "item1"]]),
        ('a,b,c\nNA,"Up, up; 3",3\n007,None,4\n', [["NA", "Up, up; 3"], ["007", "None"]]),
        ("Ann Lee\tApollo 13\t3\nBo\tUp\t4\n", [["Ann Lee", "Apollo 13"], ["Bo", "Up"]]),
    ],
)
def test_text_ids(saved, text, pairs):
    assert read_ratings(saved(text)).pairs.to_numpy().tolist() == pairs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("userId,movieId,rating\r\n1,2,3\r\n1,3,x\r\n", "line 3: the rating 'x'"),
        ("user,item,rating\n1,3,x\n1,2,3\n", "line 2: the rating 'x'"),
        ("marks,dish,guest\n3,soup,ann\n", "no column looks like ratings.*--columns"),
        ("1,3,x\n" + CLEAN, "line 1: the rating 'x'"),
        ("ann,up,x\nann,it,3\nbo,it,3\n", "line 1: the rating 'x'"),
        ("1,3\n" + CLEAN, "line 1: expected 3 fields and found 2"),
        (CLEAN + "\n1,3,inf\n", "line 6: the rating 'inf'"),
        (CLEAN + "1,3,\n", "line 5: the rating is empty"),
        (CLEAN + ",3,4\n", "line 5: the user is empty"),
        (CLEAN + "1,3,4,5\n", "line 5: expected 3 fields and found 4"),
        ("user,item,rating\n1,2,3,5\n1,3,4,5\n", "line 2: expected 3 fields and found 4"),
        ("1\t2\t1,234\n", "line 1: .* ambiguous: write 1.234 or 1234"),
        (CLEAN + "user,item,rating\n" + CLEAN, "line 5: the rating 'rating'"),
        ('1,2,3,"good\n1,3,4,fine\n1,4,2,"bad\n1,5,1,poor\n', "line 3 or above: a quote"),
        (CLEAN + "Total,296,3.5\n", "row of totals"),
        ("user,item,rating\n", "a header and no rows"),
        ("1,2\n3,4\n", "no rows that read as user, item, rating"),
        ("", "is empty"),
    ],
)
def test_errors_name_the_file_and_the_cause(saved, text, message):
    with pytest.raises(InputError, match=f"ratings.txt.*{message}"):
        read_ratings(saved(text))


def test_too_many_lines_are_refused_before_parsing(saved, monkeypatch):
    monkeypatch.setattr(rating_data, "MAX_RATINGS", 5)
    with pytest.raises(InputError, match=r"would need about .* GB .* limit is 5"):
        read_ratings(saved("not even ratings\n" * 9))


@pytest.mark.parametrize(
    "text",
    [
        "30,97\n8,5\n",
        "30 97\n8 5",
        "who;what\n30;97\n8;5\n",
        "item,user\n97,30\n5,8\n",
        "To predict\n\nuser\titem\n30\t97\n8\t5\n",
        "user,item,rating\n30,97,\n8,5,?\n",
        "30::97::4::1\n8::5::2::1\n",
    ],
)
def test_pairs(saved, text):
    assert read_pairs(saved(text)).pairs.to_numpy().tolist() == [["30", "97"], ["8", "5"]]


def test_pairs_of_text_ids_may_use_the_ratings_header(saved):
    names = read_ratings(saved("guest,dish,marks\nann,soup,3\nbo,cake,4\n")).names
    for text in ("dish,guest\nsoup,bo\n", "bo,soup\n"):
        assert read_pairs(saved(text), names=names).pairs.to_numpy().tolist() == [["bo", "soup"]]


def test_a_model_loads_to_the_same_predictions(tmp_path, planted, model):
    save_model(model, tmp_path / "model")
    loaded = load_model(str(tmp_path / "model"))
    asked = [*planted[2].tolist(), ["new", 3]]
    np.testing.assert_array_equal(loaded.predict(asked), model.predict(asked))
    assert vars(loaded).keys() == vars(model).keys()
    assert (loaded.settings_, loaded.contributions_) == (model.settings_, model.contributions_)


@pytest.mark.parametrize(
    ("header_change", "array_change", "message"),
    [
        ({"format": 2}, {}, "format 2, and this release reads 1"),
        ({"user_ids": ["1"]}, {}, "damaged.*do not match the ids"),
        ({}, {"item_biases": np.array([{}], dtype=object)}, "damaged.*allow_pickle"),
    ],
)
def test_other_models_are_refused(tmp_path, model, header_change, array_change, message):
    path = tmp_path / "model.npz"
    save_model(model, path)
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.dumps(json.loads(arrays["header"].tobytes()) | header_change)
    np.savez(path, **arrays | array_change | {"header": np.frombuffer(header.encode(), np.uint8)})
    with pytest.raises(InputError, match=message):
        load_model(path)


def test_a_cut_or_foreign_file_is_no_model(tmp_path, saved, model):
    save_model(model, tmp_path / "model")
    with pytest.raises(InputError, match="damaged"):
        load_model(saved((tmp_path / "model").read_bytes()[:-500]))
    with pytest.raises(InputError, match="not a rating model"):
        load_model(saved(CLEAN))
