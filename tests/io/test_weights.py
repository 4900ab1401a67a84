import json

import pytest
import torch
from safetensors.torch import save_file

from rankproof.errors import InputError
from rankproof.io.weights import read_weights

TENSORS = ["0.weight", "2.weight"]


def shards(folder, names, save=save_file):
    for name, tensor in zip(names, TENSORS, strict=True):
        save({tensor: torch.eye(2)}, folder / name)
    return [folder / name for name in names]


@pytest.mark.parametrize(
    ("pattern", "first", "save"),
    [
        ("model-{:05}-of-00002.safetensors", 1, save_file),
        ("pytorch_model-{:05}-of-00002.bin", 1, torch.save),
        ("llama2-{:05}-of-00002.safetensors", 0, save_file),
        ("part_{}_of_2.pt", 1, torch.save),
    ],
)
def test_any_shard_gives_the_whole_model_or_names_the_missing_one(tmp_path, pattern, first, save):
    paths = shards(tmp_path, [pattern.format(first + number) for number in range(2)], save)
    for path in paths + [tmp_path] * ("model" in pattern):
        assert list(read_weights(path).tensors) == TENSORS
    paths[1].unlink()
    with pytest.raises(InputError, match=f"{paths[1].name} is missing"):
        read_weights(paths[0])


def test_an_index_lists_shards_of_any_name(tmp_path):
    paths, index = shards(tmp_path, ["a.st", "b.st"]), tmp_path / "model.safetensors.index.json"
    index.write_text(
        json.dumps({"weight_map": dict(zip(TENSORS, ["a.st", "b.st"], strict=True))}), "utf-8-sig"
    )
    for path in (*paths, index, tmp_path):
        assert list(read_weights(path).tensors) == TENSORS
    save_file({TENSORS[0]: torch.eye(2)}, paths[1])
    with pytest.raises(InputError, match=r"both hold '0\.weight'"):
        read_weights(index)


def test_folds_are_not_shards_and_a_strangers_config_is_not_read(tmp_path):
    first, _ = shards(tmp_path, ["fold_1_of_2.st", "fold_2_of_2.st"])
    for text in ("{ // mine", '{"model_type": "mlp"}'):
        (tmp_path / "config.json").write_text(text)
        assert (list(read_weights(first).tensors), read_weights(first).config) == (TENSORS[:1], {})


def test_a_folder_without_a_model_and_a_pointer_are_named(tmp_path):
    with pytest.raises(InputError, match="name the file of weights"):
        read_weights(tmp_path)
    (tmp_path / "model.safetensors").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(InputError, match="git lfs pull"):
        read_weights(tmp_path)
