"""Networks as diagrams, the regions that they decide, and the space of their hidden layer."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from firstnets.plots import canvas, plane
from firstnets.plots.canvas import BLUE, COLORS, GREY, INK, ORANGE
from firstnets.plots.drawings import Point

Layers = Sequence[tuple[ArrayLike, ArrayLike]]
"""A pair `(W, b)` for each layer, with `W` of shape `(inputs, units)`."""
Model = Callable[[np.ndarray], ArrayLike]
"""From points of shape `(n, 2)` to one row of outputs for each."""
Names = Sequence[Sequence[str]] | None
"""A label for each input, and then for each unit of each layer."""
Node = tuple[Point, str, float | None]
"""A place, a label, and a bias, which an input does not have."""
Wire = tuple[Any, Any, float]
"""The keys of two nodes, and the weight from the first to the second."""

TINTS = ("#A9CFE5", "white", "#F1C8A8")
SHADES = LinearSegmentedColormap.from_list("outputs", TINTS)
POSITIVE, NEGATIVE = (ORANGE, "-"), (BLUE, "--")
NUMBERED = 12
"""The most wires whose weights can still be read."""


def draw_wiring(ax: Axes, nodes: Mapping[Any, Node], wires: Sequence[Wire]) -> None:
    """A wire is dashed if its weight is negative, and thicker the larger the weight is."""
    numbered = len(wires) <= NUMBERED
    ends = np.array([[nodes[start][0], nodes[end][0]] for start, end, _ in wires], dtype=float)
    weights = np.array([weight for _, _, weight in wires], dtype=float)
    colors, dashes = zip(*(NEGATIVE if w < 0 else POSITIVE for w in weights), strict=True)
    widths = 0.5 + 2.5 * np.abs(weights) / (np.abs(weights).max() or 1)
    ax.add_collection(LineCollection(list(ends), colors=colors, ls=dashes, lw=widths, zorder=1))
    places = np.array([place for place, _, _ in nodes.values()], dtype=float)
    faces = ["white" if bias is None else "#E8E8E8" for _, _, bias in nodes.values()]
    ax.scatter(places[:, 0], places[:, 1], 1150 if numbered else 280, faces, ec=INK, zorder=2)
    centered: dict[str, Any] = {"ha": "center", "va": "center"}
    for place, label, bias in nodes.values():
        ax.text(*place, label, size=10 if numbered else 8, **centered)
        if numbered and bias is not None:
            text, outward = f"bias {_number(bias)}", (0, 27 if place[1] > 0 else -27)
            ax.annotate(text, place, outward, textcoords="offset points", size=9, **centered)
    if numbered:
        # Short of halfway, where wires cross.
        for at, weight in zip(0.68 * ends[:, 0] + 0.32 * ends[:, 1], weights, strict=True):
            box = {"fc": "white", "ec": "none", "pad": 1.5}
            ax.text(at[0], at[1], _number(weight), bbox=box, **centered)
    ax.margins(0.12, 0.26 if numbered else 0.08)
    ax.axis("off")


def lay_out(layers: Layers, names: Names = None) -> tuple[dict[Any, Node], list[Wire]]:
    """A column of nodes for each layer. A node's key is its column and its row."""
    biases: list[Any] = [[None] * np.shape(layers[0][0])[0], *(b for _, b in layers)]
    labels = names or [[f"$x_{{{i + 1}}}$" for i in range(len(biases[0]))]]
    nodes: dict[Any, Node] = {
        (k, i): ((k, (len(column) - 1) / 2 - i), labels[k][i] if k < len(labels) else "", bias)
        for k, column in enumerate(biases)
        for i, bias in enumerate(column)
    }
    wires = [
        ((k, i), (k + 1, j), weight)
        for k, (W, _) in enumerate(layers)
        for (i, j), weight in np.ndenumerate(np.asarray(W))
    ]
    return nodes, wires


def wiring(nodes: Mapping[Any, Node], wires: Sequence[Wire], *, title: str, alt: str) -> None:
    """Units joined in any way, and not only layer by layer."""
    fig, (ax,) = canvas.figure(size=(7.2, 3.6))
    draw_wiring(ax, nodes, wires)
    _explain_wires(fig)
    canvas.show(fig, title, alt)


def network(layers: Layers, names: Names = None, *, title: str, alt: str) -> None:
    wiring(*lay_out(layers, names), title=title, alt=alt)


