"""The text that the tiny models learn from and are asked about. It is made up."""

import json
import random
from pathlib import Path

SENTENCES = [
    "Der Hund sieht die Katze .",
    "Die Katzen schlafen in dem Garten der alten Häuser .",
    "Ein Kind gibt den Vögeln süße Äpfel .",
    "Wir fahren über die Brücke zu der großen Straße .",
    "Das Mädchen liest Bücher und der Junge malt Bäume .",
    "Im Winter frieren die Flüsse , aber die Öfen wärmen uns .",
]
# Known, in another letter case, unknown, shorter than a window, in other scripts, and very long.
WORDS = [
    *("Hund", "Katzen", "Vögeln", "die", "Die", "HUND", "Hundes", "Gartenhäuser", "in", "a", "."),
    *("GRÖẞE", "E-Mail", "naïve", "слово", "日本", "<S>", "Straßenbrücken" * 4),
]
ASKED_SENTENCES = [
    "Der Hund sieht die Katze .",
    "Die Gartenhäuser frieren , слово a",
    "in Bäume",
    "Ein Junge gibt den Katzen in dem Straßenbrückengarten Bücher und naïve Äpfel über Winter .",
]


def write_corpora(folder: Path) -> None:
    """One file for each dataset reader. The labels follow from the words' lengths."""
    sentences = [sentence.split() for sentence in SENTENCES]
    files = {
        "tagged.txt": [" ".join(f"{word}###T{len(word) % 3}" for word in s) for s in sentences],
        "trees.conllu": [_tree(sentence) for sentence in sentences],
        "classes.jsonl": [
            json.dumps({"text": text, "label": f"C{len(text) % 2}"}) for text in SENTENCES
        ],
        "pairs.jsonl": [
            json.dumps({"sentence1": first, "sentence2": second, "gold_label": label})
            for first, second, label in zip(  # noqa: B905 (for Python 3.7)
                SENTENCES, SENTENCES[::-1], ["neutral", "entailment", "contradiction"] * 2
            )
        ],
        "vectors.txt": [
            " ".join([word, *(f"{random.Random(word + n).gauss(0, 1):.3f}" for n in "123456")])
            for word in sorted({word.lower() for sentence in sentences for word in sentence})
        ],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def _tree(words: list) -> str:
    rows = [
        f"{n + 1}\t{word}\t_\tP{len(word) % 3}\t_\t_\t{n}\td{len(word) % 2}\t_\t_\n"
        for n, word in enumerate(words)
    ]
    return "".join(rows)
