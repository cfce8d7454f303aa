"""A result page as one file that needs no server: the site's templates, with every asset inside."""

import json
import posixpath
import re
from base64 import b64encode
from typing import Any

from django.conf import settings
from django.template import Context, Engine

from linspector_web.config import assets
from linspector_web.pages.terms import with_own_glossary
from linspector_web.runs.page import page_of
from probing.exports import Exportable
from probing_data.errors import InputError

STYLES = (
    "vendor/bootstrap.css",
    "vendor/highcharts.css",
    "css/site.css",
    "css/results.css",
    "css/study.css",
    "css/manual.css",
)
SCRIPTS = ("js/theme.js", "vendor/highcharts.js")
IMPORT = re.compile(r'^((?:import|import [^;]*? from) ")(\.[^"]+)"', re.MULTILINE)


def standalone_page(
    result: Exportable, name: str | None = None, details: dict[str, Any] | None = None
) -> str:
    if not settings.configured:  # the command, which must not set up a site for this
        settings.configure(USE_I18N=False)
    page = page_of(result.kind)
    modules: dict[str, str] = {}
    _gather(entry := f"js/result/{result.kind}.js", modules)
    context = page.context(result) | {
        "standalone": True,
        "page": page.template,
        "run": {"name": name or getattr(result, "title", result.kind.capitalize())},
        "details": details or page.details(result),
        "styles": [_address(_read(path), "text/css") for path in STYLES],
        "scripts": [_address(_read(path)) for path in SCRIPTS],
        "import_map": json.dumps({"imports": modules}),
        "entry": entry,
    }
    engine = Engine([str(assets.ROOT / "templates")], builtins=assets.TEMPLATE_BUILTINS)
    return with_own_glossary(engine.get_template("result/standalone.html").render(Context(context)))


def _gather(path: str, modules: dict[str, str]) -> None:
    """A module and its imports, by their paths, since nothing is relative to a data address."""

    def resolve(match: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[2]))
        _gather(imported, modules)
        return f'{match[1]}{imported}"'

    if path not in modules:
        modules[path] = ""
        modules[path] = _address(IMPORT.sub(resolve, _read(path)))


def _read(path: str) -> str:
    try:
        return (assets.ROOT / "static" / path).read_text(encoding="utf-8")
    except FileNotFoundError as error:
        raise InputError(f"The page's file {path} is missing. Run `make assets`.") from error


def _address(text: str, content_type: str = "text/javascript") -> str:
    return f"data:{content_type};charset=utf-8;base64,{b64encode(text.encode()).decode()}"
