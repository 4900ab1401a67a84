import pytest

from rankproof.errors import InputError
from rankproof.io.ratings.files import read_pairs, read_ratings

ROWS = [(30 + n % 3, 90 + n // 3, 1 + n % 5) for n in range(12)]


@pytest.fixture
def saved(tmp_path):
    def write(header, template):
        extras = [
            {"n": 500 + n, "t": 1_700_000_000 + 60 * n, "d": 20240301 + n, "x": n % 4} for n in range(12)
        ]
        lines = [template.format(u=u, i=i, r=r, **more) for (u, i, r), more in zip(ROWS, extras, strict=True)]
        (tmp_path / "r.csv").write_text("\n".join([header, *lines]).strip())
        return tmp_path / "r.csv"

    return write


def rows(file):
    return [
        (int(user), int(item), rating)
        for (user, item), rating in zip(file.pairs.to_numpy(), file.values, strict=True)
    ]


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("id,user,item,value", "{n},{u},{i},{r}"),
        ("user_id,item_id,timestamp,value", "{u},{i},{t},{r}"),
        ("userId,movieId,when,marks", "{u},{i},{t}000,{r}"),
        ("reviewID,user,item,day,grade", "{n},{u},{i},{d},{r}"),
        ("id,guest,dish,marks", "{n},{u},{i},{r}"),
        ("date,guest,dish,marks,comment", "2024-03-01,{u},{i},{r},fine"),
        ("Unnamed: 0,shop_id,dish_id,marks", "{n},{u},{i},{r}"),
        ("rating,guest,dish", "{r},{u},{i}"),
        ("user,item,score,rating", "{u},{i},{x},{r}"),
        ("", "11 Jan 2024 10:00,{u},{i},{r}"),
        ("", "{u},{i},{r},{x}"),
        ("", "{u}\t\t{i}\t\t{r}"),
        ("transaction,user,item,y", "{n},{u},{i},{r}"),
    ],
)
def test_ids_and_times_are_not_taken_for_ratings(saved, header, template):
    assert rows(read_ratings(saved(header, template))) == ROWS


@pytest.mark.parametrize(
    ("header", "template", "columns"),
    [
        ("user,item,price,marks", "{u},{i},{x},{r}", "user,item,marks"),
        ("user,item,score,stars", "{u},{i},{x},{r}", "USER,Item,4"),
        ("Beleg,Kunde,Artikel,Note", "{n},{u},{i},{r}", "Kunde,Artikel,Note"),
        ("review,guest,dish,rating", "r{n},{u},{i},{r}", "guest,dish,rating"),
        ("comment,value,title,user", "fine,{r},{i},{u}", "user,title,value"),
        ("", "{n},{u},{i},{r}", "2,3,4"),
        ("", "{t},{u},{i},{r}", "2,3,4"),
        ("", "{u},{i},{t},{r}", "1,2,4"),
    ],
)
def test_a_real_choice_is_left_to_the_user(saved, header, template, columns):
    path = saved(header, template)
    with pytest.raises(InputError, match="--columns USER,ITEM,RATING"):
        read_ratings(path)
    assert rows(read_ratings(path, columns=columns.split(","))) == ROWS


@pytest.mark.parametrize(
    ("header", "template", "cause"),
    [
        ("user,Heat,Up,Alien", "u{n},{r},{x},{r}", "matrix"),
        ("user,Heat,Up", "{n},{r},{x}", "matrix"),
        ("user,Heat,Up,Alien", "u{n},,{x},{r}", "more than one column|matrix"),
        (",Heat,Up,Alien", "u{n},{r},{x},{r}", "matrix"),
        ("user,101,205,317", "{n},{r},{x},{r}", "more than one column|matrix"),
        ("", "{r},{x},{r},{r}", "matrix"),
        ("", "{x},{u},{n}", "may stand before the ids"),
        ("user,item,timestamp", "{u},{i},{t}", "no column looks like ratings"),
        ("", "{u},{i},{t}", "no column looks like ratings"),
    ],
)
def test_a_file_without_a_column_of_ratings_is_refused(saved, header, template, cause):
    with pytest.raises(InputError, match=f"({cause}).*--columns"):
        read_ratings(saved(header, template))


def test_a_matrix_with_gaps_in_every_column_is_named_as_one(tmp_path):
    (path := tmp_path / "r.csv").write_text("user,Heat,Up,Alien\nann,5,3,\nbob,4,,1\ncy,,2,2\ndi,1,,\n")
    with pytest.raises(InputError, match=r"a matrix.*'Heat', 'Up'"):
        read_ratings(path)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("a,b,z", "names 'z'.*'a', 'b', 'c'"),
        ("1,2,4", "names '4'"),
        ("a,b", "different"),
        ("a,1,c", "different"),
    ],
)
def test_wrong_columns_are_named(saved, columns, cause):
    with pytest.raises(InputError, match=f"--columns.*{cause}"):
        read_ratings(saved("a,b,c", "{u},{i},{r}"), columns=columns.split(","))


@pytest.mark.parametrize("template", ["{n}~{u}~{i}", "{u},{i}"])
def test_pairs_follow_the_options_of_the_ratings_where_they_fit(saved, template):
    asked = read_pairs(saved("", template), separator="~", columns=["2", "3"], insist=False)
    assert asked.pairs.to_numpy().astype(int).tolist() == [[user, item] for user, item, _ in ROWS]
