"""zip and tar archives: listing them, reading one member as a stream, and unpacking safely."""

import io
import re
import shutil
import stat
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from probing.sources.io.content import BLOCK_BYTES, check_expansion
from probing.sources.io.deflated import DeflatedMember
from probing.sources.io.files import CutShortError, File, Member, damaged, is_litter, reading
from probing_data.errors import InputError

MAX_FILES = 10_000
MAX_UNPACKED_BYTES = 64 << 30
MAX_STREAMED_FILES = 100  # the head of each is held in memory
_ZIP = re.compile(rb"PK(\x03\x04|\x05\x06)")
_SLOW_TO_UNPACK = re.compile(rb"BZh|\xfd7zXZ")
# torch.save writes a zip, whose first member is the pickle.
TORCH_ZIP = rb"PK\x03\x04.{26}[^\0]{0,300}/data\.pkl"


def is_stored_zip(file: File) -> bool:
    """Whether the file is a zip as it lies, and not one inside gzip."""
    with file.open_stored() as stored:
        return bool(_ZIP.match(stored.read(4)))


def is_archive(file: File) -> bool:
    if _ZIP.match(file.head):
        return not re.match(TORCH_ZIP, file.head, re.DOTALL)
    return file.head[257:263] in (b"ustar\0", b"ustar ")


