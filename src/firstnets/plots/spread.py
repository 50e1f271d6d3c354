"""Comparisons over many seeds, which show how much of a difference is luck."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from firstnets.plots import canvas
from firstnets.plots.canvas import BLUE, COLORS, DASHES, INK, MARKERS

Results = Mapping[str, ArrayLike]
"""For each name, an array with one entry, or one row, for each seed."""

BAND = (10, 90)
"""The percentiles between which a band is shaded."""


def dots(
    results: Results,
    xlabel: str,
    marks: Mapping[str, float] | None = None,
    each: str = "one seed",
    *,
    title: str,
    alt: str,
    **settings: Any,
) -> None:
    """A row for each name, with a dot for `each` result and a bar at their median.

    `marks` are named values to compare with, and `settings` go to the axes, as in `xscale="log"`.
    """
    fig, (ax,) = canvas.figure(size=(7.8, 1.5 + 0.5 * len(results)))
    for row, result in enumerate(results.values()):
        values = np.atleast_1d(np.asarray(result, dtype=float))
        # Evenly spaced heights keep equal results from hiding one another.
        heights = row + np.linspace(-0.3, 0.3, len(values) + 2)[1:-1]
        dot, bar = (each, "median") if row == 0 else (None, None)
        ax.scatter(values, heights, 20, BLUE, alpha=0.55, lw=0, label=dot)
        ax.plot([np.median(values)] * 2, [row - 0.38, row + 0.38], color=INK, lw=2, label=bar)
    for i, (name, value) in enumerate((marks or {}).items(), start=1):
        ax.axvline(value, color=COLORS[i], ls=DASHES[i], label=name)
    ax.set_yticks(range(len(results)), list(results))
    ax.set(**{"xlabel": xlabel, "ylim": (len(results) - 0.5, -0.5), **settings})
    ax.grid(axis="x", alpha=0.25)
    fig.legend(loc="outside right center", frameon=False)
    canvas.show(fig, title, alt)


def draw_bands(
    ax: Axes, runs: Results, xs: ArrayLike, xlabel: str, ylabel: str, **settings: Any
) -> None:
    """Each run is `(seeds, len(xs))`, and is drawn as its median within a band."""
    places = np.asarray(xs)
    few = len(places) <= 8
    for i, (name, run) in enumerate(runs.items()):
        low, median, high = np.percentile(np.asarray(run), [BAND[0], 50, BAND[1]], axis=0)
        ax.fill_between(places, low, high, color=COLORS[i], alpha=0.18, lw=0)
        marker = MARKERS[i] if few else None
        ax.plot(places, median, color=COLORS[i], ls=DASHES[i], lw=2, marker=marker, label=name)
    ax.set(xlabel=xlabel, ylabel=ylabel, **settings)
    if few:
        ax.set_xticks(places, [f"{x:g}" for x in places])
        ax.xaxis.set_minor_locator(NullLocator())


def bands(
    panels: Mapping[str, tuple[ArrayLike, Results]],
    ylabel: str,
    *,
    title: str,
    alt: str,
    **settings: Any,
) -> None:
    """A panel for each quantity that was varied: its name, its values, and the named runs."""
    rows = 2 if len(panels) == 4 else 1
    size = (8.2 if len(panels) == 1 else 9.5, 1.3 + 2.5 * rows)
    fig, axes = canvas.figure(len(panels) // rows, rows, size, sharey=True)
    for ax, (xlabel, (xs, runs)) in zip(axes, panels.items(), strict=True):
        label = ylabel if ax.get_subplotspec().is_first_col() else ""
        draw_bands(ax, runs, xs, xlabel, label, **settings)
    fig.legend(
        *axes[0].get_legend_handles_labels(),
        title=f"median, and the\nmiddle {BAND[1] - BAND[0]}% of seeds",
        loc="outside right center",
        frameon=False,
    )
    canvas.show(fig, title, alt)