def draw_outputs(ax: Axes, f: Model, span: Point = (0, 1), points: int = 80) -> None:
    """Shade the present view by what `f` gives there.

    One output is shaded across `span`, with a border at its middle and hatching above that.
    Several outputs are scores for as many classes, and the largest wins.
    """
    view = ax.axis()
    x1, x2 = np.meshgrid(np.linspace(*view[:2], points), np.linspace(*view[2:], points))
    out = np.asarray(f(np.column_stack([x1.ravel(), x2.ravel()])), dtype=float)
    out = out.reshape(points, points, -1)
    look: dict[str, Any] = {"extent": view, "origin": "lower", "aspect": ax.get_aspect()}
    if out.shape[2] == 1:
        ax.imshow(out[..., 0], SHADES, vmin=span[0], vmax=span[1], **look)
        leads = [out[..., 0] - np.mean(span)]
        if leads[0].max() > 0:
            canvas.hatch(ax, x1, x2, leads[0], [0, np.inf], colors="none")
    else:
        ax.imshow(to_rgba_array(COLORS, alpha=0.2)[out.argmax(axis=2)], **look)
        leads = [out[..., k] - np.delete(out, k, 2).max(axis=2) for k in range(out.shape[2])]
    for lead in leads:
        if lead.min() < 0 < lead.max():
            ax.contour(x1, x2, lead, [0], colors=INK, linewidths=1.3, zorder=0.5)
    ax.axis(view)


def draw_regions(
    ax: Axes,
    f: Model,
    X: np.ndarray,
    y: ArrayLike,
    features: Sequence[str] = plane.INPUTS,
    classes: Sequence[str] = plane.TARGETS,
) -> None:
    """The examples, on the regions into which `f` divides their plane."""
    plane.draw_examples(ax, X, y, features, classes)
    draw_outputs(ax, f)


def regions(
    models: Mapping[str, Model],
    X: np.ndarray,
    y: ArrayLike,
    features: Sequence[str] = plane.INPUTS,
    classes: Sequence[str] = plane.TARGETS,
    *,
    title: str,
    alt: str,
) -> None:
    """A panel for each named function."""
    fig, axes = canvas.figure(len(models), size=(min(3.2 + 2.5 * len(models), 9.5), 4.0))
    for ax, (name, f) in zip(axes, models.items(), strict=True):
        draw_regions(ax, f, X, y, features, classes)
        ax.set_title(name)
        ax.label_outer()
    _explain_classes(fig, axes[0])
    canvas.show(fig, title, alt)


def threads(low: Any, high: Any, points: int) -> np.ndarray:
    """A square net of five threads each way, as an array of shape (10, points, 2)."""
    across = np.stack(np.meshgrid(np.linspace(0, 1, points), np.linspace(0, 1, 5)), axis=2)
    return low + (high - low) * np.concatenate([across, across[..., ::-1]])


def draw_hidden(ax: Axes, hidden: Model, output: Model, X: np.ndarray, y: ArrayLike) -> None:
    """The examples where two `hidden` units put them, on the regions of the `output` unit.

    A gray net shows where a square net stretched over the examples lands.
    """
    plane.draw_examples(ax, np.asarray(hidden(X)), y, ("hidden unit 1", "hidden unit 2"))
    net = threads(X.min(axis=0), X.max(axis=0), 25)
    moved = np.asarray(hidden(net.reshape(-1, 2)), dtype=float).reshape(net.shape)
    ax.add_collection(LineCollection(list(moved), colors=GREY, lw=0.6, zorder=0.7))
    # The view holds the sigmoid's whole range, so that it stays still through training.
    limits = (min(moved.min(), 0) - 0.15, max(moved.max(), 1) + 0.15)
    ax.set(xlim=limits, ylim=limits)
    draw_outputs(ax, output)


def both_spaces(hidden: Model, output: Model, X: np.ndarray, y: ArrayLike) -> Figure:
    """The regions of `output(hidden(X))`, beside the same examples in the hidden layer's space."""
    fig, (left, right) = canvas.figure(2, size=(8.2, 4.4))
    draw_regions(left, lambda points: output(np.asarray(hidden(points))), X, y)
    draw_hidden(right, hidden, output, X, y)
    left.set_title("input space")
    right.set_title("hidden space")
    _explain_classes(fig, left)
    return fig


def spaces(hidden: Model, output: Model, X: np.ndarray, y: ArrayLike, **words: str) -> None:
    canvas.show(both_spaces(hidden, output, X, y), **words)


def _number(value: float) -> str:
    return f"{round(value, 2) + 0:g}".replace("-", "−")


def _explain_wires(fig: Figure) -> None:
    samples = [Line2D([], [], color=color, ls=dash, lw=2) for color, dash in (POSITIVE, NEGATIVE)]
    fig.legend(samples, ["positive weight", "negative weight"], loc="outside lower center", ncols=2)


def _explain_classes(fig: Figure, ax: Axes) -> None:
    handles, labels = ax.get_legend_handles_labels()
    fig.legend(handles, labels, loc="outside lower center", ncols=len(labels))
