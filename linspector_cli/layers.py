"""`linspector layers`"""

import probing
from linspector_cli import parameters
from linspector_cli.terminal import print_table


def layers(model: parameters.Model, member: parameters.Member = None) -> None:
    """List the layers of MODEL that can be probed."""
    rows = [
        ("  " * bool(layer.parent) + layer.name, "no" if layer.parent else "yes", str(layer.width))
        for layer in probing.layers(model, member=member)
    ]
    print_table(("layer", "by default", "width"), rows, text_columns=2)
