"""Adds to a wheel what is not plain source: the browser bundle, the course and the migrations."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NODE_IS_MISSING = (
    "Building Ardoise from source needs Node.js 18 or later, with npm, to bundle its editor. "
    "Install them and try again, or install a wheel, which needs neither."
)


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_bundle(Path(self.root) / "platform" / "frontend")
        # An editable install reads these from the checkout: a copy would go stale.
        if version != "editable":
            for folder in ("exercises", "migrations"):
                build_data["force_include"][folder] = f"ardoise/_bundled/{folder}"


def build_bundle(frontend: Path) -> None:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm):
        raise SystemExit(NODE_IS_MISSING)
    installed = frontend / "node_modules" / ".package-lock.json"
    locked = frontend / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < locked.stat().st_mtime:
        subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=frontend, check=True)
    subprocess.run([node, "build.js"], cwd=frontend, check=True)
