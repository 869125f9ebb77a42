"""Arrays and a header as text that a property can hold: a compressed NumPy archive in Base64."""

import base64
import io
import json
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..sim import SkidpadError


def pack(header: dict[str, Any], arrays: Iterable[NDArray[Any]]) -> str:
    archive = io.BytesIO()
    # Transposed, the samples of one number lie together, and compress better.
    stored = [array.T.copy() for array in arrays]
    np.savez_compressed(archive, *stored, header=np.array(json.dumps(header | {"count": len(stored)})))
    return base64.b64encode(archive.getvalue()).decode()


def unpack(text: str, label: str) -> tuple[Any, list[NDArray[Any]]]:
    import zipfile  # late, to keep Blender's start quick

    try:
        with zipfile.ZipFile(stream := io.BytesIO(base64.b64decode(text))) as checked:
            if checked.testzip():  # NumPy would parse a damaged array before its checksum is compared
                raise zipfile.BadZipFile
        stream.seek(0)
        archive = np.load(stream, allow_pickle=False)
        header = json.loads(str(archive["header"]))
        return header, [archive[f"arr_{number}"].T for number in range(header["count"])]
    except (ValueError, EOFError, KeyError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise SkidpadError(f"{label} is damaged") from error
