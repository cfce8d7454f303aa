"""`linspector example`"""

from typing import Annotated

from typer import Option

from linspector_cli import parameters
from linspector_cli.probe import probe
from probing_data.example import EXAMPLE_LANGUAGE, EXAMPLE_VECTORS


def example(
    path: Annotated[bool, Option("--path", help="Only print where the vectors are.")] = False,
    json: parameters.Json = None,
) -> None:
    """Probe the German vectors that ship with Linspector. Needs no network."""
    if path:
        print(EXAMPLE_VECTORS)
    else:
        probe(model=str(EXAMPLE_VECTORS), language=EXAMPLE_LANGUAGE, suite="bundled", json=json)
