"""An optional shared key that closes the whole site to outsiders."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme, urlencode

from linspector_web.security.middleware import Handler
from linspector_web.security.refusals import is_from_page, refusal, wants_html

HEADER = "X-Access-Key"


def require_access_key(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        if not settings.ACCESS_KEY or _has_access(request):
            return get_response(request)
        if not is_from_page(request):
            return refusal(request, 401, f"This site needs its access key, in the {HEADER} header.")
        if not wants_html(request):
            return refusal(request, 401, "This site needs its access key. Reload the page.")
        return redirect(f"{reverse('enter')}?{urlencode({'next': request.get_full_path()})}")

    return handle


def enter(request: HttpRequest) -> HttpResponse:
    if not settings.ACCESS_KEY:
        return redirect("start")
    if not _is_key(request.POST.get("key", "").strip()):
        wrong = request.method == "POST"
        return render(request, "enter.html", {"wrong": wrong}, status=403 if wrong else 200)
    request.session.cycle_key()
    request.session["access"] = _proof()
    target = request.GET.get("next", "")
    return redirect(target if target[:1] == "/" and _is_local(target) else "start")


def _has_access(request: HttpRequest) -> bool:
    return (
        request.path in (reverse("enter"), reverse("health"))
        or _is_key(request.headers.get(HEADER, ""))
        or request.session.get("access") == _proof()
    )


def _is_key(typed: str) -> bool:
    return bool(typed) and constant_time_compare(typed, settings.ACCESS_KEY)


def _is_local(target: str) -> bool:
    return url_has_allowed_host_and_scheme(target, allowed_hosts=None)


def _proof() -> str:
    """Changes with the key, so that a new key shuts out whoever knew the old one."""
    return salted_hmac("access", settings.ACCESS_KEY, algorithm="sha256").hexdigest()
