"""The error surface of a table that nobody has seen, so its window and words are worked out."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.font_manager import findfont, get_font
from numpy.typing import ArrayLike

from firstnets.plots import canvas, landscape

Grid = Callable[[np.ndarray, np.ndarray], ArrayLike]
"""From `us` and `vs` to the errors, with a row for each of `vs`."""

TITLE = "The error surface for two of your inputs"
POINTS = 31
LONGEST_NAME = 20


def error_surface(grid: Grid, path: np.ndarray, names: Sequence[str]) -> None:
    """A surface and its map, around a path of two weights on the named inputs."""
    ground, levels, alt = survey(grid, path, names)
    fig, (left, right) = canvas.figure(2, size=(9.5, 4.6))
    left.remove()
    landscape.draw_surface(fig.add_subplot(1, 2, 1, projection="3d"), ground)
    landscape.draw_contours(right, ground, {"descent": path}, levels)
    right.set_aspect("equal")
    right.legend()
    canvas.show(fig, TITLE, alt)


def survey(
    grid: Grid, path: np.ndarray, names: Sequence[str]
) -> tuple[landscape.Landscape, np.ndarray | None, str]:
    """The ground around the path, the levels for its contours, and a description."""
    reach = max(np.abs(path - path[-1]).max() * 1.25, 1)
    us, vs = (np.linspace(end - reach, end + reach, POINTS) for end in path[-1])
    heights = np.asarray(grid(us, vs), dtype=float)
    short = [_label(name) for name in names]
    if not all(short) or short[0] == short[1]:
        # The caption is set by the browser, which has room and fonts for any name.
        short, names = ["A", "B"], [f"A ({names[0]})", f"B ({names[1]})"]
    labels = [f"weight on {name}" for name in short]
    ground = landscape.Landscape(
        lambda w: np.asarray(grid(w[:1], w[1:])).item(), us, vs, heights, [*labels, "error $E$"]
    )
    # Even levels would all lie on the walls, and leave the floor of the valley blank.
    ranks = np.quantile(heights, [0.02, 0.08, 0.2, 0.35, 0.5, 0.65, 0.8, 0.92])
    levels = np.unique([float(f"{height:.3g}") for height in ranks])
    alt = (
        f"The error over the weights on {names[0]} and {names[1]}, as a surface and as contours. "
        f"It runs from {heights.min():.1f} to {heights.max():.1f}, and descent ends at "
        f"({path[-1, 0]:.2f}, {path[-1, 1]:.2f})."
    )
    return ground, levels if len(levels) > 1 else None, alt


def _label(name: str) -> str:
    """Nothing, if the name is too long for an axis or Matplotlib's font lacks a letter of it."""
    letters = get_font(findfont("DejaVu Sans")).get_charmap()
    fits = len(name) <= LONGEST_NAME and all(ord(letter) in letters for letter in name)
    # Matplotlib would read the text between two dollar signs as a formula.
    return name.replace("$", r"\$") if fits else ""
