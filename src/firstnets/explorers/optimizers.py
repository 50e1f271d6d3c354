"""Unit 08: choose the settings of two optimizers, and send them down a valley."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from firstnets.moving import terrain
from firstnets.moving.picture import Slider
from firstnets.plots.landscape import Landscape

RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2)
BETAS = (0, 0.5, 0.8, 0.9, 0.95, 0.99)
GOAL = 0.8


def valley(
    ground: Landscape,
    levels: ArrayLike,
    methods: Mapping[str, Callable[[float, float], np.ndarray]],
) -> None:
    """Each method takes a rate and a beta, and returns its path across the `ground`."""

    def verdict(path: np.ndarray, errors: np.ndarray) -> str:
        if errors[-1] > errors[0]:
            return "It has been thrown out of the valley."
        return "Goal reached." if errors[-1] < GOAL else ""

    terrain.show(
        ground,
        lambda rate, beta: {name: method(rate, beta) for name, method in methods.items()},
        sliders=[Slider("rate", RATES, 0.005), Slider("β", BETAS, 0.5)],
        views=("map", "curve"),
        levels=levels,
        log=(GOAL, 5, 25),
        verdict=verdict,
        goal=f"Get the error under {GOAL} with each method. Does one rate suit both? Can either "
        "do it with β = 0?",
        title="The same settings for both methods",
        alt="Two paths start at the top of a narrow diagonal valley. At rate 0.005 and β = 0.5, "
        "momentum gets a short way along it, and Adam has hardly moved.",
    )
