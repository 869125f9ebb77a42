"""A cache of downloads that processes share. A folder appears in it only once it is complete."""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "skidpad"


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """The cache's folder `name`, which `fill` creates the first time."""
    folder = CACHE / name
    if not folder.exists():
        print(f"Preparing {folder}", file=sys.stderr, flush=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE, prefix="unfinished-") as scratch:
            Path(scratch).chmod(0o755)  # apt downloads as a user of its own
            fill(Path(scratch, name))
            try:
                Path(scratch, name).rename(folder)
            except OSError:
                if not folder.exists():  # otherwise another process finished first
                    raise
    return folder


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def pip(*arguments: str | Path, python: str | Path = sys.executable) -> None:
    """Runs pip on wheels alone. What it prints is shown only through the error of a failed run."""
    command = [python, "-m", "pip", *arguments, "--only-binary=:all:", "--quiet"]
    subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True)
