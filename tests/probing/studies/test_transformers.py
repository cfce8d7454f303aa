import pytest

import probing
from probing.sources.neural import hardware
from probing.sources.transformer.encoding import Encoding
from probing.sources.transformer.saved import Saved
from tests.probing.made_up import write_task
from tests.probing.sources.neural import tiny
from tests.probing.sources.transformer.test_languages import nllb
from tests.probing.studies.languages import language


@pytest.mark.parametrize("cache", [True, False])
def test_one_load_gives_each_language_its_own_code_and_precision(
    tmp_path, monkeypatch, store, cache
):
    for part in nllb():
        part.save_pretrained(tmp_path / "model")
    for code in ("de", "fi", "tr"):  # the same words, so that only the model's code differs
        write_task(tmp_path / code / "case", language("de")[1], "Hund{}")
    for path in tmp_path.glob("*/case/*"):  # in letters that the tokenizer has
        path.write_text(path.read_text().translate(str.maketrans("0123456789", "abdeghinrs")))
    loads, load, trials = [], Saved.load, []

    def fails_the_second_trial(encoding):
        trials.append(1)
        return 0.5 if len(trials) % 3 == 2 else 1

    monkeypatch.setattr(hardware, "_has_bfloat16", lambda on_gpu: True)
    monkeypatch.setattr(Encoding, "cosine_with_float32", fails_the_second_trial)
    monkeypatch.setattr(Saved, "load", lambda *given: loads.append(given[1]) or load(*given))
    results = []

    study = probing.study(
        [tmp_path / "model"],
        "de,fi,tr",
        task_dirs=tmp_path / "{language}",
        transfer=True,
        cache=cache,
        on_result=results.append,
    )

    assert [each.precision for each in loads] == ["bfloat16", "float32"]
    assert [run.precision for run in study.runs] == ["bfloat16", "float32", "bfloat16"]
    assert (study.transfer_errors, len(study.transfer)) == ({}, 9)
    assert results[0].report.scores != results[2].report.scores
    assert "we probed hidden.0, hidden.1, hidden.2 and hidden.3." in study.methods()
    trials.clear()
    for each in results:
        own = {"task_dirs": tmp_path / each.language, "cache": False}
        assert probing.probe(tmp_path / "model", each.language, **own).scores == each.report.scores


def test_a_missing_tokenizer_is_named_before_any_work(tmp_path, store):
    tiny.save(tmp_path, with_tokenizer=False)
    for _ in range(2):  # the second time, the store describes the model
        with pytest.raises(probing.InputError, match="no tokenizer"):
            probing.study([tmp_path], "de", suite="bundled", tasks="case")
