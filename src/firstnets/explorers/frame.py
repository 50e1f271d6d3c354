"""What every explorer shares: a goal, controls, a picture, and a line that says how it stands."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib.figure import Figure

from firstnets import live
from firstnets.plots import canvas
from firstnets.wording import ASLEEP

LOOK = {"style": {"description_width": "7.5em"}, "layout": {"width": "390px"}}
# Hides the sliders, and ipywidgets' red icons, when the kernel has restarted or been shut down.
STYLE = """<style>.explorer::before, .explorer .jupyter-widgets::before,
.explorer.jupyter-widgets-disconnected .widget-box,
.jp-NotebookPanel:has([data-status=unknown]) .explorer .widget-box {display: none}</style>"""


def slider(label: str, value: float, low: float, high: float, step: float) -> widgets.Widget:
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(value, min=low, max=high, step=step, description=label, **LOOK)


def choice(label: str, value: Any, options: Sequence[Any]) -> widgets.Widget:
    """A slider over listed values, such as rates or short names.

    Not a drop-down list or radio buttons: JupyterLab keeps for itself the keys that work those.
    """
    return widgets.SelectionSlider(options=options, value=value, description=label, **LOOK)


def explore(
    draw: Callable[..., str],
    goal: str,
    alt: str,
    size: tuple[float, float] = (7.2, 3.6),
    **controls: widgets.Widget,
) -> widgets.VBox:
    """Show `draw(fig, **values)`, and again whenever a control moves.

    `draw` returns a sentence on the present state, which also serves those who cannot see the
    picture. It sets its own margins, since automatic layout would double the time of each move.
    Where widgets do not run, the first picture stands in.
    """
    picture, status = widgets.HTML(), widgets.HTML()

    def redraw(_: object = None) -> tuple[str, str]:
        fig = Figure(figsize=size, facecolor="white")
        state = draw(fig, **{name: control.value for name, control in controls.items()})
        image = canvas.png(fig, canvas.SCREEN_DPI)
        picture.value = (
            f'<img style="max-width: 100%" alt="{html.escape(alt)}" '
            f'src="data:image/png;base64,{image}">'
        )
        status.value = f'<p role="status" style="line-height: 1.5">{html.escape(state)}</p>'
        return image, state

    still, state = redraw()
    for control in controls.values():
        control.observe(redraw, "value")
    panel = widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
    box = widgets.VBox([widgets.HTML(STYLE), panel, status, picture]).add_class("explorer")
    # The goal is outside the widget, so that it stays with the still picture.
    caption = f"<p><b>Goal:</b> {html.escape(goal)}<br><small>{ASLEEP}</small></p>"
    display({"text/html": caption, "text/plain": f"Goal: {goal} {ASLEEP}"}, raw=True)
    parts = live.view(box) | {"text/plain": f"Explorer. Goal: {goal} {state}"}
    canvas.publish(still, round(size[0] * canvas.SCREEN_DPI), alt, parts)
    return box
