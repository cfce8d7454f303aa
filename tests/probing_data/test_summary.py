import json
from dataclasses import asdict

from probing_data import InputType, summarise
from probing_data.rows import make_task


def test_a_summary_counts_classes_and_shows_each():
    train = [("a b c", "1", "Noun")] * 9 + [("d e", "0", "Verb")]
    task = make_task("pos", "own", [train, train[:2], train[-1:]], InputType.WORD_IN_SENTENCE)
    summary = json.loads(json.dumps(asdict(summarise(task))))
    assert (summary["name"], summary["in_context"]) == ("Part of speech", True)
    assert summary["rows"] == {"train": 10, "dev": 2, "test": 1}
    assert summary["classes"] == {"Noun": 11, "Verb": 2}
    assert summary["examples"][:2] == [
        {"text": "a [b] c", "label": "Noun"},
        {"text": "[d] e", "label": "Verb"},
    ]
