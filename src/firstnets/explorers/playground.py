"""Unit 09: choose a small network and how to train it, and see how it does on new examples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from firstnets import shapes
from firstnets.explorers.frame import choice, explore, slider
from firstnets.plots import canvas, curves, networks

EPOCHS = (0, 5, 10, 20, 50, 100, 200, 300, 400)
RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3)
PENALTIES = (0, 0.01, 0.03, 0.1, 0.3, 1)
MOST_UNITS, MOST_LAYERS = 8, 3
VALIDATION_ROWS = 400
TILE = 28
"""Pixels along the side of one hidden unit's picture."""


@dataclass(frozen=True)
class Problem:
    shape: Callable[..., tuple[np.ndarray, np.ndarray]]
    rows: int
    noise: float
    goal: float
    """The percentage of validation rows wrong to get under."""

    def examples(self) -> tuple[np.ndarray, np.ndarray]:
        """The training rows, and then the validation rows."""
        return self.shape(self.rows + VALIDATION_ROWS, np.random.default_rng(2), self.noise)


PROBLEMS = {
    "moons": Problem(shapes.moons, 60, 0.3, 12),
    "rings": Problem(shapes.rings, 60, 0.3, 15),
    "XOR": Problem(shapes.xor_clouds, 60, 0.45, 12),
    "spirals": Problem(shapes.spirals, 120, 0.13, 5),
}


def network(
    experiment: Callable[..., Sequence[Any]],
    forward: Callable[[np.ndarray, Any, str], list[np.ndarray]],
    activations: Mapping[str, Any],
    optimizers: Mapping[str, Any],
) -> None:
    """The playground. It trains nothing itself.

    `experiment(X, y, hidden, epochs, activation=, optimizer=, rate=, penalty=)` returns the layers
    at the start and after each epoch. `forward(X, layers, activation)` returns `X`, then the
    activations of each layer.
    """

    @lru_cache(maxsize=16)
    def run(data: str, hidden: tuple[int, ...], **how: Any) -> tuple[Sequence[Any], np.ndarray]:
        (X, y), n = PROBLEMS[data].examples(), PROBLEMS[data].rows
        history = experiment(X[:n], y[:n], hidden, EPOCHS[-1], **how)
        outputs = np.array([forward(X, layers, how["activation"])[-1][:, 0] for layers in history])
        wrong = ((outputs >= 0.5) != y) | np.isnan(outputs)
        return history, 100 * np.array([wrong[:, :n].mean(axis=1), wrong[:, n:].mean(axis=1)])

    # Too high a rate overflows. That is part of the lesson, and the status line says so.
    @np.errstate(all="ignore")
    def draw(fig: Figure, data: str, depth: int, units: int, epoch: int, **how: Any) -> str:
        problem = PROBLEMS[data]
        X, y = (part[: problem.rows] for part in problem.examples())
        history, errors = run(data, (units,) * depth, **how)

        def activity(points: np.ndarray) -> list[np.ndarray]:
            return [np.nan_to_num(a) for a in forward(points, history[epoch], how["activation"])]

        left = canvas.tidy(fig.add_axes((0.06, 0.13, 0.33, 0.7)))
        networks.draw_regions(left, lambda points: activity(points)[-1], X, y)
        left.locator_params(nbins=3)
        left.legend(loc=(-0.05, 1), ncols=2, frameon=False, handletextpad=0, columnspacing=1)
        left.set_title("Training rows and decision", y=1.1)
        _draw_hidden(fig.add_axes((0.43, 0.13, 0.15, 0.7)), activity, left.axis())
        _draw_errors(canvas.tidy(fig.add_axes((0.68, 0.13, 0.3, 0.7))), errors, epoch, problem.goal)

        if not all(np.abs(W).max() < 1e6 for W, _ in history[epoch]):
            return "The weights have exploded. Try a lower rate."
        if epoch and np.ptp(activity(X)[-1]) < 1e-3:
            advice = _way_out(history[0], history[epoch], how["rate"], how["penalty"])
            return f"The output is the same for every row. {advice}"
        training, validation = errors[:, epoch]
        verdict = "You have reached" if validation < problem.goal else "You have yet to reach"
        return (
            f"After {epoch} epochs, {training:.1f}% of the training rows are wrong, and "
            f"{validation:.1f}% of the validation rows. {verdict} the goal of under "
            f"{problem.goal}%."
        )

    explore(
        draw,
        "On each dataset, get the validation error under the dotted line. Then see how far apart "
        "you can drive the two curves.",
        "On the left, the training rows on the network's decision regions. In the middle, a small "
        "map of each hidden unit's activation. On the right, the percentages of training and "
        "validation rows that are wrong at each epoch.",
        size=(8.8, 4.2),
        data=choice("dataset", "rings", list(PROBLEMS)),
        activation=choice("activation", "tanh", list(activations)),
        depth=slider("hidden layers", 2, 1, MOST_LAYERS, 1),
        units=slider("units in each", MOST_UNITS, 1, MOST_UNITS, 1),
        optimizer=choice("optimizer", "Adam", list(optimizers)),
        rate=choice("rate", 0.03, RATES),
        penalty=choice("penalty", 0, PENALTIES),
        epoch=choice("stop at epoch", EPOCHS[-1], EPOCHS),
    )


