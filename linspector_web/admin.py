"""What the operator sees at /admin/: runs, uploads, workers and disk use."""

import shutil
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat
from django_celery_results.models import GroupResult, TaskResult

from linspector_web.models import Run, Status, Upload, Worker
from linspector_web.pages.filters import language_name
from linspector_web.worker.progress import load_progress
from probing_data.catalogue import find_language
from probing_data.errors import InputError

admin.site.site_header = admin.site.site_title = "Linspector"
admin.site.enable_nav_sidebar = False
admin.site.unregister([GroupResult, TaskResult])  # Celery's rows hold only progress


class ReadOnly(admin.ModelAdmin):  # type: ignore[type-arg]
    """Rows can be seen and deleted, with their files, but not made or changed."""

    exclude = ("owner", "visitor", "key", "report", "question")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: Run | Upload) -> None:
        obj.discard()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for row in queryset:
            row.discard()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        disk = shutil.disk_usage(settings.HOME)
        used = sum(upload.received for upload in Upload.objects.all())
        subtitle = (
            f"Disk: {filesizeformat(used)} in uploads, {filesizeformat(disk.free)} free of "
            f"{filesizeformat(disk.total)}. Hosts with a live worker: {Worker.alive()}."
        )
        return super().changelist_view(request, {"subtitle": subtitle})


@admin.register(Run)
class RunAdmin(ReadOnly):
    list_display = (
        *("__str__", "kind", "language", "status", "progress"),
        *("queue", "attempts", "created", "ended"),
    )
    list_filter = ("status", "kind")
    search_fields = ("name", "id", "parameters__language", "error")
    search_help_text = "By name, id, language or error."
    ordering = ("-created",)
    actions = ("cancel",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return super().get_queryset(request).defer("report")  # one can have tens of megabytes

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Run], search_term: str
    ) -> tuple[QuerySet[Run], bool]:
        """A run holds its language as it was given, so "German" must also find "de"."""
        found, _ = super().get_search_results(request, queryset, search_term)
        with suppress(InputError):
            found |= queryset.filter(parameters__language=find_language(search_term).code)
        return found, False

    @admin.display(ordering="parameters__language")
    def language(self, run: Run) -> str:
        return language_name(run.parameters.get("language") or "")

    def progress(self, run: Run) -> str:
        if run.status == Status.QUEUED:
            return f"number {run.place_in_line()} in line"
        if run.status != Status.RUNNING:
            return ""
        progress = load_progress(run)
        return f"{progress.done:.0%}: {progress.step}"

    @admin.action(description="Cancel selected runs", permissions=["delete"])
    def cancel(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        for run in runs:
            run.cancel()


@admin.register(Upload)
class UploadAdmin(ReadOnly):
    list_display = ("name", "role", "on_disk", "in_all", "touched")

    def on_disk(self, upload: Upload) -> str:
        return filesizeformat(upload.received)

    def in_all(self, upload: Upload) -> str:
        return filesizeformat(upload.size)
