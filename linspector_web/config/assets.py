"""Where the templates, static files and manual are, for the site and for the HTML export alike."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds them inside this package; a checkout, beside it.
IN_PACKAGE = (_PACKAGE / "templates").is_dir()
ROOT = _PACKAGE if IN_PACKAGE else _PACKAGE.parent
RUN_TYPES = _PACKAGE / "runs"  # each may hold its own templates
TEMPLATE_BUILTINS = ["django.templatetags.static", "linspector_web.pages.filters"]
