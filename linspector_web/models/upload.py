import uuid
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from django.db import models, transaction
from django.db.models.functions import Now

from linspector_web.jobs.job import Content, Files, UploadedFile
from linspector_web.runs.catalogue import parse_request
from linspector_web.runs.requests import RunRequest, TaskChoice


class Role(models.TextChoices):
    MODEL = "model"  # a whole model, so its first bytes can be checked
    PART = "part"  # one of a model's several files, or a checkpoint
    DATA = "data"  # tasks or a corpus


class Upload(models.Model):
    """A file that is arriving, or waiting for its run. Its size on disk is its offset."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.CharField(max_length=64)
    visitor = models.CharField(max_length=64, db_index=True)
    name = models.CharField(max_length=255)
    size = models.BigIntegerField()
    open_ended = models.BooleanField(default=False)  # so far, `size` is only a lower bound
    role = models.CharField(max_length=8, choices=Role, default=Role.MODEL)
    metadata = models.TextField(default="")  # the header as it came, which tus wants back
    content = models.CharField(max_length=16, default=Content.UNSEEN.value)
    sifted_for = models.JSONField(null=True)  # the choice of tasks, if other rows were left out
    touched = models.DateTimeField(db_default=Now())

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return Path(settings.UPLOAD_ROOT, str(self.id))

    @property
    def received(self) -> int:
        try:
            return self.path.stat().st_size
        except FileNotFoundError:
            return 0

    def lacks_rows_for(self, request: RunRequest) -> str | None:
        """What to tell the owner, if it was sifted for other tasks."""
        if self.sifted_for and not request.can_use_sifted(
            parse_request(TaskChoice, self.sifted_for)
        ):
            return f"{self.name} holds only the rows of other tasks. Send it again."
        return None

    def discard(self) -> None:
        """Delete the file, and the previews and layer lists that were made from it."""
        path, row = self.path, Upload.objects.filter(pk=self.pk)
        with transaction.atomic():
            row.select_for_update().exists()  # so that no run starts with it meanwhile
            runs = list(self.runs.exclude(lasting=True, ended__isnull=False).defer("report"))
            row.delete()
            for run in runs:
                run.lose_upload(self.name) if run.lasting else run.discard()
            transaction.on_commit(lambda: path.unlink(missing_ok=True))


def discard_unused(uploads: models.QuerySet[Upload]) -> None:
    """Of runs that share an upload and end together, the lock lets the last one see so."""
    for upload in uploads.select_for_update(of=["self"]).order_by("pk"):
        if not upload.runs.filter(lasting=True, ended=None).exists():
            upload.discard()


def files_of(uploads: Iterable[Upload]) -> Files:
    """The uploads as requests and jobs see them."""
    return {
        each.id: UploadedFile(each.name, each.path, each.size, Content(each.content))
        for each in uploads
    }
