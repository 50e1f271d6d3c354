"""A widget's part of a notebook's output. The other parts stand in where widgets do not run."""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"


def view(widget: Any) -> dict[str, Any]:
    """Written out, since Colab's ipywidgets 7 has no method that gives it."""
    return {WIDGET: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}}
