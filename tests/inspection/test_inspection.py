"""Checkpoints laid out as transformers saves them."""

import json
import re
from pathlib import Path

import pytest
import torch
from safetensors.torch import save_file
from torch import nn

X = torch.randn(40, 4, generator=torch.Generator().manual_seed(0))


def checkpoint(head, body="distilbert", dtype=torch.float32, **config):
    modules = {
        f"{body}.embeddings.words": nn.Embedding(9, 4),
        f"{body}.embeddings.LayerNorm": nn.LayerNorm(4),
    }
    modules |= {
        f"{body}.layer.{i}.{name}_lin": nn.Linear(4, 4) for i in range(2) for name in "abcdefgh"
    } | head
    state = {f"{name}.{key}": t.to(dtype) for name, m in modules.items() for key, t in m.state_dict().items()}
    save_file(state, "model.safetensors")
    if config:
        Path("config.json").write_text(json.dumps({"architectures": ["A"], **config}))
    return "model.safetensors"


@pytest.mark.parametrize(
    ("names", "body", "config", "first", "activation"),
    [
        (("pre_classifier", "classifier"), "distilbert", {}, 0, nn.ReLU),
        (("bert.pooler.dense", "classifier"), "bert", {"model_type": "bert"}, 0, nn.Tanh),
        (("classifier.dense", "classifier.out_proj"), "roberta", {"model_type": "roberta"}, 0.2, nn.Tanh),
        (("classifier.dense", "classifier.out_proj"), "electra", {"model_type": "electra"}, 0.2, nn.GELU),
    ],
)
def test_a_known_head_gets_its_activation(inspect, near_sampled, names, body, config, first, activation):
    model = nn.Sequential(nn.Dropout(first), nn.Linear(4, 4), activation(), nn.Dropout(0.2), nn.Linear(4, 2))
    file = checkpoint(dict(zip(names, model[1::3], strict=True)), body, **config)
    found, _ = inspect(file, "--from-layer", names[0], "--keep", 0.8, x=X)
    plain = model.eval()(X)
    assert near_sampled(
        found.effect.noise, model, X, lambda out: (out - plain).square().sum(-1), found.effect.error
    )
    assert inspect(file, "--from-layer", names[0], "--keep", 0.8)[0].effect is None  # it needs the inputs


@pytest.mark.parametrize(
    ("names", "config"),
    [
        (("pre_classifier", "classifier"), {"dropout": 0.1, "seq_classif_dropout": 0.2}),
        (("bert.pooler.dense", "classifier"), {"classifier_dropout": None, "hidden_dropout_prob": 0.2}),
        (("bert.pooler.dense", "classifier"), {"classifier_dropout": 0.2, "hidden_dropout_prob": 0.1}),
    ],
)
def test_a_known_head_gets_its_rate_and_gives_logits_however_badly_it_fits(inspect, names, config):
    file = checkpoint(dict(zip(names, (nn.Linear(4, 4), nn.Linear(4, 2)), strict=True)), **config)
    found, _ = inspect(file, "--from-layer", names[0], x=X, y=torch.arange(40) % 2)
    assert found.keep == [0.8]
    assert found.classes.logits


def test_each_piece_of_advice_works(inspect):
    checkpoint({"dense": nn.Linear(4, 4), "out": nn.Linear(4, 2)}, model_type="other", head_dropout=0.3)
    advice = re.search(r"as in (\S+) (\S+)", inspect(".", "--keep", 0.7, refused=True)).groups()
    assert "head_dropout 0.3" in inspect(".", *advice, refused=True)
    assert inspect(".", *advice, "--keep", 0.7)[0].layers[0].name == "out"
    assert "--activation" in inspect(".", "--from-layer", "dense", "--keep", 0.7, refused=True)
    assert (
        len(
            inspect(".", "--from-layer", "dense", "--keep", 0.7, "--activation", "gelu", "--dropout-after")[
                0
            ].layers
        )
        == 2
    )


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2])
def test_narrow_types_do_not_overflow(inspect, dtype):
    head = nn.Linear(4, 2)
    nn.init.constant_(head.weight, 256)
    file = checkpoint({"classifier": head}, dtype=dtype)
    found, _ = inspect(file, "--from-layer", "classifier", "--keep", 0.5, x=torch.full((3, 4), 512).half())
    assert found.effect.noise == 8 * 256**2 * 512**2


def conv1d(name, layer):
    return {f"{name}.weight": layer.weight.detach().T, f"{name}.bias": layer.bias.detach()}


def test_transposed_weights_give_the_same_result(inspect):
    model = nn.Sequential(nn.Linear(4, 6), nn.Dropout(), nn.Linear(6, 6))
    given = ("--keep", 0.5, "--activation", "none")
    expected = inspect(model.state_dict(), *given, x=X)[0].effect.noise
    unnamed = conv1d("0", model[0]) | conv1d("2", model[2])
    assert "--transpose" in inspect(unnamed, *given, x=X, refused=True)
    gpt2 = conv1d("c_fc", model[0]) | conv1d("c_proj", model[2])
    nanogpt = dict(zip(gpt2, model.state_dict().values(), strict=True))
    for state, options in ((unnamed, ["--transpose"]), (gpt2, []), (nanogpt, [])):
        assert inspect(state, *given, *options, x=X)[0].effect.noise == pytest.approx(expected)


def test_a_square_conv1d_is_settled_by_the_config_or_refused(inspect):
    state = conv1d("h.0.c_proj", nn.Linear(4, 4))
    assert "--no-transpose" in inspect(state, "--keep", 0.5, refused=True)
    inspect(state, "--keep", 0.5, "--no-transpose")
    assert "(transposed)" not in Path("out/inspection.md").read_text()
    Path("config.json").write_text('{"model_type": "gpt2", "architectures": []}')
    inspect(state, "--keep", 0.5)
    assert "(transposed)" in Path("out/inspection.md").read_text()
