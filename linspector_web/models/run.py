import uuid
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.db.models import Max, Q
from django.db.models.functions import Now
from django.urls import reverse

from linspector_web.jobs.job import Json
from linspector_web.models.detail import Detail
from linspector_web.models.queue import Queue
from linspector_web.models.run_files import RunFiles
from linspector_web.models.status import OPEN, Status
from linspector_web.models.upload import Upload, discard_unused, files_of
from linspector_web.runs.catalogue import parse_request, request_types
from linspector_web.runs.requests import RunRequest

MAX_ATTEMPTS = 3
MAX_NAME = 200
LISTED_RUNS = 500


class Runs(models.Manager["Run"]):
    def open(self) -> models.QuerySet["Run"]:
        return self.filter(status__in=OPEN)

    def of(self, owner: str) -> models.QuerySet["Run"]:
        """An owner's latest runs, newest first."""
        yours = self.filter(owner=owner, lasting=True, study=None)
        return yours.defer("report", "plan").order_by("-created")[:LISTED_RUNS]

    def waiting(self, queue: str) -> models.QuerySet["Run"]:
        return self.filter(status=Status.QUEUED, queue=queue).order_by("turn", "created")

    def lost(self) -> models.QuerySet["Run"]:
        lease = timedelta(seconds=settings.LEASE_SECONDS)
        return self.filter(status=Status.RUNNING, heartbeat__lt=Now() - lease)

    def claim(self, queue: str) -> "Run | None":
        """Take the run whose turn it is, if any is waiting."""
        while run := self.waiting(queue).first():
            lease = uuid.uuid4()
            with transaction.atomic():
                if run.unchanged().update(  # or another worker was quicker
                    status=Status.RUNNING, lease=lease, attempts=run.attempts + 1, heartbeat=Now()
                ):
                    Queue.objects.filter(name=queue, turn__lt=run.turn).update(turn=run.turn)
                    return self.get(pk=run.pk)
        return None

    def next_turn(self, queue: str, owner: str, visitor: str) -> int:
        """The round in progress, or the one after the visitor's last. Call it in a transaction.

        Each visitor has one run in each round, so a newcomer never waits for a second of anyone's.
        """
        now = Queue.locked(queue).turn
        # A run that has ended has forgotten its visitor, but its owner has had that turn.
        theirs = self.filter(Q(visitor=visitor) | Q(owner=owner), queue=queue, turn__gte=now)
        counted = theirs.filter(Q(status__in=OPEN) | Q(attempts__gt=0))
        last: int | None = counted.aggregate(last=Max("turn"))["last"]
        return now if last is None else last + 1


