from mimetypes import guess_type
from uuid import UUID

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from linspector_web.models import Run
from linspector_web.pages import browser, manual
from linspector_web.pages.exports import FORMS
from linspector_web.security.owners import owner_of, remember_owner
from linspector_web.security.sharing import VisibleRun
from probing.exports.figures import MEDIA_TYPES


@require_safe
@never_cache
def form(request: HttpRequest, template: str) -> HttpResponse:
    """A page that starts runs through the API, for which the browser needs its secret."""
    return remember_owner(request, render(request, template))


@require_safe
@never_cache
def run(request: HttpRequest, run_id: UUID) -> HttpResponse:
    visible = VisibleRun.of(request, run_id)
    run = visible.run
    if not (page := visible.page):
        raise Http404
    context = {"run": run, "owned": visible.owned, "error": visible.error}
    if run.has_result:
        context |= page.context(result := visible.result())
        if page.exportable:
            context |= {
                "export_forms": FORMS.items(),
                "figures": result.figures().items(),
                "image_formats": list(MEDIA_TYPES),
            }
        response = render(request, page.template, context)
    else:
        response = render(request, "progress.html" if run.is_open else "ended.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response


@require_safe
@never_cache
def cell(request: HttpRequest, run_id: UUID, number: int) -> HttpResponse:
    """A cell keeps this address when it runs again."""
    return redirect(get_object_or_404(Run.objects.only("id"), study=run_id, plan__number=number))


@require_safe
@never_cache
def your_runs(request: HttpRequest) -> HttpResponse:
    return render(request, "your_runs.html", {"runs": Run.objects.of(owner_of(request) or "")})


@require_safe
def task_browser(request: HttpRequest) -> HttpResponse:
    context = browser.context(request.GET.get("language", "de"), request.GET.get("suite"))
    return remember_owner(request, render(request, "tasks.html", context))


@require_safe
def manual_file(request: HttpRequest, name: str = "") -> HttpResponseBase:
    """The manual's contents, one of its pages, or a file that a page shows or links to."""
    if name and name not in manual.files():
        raise Http404
    if name and not name.endswith(".md"):
        content_type = guess_type(name)[0] or "text/plain; charset=utf-8"
        return FileResponse(manual.files()[name].open("rb"), content_type=content_type)
    context = {"pages": manual.pages(), "shown": name and manual.page(name)}
    return render(request, "manual/page.html", context)
