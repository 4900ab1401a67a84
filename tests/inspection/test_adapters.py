"""LoRA adapters under the names that peft and other libraries give them."""

import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import save_file
from torch import nn

SPELLINGS = [
    ("base_model.model.{}.lora_A.weight", "base_model.model.{}.lora_B.weight"),
    ("{}.lora_A.default.weight", "{}.lora_B.default.weight"),
    ("{}.lora_A", "{}.lora_B"),
    ("{}.lora_down.weight", "{}.lora_up.weight"),
    ("{}.lora.down.weight", "{}.lora.up.weight"),
    ("{}_lora.down.weight", "{}_lora.up.weight"),
]
MODULES = ["layer.2.q", "layer.2.v", "layer.10.q"]


def factors(modules=MODULES, spelling=SPELLINGS[0]):
    shapes = ((2, 6), (6, 2))
    return {
        name.format(m): torch.randn(shape)
        for m in modules
        for name, shape in zip(spelling, shapes, strict=True)
    }


def saved(state, **config):
    Path("adapter").mkdir(exist_ok=True)
    save_file(state, "adapter/adapter_model.safetensors")
    Path("adapter/adapter_config.json").write_text(
        json.dumps({"lora_alpha": 6, "lora_dropout": 0.2, **config})
    )
    return "adapter"


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_adapter_has_its_own_result(inspect, spelling):
    state = factors(spelling=spelling)
    *found, printed = inspect(state, "--keep", 0.5)
    assert [each.adapter for each in found] == MODULES
    for each in found:
        down, up = (state[name.format(each.adapter)] for name in spelling)
        assert each.effect.noise == each.regularizer == pytest.approx((up @ down).square().sum().item())
        assert each.adapter in printed
    assert "scale was taken to be 1" in printed


def test_two_adapters_on_one_layer_stay_apart(inspect):
    state = {
        f"q.lora_{side}.{name}.weight": torch.eye(2) * k
        for k, name in ((1, "en"), (2, "fr"))
        for side in "AB"
    }
    *found, _ = inspect(state, "--keep", 0.5)
    assert {each.adapter: each.effect.noise for each in found} == pytest.approx({"q (en)": 2, "q (fr)": 32})
    assert inspect(state, "--keep", 0.5, "--from-layer", "fr")[0].adapter == "q (fr)"


@pytest.mark.parametrize(
    ("config", "scale"),
    [({}, 3), ({"use_rslora": True}, 6 / 2**0.5), ({"alpha_pattern": {"v": 1, r"2\.q": 10}}, 5)],
)
def test_the_noise_is_that_of_dropout_on_the_adapters_inputs(inspect, near_sampled, config, scale):
    state, x = factors(), torch.randn(50, 6) + 1
    model = nn.Sequential(nn.Dropout(0.2), nn.Linear(6, 2, bias=False), nn.Linear(2, 6, bias=False))
    model[1].weight.data, model[2].weight.data = (state[name.format("layer.2.q")] for name in SPELLINGS[0])
    found, _ = inspect(saved(state, **config), "--from-layer", "layer.2.q", x=x)
    plain = model.eval()(x)
    assert near_sampled(found.effect.noise, model, x, lambda out: (scale * (out - plain)).square().sum(-1))


def test_each_token_of_a_batch_is_a_row(inspect):
    folder, x = saved(factors(["q"])), torch.randn(5, 7, 6)
    assert inspect(folder, x=x)[0].effect == inspect(folder, x=x.flatten(0, 1))[0].effect


def test_both_rates_put_dropout_between_the_factors_too(inspect):
    found, _ = inspect(factors(["q"]), "--keep", 0.5, "--input-keep", 0.9)
    assert found.sites == {0: 0.9, 1: 0.5}


def test_an_alpha_in_the_file_and_a_wide_untrained_adapter(inspect):
    state = {
        "q.lora_down.weight": torch.ones(2, 11008),
        "q.lora_up.weight": torch.zeros(9, 2),
        "q.alpha": torch.tensor(8),
    }
    found, printed = inspect(state, "--keep", 0.9)
    assert (found.scale, found.effect.noise) == (4, 0)
    assert "adds nothing" in printed