class Run(models.Model):
    """A piece of work of any kind. Its id is its unguessable address.

    Every change of status is a conditional update, so that a run ends exactly once.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kind = models.CharField(max_length=16)
    name = models.CharField(max_length=MAX_NAME, blank=True)
    parameters = models.JSONField()
    uploads = models.ManyToManyField(Upload, related_name="runs")
    sources = models.ManyToManyField("self", symmetrical=False)  # the runs whose reports it reads
    study = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    plan = models.JSONField(default=dict)  # of a study, what its checks found; of a part, its place
    # A lasting run has a page that anyone with the link can read, and uses up its uploads.
    # The others are private steps on the way to one.
    lasting = models.BooleanField()
    queue = models.CharField(max_length=16)
    turn = models.BigIntegerField(default=0)  # the queue's round in which it starts
    owner = models.CharField(max_length=64)
    visitor = models.CharField(max_length=64)
    key = models.CharField(max_length=64)  # of the request, so that repeating it starts nothing

    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    lease = models.UUIDField(default=uuid.uuid4)  # new with each attempt
    attempts = models.PositiveSmallIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    heartbeat = models.DateTimeField(null=True)
    ended = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    question = models.JSONField(null=True)  # if it failed because a table's columns are unclear
    report = models.JSONField(null=True)
    shares_text = models.BooleanField(default=False)  # opens the private details to link holders

    objects = Runs()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("owner", "key"), name="one_run_a_request"),)
        indexes = (
            models.Index(fields=("status", "queue", "turn", "created")),
            models.Index(fields=("queue", "turn")),
            models.Index(fields=("lasting", "ended")),
        )

    def __str__(self) -> str:
        return self.name or str(self.id)

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.id])

    @property
    def request(self) -> RunRequest:
        return parse_request(request_types()[self.kind], self.parameters)

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def is_held(self) -> bool:
        """It waits for other runs, and no worker has it."""
        return self.status == Status.RUNNING and not self.heartbeat

    @property
    def is_study(self) -> bool:
        return self.kind == "study"

    @property
    def is_cell(self) -> bool:
        return "number" in self.plan

    @property
    def revision(self) -> int:
        """How often a study's result has been stored."""
        return int(self.plan.get("revision", 0))

    @property
    def has_result(self) -> bool:
        return self.status == Status.DONE or self.revision > 0

    @property
    def files(self) -> RunFiles:
        return RunFiles(self.id, self.lease, self.study_id)

    def detail(self, name: str) -> Detail | None:
        if row := self.details.filter(name=name).first():
            return row
        text = self.files.bulk_detail(name)
        return None if text is None else Detail(run=self, name=name, private=False, json=text)

    def place_in_line(self) -> int:
        ahead = Q(turn__lt=self.turn) | Q(turn=self.turn, created__lt=self.created)
        return Run.objects.waiting(self.queue).filter(ahead).count() + 1

    def unchanged(self) -> models.QuerySet["Run"]:
        """This run, as long as nobody else has moved it on."""
        return Run.objects.filter(pk=self.pk, status=self.status, lease=self.lease)

    def renew_lease(self) -> bool:
        return bool(self.unchanged().update(heartbeat=Now()))

    @transaction.atomic
    def change(self, **fields: Any) -> None:
        """Its name, or whether it shares its text. A study's cells share theirs as it does."""
        Run.objects.filter(pk=self.pk).update(**fields)
        if "shares_text" in fields:
            self.parts.update(shares_text=fields["shares_text"])

    def replace_title(self, title: str) -> None:
        """Unless the owner has renamed the run."""
        run_names = dict(self.sources.values_list("id", "name"))
        first = self.request.title(files_of(self.uploads.all()), run_names)
        self.unchanged().filter(name=first[:MAX_NAME]).update(name=title[:MAX_NAME])

    def finish(self, report: Json, details: Iterable[Json] = ()) -> None:
        with transaction.atomic():
            if not self._end(self.unchanged(), Status.DONE, report=report):
                return
            Detail.objects.bulk_create(Detail(run=self, **detail) for detail in details)
            self.files.keep_made()

    def finish_as_it_is(self) -> None:
        self._end(self.unchanged(), Status.DONE)

    def fail(self, message: str, question: Json | None = None, *, is_curable: bool = True) -> None:
        """If another choice could cure it, its uploads wait for a new run, as unused ones do."""
        fields = {"error": message, "question": question}
        keeps = is_curable and not self.study_id
        self._end(self.unchanged(), Status.FAILED, keeps_uploads=keeps, **fields)

    def lose_upload(self, name: str) -> None:
        message = f"{name} was deleted before the run ended. Upload it again."
        self._end(Run.objects.open().filter(pk=self.pk), Status.FAILED, error=message)

    def cancel(self) -> None:
        self._end(Run.objects.open().filter(pk=self.pk), Status.CANCELLED)

    def retry_or_fail(self) -> None:
        if self.attempts < MAX_ATTEMPTS:
            self.unchanged().update(status=Status.QUEUED)
        else:
            self.fail(
                f"The run was interrupted {MAX_ATTEMPTS} times, most likely because the server "
                "ran out of memory. Choose fewer tasks or layers, or tell the site's operator."
            )

    def hand_back(self, queue: str | None = None) -> None:
        """Queue the run again, through no fault of its own. In its own queue it keeps its turn."""
        moved: dict[str, Any] = {}
        if queue and queue != self.queue:
            with transaction.atomic():
                turn = Run.objects.next_turn(queue, self.owner, self.visitor)
            moved = {"queue": queue, "turn": turn}
        self.unchanged().update(status=Status.QUEUED, attempts=self.attempts - 1, **moved)

    def discard(self) -> None:
        row = Run.objects.filter(pk=self.pk)
        with transaction.atomic():
            row.select_for_update().exists()  # so that nothing new refers to it meanwhile
            self.cancel()
            self._discard_uploads()  # those that a failure has kept
            parts = self.parts.only("id", "lease", "study")
            files = [each.files for each in (self, *parts)]
            parts.delete()
            row.delete()
            for each in files:
                transaction.on_commit(each.remove_kept)

    def remove_work(self) -> None:
        is_shared = bool(self.study_id and Run.objects.open().filter(pk=self.study_id).exists())
        self.files.remove_work(keeps_store=is_shared)

    def _end(
        self,
        rows: models.QuerySet["Run"],
        status: Status,
        *,
        keeps_uploads: bool = False,
        **fields: Any,
    ) -> bool:
        with transaction.atomic():
            if not rows.update(status=status, ended=Now(), visitor="", **fields):
                return False
            if self.is_study and status != Status.DONE:
                self._cancel_parts()
            if keeps_uploads:
                self.uploads.update(touched=Now())
            else:
                self._discard_uploads()
            transaction.on_commit(self.remove_work)
        return True

    def _cancel_parts(self) -> None:
        """All at once, since there may be hundreds. Their workers stop them, and tidy up."""
        ids = list(Run.objects.open().filter(study=self).values_list("id", flat=True))
        parts = Run.objects.filter(pk__in=ids)
        parts.filter(status__in=OPEN).update(status=Status.CANCELLED, ended=Now(), visitor="")
        discard_unused(Upload.objects.filter(pk__in=parts.filter(lasting=True).values("uploads")))

    def _discard_uploads(self) -> None:
        if self.lasting:
            discard_unused(self.uploads.all())
