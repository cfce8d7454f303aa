"""Numbers as the pages print them."""

from django import template

register = template.Library()
MISSING = "–"


@register.filter
def score(value: float | None) -> str:
    return MISSING if value is None else f"{value:.3f}"


@register.filter
def percent(value: float | None) -> str:
    if value is None:
        return MISSING
    # Rounding must not turn "nearly all" into "all", nor "a few" into "none".
    return f"{value:.1%}" if 0 < value < 0.01 or 0.99 < value < 1 else f"{value:.0%}"


@register.filter
def thousands(value: int) -> str:
    return f"{value:,}"
