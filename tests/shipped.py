"""Whether the units are as we ship them. Most tests name our exercises, or hold units to our style.

python tests/shipped.py            prints "ours" or "theirs"
python tests/shipped.py --accept   makes the units as they are now the ones that we ship
"""

import hashlib
import json
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ACCEPTED = Path(__file__).with_suffix(".txt")
WRITTEN = ("source/*/*.ipynb", "notebooks/*.ipynb", "keys/*.toml", "questions/*.py")


def words(path):
    """Running and saving a notebook leaves these as they were."""
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".ipynb":
        return ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
    return text


def digest(root):
    paths = (path for pattern in WRITTEN for path in root.glob(pattern))
    texts = {path.relative_to(root).as_posix(): words(path) for path in paths}
    return hashlib.sha256(json.dumps(texts, sort_keys=True).encode()).hexdigest()


def is_ours(root=ROOT):
    try:
        return not (root / "course.toml").exists() and digest(root) == ACCEPTED.read_text().strip()
    except (ValueError, KeyError):  # A damaged notebook, which tests/any_course will name.
        return False


if __name__ == "__main__":
    if sys.argv[1:] == ["--accept"]:
        ACCEPTED.write_text(f"{digest(ROOT)}\n", newline="\n")
    print("ours" if is_ours() else "theirs")
