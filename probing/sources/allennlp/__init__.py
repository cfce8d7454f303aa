"""AllenNLP archives, 0.8 to 2.10, rebuilt in plain torch from their config and weights.

`architectures` wires a model's parts into a `Network`. A part takes its form from the config and
its sizes from the weights, and sees only batches of one length, so there are no masks.
"""

from pathlib import Path

from probing.sources.base import Source
from probing.sources.neural.failures import require_extra
from probing.sources.neural.folder import Folder
from probing.spec import Options


def open_folder(folder: Path, name: str, options: Options) -> Source | None:
    """The model in an unpacked archive or a training run's folder; None for any other folder."""
    has_vocabulary = (folder / "vocabulary" / "non_padded_namespaces.txt").is_file()
    if not has_vocabulary and not (folder / "weights.th").is_file():
        return None
    require_extra("models", name)
    from probing.sources.allennlp.archive import Archive
    from probing.sources.allennlp.source import AllenNlp

    return AllenNlp(Archive(Folder(folder, name), options))
