"""The pictures that a student's Markdown points to, gathered into the cell itself."""

import mimetypes
import re
from base64 import b64encode
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import quote, unquote

from firstnets.files import Contents
from firstnets.notebook.cells import Cell
from firstnets.notebook.outputs import picture

KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".heic")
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
    """On the way, folders are lost, odd letters are changed and Canvas adds a number."""
    if re.match(r"https?:", name) or _kind(name) not in KINDS:
        return {}
    found = [path for path in files if _kind(path) in KINDS and len(files[path]) <= MOST_BYTES]
    same = [path for path in found if _plain(path) == _plain(name)]
    longer = [path for path in found if _plain(path).startswith(f"{_plain(name)}-")]
    for paths in ([path for path in found if path == name], same, longer):
        if len(paths) == 1:
            return {_kind(paths[0]): b64encode(files[paths[0]]).decode()}
    return {}


def _kind(path: str) -> str:
    return mimetypes.guess_type(path)[0] or ""


def _plain(path: str) -> str:
    return re.sub(r"[^a-z0-9-]", "", PureWindowsPath(path).stem.lower())


def offer_files(cell: Cell, files: Contents) -> None:
    """For a blank written answer, which no marker would see: it may be on a photo or in a PDF."""
    shown = [f"![{name}]({quote(name)})" for name in files if _kind(name) in KINDS]
    others = [f"`{name}`" for name in files if name.lower().endswith(DOCUMENTS)]
    if shown or others:
        cell["source"] = "\n\n".join(["*Left blank. These files came with it:*", *shown, *others])
