"""Tiny stand-ins for pretrained ELMo, BERT and RoBERTa, with random weights."""

import json
from pathlib import Path

import h5py
import numpy as np
import torch

from tests.oracle.text import SENTENCES

WIDTH, CELLS, CHARACTER_WIDTH, FILTERS = 4, 6, 3, [[1, 2], [2, 2], [4, 3]]


def write_elmo(activation, clip):
    """The weights are large, so that the clipping shows."""
    filters = sum(count for _, count in FILTERS)
    shapes = {"char_embed": (261, CHARACTER_WIDTH)}
    shapes.update({"CNN_proj/W_proj": (filters, WIDTH), "CNN_proj/b_proj": (WIDTH,)})
    for index, (window, count) in enumerate(FILTERS):
        shapes[f"CNN/W_cnn_{index}"] = (1, window, CHARACTER_WIDTH, count)
        shapes[f"CNN/b_cnn_{index}"] = (count,)
    for index in range(2):
        for part in ("transform", "carry"):
            shapes[f"CNN_high_{index}/W_{part}"] = (filters, filters)
            shapes[f"CNN_high_{index}/b_{part}"] = (filters,)
        for direction in range(2):
            cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{index}/LSTMCell"
            shapes[f"{cell}/W_0"] = (2 * WIDTH, 4 * CELLS)
            shapes[f"{cell}/B"] = (4 * CELLS,)
            shapes[f"{cell}/W_P_0"] = (CELLS, WIDTH)
    random = np.random.RandomState(0)
    with h5py.File("elmo_weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            scale = 2.0 if name.endswith("W_P_0") else 0.4
            file[name] = random.normal(0, scale, shape).astype("float32")
    cnn = {"activation": activation, "filters": FILTERS, "n_highway": 2, "n_characters": 262}
    cnn.update(embedding={"dim": CHARACTER_WIDTH}, max_characters_per_token=50)
    lstm = {"projection_dim": WIDTH, "dim": CELLS, "n_layers": 2, "use_skip_connections": True}
    lstm.update(cell_clip=clip, proj_clip=clip)
    Path("elmo_options.json").write_text(json.dumps({"char_cnn": cnn, "lstm": lstm}))


def write_transformers():
    import tokenizers
    import transformers

    bert = tokenizers.BertWordPieceTokenizer(lowercase=False)
    letters = sorted(set("".join(SENTENCES)) - {" "})
    bert.train_from_iterator(SENTENCES, vocab_size=110, initial_alphabet=letters)
    roberta = tokenizers.ByteLevelBPETokenizer()
    marks = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    roberta.train_from_iterator(SENTENCES, vocab_size=280, special_tokens=marks)
    for name, trained, settings in (
        ("bert", bert, {"do_lower_case": False}),
        ("roberta", roberta, {}),
    ):
        folder = Path(f"tiny-{name}")
        folder.mkdir()
        trained.save_model(str(folder))
        (folder / "tokenizer_config.json").write_text(json.dumps(settings))
        config = transformers.AutoConfig.for_model(
            name,
            vocab_size=trained.get_vocab_size(),
            hidden_size=8,
            intermediate_size=8,
            num_hidden_layers=2,
            num_attention_heads=2,
            max_position_embeddings=96,
            initializer_range=0.4,
        )
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
