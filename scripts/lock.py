"""Write requirements.txt: every dependency, extra and developer tool, pinned. Needs pip 25.1."""

import json
import subprocess
import sys
from pathlib import Path

PINS = Path("requirements.txt")
HEADER = (
    "# Everything, pinned. `make lock` writes this from pyproject.toml; delete a line to update it."
)


def main() -> None:
    resolve = ["install", "--dry-run", "--ignore-installed", "--quiet", "--report", "-"]
    requirements = ["--constraint", str(PINS), "--group", "dev", "--editable", ".[models,onnx]"]
    report = json.loads(
        subprocess.check_output([sys.executable, "-m", "pip", *resolve, *requirements])
    )
    versions = {
        # Without a local part such as +cpu, a pin fits every build of that version.
        each["metadata"]["name"].lower(): each["metadata"]["version"].partition("+")[0]
        for each in report["install"]
    }
    del versions["linspector"]
    lines = [f"{name}=={version}" for name, version in sorted(versions.items())]
    PINS.write_text("\n".join([HEADER, *lines, ""]))


if __name__ == "__main__":
    main()
