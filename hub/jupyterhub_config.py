"""JupyterHub for one class on one Linux machine. install.sh puts this beside what it names."""

import pwd
import shlex
from pathlib import Path

c = get_config()  # noqa: F821

prefix = Path(__file__).resolve().parent
course = (prefix / "course").resolve()

# Put an HTTPS server in front of this address, or set ssl_cert and ssl_key and open it up.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.JupyterHub.db_url = f"sqlite:///{prefix}/state/jupyterhub.sqlite"
c.JupyterHub.cookie_secret_file = str(prefix / "state/cookie_secret")
c.ConfigurableHTTPProxy.pid_file = str(prefix / "state/proxy.pid")
c.ConfigurableHTTPProxy.command = [str(prefix / "proxy/node_modules/.bin/configurable-http-proxy")]

# People log in with their accounts on this machine. Nobody is an admin: marking needs no access
# to a student's server.
c.PAMAuthenticator.allowed_groups = {(prefix / "exchange").group()}

c.Spawner.default_url = "/lab"
c.Spawner.disable_user_config = True
# On a TCP port, any account on the machine could listen to what a kernel prints.
c.Spawner.args = ["--KernelManager.transport=ipc"]
c.Spawner.environment = {
    "PATH": f"{prefix}/env/bin:/usr/local/bin:/usr/bin:/bin",
    "OMP_NUM_THREADS": "1",
}
c.Spawner.http_timeout = c.Spawner.start_timeout = 120  # A whole class may log in at once.


def prepare(spawner):
    """Open the course for the instructor, and their own up-to-date folder for a student."""
    account = pwd.getpwnam(spawner.user.name)
    home = Path(account.pw_dir)
    if home.stat().st_uid != account.pw_uid:
        raise PermissionError(f"{home} does not belong to {account.pw_name}.")
    home.chmod(0o700)  # Debian makes homes that everyone can read.
    if account.pw_uid == course.stat().st_uid:
        role, enter = "instructor", f"cd {shlex.quote(str(course))}"
        # In a tab of its own. JupyterLab would frame it, which the hub forbids so that no
        # student's page can.
        spawner.default_url = "/formgrader"
    else:
        role, enter = "student", "firstnets learn --no-lab firstnets-work && cd firstnets-work"
        spawner.default_url = "/lab/tree/firstnets-start.md"
    spawner.environment = {**spawner.environment, "JUPYTER_CONFIG_PATH": str(prefix / role)}
    spawner.cmd = ["/bin/sh", "-c", f'{enter} && exec jupyterhub-singleuser "$@"', "sh"]


c.Spawner.pre_spawn_hook = prepare
