"""The warm interpreter from which each submission's process is forked. Linux only.

It starts with an empty environment and only ever receives sockets and a flag, so nobody's work is
in its memory. For each request it forks a keeper, which forks the confined process that runs the
cells, and ends all of that family when the grader hangs up or dies. `sandbox` is the other end.
"""

import gc
import io
import json
import mmap
import os
import pickle
import random
import select
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from firstnets.execution import confinement
from firstnets.execution.limits import MEGABYTE, POLL, Limits, kill
from firstnets.execution.shell import Unattended
from firstnets.files import write_all
from firstnets.notebook.outputs import Output, Outputs, error

WARM_UP = "import numpy.random, firstnets.checks.visible, firstnets.checks.hidden, firstnets.shapes"
WARM_UP_TO_DRAW = """import firstnets.plots, firstnets.tables, matplotlib.pyplot as plt
plt.plot([0, 1]), plt.xlabel("$w_1$");"""
HEADROOM = 128 * MEGABYTE


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self.shell, self.name = shell, name

    def write(self, text: str) -> int:
        self.shell.outputs.add({"output_type": "stream", "name": self.name, "text": text})
        return len(text)


class Results(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.show("execute_result", format_dict)  # type: ignore[union-attr]


class Displays(DisplayPublisher):
    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        self.shell.show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class Shell(InteractiveShell):
    """IPython as a kernel has it, with outputs gathered in a list."""

    outputs: Outputs

    def cell(self, source: str, limits: Limits) -> list[Output]:
        self.outputs = Outputs(limits.cell_output_kb)
        sys.stdout, sys.stderr = Stream(self, "stdout"), Stream(self, "stderr")
        result = self.run_cell(source)
        if not result.success:
            self.outputs.fail(type(result.error_before_exec or result.error_in_exec).__name__)
        return self.outputs.kept

    def show(self, kind: str, data: dict[str, Any]) -> None:
        kept = {form: data[form] for form in ("text/plain", "image/png") if form in data}
        if isinstance(kept.get("image/png"), bytes):
            kept["image/png"] = b64encode(kept["image/png"]).decode()
        self.outputs.add({"output_type": kind, "data": kept})

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Plainly: IPython's own tracebacks take longer than most submissions."""
        problem = exc_tuple[1] if isinstance(exc_tuple, tuple) else sys.exc_info()[1]
        if problem is None:
            return
        if hasattr(problem, "_render_traceback_"):
            text = "\n".join(problem._render_traceback_())
        else:
            frames = problem.__traceback__ and problem.__traceback__.tb_next
            text = "".join(traceback.format_exception(None, problem, frames, limit=-8))
        self.outputs.add(error(type(problem).__name__, str(problem)[:1000], text[-5000:]))

    showsyntaxerror = showindentationerror = showtraceback  # type: ignore[assignment]

    def system(self, cmd: str) -> None:
        print(self.getoutput(cmd, split=False, depth=2), end="")

    def enable_gui(self, gui: Any = None) -> None:
        pass


def serve(requests: socket.socket, forbidden: list[str]) -> None:
    """Tell the grader which protections work here, then fork on request until it hangs up."""
    paths = confinement.readable()
    works = {
        "namespaces": "namespaces" not in forbidden and _namespaces_work(paths),
        "landlock": 0 if "landlock" in forbidden else confinement.landlock_version(),
    }
    shell, has_drawn = _new_shell(), False
    _warm_up(shell, WARM_UP)
    requests.send(json.dumps(works).encode())
    while any(works.values()) and (request := socket.recv_fds(requests, 1, 2))[1]:
        draws, sockets = request[0] == b"1", request[1]
        if draws and not has_drawn:  # It takes a second, and most units draw nothing.
            _warm_up(shell, WARM_UP_TO_DRAW)
            has_drawn = True
        _fork(partial(_keep, shell, paths, works, *sockets), without=requests.fileno())
        for descriptor in sockets:
            os.close(descriptor)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:  # Keepers that have finished.
                pass


def _new_shell() -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    config.DisplayFormatter.active_types = ["text/plain", "image/png"]
    return Shell.instance(config=config, displayhook_class=Results, display_pub_class=Displays)


def _warm_up(shell: Shell, source: str) -> None:
    """Do here, once, what every submission would otherwise do for itself."""
    names = set(shell.user_ns)
    shell.cell(source, Limits())
    for name in set(shell.user_ns) - names:
        del shell.user_ns[name]
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    gc.freeze()  # Else the collector would touch, and so copy, every page in each fork.


def _namespaces_work(paths: list[Path]) -> bool:
    def attempt() -> None:
        confinement.enter_namespaces()
        confinement.change_root(Path(folder), paths, 1)

    with tempfile.TemporaryDirectory() as folder:
        return os.waitpid(_fork(attempt), 0)[1] == 0


def _keep(shell: Shell, paths: list[Path], works: dict[str, int], cells: int, life: int) -> None:
    folder = Path(tempfile.mkdtemp(prefix="firstnets-")).resolve()
    try:
        confinement.adopt_orphans()
        os.write(life, json.dumps([os.getpid(), str(folder)]).encode())
        first = None
        if works["namespaces"]:
            confinement.enter_namespaces()
            first = _fork(lambda: select.select([life], [], []), without=cells)
        runner = _fork(lambda: _run(shell, paths, works, folder, cells), without=life)
        os.close(cells)
        while not select.select([life], [], [], POLL)[0] and not os.waitpid(runner, os.WNOHANG)[0]:
            pass
        with suppress(ChildProcessError):
            while True:
                if first:
                    os.kill(first, signal.SIGKILL)  # And with it, at one stroke, all the rest.
                else:
                    kill(psutil.Process().children(recursive=True))
                if os.wait()[0] == first:
                    break
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _run(shell: Shell, paths: list[Path], works: dict[str, int], folder: Path, cells: int) -> None:
    grader = Connection(cells)
    limits, files = pickle.loads(grader.recv_bytes())
    confinement.set_limits(limits, psutil.Process().memory_info().vms, bool(works["namespaces"]))
    if works["namespaces"]:
        brought = sum(len(content) + 4096 for content in files.values()) // MEGABYTE
        confinement.change_root(folder, paths, limits.disk_mb + brought)
    os.setsid()
    os.chdir(folder)
    confinement.drop_privileges()
    if works["landlock"]:
        confinement.landlock(folder, paths)
    write_all(folder, files)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(folder)
    random.seed(0)
    np.random.seed(0)  # So that grading twice gives the same.
    unattended, pid, encode = Unattended(shell), os.getpid(), json.JSONEncoder(default=str).encode
    os.dup2(1, 2)
    os.write(cells, b"[]\n")
    with open(cells, "wb", closefd=False) as replies:
        while True:
            source, mode = pickle.loads(grader.recv_bytes())
            unattended.expect(mode)
            outputs: list[Output] | None = shell.cell(source, limits)
            if os.getpid() != pid:
                return  # The cell forked, and this is the copy.
            try:
                mmap.mmap(-1, HEADROOM).close()
            except (OSError, MemoryError):
                outputs = None  # It holds so much memory that the cells after it would fail.
            replies.write(encode(outputs).encode() + b"\n")
            replies.flush()


def _fork(work: Callable[[], object], without: int | None = None) -> int:
    """Do `work` in a copy of this process that lacks one descriptor, and never returns."""
    if pid := os.fork():
        return pid
    try:
        if without is not None:
            os.close(without)
        work()
        os._exit(0)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)
