"""Starting a study, and adding to it. Both begin with a check, which says what is to run."""

from django.conf import settings
from django.db import transaction

from linspector_web.jobs.job import Json
from linspector_web.models import MAX_NAME, Detail, Run, Status, Upload
from linspector_web.models.upload import discard_unused
from linspector_web.runs.page import page_of
from linspector_web.worker.dispatch import NewRun, queue_runs
from linspector_web.worker.studies.parts import CHECK, GATHER, TRANSFER, Parts, error_of
from probing.studies.wording import study_title
from probing_data.catalogue import any_language
from probing_data.errors import InputError


def check_of(study: Run, addition: Json | None = None) -> NewRun:
    parts = Parts.of(study)
    parameters = {
        "study": study.plan.get("study", study.parameters),
        "addition": addition,
        "cells": parts.for_a_job(),
        "transferred": [each.plan["model"] for each in parts.transfers if not error_of(each)],
        "own_tasks": study.plan.get("own_tasks", {}),
    }
    return NewRun(CHECK, parameters)


def carry_out(study: Run, check: Run, checked: Json) -> None:
    """`checked` is a `Checked`. If its runs cannot start, the check fails and nothing changes."""
    if not check.renew_lease():  # which also locks it
        return
    try:
        with transaction.atomic():
            _extend(study, check, checked)
            check.finish({"lines": checked["lines"]})
    except InputError as error:
        check.fail(str(error))


def _extend(study: Run, check: Run, checked: Json) -> None:
    uploads = list(check.uploads.select_for_update(of=["self"]).order_by("pk"))
    new, old = _new_runs(checked), Parts.of(study)
    _check_limit(check.visitor, len(checked["cells"]))
    _check_uploads(new, uploads)
    numbers = {each["place"]["number"] for each in checked["cells"]}
    replaced = [
        *(cell for cell in old.cells if cell.plan["number"] in numbers),
        *(each for each in old.transfers if each.plan["model"] in checked["transfers"]),
        *study.parts.filter(kind=GATHER).defer("parameters"),
    ]
    queue_runs(new, study.owner, check.visitor, study)
    for each in checked["copies"]:
        _copy(each["run"], each["place"], study)
    for part in replaced:
        part.discard()

    # From here on an upload is its cells', and goes with the last of them.
    check.uploads.clear()
    study.uploads.clear()
    discard_unused(Upload.objects.filter(pk__in=[upload.id for upload in uploads]))

    places = [cell.plan for cell in Parts.of(study).cells]
    title = study_title(*(len({each[part] for each in places}) for part in ("model", "language")))
    is_renamed = study.name != study.plan.get("title", study.request.title({}, {}))
    kept = {name: checked[name] for name in ("study", "own_tasks", "skipped", "lines")}
    Run.objects.filter(pk=study.pk).update(
        plan=study.plan | kept | {"title": title},
        name=study.name if is_renamed else title,
        status=Status.RUNNING,
        ended=None,
        error="",
        visitor=check.visitor,
    )


def _new_runs(checked: Json) -> list[NewRun]:
    """Model by model, so that each one's upload goes as soon as it can."""
    runs: dict[str, list[NewRun]] = {}
    for each in checked["cells"]:
        place = each["place"]
        cell = NewRun(checked["kind"], each["parameters"], _name(place), plan=place)
        runs.setdefault(place["model"], []).append(cell)
    for model, parameters in checked["transfers"].items():
        transfer = NewRun(TRANSFER, parameters, f"Transfer of {model}", plan={"model": model})
        runs.setdefault(model, []).append(transfer)
    return [run for of_model in runs.values() for run in of_model]


def _name(place: Json) -> str:
    return f"{place['model']} in {any_language(place['language']).name}"[:MAX_NAME]


def _check_limit(visitor: str, more: int) -> None:
    limit = settings.STUDY_RUNS_PER_VISITOR
    cells = Run.objects.open().filter(visitor=visitor, plan__has_key="number").count()
    if cells + more > limit:
        raise InputError(
            f"Your studies would have {cells + more:,} unfinished runs, and this server's limit is "
            f"{limit:,}. Wait for a study to end, or choose fewer models or languages."
        )


def _check_uploads(new: list[NewRun], uploads: list[Upload]) -> None:
    by_id = {upload.id: upload for upload in uploads}
    for run in new:
        if not by_id.keys() >= set(used := run.request.upload_ids()):
            raise InputError("An upload was deleted before its run started. Upload it again.")
        for upload in (by_id[each] for each in used if run.kind != TRANSFER):
            if problem := upload.lacks_rows_for(run.request):
                raise InputError(problem)


def _copy(run_id: str, place: Json, study: Run) -> None:
    """Only what a link holder may read of it, so that its text goes when the run is deleted."""
    if not (run := Run.objects.filter(pk=run_id).first()):
        raise InputError("One of the runs was deleted just now. Choose another.")
    page = page_of(run.kind)
    copy = Run.objects.create(
        **{name: getattr(run, name) for name in ("kind", "parameters", "queue", "lasting")},
        **{name: getattr(study, name) for name in ("owner", "shares_text")},
        name=_name(place),
        key=NewRun(run.kind, {}).key,
        study=study,
        plan=place,
        status=Status.DONE,
        ended=run.ended,
        report=page.for_link_holder(page.migrate(run.report or {})),
    )
    public = run.details.filter(private=False).values("name", "private", "json")
    Detail.objects.bulk_create(Detail(run=copy, **detail) for detail in public)
