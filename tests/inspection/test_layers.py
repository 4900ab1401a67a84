import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torch import nn

from rankproof.errors import InputError
from rankproof.inspection.layers import arrange
from rankproof.io.weights import WeightsFile, read_weights

SAVERS = {
    "safetensors": save_file,
    "torch": torch.save,
    "legacy torch": lambda state, path: torch.save(state, path, _use_new_zipfile_serialization=False),
    "checkpoint": lambda state, path: torch.save({"epoch": 3, "state_dict": state, "optimizer": {}}, path),
    "npz": lambda state, path: np.savez(path, **dict(sorted(state.items()))),
    "compressed npz": lambda state, path: np.savez_compressed(path, **state),
}


def order(shapes, ordered=False, **options):
    file = WeightsFile({name: np.ones(shape) for name, shape in shapes.items()}, "test", ordered)
    return [layer.tensor for layer in arrange(file, **options)[0]]


@pytest.mark.parametrize("saver", SAVERS)
def test_every_format_gives_the_layers_in_numeric_order(tmp_path, saver):
    model = nn.Sequential(*[module for _ in range(6) for module in (nn.Linear(3, 3), nn.Dropout())])
    SAVERS[saver](model.state_dict(), tmp_path / "weights.npz")  # the suffix must not decide
    layers, left_out = arrange(read_weights(tmp_path / "weights.npz"))
    assert ([layer.name for layer in layers], left_out) == (["0", "2", "4", "6", "8", "10"], [])
    for layer, linear in zip(layers, model[::2], strict=True):
        assert (layer.weight.tolist(), layer.bias.tolist()) == (linear.weight.tolist(), linear.bias.tolist())


def test_half_precision_is_read(tmp_path):
    save_file({"weight": torch.full((1, 2), 1.5, dtype=torch.bfloat16)}, tmp_path / "w")
    assert arrange(read_weights(tmp_path / "w"))[0][0].weight.tolist() == [[1.5, 1.5]]


@pytest.mark.parametrize(
    ("save", "message"),
    [
        (lambda path: torch.save(nn.Linear(2, 2), path), r"could run code.*state_dict\(\)"),
        (lambda path: torch.save(torch.ones(2, 2), path), "holds a Tensor"),
        (lambda path: torch.save({}, path), "no tensors"),
        (lambda path: np.savez(path, w1=np.array([None])), "cannot be read as npz"),
        (lambda path: path.write_text("1,2\n3,4\n"), "is not a safetensors file"),
        (lambda path: path.write_text(""), "is not a safetensors file"),
    ],
)
def test_other_files_are_refused(tmp_path, save, message):
    save(tmp_path / "w.npz")
    with pytest.raises(InputError, match=message):
        read_weights(tmp_path / "w.npz")


@pytest.mark.parametrize("saver", SAVERS)
def test_a_truncated_file_is_named(tmp_path, saver):
    path = tmp_path / "cut.npz"
    SAVERS[saver](nn.Linear(9, 9).state_dict(), path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"cut\.npz"):
        read_weights(path)


@pytest.mark.parametrize(
    ("shapes", "expected"),
    [
        ({"W10": (1, 3), "W2": (3, 2), "b2": (3,)}, ["W2", "W10"]),
        ({"arr_0": (3, 2), "arr_1": (1, 3)}, ["arr_0", "arr_1"]),
        (
            {"a.weight": (1, 3), "fc1.weight": (3, 2), "fc2.weight": (3, 3)},
            ["fc1.weight", "fc2.weight", "a.weight"],
        ),
        (
            {"0.0.weight": (2, 2), "1.weight": (2, 2), "2.0.weight": (2, 2)},
            ["0.0.weight", "1.weight", "2.0.weight"],
        ),
        ({"d_1/kernel": (3, 1), "d_0/kernel": (2, 3), "d_0/bias": (3,)}, ["d_0/kernel", "d_1/kernel"]),
    ],
)
def test_names_and_shapes_settle_the_order(shapes, expected):
    assert order(shapes) == expected


def test_an_ambiguous_order_is_never_guessed():
    shapes = {"encoder.weight": (2, 4), "decoder.weight": (4, 2)}
    assert order(shapes, ordered=True) == order(shapes, names=["encoder", "decoder"]) == list(shapes)
    for options in ({}, {"from_layer": "encoder"}):
        with pytest.raises(InputError, match=r"'encoder' \(2, 4\).*--layers"):
            order(shapes, **options)


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("start", ["head", "head.1", "head.1.weight"])
def test_a_head_is_taken_from_behind_any_body(ordered, start):
    body = {"body.0.weight": (4, 1, 3, 3), "body.1.weight": (4,), "body.1.running_mean": (4,)}
    head = {"head.1.weight": (3, 4), "head.3.weight": (2, 3)}
    assert order(body | head, ordered, from_layer=start) == list(head)
    with pytest.raises(InputError, match=r"cannot place 'body\.0\.weight'.*--from-layer"):
        order(body | head, ordered)


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (
            {"2.weight": (2, 4)},
            r"'2\.weight' of shape \(2, 4\) does not follow '0\.weight' of shape \(3, 2\)",
        ),
        ({"1.weight": (3,)}, r"cannot place '1\.weight'"),
        ({"0.weight_mask": (3, 2)}, r"cannot place '0\.weight_mask'"),
        ({"0.bias": (2,)}, r"cannot place '0\.bias'"),
        ({"4.bias": (2,)}, r"cannot place '4\.bias'"),
        ({"temperature": ()}, "cannot place 'temperature'"),
    ],
)
def test_a_tensor_without_a_place_is_named(ordered, extra, message):
    with pytest.raises(InputError, match=message):
        order({"0.weight": (3, 2)} | extra, ordered)


def test_an_unknown_layer_is_answered_with_the_known_ones():
    with pytest.raises(InputError, match=r"no layer '1'.*'0', '2'"):
        order({"0.weight": (2, 2), "2.weight": (2, 2)}, from_layer="1")
