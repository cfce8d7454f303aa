"""A maintainer adds a task and a language to a copy of the package, and writes no code."""

import lzma
import shutil
import subprocess
import sys
from pathlib import Path

import probing_data
from tests.probing_data.samples import STEMS

ADDED = {
    "features.tsv": (
        "politeness\tInformal\tINFM\tPolite=Infm\npoliteness\tFormal\tFORM\tPolite=Form"
    ),
    "tasks.toml": '[politeness]\nname = "Manners"\nquestion = "Is it formal?"\nexamples = []',
    "languages.tsv": "xx\tPretend",
    "bundled.tsv": "xx\tpoliteness",
}
ENDINGS = {"u": "Infm", "ez": "Form"}
CHECK = """
from pathlib import Path
from probing_data import build_tasks, load_tasks, summarise

(bundled,) = load_tasks("Pretend", suite="bundled")[1]
(built,) = (task for task in build_tasks([Path("treebank")]).tasks if task.id == "politeness")
for task in (bundled, built):
    rows = zip(task.test.columns[0], task.test.labels)
    print(summarise(task).name, sorted({(word[-1], label) for word, label in rows}))
"""


def test_a_new_task_and_a_new_language_are_data(tmp_path):
    package = shutil.copytree(Path(probing_data.__file__).parent, tmp_path / "probing_data")
    for name, lines in ADDED.items():
        with (package / "catalogue" / name).open("a") as file:
            print(lines, file=file)
    words = [(stem, stem + ending, value) for stem in STEMS for ending, value in ENDINGS.items()]
    lexicon = "".join(f"{stem}\t{form}\tV;{value.upper()}\n" for stem, form, value in words)
    (package / "bundled/xx.tsv.xz").write_bytes(lzma.compress(lexicon.encode()))
    (tmp_path / "treebank").write_text(
        "".join(
            f"1\t{form}\t{stem}\tVERB\t_\tPolite={value}\t0\troot\t_\t_\n\n"
            for stem, form, value in words
        )
    )
    printed = subprocess.check_output([sys.executable, "-c", CHECK], cwd=tmp_path, text=True)
    assert printed == "Manners [('u', 'Informal'), ('z', 'Formal')]\n" * 2
