"""Receiving a file, piece by piece."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models.functions import Now
from django.http import UnreadablePostError
from ninja.errors import HttpError

from linspector_web.jobs.job import DISK_FULL, Content, Order
from linspector_web.models import Role, Upload, files_of
from linspector_web.security import limits
from linspector_web.worker import child

READ_BYTES = 1 << 20
CHECK_BYTES = 1 << 20  # the start of a model is looked at as soon as this much is here
CHECK_SECONDS = 60
RESERVE_EVERY = 64  # reads
MAX_NAME_BYTES = 120
MAX_PATH_PARTS = 8
MAX_PATH_CHARACTERS = 255
GONE = "An upload is gone: it was used or removed, or waited over a day. Send it again."


def begin(owner: str, visitor: str, name: str, size: int | None, role: str, **more: Any) -> Upload:
    """With no `size`, the upload is open-ended."""
    name = _safe_path(name, role)
    if size == 0:
        raise _empty(name)
    more |= {"size": size or 1, "open_ended": size is None}
    limits.check_new_upload(visitor, more["size"], role)
    upload = Upload.objects.create(owner=owner, visitor=visitor, name=name, role=role, **more)
    upload.path.touch()
    return upload


def lengthen(upload: Upload, size: int, *, is_whole: bool) -> None:
    """Until it is whole, an open-ended upload lacks a byte, so that nothing takes it for whole."""
    if is_whole and size == 0:
        raise _empty(upload.name)
    limits.check_size(size, upload.role)
    upload.size, upload.open_ended = size if is_whole else size + 1, not is_whole
    rows = Upload.objects.filter(pk=upload.pk, open_ended=True)
    rows.update(size=upload.size, open_ended=upload.open_ended)


def _empty(name: str) -> HttpError:
    return HttpError(422, f"{name} is empty. Export or download it again.")


def rename(upload: Upload, name: str) -> None:
    Upload.objects.filter(pk=upload.pk).update(name=_safe_path(name, upload.role))


def receive(upload: Upload, offset: int, read: Callable[[int], bytes]) -> None:
    """Write what `read` gives at `offset`. What arrives before a connection drops is kept.

    There is no lock, which a dead connection could hold for minutes. If an old request and its
    retry overlap, they write the same bytes to the same places.
    """
    try:
        with upload.path.open("r+b") as file:
            file.seek(offset)
            reads = 0
            while block := read(min(READ_BYTES, upload.size - file.tell())):
                if reads % RESERVE_EVERY == 0 and limits.spare_disk() < 0:
                    raise HttpError(507, DISK_FULL)
                reads += 1
                file.write(block)
                file.flush()
                if _is_due_a_look(upload, file.tell()):
                    _look_at(upload)
    except FileNotFoundError:
        raise HttpError(404, GONE) from None
    except (ConnectionError, UnreadablePostError) as error:
        raise HttpError(400, "The connection dropped. Resume the upload.") from error
    Upload.objects.filter(pk=upload.pk).update(touched=Now())


def _is_due_a_look(upload: Upload, received: int) -> bool:
    if upload.content == Content.UNSEEN:
        return upload.role == Role.MODEL and received >= min(CHECK_BYTES, upload.size)
    return upload.content == Content.ZIP and received == upload.size


def _look_at(upload: Upload) -> None:
    with tempfile.TemporaryDirectory(dir=settings.WORK_ROOT, ignore_cleanup_errors=True) as scratch:
        order = Order(f"{__package__}.check", upload.id, Path(scratch), files_of([upload]))
        outcome = child.supervise(order, lambda progress: True, CHECK_SECONDS)
    if isinstance(outcome, child.Refused):
        upload.discard()
        raise HttpError(422, outcome.message)
    seen = outcome.result if isinstance(outcome, child.Finished) else {}
    upload.content = seen.get("content", Content.OTHER)
    Upload.objects.filter(pk=upload.pk).update(content=upload.content)


def _safe_path(name: str, role: str) -> str:
    """A relative path keeps its folders, which tell checkpoints apart and name tasks."""
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")] or [""]
    if re.match(r"[/\\~]|[A-Za-z]:", name) or ".." in parts:
        parts = parts[-2 if role == Role.DATA else -1 :]
    parts = [_safe_name(part) for part in parts[-MAX_PATH_PARTS:]]
    while len("/".join(parts)) > MAX_PATH_CHARACTERS:
        del parts[0]
    return "/".join(parts)


def _safe_name(name: str) -> str:
    name = re.sub(r"[\x00-\x1f\x7f]", "", name)
    return name.encode()[-MAX_NAME_BYTES:].decode(errors="ignore").strip(". ") or "upload"
