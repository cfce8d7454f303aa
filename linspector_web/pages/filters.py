"""What every template may use: numbers as the exports print them, terms and tables."""

from django import template

from linspector_web.pages.tables import blocks
from linspector_web.pages.terms import term
from probing.exports.table import number, percent

register = template.Library()
register.filter("score", number)
register.filter("percent", percent)
register.filter("term", term)
register.simple_tag(blocks)


@register.filter
def thousands(value: int) -> str:
    return f"{value:,}"
