"""The error surface of a student's own table, to turn and to play."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from IPython import get_ipython

from firstnets.moving import terrain
from firstnets.plots import project


def error_surface(grid: project.Grid, path: np.ndarray, names: Sequence[str]) -> None:
    """Grading runs no kernel and keeps only stills, so there this is `project.error_surface`."""
    if not hasattr(get_ipython(), "kernel"):
        return project.error_surface(grid, path, names)
    ground, levels, alt = project.survey(grid, path, names)
    goal = "Turn the surface to see if its valley is long or round. Which way does it run?"
    words: dict[str, Any] = {"goal": goal, "title": project.TITLE, "alt": alt}
    terrain.show(ground, {"descent": path}, levels=levels, step="epoch", **words)