def test_a_head_that_was_saved_with_the_adapters_can_be_chosen(inspect):
    state = factors() | {"base_model.model.classifier.weight": torch.ones(2, 6)}
    found, _ = inspect(saved(state), "--from-layer", "classifier", "--keep", 0.5)
    assert (found.adapter, found.effect.noise) == (None, 12)


def test_what_would_not_be_the_adapters_figures_is_refused(inspect):
    state, x = factors(), torch.randn(9, 6)
    assert "--from-layer" in inspect(saved(state), x=x, refused=True)
    assert "class labels" in inspect(saved(state), "--from-layer", "2.v", x=x, y=[0, 1, 2] * 3, refused=True)
    assert "'use_dora'" in inspect(saved(state, use_dora=True), refused=True)
    assert "alpha" in inspect(saved(state, lora_alpha="six"), refused=True)
    whole = state | {"in.weight": torch.eye(6), "base_model.model.layer.2.q.base_layer.weight": torch.eye(6)}
    assert "Merge it in" in inspect(whole, "--layers", "in,q.base_layer", "--keep", 0.9, refused=True)
    assert "lora_dropout" in inspect(state, refused=True)
    assert "half of a LoRA adapter" in inspect(dict(list(state.items())[1:]), "--keep", 0.9, refused=True)


def test_adapters_on_different_layers_share_no_inputs(inspect):
    assert "--from-layer" in inspect(saved(factors(["layer.2.q", "layer.2.o"])), x=torch.eye(6), refused=True)


def test_without_inputs_the_adapters_get_no_share_of_noise(inspect):
    *_, printed = inspect(saved(factors()))
    assert "%" not in printed
    assert "Norm of the update" in printed


def test_a_loss_needs_the_scale(inspect):
    x = torch.randn(9, 6)
    assert "lora_alpha" in inspect(factors(["q"]), "--keep", 0.9, x=x, y=x, refused=True)
    assert "squared error, whatever" not in inspect(factors(["q"]), "--keep", 0.9, x=x)[1]


@pytest.mark.parametrize(
    "config",
    [
        {"peft_type": "ADALORA"},
        {"kasa_config": {"beta": 1e-4}},
        {"target_parameters": ["experts.up"]},
        {"a_later_variant": True},
        {"init_lora_weights": "a_later_start"},
        {"r": 1},
    ],
)
def test_a_setting_that_is_not_plain_lora_s_is_refused(inspect, config):
    assert repr(*config) in inspect(saved(factors(), **config), refused=True)


def test_settings_that_are_off_or_leave_the_update_alone_are_read(inspect):
    config = {"peft_type": "LORA", "r": 2, "bias": "none", "init_lora_weights": True, "qalora_group_size": 16}
    config |= {"megatron_core": "megatron.core", "kasa_config": None, "a_later_variant": False}
    assert inspect(saved(factors(["q"]), **config))[0].scale == 3


@pytest.mark.parametrize(
    "name", ["lora_E", "lora_diag", "lora_magnitude_vector", "dora_scale", "lora_mid.weight", "lora_A.bias"]
)
def test_a_tensor_that_is_not_plain_lora_s_is_refused(inspect, name):
    state = factors(["q"], SPELLINGS[1]) | {f"q.{name}": torch.ones(2, 2)}
    assert f"'q.{name}'" in inspect(state, "--keep", 0.9, refused=True)


def test_another_kind_of_adapter_is_not_read_as_a_network(inspect):
    folder = saved({"base_model.model.q.oft_R.weight": torch.ones(3, 6)}, peft_type="OFT")
    assert "'OFT'" in inspect(folder, "--keep", 0.9, refused=True)


def test_factors_stored_as_inputs_by_outputs_are_asked_about(inspect):
    state = factors(["q"], SPELLINGS[2])
    expected = inspect(state, "--keep", 0.9)[0].spectrum
    flipped = {name: tensor.T for name, tensor in state.items()}
    assert "--transpose" in inspect(flipped, "--keep", 0.9, refused=True)
    assert inspect(flipped, "--keep", 0.9, "--transpose")[0].spectrum == pytest.approx(expected)
