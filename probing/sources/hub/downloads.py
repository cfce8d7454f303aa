"""A cap on what we download into Hugging Face's cache, which is the user's own too.

Each commit has a ledger of the files that we fetched. No other file is ever deleted, and a process
holds a shared lock on the ledger while it has the model open.
"""

import json
import shutil
import weakref
from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants
from huggingface_hub.file_download import repo_folder_name

from probing.hub_policy import is_visitor
from probing.store import mark_used
from probing.store.drafts import lock
from probing_data.errors import InputError
from probing_data.home import gigabytes

DEFAULT_GB = 50
LEDGERS = ".linspector-downloads"


class Downloads:
    """Ours, of one commit. They are safe from deletion as long as this object lives."""

    def __init__(self, model: str, commit: str) -> None:
        self.model = model
        folder = repo_folder_name(repo_id=model, repo_type="model")
        self.ledger = Path(constants.HF_HUB_CACHE, folder, LEDGERS, commit)
        with suppress(OSError):  # a cache may be read-only
            self.ledger.parent.mkdir(parents=True, exist_ok=True)
            file = self.ledger.open("a+b")
            weakref.finalize(self, file.close)
            lock(file, shared=True)
            mark_used(self.ledger)

    def check_disk(self, size: int) -> None:
        """For all the shards of a model, so that none is downloaded in vain."""
        with suppress(OSError):
            free = shutil.disk_usage(constants.HF_HUB_CACHE).free
            # Beyond the cap, our earlier downloads give way.
            others = sum(_size(ledger) for ledger in _ledgers() if ledger != self.ledger)
            excess = others + _size(self.ledger) + size - _cap()
            if size > (free := free + max(0, min(others, excess))):
                remedy = "" if is_visitor() else ", or set HF_HOME to a folder on a larger disk"
                raise InputError(
                    f"The weights of {self.model} need {size / 1e9:,.1f} GB of disk space, and "
                    f"{free / 1e9:,.1f} GB are free. Choose a smaller model{remedy}."
                )

    def make_room(self, name: str, size: int) -> None:
        """For a file that is about to come. Only a visitor is refused if there is none."""
        cap = _cap()
        with suppress(OSError):
            _note(self.ledger, name, size)  # first, so that downloads at the same time count it
            if _trim(cap, self.ledger) or not is_visitor():
                return
            _note(self.ledger, name, 0)
            raise InputError(
                f"This site keeps {cap / 1e9:g} GB of Hub models, and has no room for the "
                f"{size / 1e9:.1f} GB of {name} of {self.model} beside those in use. "
                "Try again later, or choose a smaller model or fewer revisions."
            )


def _cap() -> int:
    return gigabytes("LINSPECTOR_HUB_GB", DEFAULT_GB)


def _ledgers() -> list[Path]:
    return list(Path(constants.HF_HUB_CACHE).glob(f"models--*/{LEDGERS}/*"))


def _trim(cap: int, own: Path) -> bool:
    """Delete the commits that were used longest ago. Returns whether the cap holds."""
    if _size(own) > cap:  # it would be in vain
        return False
    ledgers = _ledgers()
    total = sum(map(_size, ledgers))
    for ledger in sorted(ledgers, key=lambda ledger: ledger.stat().st_mtime):
        if total > cap and ledger != own and _size(ledger):
            with suppress(OSError), ledger.open("r+b") as file:
                lock(file)
                _delete(ledger)
                file.truncate()
                total = sum(map(_size, ledgers))
    return total <= cap


def _delete(ledger: Path) -> None:
    snapshots = ledger.parents[1] / "snapshots"
    for name, size in _files(ledger).items():
        link = snapshots / ledger.name / name
        if not link.exists():  # its download was broken off
            for part in ledger.parents[1].glob("blobs/*.incomplete"):
                part.unlink(missing_ok=True)
            continue
        blob = link.resolve()
        link.unlink()
        other = next((each for each in snapshots.rglob("*") if each.resolve() == blob), None)
        if other is None:
            blob.unlink(missing_ok=True)
            continue
        commit, *place = other.relative_to(snapshots).parts
        if commit != ledger.name and ledger.with_name(commit).exists():  # else it is the user's
            _note(ledger.with_name(commit), "/".join(place), size)


def _note(ledger: Path, name: str, size: int) -> None:
    with ledger.open("a") as file:
        file.write(f"\n{json.dumps([name, size])}")


def _files(ledger: Path) -> dict[str, int]:
    sizes = {}
    for line in ledger.read_bytes().splitlines():
        with suppress(ValueError, TypeError):
            name, sizes[name] = json.loads(line)
    return {name: size for name, size in sizes.items() if size}


def _size(ledger: Path) -> int:
    return sum(_files(ledger).values())
