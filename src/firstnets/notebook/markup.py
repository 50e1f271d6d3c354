"""Markdown, mathematics and code as HTML that runs nothing and fetches nothing."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import tostring

import nh3
import pygments
from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from firstnets.notebook import pictures
from firstnets.notebook.cells import Cell, as_typed
from firstnets.notebook.outputs import picture

MAX_CHARACTERS = 20_000
"""A longer cell is shown whole but plain, since parsing some text takes quadratic time."""
MACRO = re.compile(r"\\(def|(re)?newcommand|newenvironment)(?![a-zA-Z])")
ROW_GAP = re.compile(r"(?<=\\\\)\[-?[\d.]+ ?[a-z]{2}\]")  # As in \\[2ex]. The converter prints it.

MATHML = """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
    mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
MATHML_ATTRIBUTES = """accent accentunder columnalign display displaystyle fence form largeop
    linethickness lspace mathvariant maxsize minsize movablelimits rspace stretchy width"""
CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(MATHML.split()),
    attributes={
        "a": {"href"},
        "img": {"src", "alt"},
        "ol": {"start"},
        **dict.fromkeys(MATHML.split(), set(MATHML_ATTRIBUTES.split())),
    },
    url_schemes={"http", "https", "mailto", "data"},
    set_tag_attribute_values={"img": {"class": "img-responsive"}},  # So it fits the formgrader.
)


class Renderer(HTMLRenderer):
    """Raw HTML stays text, and the only pictures are those attached to the cell."""

    def __init__(self, attachments: Mapping[str, Any]) -> None:
        super().__init__(escape=True)
        self.attachments = attachments

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return super().heading(text, max(level, 3))  # Below the page's own headings.

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """A link into the course's folders would lead nowhere from here."""
        return super().link(text, url) if re.match("https?:|mailto:", url) else text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        described = nh3.clean(text, tags=set()).replace('"', "&quot;") or "A picture"
        bundle = self.attachments.get(pictures.name_of(url), {})
        for kind in pictures.KINDS:
            if isinstance(bundle, dict) and (data := picture(bundle.get(kind))):
                return f'<img src="data:{kind};base64,{data}" alt="{described}">'
        return f"<em>[{described}: not stored in the notebook]</em>"

    def inline_html(self, text: str) -> str:
        """An `img` tag that names an attached picture is shown. Its size is left to the page."""
        for tag in pictures.IMG.finditer(text):
            if pictures.name_of(tag[1]) in self.attachments:
                before, after = text[: tag.start()], self.inline_html(text[tag.end() :])
                return html.escape(before) + self.image("", tag[1]) + after
        return html.escape(text)

    def block_html(self, text: str) -> str:
        return f"<p>{self.inline_html(text.strip())}</p>\n"

    def inline_math(self, body: str) -> str:
        return formula(body, "inline")

    def block_math(self, body: str) -> str:
        return formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        wrapper = name.startswith("equation")
        return formula(body if wrapper else rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


def make_safe(cell: Cell) -> None:
    """For a student's Markdown cell, so that it is safe even where another renderer shows it.

    Text that could hold a tag or a link becomes our HTML, and what was typed goes in the metadata.
    """
    if re.search(r"<|\][(:]|\\href", cell["source"]):
        cell["metadata"]["firstnets"]["typed"] = cell["source"]
        # On one line, since after an empty one a Markdown renderer would start to parse again.
        cell["source"] = f"<div>{shown(cell)}</div>".replace("\n", "&#10;")


def shown(cell: Cell) -> Markup:
    return prose(as_typed(cell), cell.get("attachments"))


def prose(source: str, attachments: Mapping[str, Any] | None = None) -> Markup:
    """Markdown, with mathematics marked as in Jupyter."""
    return _prose(source, attachments) if attachments else _remembered_prose(source)


def _prose(source: str, attachments: Mapping[str, Any]) -> Markup:
    if len(source) > MAX_CHARACTERS:
        return _plain(source)
    for name in attachments:  # A space would end the link.
        source = source.replace(f"{name})", f"{quote(name)})") if " " in name else source
    try:
        rendered = MarkdownWithMath(Renderer(attachments)).render(source)
    except RecursionError:
        return _plain(source)
    return Markup(CLEANER.clean(rendered))


@lru_cache(maxsize=512)
def _remembered_prose(source: str) -> Markup:
    """Tasks and advice are the same on every student's page."""
    return _prose(source, {})


def formula(latex: str, display: str) -> str:
    """MathML, which browsers draw unaided. What cannot be converted is shown as it was typed."""
    typed = f"<code>{html.escape(latex)}</code>"
    if MACRO.search(latex):  # Macros that call each other can expand beyond any memory.
        return typed
    try:
        known = ROW_GAP.sub("", latex).replace("{aligned}", "{align*}")
        math = convert_to_element(known, display=display)
        # The converter's text holds character references, and its own way to write them out
        # unescapes everything, which would turn \text{<b>} into a tag.
        for element in math.iter():
            element.text = element.text and html.unescape(element.text)
            if element.tag == "mo" and element.text == "|":  # Else |h| is spaced as "given".
                element.attrib.update(lspace="0.08em", rspace="0.08em")
        return tostring(math, encoding="unicode", short_empty_elements=False)
    except Exception:  # Its errors share no other base class.
        return typed


@lru_cache(maxsize=512)
def code(source: str) -> Markup:
    if len(source) > MAX_CHARACTERS:
        return _plain(source)
    coloured = pygments.highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(f'<pre class="python"><code>{coloured.rstrip()}</code></pre>')


def _plain(source: str) -> Markup:
    return Markup("<pre>{}</pre>").format(source)
