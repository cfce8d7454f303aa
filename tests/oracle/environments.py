"""Real AllenNLP, each release in an environment of its own under .oracle/."""

import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
FROM_CONDA = {  # for the builds of torch without CUDA
    "0.8.3": ("python=3.7", "pytorch-cpu=1.1.0"),
    "2.10.1": ("python=3.9", "pytorch=1.12.1=cpu*", "numpy<2"),
}


def python_with(version: str) -> Path:
    """The interpreter that has this release of AllenNLP, which is installed if need be."""
    folder = ROOT / ".oracle" / version
    python, finished = folder / "bin/python", folder / "installed"
    if not finished.exists():
        if not shutil.which("micromamba"):
            raise SystemExit("Real AllenNLP needs an old Python. Install micromamba to get it.")
        shutil.rmtree(folder, ignore_errors=True)
        create = ["micromamba", "create", "--yes", "--prefix", folder, "--channel", "conda-forge"]
        subprocess.run([*create, "pip", *FROM_CONDA[version]], check=True)
        install = [python, "-m", "pip", "install", "--prefer-binary"]
        subprocess.run([*install, "-r", HERE / f"requirements-{version}.txt"], check=True)
        # 0.8.3 asks for much that it never imports, and that no longer installs.
        subprocess.run([*install, "--no-deps", f"allennlp=={version}"], check=True)
        finished.touch()
    return python
