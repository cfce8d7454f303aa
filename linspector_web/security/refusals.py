"""Refusals, as JSON for programs and as a page for people."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render


def refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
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
