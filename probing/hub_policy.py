"""Which Hub names the operator allows, and whether a visitor asks. Light to import."""

import os
from fnmatch import fnmatchcase

VISITOR_VARIABLE = "LINSPECTOR_FOR_VISITOR"  # the site sets it for its jobs


def is_visitor() -> bool:
    return VISITOR_VARIABLE in os.environ


def hub_patterns() -> list[str]:
    setting = os.environ.get("LINSPECTOR_HUB_MODELS", "").strip() or "*"
    return [] if setting.lower() == "off" else setting.replace(",", " ").split()


def allows_hub(name: str) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in hub_patterns())
