"""The forms that start from what a visitor already has: a study, or finished runs."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from linspector_web.models import Run, Status
from linspector_web.security.owners import owner_of, remember_owner
from linspector_web.security.sharing import VisibleRun


@require_safe
@never_cache
def add(request: HttpRequest, run_id: UUID) -> HttpResponse:
    visible = VisibleRun.of(request, run_id)
    if not (visible.owned and visible.run.is_study and visible.run.has_result):
        raise Http404
    context = {"run": visible.run, "study": visible.result()}
    return remember_owner(request, render(request, "study/add.html", context))


@require_safe
@never_cache
def gather(request: HttpRequest) -> HttpResponse:
    yours, ticked = Run.objects.of(owner_of(request) or ""), request.GET.getlist("run")
    context = {
        "runs": [run for run in yours if str(run.id) in ticked and run.status == Status.DONE],
        "studies": [run for run in yours if run.is_study and run.status == Status.DONE],
    }
    return remember_owner(request, render(request, "study/gather.html", context))
