"""What every template may use: numbers as the exports print them, terms and tables."""

from django import template

from linspector_web.pages.tables import blocks
from linspector_web.pages.terms import term
from probing.exports.table import number, percent
from probing_data.catalogue import any_language
from probing_data.errors import InputError
from probing_data.remedies import in_page

KIND_NAMES = {
    "pairs": "minimal pairs",
    "intervene": "intervention",
    "compare": "comparison",
    "textcnn": "TextCNN",
}

register = template.Library()
register.filter("score", number)
register.filter("percent", percent)
register.filter("in_page", in_page)
register.filter("term", term)
register.simple_tag(blocks)


@register.filter
def thousands(value: int) -> str:
    return f"{value:,}"


@register.filter
def language_name(typed: str) -> str:
    """A failed run may hold what is no language's name."""
    try:
        return any_language(typed).name
    except InputError:
        return typed


@register.filter
def kind_name(kind: str) -> str:
    return KIND_NAMES.get(kind, kind)
