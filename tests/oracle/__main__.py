"""`make oracle`: train the tiny archives anew with real AllenNLP, and test against them."""

import subprocess
import sys

from tests.oracle.environments import FROM_CONDA, ROOT, python_with

TESTS = ROOT / "tests/probing/sources/allennlp"

for version in FROM_CONDA:
    train = [python_with(version), "-m", "tests.oracle.train", TESTS / "archives"]
    subprocess.run(train, cwd=ROOT, check=True)
sys.exit(subprocess.run([sys.executable, "-m", "pytest", TESTS], cwd=ROOT, check=False).returncode)
