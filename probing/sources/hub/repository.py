"""The files of a model on the Hub at one commit, each downloaded when it is first needed."""

import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError
from tqdm import tqdm

from probing.hub_policy import allows_hub, is_visitor
from probing.sources.hub import visitors
from probing.sources.hub.downloads import Downloads
from probing.sources.hub.names import REVISION, Revision, looks_like_path
from probing.sources.hub.rate_limit import patiently, rate_limit_in
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.folder import Folder, existing_path
from probing.sources.provenance import Watched, file_state, watch
from probing.store import key_of
from probing_data import waiting
from probing_data.errors import InputError
from probing_data.home import writing_in
from probing_data.progress import Progress, silent
from probing_data.remedies import Remedy

MAIN = "main"
# Every model has one of these, so it shows where the cache keeps a revision.
ANCHORS = ("config.json", "adapter_config.json", "config_sentence_transformers.json")
WEIGHT_FILES = (".safetensors", ".bin", ".onnx")
TIMEOUT_SECONDS = 5
RATE_LIMIT_SECONDS = 60
DENIED = (400, 401, 403, 404)


class Repository(Folder):
    is_local = False

    def __init__(self, model: str, revision: str, snapshot: Path, names: frozenset[str]) -> None:
        super().__init__(snapshot, model if revision == MAIN else revision)
        self.model = model
        self.names = names
        self.commit = snapshot.name
        self._downloads = Downloads(model, snapshot.name)

    def revision(self, checkpoint: Any) -> Folder | None:
        if isinstance(checkpoint, Revision):
            return open_repository(self.model, checkpoint.name)
        if not isinstance(checkpoint, str) or existing_path(checkpoint):
            return None
        # With a slash it is a path, or another model: some publish one for each checkpoint.
        if "/" in checkpoint.removeprefix("refs/pr/") or looks_like_path(checkpoint):
            return None
        return open_repository(self.model, checkpoint)

    def check_room(self, names: Iterable[str], size: int) -> None:
        paths = [self.root / name for name in names]
        present = [path.stat().st_size for path in paths if path.exists()]
        if len(present) < len(paths):
            self._downloads.check_disk(size - sum(present))

    def _fetch(self, name: str, progress: Progress) -> Path:
        if (self.root / name).exists():
            return self.root / name
        return _download(self.model, name, self.root.name, progress, self._downloads)


@dataclass(frozen=True)
class WatchedCommit(Watched):
    model: str
    revision: str
    snapshot: str

    def is_unchanged(self) -> bool:
        return self.state == _state_of(self.model, Path(self.snapshot))

    def is_current(self) -> bool:
        try:
            now = allows_hub(self.model) and _look_up(self.model, self.revision).root
        except InputError:  # opening it will say why
            return False
        return now == Path(self.snapshot) and self.is_unchanged()


def _state_of(model: str, snapshot: Path) -> str | None:
    """The commit, and the files that were edited here. A download links to its finished file."""
    try:
        edited = [
            (path.relative_to(snapshot).as_posix(), file_state(path.stat()))
            for path in sorted(snapshot.rglob("*"))
            if path.is_file()
            and (not path.is_symlink() or path.stat().st_mtime_ns > path.lstat().st_mtime_ns)
        ]
    except OSError:
        return None
    return key_of(model, snapshot.name, edited)


def open_repository(model: str, revision: str = MAIN) -> Repository:
    """As the Hub has it now, or else as it was last downloaded."""
    repository = _look_up(model, revision)
    snapshot = repository.root
    watch(lambda: WatchedCommit(_state_of(model, snapshot), model, revision, str(snapshot)))
    return repository


def _look_up(model: str, revision: str) -> Repository:
    what = f"model {model}" if revision == MAIN else f"revision {revision[:100]} of {model}"
    if not REVISION.fullmatch(revision):
        raise _absent(what)
    cached = (try_to_load_from_cache(model, name, revision=revision) for name in ANCHORS)
    snapshot = next((Path(path).parent for path in cached if isinstance(path, str)), None)
    downloaded = _downloaded(model, revision, snapshot)
    ask = partial(HfApi().model_info, model, revision=revision, timeout=TIMEOUT_SECONDS)
    try:
        info = patiently(ask, TIMEOUT_SECONDS if downloaded else RATE_LIMIT_SECONDS)
    except Exception as error:  # its HTTP library, and so the errors, change between releases
        if isinstance(error, HfHubHTTPError) and error.response.status_code in DENIED:
            visitors.mark_closed(snapshot)
            raise _absent(what) from error
        if downloaded:
            return downloaded
        raise rate_limit_in(error) or _unreachable(what) from error
    is_public = not (info.gated or info.private)
    if not is_public:
        visitors.mark_closed(snapshot)
        if is_visitor():
            raise _absent(what)
    names = frozenset(file.rfilename for file in info.siblings or ())
    if not (anchor := next((name for name in ANCHORS if name in names), None)):
        raise InputError(
            f"The {what} on the Hugging Face Hub has no config.json, so it is no whole model. "
            "Download its files, and give those."
        )
    if snapshot is None or snapshot.name != info.sha:
        # Asked for by the revision's name, so that the cache can answer to it offline.
        snapshot = _download(
            model, anchor, revision, silent, Downloads(model, str(info.sha))
        ).parent
    if is_public:
        visitors.mark_public(snapshot)
    return Repository(model, revision, snapshot, names)


def _downloaded(model: str, revision: str, snapshot: Path | None) -> Repository | None:
    """The cached copy, if it may stand in when the Hub does not answer."""
    if not snapshot or (is_visitor() and not visitors.was_public(snapshot)):
        return None
    names = Folder(snapshot, model).names
    has_weights = any(name.endswith(WEIGHT_FILES) for name in names)
    return Repository(model, revision, snapshot, names) if has_weights else None


def _absent(what: str) -> InputError:
    remedy = Remedy.SET_TOKEN.in_page if is_visitor() else Remedy.SET_TOKEN
    return InputError(
        f"The Hugging Face Hub has no {what}, or it is private or gated. Check the name, {remedy}."
    )


def _unreachable(what: str) -> InputError:
    # A visitor does not learn what the operator's cache holds.
    done = "opened on this site" if is_visitor() else "downloaded"
    return InputError(
        f"The Hugging Face Hub cannot be reached, and the {what} has not been {done} "
        "before. Check the connection, or give a folder with the model."
    )


def _download(
    model: str, name: str, revision: str, progress: Progress, downloads: Downloads
) -> Path:
    ours = weakref.proxy(downloads)  # the class outlives this call, and must not hold the lock

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, **settings: Any) -> None:
            self.size, self.done = settings.get("total") or 0, settings.get("initial") or 0
            super().__init__(disable=True)
            ours.make_room(name, self.size)

        def update(self, n: float = 1) -> None:
            self.done += n
            step = f"Downloading {name} of {model} ({self.size / 1e6:,.0f} MB)"
            progress(step, min(1.0, self.done / max(self.size, 1)))

    remedy = f"Check the connection; {Remedy.USE_TOKEN}."
    with (
        waiting.for_download(),
        translate_errors(f"Could not download {name} of {model}", remedy),
        writing_in(Path(constants.HF_HUB_CACHE), "HF_HOME"),
    ):
        try:  # it waits and repeats by itself, as the Hub asks
            return Path(hf_hub_download(model, name, revision=revision, tqdm_class=Bar))
        except Exception as error:
            if limit := rate_limit_in(error):
                raise limit from error
            raise
