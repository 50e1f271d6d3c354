"""Let the search find an idea by its other names, and by its British spelling."""

import re
from pathlib import Path

from docutils import nodes

BRITISH = {
    r"(?<=\w{3}[iy])z(?=e|ing|ation)": "s",
    r"^(colo|behavio|neighbo|favo)r": r"\1ur",
    r"(cent|met)er(s?)$": r"\1re\2",
    r"centered": "centred",
    r"^(label|model|cancel|travel)(ed|ing)": r"\1l\2",
    r"^gray": "grey",
}


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def names_taught(glossary: Path, unit: int) -> set[str]:
    """The words of the glossary's terms for this unit, and of their other names."""
    rows = re.findall(r"^\|(.*?)\|.*\|(.*)\| (\d+) \|$", glossary.read_text("utf-8"), re.MULTILINE)
    return words(" ".join(f"{term} {others}" for term, others, at in rows if int(at) == unit))


def add_keywords(app, page):
    """Sphinx indexes a page's keywords along with its text."""
    shown = words(page.astext())
    wanted = set(shown)
    if lesson := re.match(r"notebooks/(\d+)_", app.env.docname):
        wanted |= names_taught(app.srcdir / "notebooks/glossary.md", int(lesson[1]))
    wanted |= {re.sub(american, BRITISH[american], word) for word in wanted for american in BRITISH}
    page += nodes.meta(name="keywords", content=", ".join(sorted(wanted - shown)))


def setup(app):
    app.connect("doctree-read", add_keywords)
