"""One question, and how it reads. Its words are plain text, so they show anywhere."""

import base64
import html
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from string import ascii_lowercase
from typing import Any, NamedTuple

from firstnets.bank.chart import Chart


class Mistake(NamedTuple):
    answer: Any
    name: str
    advice: str


@dataclass(frozen=True)
class Question:
    """The answer is a number, or the words of the right choice. The mistakes' are the others."""

    text: str
    answer: Any
    solution: str
    """A line for each step."""
    mistakes: Sequence[Mistake] = ()
    table: Sequence[Sequence[object]] = ()
    """Rows, the first of them headings."""
    chart: Chart | None = None
    choices: Sequence[str] = ()
    """Filled in, shuffled, when the question is drawn."""

    @property
    def tolerance(self) -> Fraction:
        return tolerance(self.answer)

    def lettered(self, choice: str) -> str:
        return f"({ascii_lowercase[self.choices.index(choice)]}) {choice}"


@lru_cache(4096)
def tolerance(answer: Fraction) -> Fraction:
    """Three significant figures will do, but an answer that has no more must be exact."""
    if answer.denominator == 1:
        return Fraction(0)
    third_figure = Fraction(10) ** (math.floor(math.log10(abs(answer))) - 2)
    return third_figure if answer % third_figure else Fraction(0)


@lru_cache(4096)
def words_as_html(text: str) -> str:
    """Escaped, with `δ_out` as a subscript, and each line on a line of its own."""
    escaped = html.escape(text, quote=False).replace("\n", "<br>")
    # A line may not break inside a short formula or a tuple.
    escaped = re.sub(r" [=·/] |, (?=[−\d])", lambda gap: gap[0].replace(" ", "\xa0"), escaped)
    escaped = escaped.replace("/∂", "/\N{WORD JOINER}∂")
    return re.sub(r"\b(\w)_(\w+)", r"\1<sub>\2</sub>", escaped)


def as_html(question: Question, picture: str = "", choices: bool = True) -> str:
    """`picture` is the address of the chart's file, where it cannot be part of the page."""
    parts = [f"<p>{words_as_html(question.text)}</p>"]
    if question.table:
        look = 'style="border: 1px solid #999; padding: 2px 10px; text-align: center"'
        parts.append('<table style="border-collapse: collapse; margin: 6px 0">')
        for tag, row in zip(["th"] + ["td"] * len(question.table), question.table, strict=False):
            cells = (f"<{tag} {look}>{words_as_html(str(cell))}</{tag}>" for cell in row)
            parts.append(f"<tr>{''.join(cells)}</tr>")
        parts.append("</table>")
    if chart := question.chart:
        picture = picture or "data:image/svg+xml;base64," + (
            base64.b64encode(chart.svg.encode()).decode()
        )
        source = f'src="{html.escape(picture)}" alt="{html.escape(chart.alt)}"'
        parts.append(f'<p><img {source} style="max-width: 100%"></p>')
    if choices and question.choices:
        listed = "\n".join(map(question.lettered, question.choices))
        parts.append(f"<p>{words_as_html(listed)}</p>")
    return "".join(parts)


def as_text(question: Question) -> str:
    widths = [
        max(len(str(cell)) for cell in column) for column in zip(*question.table, strict=True)
    ]
    rows = ["  ".join(map(str.rjust, map(str, row), widths)) for row in question.table]
    picture = [question.chart.alt] if question.chart else []
    return "\n".join([question.text, *rows, *picture, *map(question.lettered, question.choices)])
