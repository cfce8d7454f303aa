"""Fitting a table to the text width without a package that measures: widths are estimated."""

from collections.abc import Callable

from probing.exports.table import TextTable

# In ems of \footnotesize. The standard classes' text is 38.9 to 40.6 wide, at 10 to 12 pt.
TEXT_WIDTH = 38.0
GAP = 0.75  # between two columns
NARROWEST_TEXT, WIDEST_HEADING = 5.5, 6.5
WIDTHS = {
    **dict.fromkeys("ijl.,:;'!|[] ", 0.3),
    **dict.fromkeys("frstI()-", 0.4),
    **dict.fromkeys("0123456789–aceogz/", 0.5),
    **dict.fromkeys("bdhknpquvxy", 0.56),
    **dict.fromkeys("MW", 1.05),
}
OTHER_WIDTH = 0.85


def width(text: str) -> float:
    """Of printed `text`, a little too much rather than too little."""
    return sum(WIDTHS.get(character, OTHER_WIDTH) for character in text)


def fitted(table: TextTable, printed: Callable[[str], str]) -> list[tuple[TextTable, list[float]]]:
    """The parts of `table` that each fit, with their columns' widths.

    `printed` gives the characters that LaTeX prints for a text.
    """

    def extents(part: TextTable, place: int) -> tuple[float, float]:
        """The least that a column needs, and what it would take to wrap no cell."""
        words = (width(printed(word)) for word in part.header[place].split())
        heading = min(max(words, default=1), WIDEST_HEADING)
        natural = max([heading, *(width(printed(row[place])) for row in part.rows)])
        wrapped = min(natural, max(heading, NARROWEST_TEXT))
        return wrapped if part.is_text(place) else natural, natural

    def widths(part: TextTable) -> list[float]:
        least, natural = zip(*(extents(part, at) for at in range(len(part.header))), strict=True)
        spare = max(0, TEXT_WIDTH - sum(least) - GAP * len(least))
        share = min(1, spare / (sum(natural) - sum(least) or 1))
        return [low + share * (high - low) for low, high in zip(least, natural, strict=True)]

    def fits(part: TextTable) -> bool:
        return sum(widths(part)) + GAP * len(part.header) <= TEXT_WIDTH + 1e-6

    return [(part, widths(part)) for part in table.split(fits)]
