"""The arguments and options that several subcommands share."""

from typing import Annotated

from typer import Argument, Option

from probing import options

Model = Annotated[
    str, Argument(metavar="MODEL", help="A file, a folder or a Hub name.", show_default=False)
]
Language = Annotated[str, Option("--language", "-l", help="A code or English name, such as de.")]
OptionalLanguage = Annotated[
    str | None, Option("--language", "-l", help="A code or English name, such as de.")
]
Tasks = Annotated[
    list[str] | None, Option("--tasks", metavar="ID,…", help="The tasks. Default: all.")
]
Suite = Annotated[str, Option(help="The task suite: published, contextual, bundled or local.")]
Layers = Annotated[
    list[str] | None,
    Option("--layers", metavar="NAME,…", help="The layers. Default: all but the inner ones."),
]
Member = Annotated[
    str | None, Option(metavar="NAME", help="The file to use, where MODEL holds several.")
]
Pooling = Annotated[options.Pooling, Option(help="How a word's pieces become one vector.")]
Precision = Annotated[
    options.Precision,
    Option(help="auto is bfloat16 where the hardware has it and a trial shows no harm."),
]
Device = Annotated[options.Device, Option(help="auto is CUDA where it is there.")]
Json = Annotated[
    str | None, Option("--json", metavar="FILE|-", help="Write JSON to FILE, or to stdout for -.")
]


def joined(values: list[str] | None) -> str:
    """A list option may be repeated, or given once with commas."""
    return ",".join(values or ())
