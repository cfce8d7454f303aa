"""Hub names as users give them and as the operator allows them, and whether a visitor asks."""

import os
import re
from fnmatch import fnmatchcase

from probing_data.errors import InputError

_ADDRESS = re.compile(
    r"(https?://)?(www\.)?(huggingface\.co|hf\.co)/(?P<path>[^?#]*)([?#].*)?", re.IGNORECASE
)
# Not a file, a folder or another revision: the name alone would open something else.
_MODEL_PAGE = re.compile(r"(?P<name>[^/]+(/[^/]+)??)(/(tree|commits)/main|/discussions)?")
_NO_MODELS = ("datasets", "spaces", "collections", "papers", "docs", "blog", "models")
VISITOR_VARIABLE = "LINSPECTOR_FOR_VISITOR"  # the site sets it for its jobs


def is_visitor() -> bool:
    return VISITOR_VARIABLE in os.environ


def hub_patterns() -> list[str]:
    setting = os.environ.get("LINSPECTOR_HUB_MODELS", "").strip() or "*"
    return [] if setting.lower() == "off" else setting.replace(",", " ").split()


def allows_hub(name: str) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in hub_patterns())


def hub_name(typed: str) -> str:
    """The name in the address of a model's page on the Hub. Other text stays as it is."""
    if not (address := _ADDRESS.fullmatch(typed.strip())):
        return typed
    path = address["path"].strip("/")
    page = _MODEL_PAGE.fullmatch(path)
    if not page or path.partition("/")[0] in _NO_MODELS:
        raise InputError(
            "That address is not the main page of a model on the Hugging Face Hub, such as "
            "https://huggingface.co/FacebookAI/xlm-roberta-base. Give that page; another "
            "revision can be added as a checkpoint.",
            option="model",
        )
    return page["name"]
