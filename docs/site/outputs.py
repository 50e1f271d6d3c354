"""Prepare a notebook's saved outputs for a page that has no kernel."""

import html
import json

from nbformat.v4 import new_output

from firstnets import moving
from firstnets.moving import picture
from firstnets.wording import ASLEEP

STILL = (
    "This is a still picture, since each move needs Python. To work its sliders, "
    '<a href="{top}index.html#start">run the lesson on Colab or a laptop</a>.'
)


def prepare(app, page, source):
    if app.env.doc2path(page).suffix != ".ipynb":
        return
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        if outputs := cell.get("outputs"):
            for output in outputs:
                if moving.MIME in output.get("data", {}):
                    output.update(data={"text/html": picture.element(output)}, metadata={})
            alts = [each.get("metadata", {}).get("image/png", {}).get("alt") for each in outputs]
            if alt := next(filter(None, alts), None):
                # MyST-NB looks for alt text on the cell, and would otherwise use the file's name.
                cell["metadata"]["mystnb"] = {"image": {"alt": alt}}
                caption_explorer(outputs, alt, top="../" * page.count("/"))
    source[0] = json.dumps(notebook)


def caption_explorer(outputs: list[dict], alt: str, top: str) -> None:
    """If these are an explorer's outputs, say where it moves and what its still shows."""
    for output in outputs:
        if ASLEEP in (goal := "".join(output.get("data", {}).get("text/html", ""))):
            output["data"]["text/html"] = goal.replace(ASLEEP, STILL.format(top=top))
            caption = f"<p><small>{html.escape(alt)}</small></p>"
            outputs.append(new_output("display_data", {"text/html": caption}))
            return


def setup(app):
    player, *others = moving.scripts()
    app.config.html_static_path += map(str, [player, *others])
    app.add_js_file(player.name, loading_method="defer")
    app.connect("source-read", prepare)
