"""Who is asking. There are no accounts: an owner is whoever holds a secret."""

import hashlib
import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

COOKIE = "linspector_owner"
COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow; each visit renews it
MIN_SECRET_LENGTH = 32


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def owner_from(secret: str | None) -> str | None:
    """What the database keeps in place of the secret."""
    if not secret or len(secret) < MIN_SECRET_LENGTH:
        return None
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def owner_of(request: HttpRequest) -> str | None:
    """For reading only: whatever changes something authenticates through api/auth.py."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return owner_from(token if scheme.lower() == "bearer" else request.COOKIES.get(COOKIE))


def remember_owner(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    secret = request.COOKIES.get(COOKIE, "")
    response.set_cookie(
        COOKIE,
        secret if owner_from(secret) else new_secret(),
        max_age=COOKIE_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def visitor_of(request: HttpRequest) -> str:
    """A keyed hash of the client's address. Limits count by it, because secrets cost nothing."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META["REMOTE_ADDR"]]
    address = hops[max(-len(hops), -1 - settings.PROXIES)].strip()
    return salted_hmac("visitor", address, algorithm="sha256").hexdigest()
