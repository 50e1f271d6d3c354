"""A picture on squared paper, to read a question from.

It is written as SVG, since a class's papers need hundreds and Matplotlib draws about 20 a second.
"""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from firstnets.bank.numbers import written

Point = tuple[float, float]
SQUARE, LEFT, TOP, RIGHT, BOTTOM = 27, 52, 14, 76, 42


@dataclass(frozen=True)
class Chart:
    """Each axis is a label and its evenly spaced ticks. Each line is named at its last point."""

    alt: str
    """Enough in words to answer the question without seeing the picture."""
    x: tuple[str, Sequence[float]]
    y: tuple[str, Sequence[float]]
    lines: Mapping[str, Sequence[Point]] = field(default_factory=dict)
    dashed: Mapping[str, Sequence[Point]] = field(default_factory=dict)
    arrows: Mapping[str, Sequence[Point]] = field(default_factory=dict)

    @cached_property
    def svg(self) -> str:
        (across, xs), (up, ys) = self.x, self.y
        right, bottom = self._place((xs[-1], ys[0]))
        parts = [_text((LEFT + right) / 2, bottom + 30, across)]
        parts += [f'<g transform="rotate(-90)">{_text(-(TOP + bottom) / 2, 12, up)}</g>']
        for x in xs:
            parts += [self._line([(x, ys[0]), (x, ys[-1])], 'stroke="#ccc"')]
            parts += [_text(self._place((x, 0))[0], bottom + 12, written(x))]
        for y in ys:
            parts += [self._line([(xs[0], y), (xs[-1], y)], 'stroke="#ccc"')]
            parts += [_text(LEFT - 6, self._place((0, y))[1], written(y), "end")]
        for lines, look in [
            (self.lines, 'stroke="#0072b2" stroke-width="1.6"'),
            (self.dashed, 'stroke="#b34700" stroke-width="1.6" stroke-dasharray="6 3"'),
            (self.arrows, 'stroke="black" stroke-width="1.8" marker-end="url(#tip)"'),
        ]:
            parts += [self._line(points, look) for points in lines.values()]
        for name, points in {**self.lines, **self.dashed}.items():
            x, y = self._place(points[-1])
            parts += [_text(x + 4, y, name, "start")]
        for name, (tail, tip) in self.arrows.items():
            x, y = self._place((1.22 * tip[0] - 0.22 * tail[0], 1.22 * tip[1] - 0.22 * tail[1]))
            parts += [_text(x, y, name)]
        width, height = right + RIGHT, bottom + BOTTOM
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
            f'viewBox="0 0 {width:g} {height:g}" font-family="sans-serif" font-size="12">'
            '<marker id="tip" markerWidth="5" markerHeight="4" refX="4" refY="2" orient="auto">'
            '<path d="M0 0L5 2L0 4z"/></marker><rect width="100%" height="100%" fill="white"/>'
            f"{''.join(parts)}</svg>"
        )

    def _place(self, point: Point) -> Point:
        xs, ys = self.x[1], self.y[1]
        across, down = (point[0] - xs[0]) / (xs[1] - xs[0]), (ys[-1] - point[1]) / (ys[1] - ys[0])
        return round(LEFT + SQUARE * across, 1), round(TOP + SQUARE * down, 1)

    def _line(self, points: Sequence[Point], look: str) -> str:
        places = " ".join("{:g},{:g}".format(*self._place(point)) for point in points)
        return f'<polyline points="{places}" fill="none" {look}/>'


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    halo = 'stroke="white" stroke-width="3" paint-order="stroke"'
    where = f'x="{x:g}" y="{y + 4:g}" text-anchor="{anchor}"'
    return f"<text {where} {halo}>{html.escape(words)}</text>"
