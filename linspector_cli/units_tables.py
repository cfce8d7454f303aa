"""An explanation of units in the terminal."""

from typing import TYPE_CHECKING, Any

from linspector_cli.terminal import print_table, printable

if TYPE_CHECKING:
    from probing.units.explanation import ExplainedSet

SHOWN_BRIDGES = 20


def print_summary(report: dict[str, Any]) -> None:
    sets, layers = report["sets"], report["layers"]
    groups = sets + layers * (len(layers) < len(sets))
    text = report.get("corpus") or report["task"]
    print(printable(f"{report['model']['name']} on {text['name']}"))

    print("\nUnits by label, and in brackets the number expected with shuffled labels\n")
    rows = [
        [label, *(f"{each['counts'][label]} ({each['shuffled'][label]:.1f})" for each in groups)]
        for label in sets[0]["counts"]
    ]
    print_table(["label", *(each["name"] for each in groups)], rows, text_columns=1)

    print("\nPairs by their correlation\n")
    levels = [f"r > {level:g}" for level in report["thresholds"]["levels"]]
    header = ["set", "pairs", *levels, "r < -0.1", "lowest r", "bridges"]
    print_table(header, map(_pair_counts, groups), text_columns=1)

    if pruning := report["pruning"]:
        on = "test rows" if pruning["on_test"] else "rows of the corpus (give --test for test rows)"
        print(f"\nAccuracy without kernels of the last layer, on {pruning['rows']:,} {on}\n")
        points = zip(pruning["removed"], pruning["redundant"], pruning["random"], strict=True)
        rows = [[str(count), f"{ours:.3f}", f"{random:.3f}"] for count, ours, random in points]
        print_table(["removed", "most redundant", "random"], rows[::2], text_columns=0)
    print(printable(f"\nFor a set's units and bridges, add --show {sets[0]['name']}."))


def _pair_counts(group: dict[str, Any]) -> list[str]:
    counts = [group["pairs"], *group["above"], group["well_below_zero"]]
    lowest = "–" if group["lowest_r"] is None else f"{group['lowest_r']:.3f}"
    return [group["name"], *(f"{count:,}" for count in counts), lowest, f"{group['bridges']:,}"]


def print_set(explained: "ExplainedSet") -> None:
    print(printable(f"\nThe units of {explained.about.name}\n"))
    tops = [" | ".join(entry.text for entry in unit.top[:3]) for unit in explained.units]
    rows = [
        [str(unit.index), unit.label, top, f"{twin['index']} ({twin['r']:.2f})" if twin else "–"]
        for unit, top, twin in zip(explained.units, tops, explained.twins(), strict=True)
    ]
    print_table(["unit", "label", "top 3", "most like (r)"], rows, text_columns=3)
    if not explained.bridges:
        return
    listed, r = explained.bridge_list[:SHOWN_BRIDGES].tolist(), explained.correlation
    print(f"\nThe clearest {len(listed)} of its {explained.bridges:,} bridges: k links i and j\n")
    rows = [
        [*map(str, (i, k, j)), *(f"{value:.3f}" for value in (r[i, k], r[j, k], r[i, j]))]
        for i, j, k in listed
    ]
    print_table(["i", "k", "j", "r(i,k)", "r(j,k)", "r(i,j)"], rows, text_columns=0)
