"""Whole sentences, against what transformers gives for each by itself."""

import copy

import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegressionCV
from sklearn.preprocessing import StandardScaler

import probing
from probing import InputError
from probing.pipeline.extract import extract
from probing.sources import open_source
from probing.spec import Options
from probing_data.progress import silent
from probing_data.task import WholeSentence
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import assert_layers_equal

TEXTS = [*tiny.TEXT, "Hund", "der Hund jagt", "die Katze, der Hund.", tiny.TEXT[0]]
LONG = " ".join(tiny.TEXT * 3)
TEMPLATE = (
    "<s>wir haben den Bahnhof</s>{% for turn in messages %}<s>1\n\n{{ turn.content }}</s>"
    "{% endfor %}{% if add_generation_prompt %}<s>a\n{% endif %}"
)


def embed(model, texts, **options):
    notices = []
    arrays = probing.embed(model, texts, sentences=True, on_notice=notices.append, **options)
    return arrays, {notice.kind: notice.text for notice in notices}


def states(model, ids):
    """Layers × positions × width."""
    return torch.stack(tiny.states_of_input(model, input_ids=ids)).numpy()


def expected(kind, pair, texts, pooling="mean"):
    model, tokenizer = pair
    is_decoder, rows = kind in tiny.DECODERS, []
    for text in texts:
        own = tokenizer(text, add_special_tokens=False)["input_ids"]
        whole = states(model, [0, *own] if is_decoder else tokenizer(text)["input_ids"])
        pieces = whole[:, 1 : 1 + len(own)]
        first = pieces[:, 0] if is_decoder else whole[:, 0]
        rows.append({"mean": pieces.mean(1), "first": first, "last": pieces[:, -1]}[pooling])
    return np.stack(rows, 1)


def write_task(folder):
    """The label is whether `Katze` occurs, and one in ten is wrong."""
    rng, words = np.random.default_rng(0), [w for w in tiny.WORDS[:20] if w != "Katze"]
    folder.mkdir()
    splits = {}
    for split, count in {"train": 300, "dev": 100, "test": 200}.items():
        texts = [" ".join([*rng.choice(words, 4), "Katze"][: 4 + n % 2]) for n in range(count)]
        labels = ["ab"[(n + (rng.random() < 0.1)) % 2] for n in range(count)]
        rows = (f"{text}\t{label}\n" for text, label in zip(texts, labels, strict=True))
        (folder / f"{split}.tsv").write_text("".join(["sentence\tlabel\n", *rows]))
        splits[split] = texts, labels
    return splits


def with_template(kind="gpt2", template=TEMPLATE):
    model, tokenizer = tiny.build(kind)
    tokenizer = copy.deepcopy(tokenizer)
    tokenizer.chat_template = template
    return model, tokenizer


@pytest.mark.parametrize("kind", ["bert", "roberta", "gpt2", "llama", "bloom"])
@pytest.mark.parametrize("pooling", ["mean", "first", "last"])
def test_each_pooling_equals_hidden_states(kind, pooling):
    pair = tiny.build(kind)
    arrays, _ = embed(pair, TEXTS, pooling=pooling)
    assert_layers_equal(arrays, expected(kind, pair, TEXTS, pooling))
    assert arrays["found"].all()


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_the_score_agrees_with_scikit_learn(kind, tmp_path):
    pair, splits = tiny.build(kind), write_task(tmp_path / "cats")
    report = probing.probe(
        pair, "de", task_dirs=tmp_path / "cats", layers="hidden.2", precision="float32"
    )
    train, test = (expected(kind, pair, splits[split][0])[2] for split in ("train", "test"))
    scaler = StandardScaler().fit(train)
    oracle = LogisticRegressionCV(
        Cs=5, cv=3, scoring="accuracy", l1_ratios=(0,), use_legacy_attributes=False
    ).fit(scaler.transform(train), splits["train"][1])
    accuracy = oracle.score(scaler.transform(test), splits["test"][1])
    assert accuracy > 0.75
    assert report.scores[0].value == pytest.approx(accuracy, abs=0.03)


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_a_long_text_is_encoded_in_windows(kind):
    model, tokenizer = pair = tiny.build(kind, max_position_embeddings=40)
    own = tokenizer(LONG, add_special_tokens=False)["input_ids"]
    after = [2] if kind == "bert" else []
    room = 39 - len(after)
    assert len(own) > 2 * room

    def window(part):
        return states(model, [0, *part, *after])[:, 1 : 1 + len(part)]

    pieces = np.hstack([window(own[at : at + room]) for at in range(0, len(own), room)])
    arrays, notices = embed(pair, [LONG, "der Hund"])
    short = expected(kind, pair, ["der Hund"])[:, 0]
    assert_layers_equal(arrays, np.stack([pieces.mean(1), short], 1))
    assert "1 of the 2 sentences" in notices["long-text"]
    assert_layers_equal(embed(pair, [LONG], pooling="last")[0], window(own[-room:])[:, -1:])


def test_onnx_gives_what_its_model_does(tmp_path):
    pytest.importorskip("onnxruntime")
    tiny.export_onnx(tmp_path)
    tiny.edit_json(tmp_path / "tokenizer_config.json", model_max_length=64)
    texts = [*TEXTS, LONG]
    *_, top, _ = embed(tmp_path, texts)[0].values()
    np.testing.assert_allclose(top, embed(tiny.build("bert"), texts)[0]["hidden.3"], atol=1e-4)


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_words_and_sentences_in_one_run_are_what_they_are_apart(kind):
    pair = tiny.build(kind, max_position_embeddings=40)
    words, texts = [*tiny.WORDS, *tiny.IN_SENTENCES], [LONG, "Hund", tiny.TEXT[1]]
    source = open_source(pair, Options(), None)
    mixed, _ = extract(source, [*map(WholeSentence, texts), *words], ["hidden.3"], silent)
    apart = embed(pair, texts)[0], probing.embed(pair, words, on_notice=id)
    both = np.vstack([arrays["hidden.3"] for arrays in apart])
    np.testing.assert_allclose(mixed.vectors["hidden.3"], both, atol=1e-4)


