"""Unit 01: make a gate by hand, and watch the perceptron rule correct itself."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.figure import Figure

from firstnets.explorers.frame import choice, explore, slider
from firstnets.moving import picture
from firstnets.moving.plane import KEY, as_run, examples, half_plane, square, through
from firstnets.plots import canvas, plane

GATES = {"NAND": [1, 1, 1, 0], "only x₁": [0, 0, 1, 0], "XOR": [0, 1, 1, 0]}
SWING = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
"""How much of a correction has been made in each of its frames."""
ARROW = {"symbol": "arrow", "angleref": "previous", "size": [0, 13], "color": canvas.INK}
RING = {"symbol": "circle-open", "size": 32, "color": canvas.INK}


def gate(output: Callable[[np.ndarray, np.ndarray, float], int]) -> None:
    """`output(x, w, threshold)` is the unit."""

    def draw(fig: Figure, name: str, w1: float, w2: float, threshold: float) -> str:
        w = np.array([w1, w2])
        wrong = plane.CORNERS[
            np.not_equal([output(x, w, threshold) for x in plane.CORNERS], GATES[name])
        ]
        ax = canvas.tidy(fig.add_axes((0.1, 0.14, 0.55, 0.76)))
        plane.draw_gate(ax, GATES[name], (w, threshold))
        plane.ring(ax, wrong, "wrong")
        ax.set_title(f"{name}: {4 - len(wrong)} of 4 right")
        fig.legend(loc="center right", frameon=False, labelspacing=1.3)
        if not len(wrong):
            return f"All four corners are right: this unit computes {name}."
        return f"Wrong at {', '.join(f'({a}, {b})' for a, b in wrong)}."

    explore(
        draw,
        "Get all four corners right for each gate. One of the three cannot be done.",
        "The four corners of a square, and the hatched half-plane in which the unit fires. "
        "Corners that it gets wrong are ringed.",
        size=(5.6, 3.6),
        name=choice("gate", "NAND", list(GATES)),
        w1=slider("weight w₁", 0.5, -1, 1, 0.25),
        w2=slider("weight w₂", 0.5, -1, 1, 0.25),
        threshold=slider("threshold", 0.75, -1.5, 1.5, 0.25),
    )


def corrections(
    X: np.ndarray, y: np.ndarray, steps: Sequence[tuple[int, np.ndarray, np.ndarray]]
) -> None:
    """Each step is a row that was wrong, and the weights before and after, the bias first."""
    if not steps:
        return print("These weights make no mistake, so there is nothing to play.")
    reach = 2 * np.abs(X).max() + 2

    def frame(step: int, share: float) -> picture.Json:
        row, before, after = steps[step]
        w = before + share * (after - before)
        verb, way = ("stays quiet", "added to") if y[row] else ("fires", "taken from")
        says = f"Mistake {step + 1} of {len(steps)}: the unit {verb} at {_listed(X[row])}. "
        change = f"A little of that is {way} {_listed(before)}, giving {_listed(after)}."
        was = {"fill": "none", "line": {"color": canvas.GREY, "dash": "dot"}}
        return {
            "side": half_plane(w[1:], w[0], reach),
            "was": half_plane(before[1:], before[0], reach) | was,
            "arrow": through([(0, 0), w[1:]], mode="lines+markers", marker=ARROW),
            "ring": through(X[row], mode="markers", marker=RING),
            "says": says + change if share else says,
        }

    traces = [*map(picture.now, ["side", "was", "arrow", "ring"]), examples(X, y)]
    still, (ax,) = canvas.figure(size=(6.4, 4.2))
    plane.draw_examples(ax, X, y)
    for style, name, w in [(2, "first line", steps[0][1]), (0, "last line", steps[-1][2])]:
        plane.draw_line(ax, (w[1:], -w[0]), style, name)
    still.legend(loc="outside right center", frameon=False)
    picture.show(
        [square(traces, "", ("x₁", "x₂"), (X.min() - 1, X.max() + 1))],
        lambda: as_run([frame(step, share) for step in range(len(steps)) for share in SWING]),
        says=[picture.now("says")],
        key=KEY,
        frame=0,
        seconds=min(1.5 * len(steps), 30),
        still=still,
        title="Each mistake moves the line",
        goal="Say which way the line will swing for the ringed example, then play or drag to see. "
        "Find a correction after which that example is still on the wrong side.",
        alt="Triangles and circles, and a line that starts across both groups and ends between "
        "them. As it plays, the unit fires on the hatched side, the arrow is (w₁, w₂), the ring "
        "is on the mistake, and the dotted line is the one before it.",
    )


def _listed(w: np.ndarray) -> str:
    return f"({', '.join(f'{v:g}' for v in w)})".replace("-", "−")
