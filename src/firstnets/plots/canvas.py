"""What every figure shares: colors, markers, axes, and display with a description."""

import base64
import html
import io
from typing import Any

from IPython.display import display
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

# Okabe and Ito's palette, which color-blind readers can tell apart. Series number i has
# COLORS[i] and also MARKERS[i] or DASHES[i], so that nothing rests on color alone.
BLUE, ORANGE, GREEN, PINK, SKY, AMBER = COLORS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#E69F00",
)
INK, GREY = "#222222", "#888888"
MARKERS = ("o", "^", "s", "D", "v", "P")
DASHES: tuple[Any, ...] = ("-", "--", ":", "-.", (0, (8, 2)), (0, (3, 1, 1, 1, 1, 1)))

SCREEN_DPI = 96


def figure(
    columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, list[Any]]:
    """A figure and a flat list of its axes. It is opaque white, to read on a dark page too."""
    size = size or (min(2.6 + 3.2 * columns, 9.5), 0.7 + 3.1 * rows)
    layout = ConstrainedLayoutEngine(w_pad=0.09, h_pad=0.07)
    fig = Figure(figsize=size, layout=layout, facecolor="white")
    axes = list(fig.subplots(rows, columns, squeeze=False, **options).flat)
    for ax in axes:
        tidy(ax)
    return fig, axes


def tidy(ax: Axes) -> Axes:
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def hatch(ax: Axes, *region: Any, colors: Any) -> None:
    """Hatch a region, given as to `contourf`. Matplotlib 3.10 has no `set_hatchcolor`."""
    with rc_context({"hatch.color": (ORANGE, 0.3)}):
        ax.contourf(*region, colors=colors, hatches=["/"], zorder=0)


def png(fig: Figure, dpi: int, box: Bbox | None = None) -> str:
    """The whole figure, or the `box` in inches."""
    buffer = io.BytesIO()
    options: dict[str, Any] = {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}}
    if box:
        fig.savefig(buffer, format="png", dpi=dpi, bbox_inches=box, **options)
    else:  # `savefig` would draw twice, the first time only to lay the figure out.
        fig.set_dpi(dpi)
        FigureCanvasAgg(fig).print_png(buffer, **options)
    return base64.b64encode(buffer.getvalue()).decode("ascii")


def show(fig: Figure, title: str, alt: str) -> None:
    fig.suptitle(title, fontweight="bold")
    publish(png(fig, dpi=130), round(fig.get_figwidth() * SCREEN_DPI), alt)
    describe(alt)


def describe(alt: str) -> None:
    """JupyterLab drops an image's alt text, so it also stands under the image, for everyone."""
    caption = f'<p style="max-width: 48em"><small>{html.escape(alt)}</small></p>'
    display({"text/html": caption, "text/plain": alt}, raw=True)


def publish(picture: str, width: int, alt: str, richer: dict[str, Any] | None = None) -> None:
    """Send a picture to the notebook, with any `richer` form that front ends may prefer."""
    bundle = {"image/png": picture, "text/plain": "<Figure>", **(richer or {})}
    display(bundle, raw=True, metadata={"image/png": {"width": width, "alt": alt}})