class Archive:
    """Listing it refuses whatever could not be unpacked safely, even if nothing will be."""

    def __init__(self, file: File, outermost: File, cleanup: ExitStack) -> None:
        """List `file`, leaving open files and temporary folders to `cleanup`.

        `outermost` is the archive that `file` came from, or `file` itself.
        """
        self.file = file
        self._outermost = outermost
        self.members: dict[str, File] = {}  # by path
        self._cleanup = cleanup
        self._entries = self._bytes = 0
        self._is_zip = bool(_ZIP.match(file.head))
        self._tar_file = file
        try:
            self._list_zip() if self._is_zip else self._list_tar()
        except InputError:
            raise
        except (ValueError, NotImplementedError, OverflowError, RecursionError) as error:
            raise damaged(file.name, "its list of files cannot be read") from error

    def unpack(self) -> Path:
        """Unpack the members into a temporary folder, and return it."""
        folder = self._temporary_folder()
        if self._bytes > shutil.disk_usage(folder).free:
            raise InputError(
                f"{self.file.name} unpacks to {self._bytes / 1e9:.1f} GB, and the disk for "
                "temporary files has less room. Free some, or point TMPDIR at another disk."
            )
        with reading(self.file.name):
            for path, stream in self._streams():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                with (folder / path).open("wb") as copy:
                    shutil.copyfileobj(stream, copy, BLOCK_BYTES)
        return folder

    def _streams(self) -> Iterator[tuple[str, Any]]:
        if self._is_zip:
            for path, member in self.members.items():
                with member.open_stored() as stream:
                    yield path, stream
            return
        with self._tar() as tar:  # in one pass, where opening each member would start over
            for entry in tar:
                if entry.isfile() and (path := self._safe_path(entry.name)) in self.members:
                    yield path, tar.extractfile(entry)

    def _list_zip(self) -> None:
        with reading(self.file.name):
            path = self._seekable()
            try:
                archive = self._cleanup.enter_context(zipfile.ZipFile(path))
            except zipfile.BadZipFile as error:
                raise CutShortError(self.file.name, "its list of files is missing") from error
        for entry in archive.infolist():
            if entry.flag_bits & 1:
                raise self._refusal(entry.filename, "needs a password")
            # Python puts no bound on what the other methods unpack at a time.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise self._refusal(entry.filename, "is compressed by a method other than deflate")
            if stat.S_ISLNK(entry.external_attr >> 16):
                raise self._refusal(entry.filename, "is a link")
            opener = partial(self._open_in_zip, path, archive, entry)
            self._add(
                entry.filename,
                entry.file_size,
                opener,
                is_file=not entry.filename.endswith(("/", "\\")),
            )

    def _seekable(self) -> Path:
        """A zip is read from its end, so one inside gzip has to be written out first."""
        if self.file.path and is_stored_zip(self.file):
            return self.file.path
        return self._written_out()

    def _written_out(self) -> Path:
        path = self._temporary_folder() / self.file.base_name
        with self.file.open() as content, path.open("wb") as copy:
            for block in content.blocks():
                self._check_size(copy.tell())
                copy.write(block)
        return path

    def _open_in_zip(self, path: Path, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Any:
        try:
            stream = archive.open(entry)
        except (ValueError, NotImplementedError, OverflowError) as error:
            raise damaged(self.file.name, "the header of a file in it cannot be read") from error
        if entry.compress_type == zipfile.ZIP_STORED:
            return stream
        stream.close()  # opening it has checked the header
        return io.BufferedReader(DeflatedMember(path, entry))

    def _list_tar(self) -> None:
        # A tar has no index, so it is read twice. That is cheaper than a copy, but for these two.
        with reading(self.file.name), self.file.open_stored() as stored:
            if _SLOW_TO_UNPACK.match(stored.read(6)):
                self._tar_file = File(self._written_out())
                self._tar_file.name = self.file.name
        with self._tar() as tar:
            for entry in tar:
                if entry.issym() or entry.islnk():
                    raise self._refusal(entry.name, "is a link")
                if not (entry.isfile() or entry.isdir()):
                    raise self._refusal(entry.name, "is a device or a pipe")
                opener = partial(self._open_in_tar, entry)
                member = self._add(entry.name, entry.size, opener, is_file=entry.isfile())
                if member and len(self.members) <= MAX_STREAMED_FILES:
                    # Coming back for the head would unpack everything before it once more.
                    here = Member(member.name, entry.size, partial(tar.extractfile, entry))
                    with suppress(InputError):  # it comes again if the member is ever needed
                        member.head = here.head
            if tar.fileobj.tell() < tar.offset + tarfile.BLOCKSIZE:
                raise EOFError
            tar.fileobj.finish()

    @contextmanager
    def _tar(self) -> Iterator[Any]:
        content: Any
        with self._tar_file.open() as content:
            try:
                with tarfile.TarFile(fileobj=content, errors="replace") as tar:
                    yield tar
            except tarfile.ReadError as error:
                if content.read(1):
                    raise
                raise EOFError from error

    @contextmanager
    def _open_in_tar(self, entry: tarfile.TarInfo) -> Iterator[Any]:
        with self._tar() as tar:
            yield tar.extractfile(entry)

    def _add(self, name: str, size: int, opener: Any, *, is_file: bool) -> File | None:
        path = self._safe_path(name)
        self._entries += 1
        self._bytes += max(size, 0)
        self._check_size(self._bytes)
        if not is_file or any(map(is_litter, path.split("/"))):
            return None
        if path in self.members:
            raise self._refusal(name, "is there twice")
        beside = partial(self._beside, path)
        self.members[path] = Member(f"{self.file.name}/{path}", size, opener, beside)
        return self.members[path]

    def _check_size(self, unpacked: int) -> None:
        if self._entries > MAX_FILES or unpacked > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{self.file.name} is too large when unpacked: the limit is {MAX_FILES:,} files "
                f"and {MAX_UNPACKED_BYTES >> 30} GB. Pack only the model."
            )
        check_expansion(self._outermost.name, self._outermost.size, unpacked)

    def _beside(self, path: str) -> list[File]:
        folder = path.rpartition("/")[0]
        inside = [file for at, file in self.members.items() if at.rpartition("/")[0] == folder]
        # An .npz is an archive of arrays alone, and its word list may lie outside.
        if all(at.endswith(".npy") for at in self.members):
            return [*inside, *self.file.neighbours()]
        return inside

    def _safe_path(self, name: str) -> str:
        path = PurePosixPath(name.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or re.search(r"(^|/)[A-Za-z]:|\0", str(path)):
            raise self._refusal(name, "has a path that leads outside the archive")
        if len(path.parts) > 32:
            raise self._refusal(name, "lies more than 32 folders deep")
        return str(path)

    def _refusal(self, member: str, fault: str) -> InputError:
        return InputError(
            f"{self.file.name} was not opened, because {member[:200]!r} in it {fault}. "
            "Pack the model's own files again, as with `tar -czhf model.tar.gz FOLDER`."
        )

    def _temporary_folder(self) -> Path:
        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="linspector-")))
