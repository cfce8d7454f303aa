"""Refusals, as JSON for programs and as a page for people."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from probing_data.remedies import in_page


def is_from_page(request: HttpRequest) -> bool:
    """Whether a browser asks: our pages' scripts send this header, and a link wants HTML."""
    return "X-CSRFToken" in request.headers or wants_html(request)


def wants_html(request: HttpRequest) -> bool:
    return not request.path.startswith("/api/") or "text/html" in request.headers.get("Accept", "")


def refusal(
    request: HttpRequest, status: int, message: str, field: str | None = None
) -> HttpResponse:
    if is_from_page(request):
        message = in_page(message)
    if not wants_html(request):
        answer = {"detail": message} | ({"field": field} if field else {})
        return JsonResponse(answer, status=status)
    return render(request, "message.html", {"message": message, "status": status}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(
        request,
        400,
        "This request is malformed, or the site does not know the address that it was reached by. "
        "Its operator names that address in LINSPECTOR_URL.",
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "There is nothing here. The link may be incomplete, or its owner deleted the run."
    return refusal(request, 404, message)


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal(request, 500, "Something went wrong on the server. Its log has the details.")