def test_a_sentence_with_a_known_piece_is_covered():
    arrays, _ = embed(tiny.build("bert"), ["Hund ☃", "☃", "", " "])
    assert arrays["found"].tolist() == [True, False, False, False]


def test_a_decoder_s_first_piece_is_pointed_out():
    _, notices = embed(tiny.build("gpt2"), TEXTS, pooling="first")
    assert "known sentences have the same vector as another sentence" in notices["shared-vectors"]


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_a_chat_template_surrounds_the_sentence(kind, tmp_path):
    model, tokenizer = pair = with_template(kind)
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    texts, means, lasts = TEXTS[:1] + TEXTS[5:7], [], []
    for text in texts:
        turn = [{"role": "user", "content": text}]
        ids = tokenizer.apply_chat_template(turn, add_generation_prompt=True)["input_ids"]
        prompt = tokenizer.apply_chat_template(turn, add_generation_prompt=True, tokenize=False)
        encoded, start = tokenizer(prompt, add_special_tokens=False), prompt.index(text)
        own = slice(encoded.char_to_token(start), encoded.char_to_token(start + len(text) - 1) + 1)
        means.append(states(model, ids)[:, own].mean(1))
        lasts.append(states(model, ids)[:, -1])
    assert_layers_equal(embed(pair, texts, chat_template=True)[0], np.stack(means, 1))
    saved, _ = embed(tmp_path, texts, chat_template=True, pooling="last")
    assert_layers_equal(saved, np.stack(lasts, 1))


def test_a_special_token_in_a_turn_stays_text():
    pair = with_template("llama")  # its hidden.0 has no positions
    arrays, _ = embed(pair, ["der </s> Hund"], chat_template=True)
    np.testing.assert_allclose(arrays["hidden.0"], embed(pair, ["der </s> Hund"])[0]["hidden.0"])


@pytest.mark.parametrize(
    ("template", "message"),
    [
        (None, "has no chat template"),
        ("{% for", "Could not use the chat template"),
        ("nothing", "does not write the user's text"),
        ("{{ messages.append(1) }}", "unsafe"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "steps"),
        ("{{ 'a ' * 3000 }}{{ messages[0].content }}", "no room"),
    ],
)
def test_a_template_that_cannot_be_used_is_refused(template, message):
    with pytest.raises(InputError, match=message):
        embed(with_template(template=template), TEXTS, chat_template=True)


def test_a_chat_template_is_for_sentences_and_transformers():
    with pytest.raises(InputError, match="for whole sentences"):
        probing.embed(with_template(), ["Hund"], chat_template=True)
    with pytest.raises(InputError, match="has no chat template"):
        embed({"Hund": [1, 2]}, TEXTS, chat_template=True)


def test_the_report_and_a_comparison_tell_of_the_template(tmp_path):
    write_task(tmp_path / "cats")
    options = {"task_dirs": tmp_path / "cats", "layers": "hidden.1", "precision": "float32"}
    plain, chat = (
        probing.probe(with_template(), "de", chat_template=each, **options)
        for each in (False, True)
    )
    assert (plain.model.chat_template, chat.model.chat_template) == (False, True)
    assert "--chat-template" in chat.command
    assert [notice.kind for notice in probing.compare(plain, chat).notices] == ["mixed-prompt"]


@pytest.mark.parametrize("kind", ["bert", "gpt2", "t5", "rwkv"])
def test_a_state_dict_is_a_checkpoint_and_nothing_is_changed(kind, tmp_path):
    live, earlier = tiny.save(tmp_path, kind), tiny.build(kind, seed=1)
    wanted, _ = embed(earlier, TEXTS)
    tensors = [live[0].state_dict(), earlier[0].state_dict()]
    before = copy.deepcopy(tensors)
    for model in (live, tmp_path):
        arrays, notices = embed(model, TEXTS, checkpoint=tensors[1])
        np.testing.assert_allclose(arrays["hidden.3"], wanted["hidden.3"], atol=1e-5)
        assert not notices
    torch.testing.assert_close(tensors, before, rtol=0, atol=0)


def test_state_dicts_are_named_and_checked(tmp_path):
    write_task(tmp_path / "cats")
    pair, earlier = tiny.build("bert"), tiny.build("bert", seed=1)[0].state_dict()

    def probe(checkpoints):
        options = {"task_dirs": tmp_path / "cats", "layers": "hidden.1", "precision": "float32"}
        return probing.probe(pair, "de", checkpoints=checkpoints, **options)

    report = probe({"untrained": earlier, 100: pair[0].state_dict()})
    assert [each.name for each in report.checkpoints] == ["untrained", "step 100", "final"]
    assert ["'step 100' shares its tensors" in each.text for each in report.notices] == [True]
    assert [each.name for each in probe(earlier).checkpoints] == ["checkpoint 1", "final"]
    with pytest.raises(InputError, match="missing"):
        probe([tiny.build("gpt2")[0].state_dict()])
    with pytest.raises(InputError, match="is no Hugging Face transformer"):
        probe({"step 1": {"weight": [1.0]}})
