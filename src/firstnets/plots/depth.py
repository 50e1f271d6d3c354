"""The size of the gradient at each layer of a deep network."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from firstnets.plots import canvas
from firstnets.plots.canvas import COLORS, DASHES, MARKERS

LAYER, SIZE = "layer (1 is nearest the input)", "size of the gradient"


def draw_by_layer(
    ax: Axes, runs: Mapping[str, ArrayLike], ylabel: str = SIZE, **settings: Any
) -> None:
    """Sizes on a logarithmic axis, with the layer nearest the input first.

    A run is `(layers,)`, or `(seeds, layers)` for the median and a band that holds the middle 80%.
    """
    for i, (name, run) in enumerate(runs.items()):
        sizes = np.atleast_2d(np.asarray(run, dtype=float))
        low, median, high = np.percentile(sizes, [10, 50, 90], axis=0)
        layers = np.arange(len(median)) + 1
        ax.plot(layers, median, color=COLORS[i], ls=DASHES[i], marker=MARKERS[i], ms=4, label=name)
        if len(sizes) > 1:
            ax.fill_between(layers, low, high, color=COLORS[i], alpha=0.15, lw=0)
    ax.set_yscale("log")
    ax.yaxis.set_minor_locator(NullLocator())
    ax.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
    ax.set(**{"xlabel": LAYER, "ylabel": ylabel, **settings})
    ax.grid(alpha=0.25)


def by_layer(
    runs: Mapping[str, ArrayLike], ylabel: str = SIZE, *, title: str, alt: str, **settings: Any
) -> None:
    fig, (ax,) = canvas.figure(size=(7.8, 3.8))
    draw_by_layer(ax, runs, ylabel, **settings)
    if len(runs) > 1:
        fig.legend(loc="outside right center", frameon=False)
    canvas.show(fig, title, alt)
