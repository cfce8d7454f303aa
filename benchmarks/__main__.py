"""Every benchmark, or those that are named: `python -m benchmarks [NAME…]`."""

import subprocess
import sys

BENCHMARKS = (
    "startup",
    "vectors",
    "formats",
    "building",
    "transformer",
    "allennlp",
    "textcnn",
    "results",
    "server",
)

failed = []
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n== {name}", flush=True)
    failed += [name] * bool(subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]))
sys.exit(f"Did not run to the end: {', '.join(failed)}" if failed else 0)
