"""A file with one damaged byte is read as it was, or refused by name."""

import gzip

import numpy as np
import pandas as pd
import pytest

from rankproof.errors import InputError
from rankproof.io.arrays import read_array
from rankproof.io.ratings.models import load_model, save_model
from rankproof.io.tables.files import read_table

STEPS = 100


def fill(path):
    table = read_table(path)
    table.write_filled(path.with_stem("out"), np.ones_like(table.values))
    return table.values


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["t.xlsx", "t.gz", "model.npz", "x.npy"])
def test_one_damaged_byte(tmp_path, model, name):
    path, frame = tmp_path / name, pd.DataFrame({"a": [1, None, 3], "b": [2, 4, 6]})
    write, read = {
        "t.xlsx": (lambda: frame.to_excel(path), fill),
        "t.gz": (lambda: path.write_bytes(gzip.compress(frame.to_csv().encode())), fill),
        "model.npz": (lambda: save_model(model, path), lambda path: load_model(path).predict([(1, 2)])),
        "x.npy": (lambda: np.save(path, np.eye(2)), lambda path: read_array(path)[0].ndim),  # has no checksum
    }[name]
    write()
    whole, expected, refusals = path.read_bytes(), read(path), []
    for place in range(2, len(whole), max(len(whole) // STEPS, 1)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << place % 8]) + whole[place + 1 :])
        try:
            np.testing.assert_array_equal(read(path), expected)
        except InputError as error:
            refusals.append(str(error))
    assert refusals
    assert all(name in message for message in refusals)
