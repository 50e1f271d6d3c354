"""A student's JupyterLab. `firstnets learn` and the hub put this folder on Jupyter's path."""

import os

c = get_config()  # type: ignore[name-defined]  # noqa: F821

for name in ("formgrader", "course_list"):
    c.ServerApp.jpserver_extensions.update({f"nbgrader.server_extensions.{name}": False})
c.ServerApp.contents_manager_class = "firstnets.plugins.lab.Contents"
c.MappingKernelManager.kernel_manager_class = "firstnets.plugins.lab.Kernel"
if os.name != "nt":  # Unless told, Jupyter may start a login shell, which resets the PATH.
    c.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
