"""`check` refuses early what a session would refuse."""

from contextlib import ExitStack

import pytest

from probing.sources import open_source
from probing.spec import Options
from probing_data.errors import InputError
from tests.probing.sources.neural import tiny


def check(folder):
    with ExitStack() as cleanup:
        open_source(folder, Options(), cleanup).check()


def test_a_model_without_its_tokenizer(tmp_path):
    tiny.save(tmp_path, with_tokenizer=False)
    with pytest.raises(InputError, match="has no tokenizer"):
        check(tmp_path)


def test_weights_that_are_cut_short(tmp_path):
    tiny.save(tmp_path)
    check(tmp_path)
    weights = tmp_path / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"model\.safetensors is damaged"):
        check(tmp_path)
