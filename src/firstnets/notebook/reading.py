"""Read a notebook as leniently as is safe."""

import json
import re
from pathlib import Path
from typing import Any

from firstnets.errors import CourseError
from firstnets.notebook.cells import Cell

MAX_MEGABYTES = 100
MAX_CELLS = 2000


def read_file(path: Path) -> list[Cell]:
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise CourseError(f"{path} is over {MAX_MEGABYTES} MB. Clear its outputs and save it.")
    try:
        return read(path.read_bytes(), str(path))
    except PermissionError:
        raise CourseError(f"{path} may not be read. Change its permissions.") from None


def read(content: bytes, name: str) -> list[Cell]:
    """The cells, each with a `cell_type`, `metadata` and a `source` that is one string."""

    def refuse(cause: str) -> CourseError:
        return CourseError(f"{name} {cause}. Save the notebook again from JupyterLab.")

    if not content.strip():
        raise refuse("is empty")
    try:
        text = content.decode("utf-8-sig")
        cells = _cells(json.loads(text))
        if len(cells) > MAX_CELLS:
            raise CourseError(f"{name} has over {MAX_CELLS} cells. Delete those not needed.")
        return [_tidy(cell) for cell in cells]
    except UnicodeDecodeError:
        raise refuse("is not UTF-8 text, as a notebook is") from None
    except json.JSONDecodeError as error:
        if not text.lstrip().startswith("{"):
            raise refuse("is not a notebook") from None
        raise refuse(f"is cut short or damaged at line {error.lineno}") from None
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
        raise refuse("is not a notebook") from None


def _cells(notebook: dict[str, Any]) -> list[Cell]:
    if notebook.get("nbformat") != 3:
        return notebook["cells"]
    import nbformat  # Slow to import, and seldom needed.

    return nbformat.v4.upgrade(nbformat.v3.to_notebook_json(notebook)).cells


def _tidy(cell: Cell) -> Cell:
    source = cell.get("source") or ""
    source = source if isinstance(source, str) else "".join(source)
    metadata = cell.get("metadata")
    return {
        **cell,
        "cell_type": "code" if cell.get("cell_type") == "code" else "markdown",
        # JSON can hold half a surrogate pair, which no file or compiler takes.
        "source": re.sub(r"\r\n?", "\n", source.encode(errors="replace").decode()),
        "metadata": metadata if isinstance(metadata, dict) else {},
    }
