"""`linspector example`"""

from linspector_cli import parameters
from linspector_cli.probe import probe


def example(json: parameters.Json = None) -> None:
    """Probe the German vectors that ship with Linspector. Needs no network."""
    from probing_data.example import EXAMPLE_VECTORS

    probe(str(EXAMPLE_VECTORS), "de", suite="bundled", json=json)
