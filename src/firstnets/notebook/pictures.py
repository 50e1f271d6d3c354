"""The pictures that a student's Markdown points to, gathered into the cell itself."""

import mimetypes
import re
from base64 import b64encode
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import unquote

from firstnets.files import Contents
from firstnets.notebook.cells import Cell
from firstnets.notebook.outputs import picture

KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
MOST_BYTES = 15 * 10**6
IMG = re.compile(r"""<img\s[^<>]{0,500}?\bsrc\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)[^<>]{0,500}>""", re.I)
LINK = re.compile(
    r"""!\[[^\]\n]{0,500}\]\(<?([^"\n<>]+?\.\w{3,4}(?=[>\s)])|[^\s)]+)|^\[.+\]: *(\S+)""", re.M
)
INLINE = re.compile(r"data:(image/\w+);base64,([A-Za-z0-9+/=]+)")


def gather(cell: Cell, files: Contents) -> None:
    """Make each picture that the text shows an attachment, named as the text names it.

    It may have been pasted in, written out as data, or handed in as a file. Nothing else is kept.
    """
    pasted = cell.pop("attachments", {})

    def move_out(data: re.Match[str]) -> str:
        pasted[name := f"written-out-{len(pasted)}"] = {data[1]: data[2]}
        return f"attachment:{name}"

    text = cell["source"] = INLINE.sub(move_out, cell["source"])
    addresses = IMG.findall(text) + [inline or below for inline, below in LINK.findall(text)]
    kept = {}
    for name in dict.fromkeys(map(name_of, addresses)):
        forms = pasted.get(name) or _from_file(name, files)
        for kind in KINDS:
            if isinstance(forms, dict) and (data := picture(forms.get(kind))):
                kept[name] = {kind: data}
    cell |= {"attachments": kept} if kept else {}


def name_of(address: str) -> str:
    return unquote(address.strip("\"'").removeprefix("attachment:"))


def _from_file(name: str, files: Contents) -> dict[str, Any]:
    """Folders are lost and names changed on the way, so a lone picture is taken to be the one."""
    if re.match(r"https?:", name) or mimetypes.guess_type(name)[0] not in KINDS:
        return {}
    kinds = {path: mimetypes.guess_type(path)[0] or "" for path in files}
    found = [path for path in files if kinds[path] in KINDS and len(files[path]) <= MOST_BYTES]
    wanted = PureWindowsPath(name).name.casefold()
    alike = [path for path in found if PureWindowsPath(path).name.casefold() == wanted]
    for paths in ([path for path in found if path == name], alike, found):
        if len(paths) == 1:
            return {kinds[paths[0]]: b64encode(files[paths[0]]).decode()}
    return {}
