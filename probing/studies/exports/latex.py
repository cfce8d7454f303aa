"""A study's table for a paper. Columns that do not fit the page go on in a block below."""

from itertools import groupby
from math import ceil

from probing.exports.latex import escape
from probing.exports.table import MISSING
from probing.studies.exports.grid import Entry, Grid, GridColumn

CHARACTERS = 125  # of a line, at the size below; a wider block is scaled down
MOST_CHARACTERS = 170  # to keep the table on one page
LINES = 50  # of a page, with room for the caption
HEADER_LINES = 4
LONGEST_NAME = 40  # as far as the columns make room for it


def paper_table(grid: Grid) -> str:
    other_lines = HEADER_LINES + any(column.baseline for column in grid.columns)
    step = LINES - other_lines
    per_page = LINES // (min(len(grid.models), step) + other_lines)
    blocks = [
        (grid.models[start : start + step], columns)
        for columns in _side_by_side(grid, per_page)
        for start in range(0, len(grid.models), step)
    ]
    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    for start in range(0, len(blocks), per_page):
        tabulars = (_tabular(*block) for block in blocks[start : start + per_page])
        caption = "The table before, continued." if start else grid.caption
        lines += [
            r"\begin{table*}",
            r"\centering\scriptsize\setlength{\tabcolsep}{2.5pt}",
            "\n\\par\\medskip\n".join(tabulars),
            rf"\caption[]{{{escape(caption)}}}",
            r"\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def _side_by_side(grid: Grid, per_page: int) -> list[list[GridColumn]]:
    """As few blocks as will do, of about one length."""

    def width(column: GridColumn) -> int:
        return 2 + max([len(column.title), *(len(it.text) + 1 for it in column.entries.values())])

    names = min(max(map(len, grid.models), default=0), LONGEST_NAME)
    total = sum(map(width, grid.columns))
    count = ceil(total / (CHARACTERS - names))
    if total / per_page + names <= MOST_CHARACTERS:
        count = min(count, per_page)
    blocks: list[list[GridColumn]] = [[] for _ in range(count)]
    used = 0
    for column in grid.columns:
        blocks[used * len(blocks) // total].append(column)
        used += width(column)
    return [block for block in blocks if block]


def _tabular(models: list[str], columns: list[GridColumn]) -> str:
    def line(*cells: str) -> str:
        return " & ".join(cells) + r" \\"

    groups, rules, first = [], "", 2
    for group, members in groupby(column.group for column in columns):
        count = len(list(members))
        groups.append(rf"\multicolumn{{{count}}}{{c}}{{{escape(group)}}}")
        rules += rf"\cmidrule(lr){{{first}-{first + count - 1}}}" if group else ""
        first += count
    baselines = [escape(column.baseline) for column in columns]
    lines = [
        rf"\sbox0{{\begin{{tabular}}{{l{'r' * len(columns)}}}",
        r"\toprule",
        *([line("", *groups), rules] if rules else []),
        line("Model", *(escape(column.title) for column in columns)),
        r"\midrule",
        *(
            line(escape(model), *(_entry(column.entries.get(model)) for column in columns))
            for model in models
        ),
        *([r"\midrule", line("Baseline", *baselines)] if any(baselines) else []),
        r"\bottomrule",
        r"\end{tabular}}%",
        r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi",
    ]
    return "\n".join(lines)


def _entry(entry: Entry | None) -> str:
    text = escape(entry.text if entry else MISSING)
    if entry and entry.best:
        return rf"\textbf{{\boldmath {text}}}" if "$" in text else rf"\textbf{{{text}}}"
    return rf"$^\dagger${text}" if entry and entry.tied else text
