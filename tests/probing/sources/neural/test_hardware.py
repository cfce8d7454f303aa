import pytest
import torch

from probing.pipeline.stored_vectors import device_kind
from probing.sources.neural.hardware import choose_hardware
from probing.spec import Options
from probing_data.errors import InputError

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device\nCompile with…"


@pytest.fixture
def machine(monkeypatch):
    def having(gpu, *, bfloat16=False, error=None):
        def ones(size, device):
            if error:
                raise RuntimeError(error)
            return torch.zeros(size)

        monkeypatch.setattr(torch, "ones", ones)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu == "cuda")
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: gpu == "mps")
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: bfloat16)
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": bfloat16})

    return having


@pytest.mark.parametrize(
    ("gpu", "capable", "options", "expected"),
    [
        (None, False, {"precision": "auto"}, ("cpu", "float32")),
        (None, True, {"precision": "auto"}, ("cpu", "bfloat16")),
        (None, True, {"precision": "float32"}, ("cpu", "float32")),
        (None, False, {"precision": "bfloat16"}, ("cpu", "bfloat16")),
        ("cuda", True, {"precision": "auto"}, ("cuda", "bfloat16")),
        ("cuda", False, {"precision": "auto"}, ("cuda", "float32")),
        ("cuda", False, {"device": "cpu"}, ("cpu", "float32")),
        ("mps", True, {"precision": "auto"}, ("mps", "float32")),
        ("mps", True, {"device": "mps", "precision": "bfloat16"}, ("mps", "bfloat16")),
    ],
)
def test_device_and_precision(machine, gpu, capable, options, expected):
    machine(gpu, bfloat16=capable)
    hardware = choose_hardware(Options(**options), on_trial=True)
    assert (hardware.device.type, hardware.precision, hardware.notices) == (*expected, ())
    untried = choose_hardware(Options(**options)).precision
    assert untried == ("bfloat16" if options.get("precision") == "bfloat16" else "float32")


@pytest.mark.parametrize(
    ("gpu", "asked", "message"), [("mps", "cuda", "no CUDA GPU"), ("cuda", "mps", "no Apple GPU")]
)
def test_a_device_that_is_not_there_is_refused(machine, gpu, asked, message):
    machine(gpu)
    with pytest.raises(InputError, match=message):
        choose_hardware(Options(device=asked))


@pytest.mark.parametrize(
    ("error", "reason"), [(NO_KERNEL, "no kernel image"), ("CUDA error: out of memory", "is full")]
)
def test_a_card_that_cannot_compute_is_passed_over_unless_it_was_asked_for(machine, error, reason):
    machine("cuda", error=error)
    hardware = choose_hardware(Options())
    assert hardware.device.type == "cpu"
    assert reason in hardware.notices[0].text
    with pytest.raises(InputError, match=reason):
        choose_hardware(Options(device="cuda"))


def test_the_setting_stands_in_for_auto(machine, monkeypatch):
    machine("cuda")
    monkeypatch.setenv("LINSPECTOR_DEVICE", "cpu")
    assert choose_hardware(Options()).device.type == "cpu"
    assert choose_hardware(Options(device="cuda")).device.type == "cuda"
    monkeypatch.setenv("LINSPECTOR_DEVICE", "cuda")
    assert device_kind("auto") == device_kind("cuda") != device_kind("cpu")
    monkeypatch.setenv("LINSPECTOR_DEVICE", "gpu")
    with pytest.raises(InputError, match="LINSPECTOR_DEVICE 'gpu'"):
        choose_hardware(Options())
