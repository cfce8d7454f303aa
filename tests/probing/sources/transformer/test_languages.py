"""A multilingual model is told the language of its text."""

import io
import json

import numpy as np
import pytest
import sentencepiece
import torch
import transformers

import probing
from probing.sources.neural.languages import choose_code
from probing_data.errors import InputError
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import IN_SENTENCES, WORDS, assert_layers_equal

TARGETS = [*WORDS[:5], *IN_SENTENCES[:5]]
TRANSLATOR = {"decoder_layers": 1, "encoder_ffn_dim": 24, "decoder_ffn_dim": 24}


def model_of(name, **settings):
    model_class = getattr(transformers, name)
    torch.manual_seed(0)
    return model_class(model_class.config_class(**{**tiny.SIZES, **settings})).eval()


def pieces_of(kind):
    return json.loads(tiny.tokenizer_of(kind).backend_tokenizer.to_str())["model"]


def nllb(**settings):
    pieces = pieces_of("prepending")
    merges = list(map(tuple, pieces["merges"]))
    tokenizer = transformers.NllbTokenizer(vocab=pieces["vocab"], merges=merges, **settings)
    return model_of("M2M100ForConditionalGeneration", **TRANSLATOR), tokenizer


def mbart(tokenizer_class):
    vocabulary = list(map(tuple, pieces_of("unigram")["vocab"]))
    codes = [
        (code, 0.0)
        for code in transformers.models.mbart50.tokenization_mbart50.FAIRSEQ_LANGUAGE_CODES
    ]
    tokenizer = getattr(transformers, tokenizer_class)(vocab=vocabulary + codes)
    return model_of("MBartForConditionalGeneration", **TRANSLATOR), tokenizer


@pytest.mark.parametrize(
    ("build", "code"),
    [
        (nllb, "deu_Latn"),
        (lambda: nllb(legacy_behaviour=True), "deu_Latn"),
        (lambda: mbart("MBartTokenizer"), "de_DE"),
        (lambda: mbart("MBart50Tokenizer"), "de_DE"),
    ],
)
def test_a_translator_gets_the_languages_token(build, code, tmp_path):
    model, tokenizer = pair = build()
    for part in pair:
        part.save_pretrained(tmp_path)
    english = tiny.hidden_states(model, tokenizer, TARGETS)

    saved, loaded = (probing.embed(each, TARGETS, language="de") for each in (tmp_path, pair))

    assert tokenizer.src_lang.startswith("en")
    tokenizer.src_lang = code
    german = tiny.hidden_states(model, tokenizer, TARGETS)
    assert_layers_equal(saved, german)
    assert_layers_equal(loaded, german)
    assert not np.allclose(german[3], english[3], atol=0.01)


def test_m2m100_gets_the_languages_token(tmp_path):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(tiny.TEXT),
        model_writer=(trained := io.BytesIO()),
        vocab_size=50,
        character_coverage=1,
        minloglevel=2,
    )
    splitter = sentencepiece.SentencePieceProcessor(model_proto=trained.getvalue())
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *map(splitter.id_to_piece, range(3, 50))]
    (tmp_path / "v").write_text(json.dumps({piece: n for n, piece in enumerate(pieces)}))
    (tmp_path / "s").write_bytes(trained.getvalue())
    tokenizer = transformers.M2M100Tokenizer(str(tmp_path / "v"), str(tmp_path / "s"))
    model = model_of("M2M100ForConditionalGeneration", **TRANSLATOR)
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "model")
    text = "der Hund jagt, die Katze."

    arrays = probing.embed(
        tmp_path / "model", [("der Hund jagt , die Katze .", n) for n in (2, 3, 5)], language="de"
    )

    tokenizer.src_lang = "de"
    states = tiny.states_of_input(model, **tokenizer(text))
    placed = splitter.encode(text, out_type=str)
    ends = np.cumsum([len(piece) for piece in placed]) - 1  # the first ▁ is not in the text
    spans = [(9, 13), (13, 14), (19, 24)]
    owns = [
        [n + 1 for n, end in enumerate(ends) if a < end <= b and placed[n] != "▁"] for a, b in spans
    ]
    assert_layers_equal(
        arrays, [np.array([state[own].mean(0) for own in owns]) for state in states]
    )


def test_an_onnx_encoder_gets_the_languages_token(tmp_path):
    tiny.export_onnx(tmp_path)
    (tokenizer := nllb()[1]).save_pretrained(tmp_path)
    arrays = probing.embed(tmp_path, TARGETS, language="de")
    tokenizer.src_lang = "deu_Latn"
    assert_layers_equal(arrays, tiny.hidden_states(tiny.build("bert")[0], tokenizer, TARGETS))


def xmod(**settings):
    model = model_of("XmodModel", **tiny.WIDE, languages=["en_XX", "de_DE"], **settings)
    return model, tiny.tokenizer_of("unigram")


@pytest.mark.parametrize("default", [None, "en_XX"])
def test_xmod_uses_the_languages_adapters(default, tmp_path):
    model, tokenizer = xmod(default_language=default)
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path)
    arrays = probing.embed(tmp_path, TARGETS, language="de")
    model.set_default_language("de_DE")
    assert_layers_equal(arrays, tiny.hidden_states(model, tokenizer, TARGETS))


@pytest.mark.parametrize(
    ("language", "cause"), [(None, "no language was given"), ("wo", "no code for 'wo'")]
)
def test_a_language_that_is_missing_or_unknown_is_never_guessed_in_silence(language, cause):
    with pytest.raises(InputError, match=f"{cause}.* It has de_DE, en_XX"):
        probing.embed(xmod(), TARGETS, language=language)
    with pytest.warns(UserWarning, match=f"the text is en_XX, its default, because .*{cause}"):
        probing.embed(mbart("MBartTokenizer"), TARGETS, language=language)


def test_xlm_gets_the_languages_embedding(tmp_path):
    model = model_of("XLMModel", n_langs=2, lang2id={"en": 0, "de": 1}, embed_init_std=0.5)
    for part in (model, tokenizer := tiny.tokenizer_of("wordpiece")):
        part.save_pretrained(tmp_path)
    ids = tokenizer.encode("Hund")
    states = tiny.states_of_input(model, input_ids=ids, langs=[1] * len(ids))
    arrays = probing.embed(tmp_path, ["Hund"], language="de")
    assert_layers_equal(arrays, [state[None, 1:-1].mean(1).numpy() for state in states])


@pytest.mark.parametrize(
    ("language", "code", "is_said"),
    [
        ("ar", "arb_Arab", False),
        ("no", "nob_Latn", False),
        ("lv", "lvs_Latn", False),
        ("qu", "quy_Latn", False),
        ("wo", "wol_Latn", False),
        ("zho_hant", "zho_Hant", False),
        ("zh", "zho_Hans", True),
        ("fa", "pes_Arab", True),
        ("la", "eng_Latn", True),
        ("my own language", "eng_Latn", True),
    ],
)
def test_our_codes_are_matched_with_the_models(language, code, is_said):
    codes = transformers.models.nllb.tokenization_nllb.FAIRSEQ_LANGUAGE_CODES
    chosen, notices = choose_code("nllb", codes, language, "eng_Latn")
    assert (chosen, bool(notices)) == (code, is_said)
