"""Give a submission an interpreter and a folder of its own, confined as far as the system lets."""

import atexit
import json
import os
import pickle
import select
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

import firstnets
from firstnets.errors import CourseError
from firstnets.execution.limits import POLL, Limits, Stopped, Watch, crashed
from firstnets.execution.runner import Interpreter
from firstnets.files import Contents, write_all
from firstnets.notebook.outputs import MOST_TEXT, Output

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# What Python and Jupyter need in order to start. No other variable reaches a submission.
TO_START = ("LD_LIBRARY_PATH",)
TO_START_KERNEL = (*TO_START, "PATH", "PYTHONPATH", "SYSTEMROOT", "USERPROFILE", "APPDATA", "TEMP")
SERVE = """
import json, socket, sys
descriptor, paths, forbidden = json.loads(sys.argv.pop())
sys.path += [path for path in paths if path not in sys.path]
from firstnets.execution.forkserver import serve
serve(socket.socket(fileno=descriptor), forbidden)
"""


class ForkServer:
    """Starts at once and warms up in the background. It ends when this process does."""

    def __init__(self, forbidden: tuple[str, ...] = ()) -> None:
        """`forbidden` may name "namespaces" or "landlock", to act as on a system without them."""
        self.requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        paths = [entry for entry in sys.path if entry.endswith("-packages")]
        paths.append(str(Path(firstnets.__file__).parents[1]))
        self.complaints = tempfile.TemporaryFile()  # noqa: SIM115
        self.lock, self.answer = threading.Lock(), b""
        settings = json.dumps([theirs.fileno(), paths, forbidden])
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-c", SERVE, settings],
                env=_environment(TO_START)
                | {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin", "LANG": "C.UTF-8"}
                | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"},
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self.complaints,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

        atexit.register(self.close)

    def close(self) -> None:
        self.requests.close()
        self.process.kill()
        self.process.wait()
        self.complaints.close()

    def protections(self) -> dict[str, int]:
        with self.lock:
            self.answer = self.answer or self.requests.recv(1000)
        if not self.answer:
            raise self.failure()
        return json.loads(self.answer)

    def failure(self) -> CourseError:
        said = os.pread(self.complaints.fileno(), 2**20, 0).decode(errors="replace").splitlines()
        return CourseError(f"Python could not be started for grading: {' '.join(said[-1:])}")

    @contextmanager
    def fork(self, files: Contents, limits: Limits, draws: bool = False) -> Iterator[Interpreter]:
        self.protections()
        (cells, their_cells), (life, their_life) = socket.socketpair(), socket.socketpair()
        with Connection(cells.detach()) as runner, life:
            with their_cells, their_life:
                ends = [their_cells.fileno(), their_life.fileno()]
                socket.send_fds(self.requests, [b"%d" % draws], ends)

            def exchange(request: object, tick: Callable[[], None]) -> list[Output]:
                watch.begin()
                reply = bytearray()
                try:
                    runner.send_bytes(pickle.dumps(request))
                    while not reply.endswith(b"\n"):
                        if runner.poll(POLL):
                            reply += (piece := os.read(runner.fileno(), 2**20))
                            if not piece or len(reply) > 12 * (
                                limits.cell_output_kb * 1024 + MOST_TEXT
                            ):
                                raise crashed()
                        tick()
                        watch.look(last=reply.endswith(b"\n"))
                    outputs = json.loads(reply)  # Never pickle: a student's code ran at that end.
                except (OSError, ValueError, RecursionError):
                    raise crashed() from None
                if outputs is None:
                    raise Stopped("too-large", f"it used over {limits.memory_mb} MB of memory")
                return outputs

            try:
                try:
                    keeper, folder = json.loads(life.recv(10000))
                    watch = Watch(keeper, Path(folder), limits)
                    exchange((limits, files), lambda: None)
                except (ValueError, Stopped):
                    raise self.failure() from None
                yield lambda source, mode, tick: exchange((source, mode), tick)
            finally:
                life.shutdown(socket.SHUT_WR)
                select.select([life], [], [], 60)  # The keeper hangs up when all have gone.


_server: ForkServer | None = None
_starting = threading.Lock()


def warm_up() -> ForkServer | None:
    """This process's fork server, if the system can have one."""
    global _server
    with _starting:
        if sys.platform == "linux" and (_server is None or _server.process.poll()):
            _server = ForkServer()
        return _server


def unprotected(limits: Limits) -> str:
    """What to tell the instructor before grading starts. Empty if confinement is whole."""
    server = _confining(limits)
    if server is None:
        return (
            "Submissions are NOT confined here: a student's code can read and change whatever you "
            "can, the masters and the gradebook included, and can use the network. The limits on "
            "time, memory, processes and output still hold. Grade on Linux for protection."
        )
    works = server.protections()
    if works["namespaces"]:
        return ""
    reach = "UDP and local sockets" if works["landlock"] >= 4 else "the network"
    return (
        "This system forbids user namespaces. Submissions cannot read or write the course's files, "
        f"but can use {reach} and change files' permissions"
        f"{'' if works['landlock'] >= 6 else ', and can signal your processes'}."
    )


@contextmanager
def sandbox(files: Contents, limits: Limits, draws: bool = False) -> Iterator[Interpreter]:
    """If the notebook `draws` or reads tables, the libraries for that are loaded beforehand."""
    if server := _confining(limits):
        with server.fork(files, limits, draws) as interpreter:
            yield interpreter
        return
    from firstnets.execution.kernel import kernel  # Slow to import, and seldom needed.

    with tempfile.TemporaryDirectory(prefix="firstnets-", ignore_cleanup_errors=True) as folder:
        write_all(Path(folder), files)
        environment = _environment(TO_START_KERNEL)
        with kernel(Path(folder), limits, environment, scratch=True) as interpreter:
            yield interpreter


def _confining(limits: Limits) -> ForkServer | None:
    server = warm_up() if limits.confined else None
    return server if server and any(server.protections().values()) else None


def _environment(names: tuple[str, ...]) -> dict[str, str]:
    return {name: os.environ[name] for name in names if name in os.environ} | ONE_THREAD
