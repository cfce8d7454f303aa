import pytest

from probing.hub_policy import hub_name
from probing_data.errors import InputError


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("https://huggingface.co/acme/tiny", "acme/tiny"),
        (" HTTP://www.HuggingFace.co/acme/Tiny/?text=Hi#usage ", "acme/Tiny"),
        ("hf.co/acme/tiny/tree/main", "acme/tiny"),
        ("https://huggingface.co/gpt2/tree/main", "gpt2"),
        ("https://huggingface.co/gpt2/discussions", "gpt2"),
        ("acme/tiny", "acme/tiny"),
        ("https://example.org/acme/tiny", "https://example.org/acme/tiny"),
    ],
)
def test_an_address_gives_its_models_name(typed, name):
    assert hub_name(typed) == name


@pytest.mark.parametrize(
    "path",
    ["", "datasets/text", "acme/tiny/tree/step1000", "acme/tiny/tree/main/onnx", "gpt2/tree/v1"],
)
def test_an_address_of_something_else_is_not_taken_for_the_model(path):
    with pytest.raises(InputError, match="not the main page of a model"):
        hub_name(f"https://huggingface.co/{path}")
