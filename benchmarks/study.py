"""Three models × four languages × three tasks, beside a shell loop, and the same study again."""

import shlex
import sys
import tempfile
from pathlib import Path

from benchmarks.arguments import benchmark_parser
from benchmarks.baselines import shared_baseline
from benchmarks.inputs.vectors import write_vectors
from benchmarks.measure import LINSPECTOR, Command, apart, median, print_timings, time_process

LANGUAGES = ("de", "es", "fi", "ru")
TASKS = "number,person,tense"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ROWS = 50_000
WIDTHS = (100, 300)


def make_models(folder: Path, blocks: int) -> dict[str, Path]:
    """Two families of made-up vector files, and the lowest `blocks` of a real transformer."""
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()  # or it lists the blocks that are left out

    models = {f"static-{width}": folder / f"{{language}}.{width}.vec" for width in WIDTHS}
    for width, family in zip(WIDTHS, models.values(), strict=True):
        for language in LANGUAGES:
            if not (path := Path(str(family).format(language=language))).exists():
                write_vectors(path, language, "published", ROWS, width)
    if not ((path := folder / f"minilm-{blocks}") / "tokenizer.json").exists():
        AutoModel.from_pretrained(MULTILINGUAL, num_hidden_layers=blocks).save_pretrained(path)
        AutoTokenizer.from_pretrained(MULTILINGUAL).save_pretrained(path)
    return models | {"minilm": path}


def shell_loop(models: dict[str, Path]) -> dict[str, Command]:
    """Empty if the script that comes with the real data is not there."""
    lines = [
        shlex.join(map(str, command))
        for model in models.values()
        for language in LANGUAGES
        for command in shared_baseline(
            "transformer" if model.is_dir() else "streaming",
            str(model).format(language=language),
            *("--language", language, "--tasks", TASKS),
        ).values()
    ]
    return {"a shell loop over `peer`": ("sh", "-ec", "\n".join(lines))} if lines else {}


def main() -> None:
    parser = benchmark_parser(__doc__)
    parser.add_argument("--blocks", type=int, default=2, help="of the transformer's 12")
    parser.add_argument("--no-baseline", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print("Making the models", file=sys.stderr)
        models = apart(make_models, given.inputs, given.blocks)
        for language in LANGUAGES:
            time_process((*LINSPECTOR, "tasks", "fetch", "--language", language))
        ours = (
            *(*LINSPECTOR, "study", "--model", *(f"{name}={it}" for name, it in models.items())),
            *("--language", *LANGUAGES, "--tasks", TASKS, "--out", Path(scratch, "study")),
        )
        store = Path(scratch, "store")
        timings = {"linspector study": time_process(ours, store)}
        timings["the same again"] = median([time_process(ours, store) for _ in range(3)])
        if not given.no_baseline:
            timings |= {name: time_process(loop) for name, loop in shell_loop(models).items()}
        print_timings("36 cells", timings)


if __name__ == "__main__":
    main()
