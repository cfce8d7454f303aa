"""Typed readers of the settings in the environment. A malformed value stops start-up."""

import math
import os
import secrets
import tempfile
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import SplitResult, quote, urlsplit

from django.core.exceptions import ImproperlyConfigured

_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def flag(name: str) -> bool:
    value = text(name).lower() or "false"
    if value not in _FLAGS:
        raise ImproperlyConfigured(f"{name} is '{value}', but it must be true or false.")
    return _FLAGS[value]


def number(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text(name) or default)) < math.inf:
            return value
    raise ImproperlyConfigured(f"{name} is '{text(name)}', but it must be a number, 0 or more.")


def choice(name: str, allowed: Sequence[str]) -> str:
    """One of `allowed`. The default is the first."""
    if (chosen := text(name) or allowed[0]) not in allowed:
        raise ImproperlyConfigured(
            f"{name} is '{chosen}', but it must be one of {', '.join(allowed)}."
        )
    return chosen


def choices(name: str, allowed: Collection[str]) -> list[str]:
    """Some of `allowed`, with commas. The default is all."""
    chosen = text(name).replace(",", " ").split()
    if not set(chosen).issubset(allowed):
        raise ImproperlyConfigured(
            f"{name} is '{text(name)}', but it must name some of {', '.join(allowed)}."
        )
    return [each for each in allowed if each in chosen or not chosen]


def address(name: str) -> SplitResult | None:
    if not text(name):
        return None
    url = urlsplit(text(name))
    if url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/"):
        raise ImproperlyConfigured(
            f"{name} is '{text(name)}', but it must look like https://probe.example.org."
        )
    return url


def server_url(name: str) -> str:
    """A URL, in which `{password}` stands for the content of LINSPECTOR_PASSWORD_FILE."""
    if not (file := text("LINSPECTOR_PASSWORD_FILE")):
        return text(name)
    return text(name).replace("{password}", quote(Path(file).read_text().strip(), safe=""))


def stored_secret(path: Path) -> str:
    """A secret made on first use. Processes that start together all get the same one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as file, suppress(FileExistsError):
            file.write(secrets.token_urlsafe(50))
            file.flush()
            os.link(file.name, path)
    return path.read_text().strip()
