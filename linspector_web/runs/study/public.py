"""What a link holder may read of a study. An error may quote a line of an upload."""

from linspector_web.jobs.job import Json
from linspector_web.runs.page import public, public_notices

FAILED = "The run failed. Its owner can see why."
CANCELLED = "The study was cancelled before this run ended."


def _error(message: str | None) -> str | None:
    return message if message in (None, CANCELLED) else FAILED


def _errors(messages: Json) -> Json:
    return {model: _error(message) for model, message in messages.items()}


PUBLIC_STUDY = public(
    *("kind", "version", "models", "languages", "tasks", "skipped", "benchmarks", "cells"),
    *("ranking", "contrasts", "language_rankings", "phenomenon_rankings", "transfer"),
    "probing_methods",
    runs=public(
        *("model", "language", "tasks", "status", "source", "fingerprint", "revision"),
        *("precision", "layers"),
        error=_error,
    ),
    transfer_errors=_errors,
    notices=public_notices(own_text=True),
)