def _way_out(start: Any, now: Any, rate: float, penalty: float) -> str:
    """A flat output has several causes, which the rate and the size of the weights tell apart."""
    before, after = (sum(np.sum(W**2) for W, _ in layers) for layers in (start, now))
    moves = {
        "a lower rate": rate >= 0.1 or (rate > 0.01 and after > 2 * before),
        "a higher rate": rate <= 0.01 and after >= before / 2,
        "a lower penalty": penalty > 0 and after < before / 2,
        "fewer layers": len(now) > 2,
    }
    return f"Try {', or '.join(move for move in moves if moves[move]) or 'more units'}."


def _draw_hidden(
    ax: Axes, activity: Callable[[np.ndarray], list[np.ndarray]], view: Sequence[float]
) -> None:
    """A column for each layer and a tile for each unit, as one image: axes are slow to draw."""
    across, down = np.linspace(view[0], view[1], TILE), np.linspace(view[3], view[2], TILE)
    hidden = activity(np.stack(np.meshgrid(across, down), axis=2).reshape(-1, 2))[1:-1]
    tiles = np.reshape(hidden, (len(hidden), TILE, TILE, -1))
    low, high = tiles.min(axis=(1, 2), keepdims=True), tiles.max(axis=(1, 2), keepdims=True)
    tiles = (tiles - low) / np.maximum(high - low, 1e-6)
    tiles = np.pad(tiles, [(0, 0), (2, 2), (2, 2), (0, 0)], constant_values=np.nan)
    depth, side, _, units = tiles.shape
    mosaic = tiles.transpose(3, 1, 0, 2).reshape(units * side, depth * side)
    extent = (0.5, depth + 0.5, units + 0.5, 0.5)
    ax.imshow(mosaic, "cividis", vmin=0, vmax=1, extent=extent, interpolation="nearest")
    ax.set(xticks=range(1, depth + 1), yticks=[], xlabel="layer", frame_on=False)
    ax.set_title("Hidden units\n(lighter is higher)", size=11, y=1)


def _draw_errors(ax: Axes, errors: np.ndarray, epoch: int, goal: float) -> None:
    runs = {"training": errors[0], "validation": errors[1]}
    curves.draw_training(ax, runs, "rows wrong (%)", ylim=(-1, 60), yticks=[0, 20, 40, 60])
    ax.axhline(goal, color=canvas.INK, ls=":")
    ax.plot([epoch] * 2, errors[:, epoch], "o", color=canvas.INK, ms=5)
    ax.legend(loc=(-0.1, 1), ncols=2, frameon=False, columnspacing=1)
    ax.set_title("Error", y=1.1)
