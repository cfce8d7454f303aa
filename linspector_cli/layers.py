"""`linspector layers`"""

from contextlib import ExitStack
from typing import Any

from linspector_cli import parameters
from linspector_cli.parameters import with_options
from linspector_cli.report_table import print_notices
from linspector_cli.terminal import print_table
from probing.spec import Options


@with_options("options", *Options.options("member"))
def layers(model: parameters.Model, options: dict[str, Any]) -> None:
    """List the layers of MODEL that can be probed."""
    from probing.pipeline.checkpoints import unused_checkpoints
    from probing.sources import open_source

    with ExitStack() as cleanup:
        source = open_source(model, Options(**options), cleanup)
    print_notices(unused_checkpoints(source.saved_checkpoints))
    rows = [
        (f"  {layer.name}", "no", str(layer.width))
        if layer.parent
        else (layer.name, "yes", str(layer.width))
        for layer in source.layers
    ]
    print_table(("layer", "by default", "width"), rows, text_columns=2)
