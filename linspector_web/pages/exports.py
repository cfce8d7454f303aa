"""The engine's forms of export, and the one that needs the site's templates. Light to import."""

from typing import Any

from probing import exports
from probing.exports import Exportable, Form


def _page(result: Exportable, **about: Any) -> str:
    from linspector_web.pages.standalone import standalone_page

    return standalone_page(result, **about)


PAGE = Form("This page", "the result page as one file", "result.html", "text/html", _page)
FORMS = {**exports.FORMS, "html": PAGE}
