"""A program shows its owner's secret as a bearer token; a browser, as a cookie with CSRF token."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema
from ninja.security import APIKeyCookie, HttpBearer

from linspector_web.api.answers import refusals
from linspector_web.security.owners import COOKIE, new_secret, owner_from

router = Router()


class OwnedRequest(HttpRequest):
    auth: str  # the owner


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> str | None:
        return owner_from(token)


class BrowserCookie(APIKeyCookie):
    param_name = COOKIE

    def __call__(self, request: HttpRequest) -> Any:
        # With no cookie there is nothing to forge, and 401 says more than a failed CSRF check.
        return super().__call__(request) if COOKIE in request.COOKIES else None

    def authenticate(self, request: HttpRequest, key: str | None) -> str | None:
        return owner_from(key)


OWNER = [BearerToken(), BrowserCookie()]


class Token(Schema):
    token: str


@router.post("/tokens", auth=None, response={200: Token, **refusals()})
def create_token(request: HttpRequest) -> Token:
    """A new secret. Whoever holds it owns the uploads and runs that are made with it."""
    return Token(token=new_secret())
