"""Finding the model in a file, an archive or a folder."""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from probing.sources.base import Source
from probing.sources.formats import FILE_FORMATS, FOLDER_FORMATS, first_source
from probing.sources.io.archive import MAX_STREAMED_FILES, Archive, is_archive
from probing.sources.io.choice import SeveralModelsError, choose, is_named
from probing.sources.io.files import File
from probing.sources.io.folder import files_below, unwrapped
from probing.sources.io.training_run import checkpoints_in, names_a_step, training_order
from probing.sources.provenance import watch_files
from probing.sources.unreadable import MissingPartError, is_onnx, recognised, refusal
from probing.spec import Options
from probing_data.errors import InputError

MAX_NESTED_ARCHIVES = 2
ALLENNLP_ARCHIVE = "model.tar.gz"  # in a training run's folder, among its logs and weights
_OF_A_TRAINED_MODEL = re.compile(r"(.*/)?((adapter_)?config\.json|tokenizer\.json|model\.tar\.gz)")


@dataclass(frozen=True)
class Search:
    options: Options
    cleanup: ExitStack
    archives_around: tuple[File, ...] = ()

    def in_file(self, file: File) -> Source:
        if is_archive(file):
            return self._in_archive(file)
        if source := self._vectors_in(file) or self._onnx_with_its_tokenizer(file):
            return source
        raise refusal(file)

    def in_folder(self, folder: Path, name: str) -> Source:
        inner = unwrapped(folder, name)
        source = self._in_unwrapped(inner, name)
        if not source.saved_checkpoints:
            chosen = source.name.removeprefix(f"{name}/")
            source.saved_checkpoints = _earlier(checkpoints_in(inner), chosen)
        _prefix_checkpoints(source, inner.relative_to(folder))
        return source

    def _in_unwrapped(self, folder: Path, name: str) -> Source:
        if source := first_source(FOLDER_FORMATS, "open_folder", folder, name, self.options):
            if self.options.member and source.format != "AllenNLP archive":  # which has no members
                source.name = f"{name}/{self.options.member.rstrip('/')}"
            return source
        files = files_below(folder, name)
        if ALLENNLP_ARCHIVE in files and not self.options.member:
            return self.in_file(files[ALLENNLP_ARCHIVE])
        tables = self._tables_among(files)
        folders = [path.rpartition("/")[0] for path in files if path.endswith("/config.json")]
        if (inner := folders + _archives_among(files, tables)) and not self._is_chosen(tables):
            return self._in_inner(folder, name, inner)
        return self._choose_table(name, files, tables)

    def _in_archive(self, file: File) -> Source:
        if len(self.archives_around) == MAX_NESTED_ARCHIVES:
            raise InputError(f"{file.name} is an archive within archives. Unpack it first.")
        archives = (*self.archives_around, file)
        archive = Archive(file, archives[0], self.cleanup)
        files = archive.members
        if len(files) <= MAX_STREAMED_FILES and not any(map(_OF_A_TRAINED_MODEL.fullmatch, files)):
            tables = self._tables_among(files)
            if self._is_chosen(tables) or not _archives_among(files, tables):
                return self._choose_table(file.name, files, tables)
        return replace(self, archives_around=archives).in_folder(archive.unpack(), file.name)

    def _vectors_in(self, file: File) -> Source | None:
        return first_source(FILE_FORMATS, "open_file", file, self.options)

    def _onnx_with_its_tokenizer(self, file: File) -> Source | None:
        if not (file.path and is_onnx(file)):
            return None
        path = file.path.absolute()
        for folder in path.parents[:2]:
            watch_files(folder / "tokenizer.json")
            if (folder / "tokenizer.json").is_file():
                watch_files(folder, depth=2)
                options = replace(self.options, member=path.relative_to(folder).as_posix())
                return first_source(("onnx",), "open_folder", folder, file.name, options)
        return None

    def _tables_among(self, files: Mapping[str, File]) -> dict[str, Source | InputError]:
        """The files of vectors, and why those that cannot be read cannot."""
        tables: dict[str, Source | InputError] = {}
        for path, file in files.items():
            try:
                if not is_archive(file) and (source := self._vectors_in(file)):
                    tables[path] = source
            except InputError as error:
                tables[path] = error
        return tables

    def _is_chosen(self, tables: Mapping[str, Source | InputError]) -> bool:
        if member := self.options.member:
            return any(is_named(path, member) for path in tables)
        return bool(_worth_offering(tables))

    def _choose_table(
        self, name: str, files: Mapping[str, File], tables: Mapping[str, Source | InputError]
    ) -> Source:
        if not tables:
            raise _no_model_among(name, files)
        largest = max(tables, key=lambda path: files[path].size)
        member = self.options.member
        offered = list(tables) if member else _worth_offering(tables) or [largest]
        table = tables[chosen := choose(name, offered, member)]
        if isinstance(table, InputError):
            raise table
        epochs = {
            path: other
            for path, other in tables.items()
            if names_a_step(path) and isinstance(other, Source) and not table.differs_from(other)
        }
        table.saved_checkpoints = _earlier(epochs, chosen)
        return table

    def _in_inner(self, folder: Path, name: str, paths: list[str]) -> Source:
        """One of the archives and folders at `paths`. `member` may name it, and a file in it."""
        member = self.options.member
        if path := next((path for path in paths if f"{member}/".startswith(f"{path}/")), None):
            member = str(member).removeprefix(path).lstrip("/") or None
        else:
            path = choose(name, paths, member if len(paths) > 1 else None)
            member = member if len(paths) == 1 else None
        search = replace(self, options=replace(self.options, member=member))
        try:
            if (folder / path).is_dir():
                source = search.in_folder(folder / path, f"{name}/{path}")
            else:
                source = search.in_file(File(folder / path, f"{name}/{_folders_of(path)}"))
        except SeveralModelsError as error:
            if len(paths) == 1:
                raise
            raise SeveralModelsError(name, [f"{path}/{inner}" for inner in error.members]) from None
        _prefix_checkpoints(source, Path(path))
        return source


def _folders_of(path: str) -> str:
    return path.removesuffix(Path(path).name)


def _earlier(checkpoints: Mapping[str, Path | Source], chosen: str) -> dict[str, Path | Source]:
    """The model is drawn last, so if it is itself one of the checkpoints, later ones are out."""
    paths = sorted(checkpoints, key=training_order)
    before = takewhile(lambda path: not f"{chosen}/".startswith(f"{path}/"), paths)
    return {path: checkpoints[path] for path in before}


def _prefix_checkpoints(source: Source, folder: Path) -> None:
    saved = source.saved_checkpoints
    source.saved_checkpoints = {(folder / path).as_posix(): saved[path] for path in saved}


def _worth_offering(tables: Mapping[str, Source | InputError]) -> list[str]:
    """A damaged file is, or its neighbour would be probed in its place without a word."""
    return [path for path, table in tables.items() if not isinstance(table, MissingPartError)]


def _archives_among(files: Mapping[str, File], tables: Mapping[str, object]) -> list[str]:
    return [path for path, file in files.items() if path not in tables and is_archive(file)]


def _no_model_among(name: str, files: Mapping[str, File]) -> InputError:
    """The largest file that is of a known kind is probably what the user takes for the model."""
    by_size = sorted(files.values(), key=lambda file: -file.size)
    if len(by_size) == 1:
        return refusal(by_size[0])
    return next(filter(None, map(recognised, by_size[:3])), None) or InputError(
        f"{name} holds no model that Linspector reads. Expected a file of word vectors, or the "
        "files of an AllenNLP, transformers, ONNX or spaCy model."
    )
