"""Numbers as the pages print them, which is as the exports do."""

from django import template

from probing.exports.table import number, percent

register = template.Library()
register.filter("score", number)
register.filter("percent", percent)


@register.filter
def thousands(value: int) -> str:
    return f"{value:,}"
