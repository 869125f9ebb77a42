"""Where things are in the checkout, and what `pyproject.toml` says."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ADDON = ROOT / "addon"
MANIFEST = ROOT / "blender_manifest.toml"
INSIDE = ROOT / "tools" / "inside"
BUILD = ROOT / "build"

_PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
VERSION: str = _PYPROJECT["project"]["version"]


def requirements(*groups: str) -> list[str]:
    return [line for group in groups for line in _PYPROJECT["dependency-groups"][group]]
