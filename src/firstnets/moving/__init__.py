"""Pictures that can be turned and played with no kernel.

Python computes every number, by the lesson's own functions. `player.js` shows them with plotly.js.
"""

from importlib.resources import files
from pathlib import Path

MIME = "application/vnd.firstnets.picture+json"
HERE = Path(__file__).parent


def scripts() -> list[Path]:
    """What must lie in one folder for a page to show the pictures. The page loads the first."""
    plotly = Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
    return [HERE / "player.js", HERE / "player.css", plotly]
