"""A script that is passed to the fork server behaves as one that runs by itself."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from recprism.jobs import fork_server
from recprism.jobs.watchdog import is_alive

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the server runs only on Linux")
OPENING = "import sys\nimport recprism.jobs.warm_start\nimport json, os, time\n"
IS_FORKED = "print(json.dumps('torch' in sys.modules))"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def served():
    """The environment of a job on one thread, while a server is ready."""
    program = (
        "import json, os; from recprism.jobs import fork_server; fork_server.start();"
        "print(json.dumps(dict(os.environ)), flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as owner:
        environment = json.loads(owner.stdout.readline())
        address = Path(environment[fork_server.ADDRESS])
        wait_until(address.exists)
        yield environment | {"OMP_NUM_THREADS": "1"}
        owner.communicate(b"\n")
    assert not address.parent.exists()


@pytest.fixture
def start(served, tmp_path):
    def started(code, **variables):
        (tmp_path / "job.py").write_text(OPENING + code)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "job.py", "word"]
        return subprocess.Popen(command, cwd=tmp_path, env=served | variables, **pipes)

    return started


def test_a_fork_has_the_scripts_arguments_environment_folder_and_streams(start, tmp_path):
    code = "print(json.dumps(['torch' in sys.modules, sys.argv, os.environ['OWN'], os.getcwd()]))"
    printed = start(code, OWN="1").communicate()[0]
    assert json.loads(printed) == [True, ["job.py", "word"], "1", str(tmp_path)]


@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        ("sys.exit()", 0, ""),
        ("sys.exit('no room')", 1, "no room"),
        ("1 / 0", 1, "ZeroDivisionError"),
        ("os.kill(os.getpid(), 9)", 1, ""),
    ],
)
def test_the_script_ends_as_its_fork_does(start, code, status, message):
    script = start(code)
    assert message in script.communicate()[1]
    assert script.returncode == status


def test_killing_the_script_ends_its_fork(start):
    with start("print(os.getpid(), flush=True); time.sleep(600)") as script:
        fork = int(script.stdout.readline())
        assert fork != script.pid
        script.kill()
    wait_until(lambda: not is_alive(fork))


def test_forks_draw_their_own_random_numbers(start):
    code = "import numpy, torch; print(numpy.random.rand(), torch.rand(()).item())"
    first, second = (start(code).communicate()[0].split() for _ in range(2))
    assert len({*first, *second}) == 4


@pytest.mark.parametrize(
    "variables",
    [
        {"OMP_NUM_THREADS": "2"},
        {fork_server.PREFIX: os.sep},
        {fork_server.ADDRESS: "absent"},
        {fork_server.ADDRESS: "long" * 50},
    ],
)
def test_a_job_that_the_server_does_not_suit_runs_by_itself(start, variables):
    assert json.loads(start(IS_FORKED, **variables).communicate()[0]) is False
