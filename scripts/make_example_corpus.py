"""Makes the example corpus: WordNet's definitions of nouns, labelled by their category.

apt-get install wordnet-base
python -m scripts.make_example_corpus
"""

import re
from collections import defaultdict
from pathlib import Path

from probing_data.chance import lot
from probing_data.corpus import EXAMPLE_CORPUS, EXAMPLE_TEST

NOUNS = Path("/usr/share/wordnet/data.noun")
CATEGORIES = {"05": "animal", "13": "food", "15": "place", "18": "person"}  # lexicographer files
TRAINING_ROWS, TEST_ROWS = 750, 125  # of each category
WORDS = range(4, 17)


def main() -> None:
    licence, labels = [], defaultdict(set)
    for line in NOUNS.read_text("ascii").splitlines():
        if line.startswith(" "):
            licence.append(re.sub(r"^\s*\d+ ?", "", line).rstrip())
        elif label := CATEGORIES.get(line.split()[1]):
            definition = line.partition(" | ")[2].partition('"')[0].strip(" ;:")
            if len(definition.split()) in WORDS:
                labels[definition].add(label)

    train, test = [], []
    for category in CATEGORIES.values():
        rows = [f"{category} {text}\n" for text, found in labels.items() if found == {category}]
        rows.sort(key=lambda row: lot(row, 0))
        train += rows[:TRAINING_ROWS]
        test += rows[TRAINING_ROWS : TRAINING_ROWS + TEST_ROWS]
    for path, rows in ((EXAMPLE_CORPUS, train), (EXAMPLE_TEST, test)):
        path.write_text("".join(sorted(rows, key=lambda row: lot(row, 1))), "ascii")
    EXAMPLE_CORPUS.with_name("wordnet-licence.txt").write_text("\n".join(licence) + "\n", "ascii")


if __name__ == "__main__":
    main()
