"""Serves the scripts of the moving pictures to JupyterLab, so that they need no network."""

from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import FileFindHandler
from jupyter_server.utils import url_path_join

from firstnets.moving import scripts


def _load_jupyter_server_extension(server: Any) -> None:
    files: list[Path] = scripts()
    address = url_path_join(server.base_url, f"firstnets/({'|'.join(f.name for f in files)})")
    options = {"path": [str(file.parent) for file in files], "no_cache_paths": ["/"]}
    server.web_app.add_handlers(".*$", [(address, FileFindHandler, options)])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
