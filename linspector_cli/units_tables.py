"""An explanation of units in the terminal."""

from typing import TYPE_CHECKING, Any

from linspector_cli.terminal import print_table, printable
from probing.units.counts import labelled_units

if TYPE_CHECKING:
    from probing.units.explanation import ExplainedSet

SHOWN_BRIDGES = 20
KEEPS = {True: " (kept)", False: " (not kept)", None: ""}


def print_summary(report: dict[str, Any]) -> None:
    sets, layers = report["sets"], report["layers"]
    groups = sets + layers if len(layers) < len(sets) else sets
    text = report.get("corpus") or report["task"]
    print(printable(f"{report['model']['name']} on {text['name']}"))

    print("\nUnits by label, and in brackets the number expected with shuffled labels\n")
    _print_counts(groups, "counts", "shuffled")
    if unseen := report["unseen"]:
        rows_of = f"{unseen['rows']:,} rows of {unseen['name']}"
        print(printable(f"\nThose that keep their label on {rows_of} that were not trained on\n"))
        _print_counts(groups, "confirmed", "confirmed_shuffled")
    if "corpus" in report:
        print(f"\n{_verdict(report)}")

    print("\nPairs by their correlation\n")
    levels = [f"r > {level:g}" for level in report["thresholds"]["levels"]]
    header = ["set", "pairs", *levels, "r < -0.1", "lowest r", "bridges"]
    print_table(header, map(_pair_counts, groups), text_columns=1)

    if pruning := report["pruning"]:
        on = "test rows" if pruning["on_test"] else "rows that it may have been trained on"
        if pruning["on_set_aside"]:
            on = "rows that training set aside"
        print(f"\nAccuracy without kernels of the last layer, on {pruning['rows']:,} {on}\n")
        points = zip(pruning["removed"], pruning["redundant"], pruning["random"], strict=True)
        rows = [[str(count), f"{ours:.3f}", f"{random:.3f}"] for count, ours, random in points]
        print_table(["removed", "most redundant", "random"], rows[::2], text_columns=0)
    print(printable(f"\nFor a set's units and bridges, add --show {sets[0]['name']}."))


def _print_counts(groups: list[dict[str, Any]], counts: str, shuffled: str) -> None:
    rows = [
        [label, *(f"{each[counts][label]} ({each[shuffled][label]:.1f})" for each in groups)]
        for label in groups[0][counts]
    ]
    print_table(["label", *(each["name"] for each in groups)], rows, text_columns=1)


def _verdict(report: dict[str, Any]) -> str:
    total, units = labelled_units(report), sum(len(each["units"]) for each in report["sets"])
    start = f"{total['counts']:,} of {units:,} kernels have a label"
    if not report["unseen"]:
        return f"{start}, which memorising can give. To check, give --test rows not trained on."
    return (
        f"{start}, and {total['confirmed']:,} keep it on rows that were not trained on "
        f"({total['confirmed_shuffled']:.1f} would by chance)."
    )


def _pair_counts(group: dict[str, Any]) -> list[str]:
    counts = [group["pairs"], *group["above"], group["well_below_zero"]]
    lowest = "–" if group["lowest_r"] is None else f"{group['lowest_r']:z.3f}"
    return [group["name"], *(f"{count:,}" for count in counts), lowest, f"{group['bridges']:,}"]


def print_set(explained: "ExplainedSet") -> None:
    print(printable(f"\nThe units of {explained.about.name}\n"))
    tops = [" | ".join(entry.text for entry in unit.top[:3]) for unit in explained.units]
    rows = [
        [
            str(unit.index),
            unit.label + KEEPS[unit.keeps_label],
            top,
            f"{twin['index']} ({twin['r']:z.2f})" if twin else "–",
        ]
        for unit, top, twin in zip(explained.units, tops, explained.twins(), strict=True)
    ]
    print_table(["unit", "label", "top 3", "most like (r)"], rows, text_columns=3)
    if not explained.bridges:
        return
    listed, r = explained.bridge_list[:SHOWN_BRIDGES].tolist(), explained.correlation
    print(f"\nThe clearest {len(listed)} of its {explained.bridges:,} bridges: k links i and j\n")
    rows = [
        [*map(str, (i, k, j)), *(f"{value:z.3f}" for value in (r[i, k], r[j, k], r[i, j]))]
        for i, j, k in listed
    ]
    print_table(["i", "k", "j", "r(i,k)", "r(j,k)", "r(i,j)"], rows, text_columns=0)
