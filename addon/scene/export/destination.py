"""Where an export goes. Files are written aside and moved in at the end, so a failure leaves none."""

import filecmp
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...sim import SkidpadError


@contextmanager
def written_aside(path: Path, overwrite: bool, written: list[Path]) -> Iterator[Path]:
    """Gives a folder to write `path` and its companions in, and adds their final paths to `written`.

    Companions, such as textures, are replaced only together with the file that they belong to.
    """
    try:
        if path.is_dir():
            raise SkidpadError(f"{path} is a folder")
        if (replacing := path.exists()) and not overwrite:
            raise SkidpadError(f"{path} exists already; remove it, or choose another name")
        with tempfile.TemporaryDirectory(prefix=".skidpad-", dir=path.parent) as name:
            yield Path(name)
            files = sorted(file for file in Path(name).rglob("*") if file.is_file())
            moves = {file: path.parent / file.relative_to(name) for file in files}
            for file, target in moves.items():
                if not replacing and target.exists() and not filecmp.cmp(file, target, shallow=False):
                    raise SkidpadError(f"{target} exists already; remove it, or choose another name")
            for file, target in moves.items():
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)
            written += sorted(moves.values(), key=lambda target: target != path)
    except OSError as error:
        raise SkidpadError(f"{path} could not be written: {error.strerror}") from error
