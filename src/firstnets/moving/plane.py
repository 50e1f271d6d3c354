"""Parts for flat moving pictures in which each frame has traces of its own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from firstnets.moving.picture import Json, axis, panel
from firstnets.plots.canvas import COLORS, INK
from firstnets.plots.drawings import Point
from firstnets.plots.networks import TINTS, Model

KEY = [("▲", COLORS[1], "target 1"), ("●", COLORS[0], "target 0")]
HATCH = {"shape": "/", "fgcolor": "#EBB893", "bgcolor": "#FBEFE6", "solidity": 0.12}


def as_run(frames: Sequence[Json]) -> Json:
    return {column: [frame[column] for frame in frames] for column in frames[0]}


def through(points: Any, color: str = INK, width: float = 2, **look: Any) -> Json:
    """A line through points of shape (n, 2)."""
    x, y = np.round(np.reshape(points, (-1, 2)), 3).T
    return {"x": x, "y": y, "mode": "lines", "line": {"color": color, "width": width}, **look}


def joined(lines: Any) -> np.ndarray:
    """Several lines as one. A point that is not a number lifts the pen."""
    return np.reshape([point for line in lines for point in [*line, (np.nan, np.nan)]], (-1, 2))


def examples(X: np.ndarray, y: np.ndarray, size: float = 14) -> Json:
    marker = {"symbol": np.where(y, "triangle-up", "circle"), "size": size * (1 + y / 2)}
    look = {"color": np.take(COLORS, y), "opacity": 1, "line": {"width": 0}}
    return through(X, mode="markers", marker=marker | look)


def regions(f: Model, across: Point, up: Point, points: int = 29) -> list[Json]:
    """Shades for a model's one output over two spans, and a border where that is ½."""
    xs, ys = np.linspace(*across, points), np.linspace(*up, points)
    outputs = np.reshape(f(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2)), (points, points))
    percent = np.rint(100 * outputs[::2, ::2]).astype(int)  # Shading may be coarse.
    shades = {"type": "heatmap", "z": percent, "zmin": 0, "zmax": 100, "zsmooth": "fast"}
    shades |= {"x0": xs[0], "dx": xs[2] - xs[0], "y0": ys[0], "dy": ys[2] - ys[0]}
    shades |= {"colorscale": list(zip((0, 0.5, 1), TINTS, strict=True)), "showscale": False}
    return [shades, through(joined(contour_generator(xs, ys, outputs).lines(0.5)))]


def half_plane(w: ArrayLike, bias: float, reach: float) -> Json:
    """A hatched box on the side where a unit fires. Its other edges are `reach` from zero."""
    across, distance = np.array([1, 0]), -reach if bias >= 0 else reach  # If both weights are 0.
    if length := np.linalg.norm(w):
        across, distance = np.divide(w, length), np.clip(-bias / length, -reach, reach)
    box = np.array([(reach, -reach), (distance, -reach), (distance, reach), (reach, reach)])
    return through(box @ [across, (-across[1], across[0])], fill="toself", fillpattern=HATCH)


def square(traces: Any, title: str, names: Sequence[str], span: ArrayLike) -> Json:
    """A panel with one scale on both axes, so that right angles look right."""
    x, y = (axis(name, span, dtick=1) for name in names)
    y["scaleanchor"] = "x"
    return panel(traces, title, xaxis=x, yaxis=y, hovermode=False)
