"""Puts the templates, the static files, the libraries from npm and the manual into the wheel."""

import shutil
import subprocess
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Assets(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # a checkout serves its own folders, which `make` fills
            return
        if not (npm := shutil.which("npm")):
            raise RuntimeError("Building Linspector needs Node.js with npm, for its pages.")
        install = [npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit"]
        subprocess.run(install, cwd=self.root, check=True)
        subprocess.run([npm, "run", "build"], cwd=self.root, check=True)
        for folder in ("templates", "static", "docs"):
            build_data["force_include"][folder] = f"linspector_web/{folder}"
