"""A real Jupyter kernel as an interpreter. It works on every system and confines nothing."""

import logging
import os
import queue
import subprocess
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from firstnets.errors import CourseError
from firstnets.execution.limits import POLL, Limits, Watch, crashed, kill
from firstnets.execution.runner import Interpreter
from firstnets.notebook.outputs import Output, Outputs

SET_UP = """
import firstnets.execution.shell
get_ipython().unattended = firstnets.execution.shell.Unattended(get_ipython())
del firstnets
"""
SETTINGS = {
    "PYTHONSAFEPATH": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    # However pip is called, it finds nothing and installs nothing.
    "PIP_NO_INDEX": "1",
    "PIP_DRY_RUN": "1",
}
OUTPUTS = ("stream", "display_data", "execute_result", "error")


@contextmanager
def kernel(
    folder: Path, limits: Limits, environment: Mapping[str, str] = os.environ, scratch: bool = False
) -> Iterator[Interpreter]:
    """A fresh kernel of this Python in `folder`, whose size is watched if it is a `scratch` one."""
    manager = KernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), log=logging.Logger("kernel", 50)
    )
    mark = uuid.uuid4().hex
    manager.start_kernel(
        cwd=str(folder),
        env={**environment, **SETTINGS, "FIRSTNETS_RUN": mark},
        extra_arguments=["--HistoryManager.enabled=False", "--InteractiveShell.xmode=Plain"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    client: Any = manager.client()
    try:
        client.start_channels(stdin=False, hb=False, control=False)
        try:
            client.wait_for_ready(timeout=120)
        except RuntimeError as error:
            raise CourseError(f"Python's Jupyter kernel did not start: {error}.") from error
        watch = Watch(manager.provisioner.pid, folder if scratch else None, limits)  # type: ignore[union-attr]

        def execute(source: str, tick: Callable[[], None]) -> list[Output]:
            outputs = Outputs(limits.cell_output_kb)
            sent = client.execute(
                source, store_history=False, allow_stdin=False, stop_on_error=False
            )
            watch.begin()
            while True:
                tick()
                watch.look()
                try:
                    message = client.get_iopub_msg(timeout=POLL)
                except queue.Empty:
                    if not manager.is_alive():
                        raise crashed() from None
                    continue
                kind, content = message["msg_type"], message["content"]
                if message["parent_header"].get("msg_id") != sent:
                    continue
                if kind in OUTPUTS:
                    outputs.add({"output_type": kind, **content})
                elif content.get("execution_state") == "idle":
                    break
            watch.look(last=True)
            # The reply tells of a failure even if the student's code has silenced tracebacks.
            while (reply := client.get_shell_msg(timeout=60))["parent_header"]["msg_id"] != sent:
                pass
            if reply["content"]["status"] != "ok":
                outputs.fail(reply["content"].get("ename", "Error"))
            return outputs.kept

        def interpret(source: str, mode: str, tick: Callable[[], None]) -> list[Output]:
            execute(f"get_ipython().unattended.expect({mode!r})", tick)
            return execute(source, tick)

        if problems := execute(SET_UP, lambda: None):
            raise CourseError(f"The kernel cannot use firstnets: {problems[-1].get('evalue')}.")
        yield interpret
    finally:
        client.stop_channels()
        # Those that left the kernel's family still have its environment.
        everything = psutil.process_iter(["environ"])
        ours = [p for p in everything if (p.info["environ"] or {}).get("FIRSTNETS_RUN") == mark]
        manager.shutdown_kernel(now=True)
        kill(ours)
