"""The home page's surface, which lesson 05's own functions work out when the site is built."""

import ast

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from firstnets.moving import picture, terrain
from firstnets.plots import landscape

LESSON = "notebooks/05_error_surfaces.ipynb"
GOAL = "Press Play to let it learn. Which rate gets lowest in 100 steps?"
ALT = (
    "A neuron's error for every choice of its two weights: one valley between two plateaus. "
    "Descent creeps off the high ground, drops into the valley and follows it."
)


def defined(lesson, last: str) -> dict:
    """The names that a lesson makes, up to the `last`. Bare expressions only draw or print."""
    names: dict = {}
    for cell in nbformat.read(lesson, 4).cells:
        if cell.cell_type == "code" and last not in names:
            code = ast.parse(cell.source)
            code.body = [step for step in code.body if not isinstance(step, ast.Expr)]
            exec(compile(code, lesson.name, "exec"), names)
    return names


def surface(lesson) -> str:
    InteractiveShell.instance()  # Without one, IPython prints what it is given to display.
    with capture_output():
        names = defined(lesson, "descend")
    with capture_output() as shown:
        terrain.show(
            landscape.sample(names["error"], (-1, 3), (-4, 1)),
            lambda rate: {"descent": names["descend"](names["gradient"], [1, 0], rate, 100)},
            sliders=[picture.Slider("rate", (0.002, 0.004, 0.007, 0.01, 0.02, 0.05), 0.007)],
            views=["surface"],
            title="Learning is a walk downhill",
            goal=GOAL,
            alt=ALT,
        )
    _, output, _ = shown.outputs
    element = picture.element({"data": output.data, "metadata": output.metadata})
    return f"<div>{element}<p><small>{ALT} <b>{GOAL}</b></small></p></div>"


def setup(app):
    if (lesson := app.srcdir / LESSON).is_file():  # An instructor may have dropped the unit.
        app.config.myst_substitutions["surface"] = surface(lesson)
