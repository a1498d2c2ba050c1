"""Real Ray nodes on loopback, each a process tree that a test can kill."""

import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
from support.commands import wait_until

from verifybench.runs.cluster import private_environment


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def kill_tree(process):
    with suppress(psutil.NoSuchProcess):
        for member in [*psutil.Process(process.pid).children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


@contextmanager
def node(log, *flags):
    command = [sys.executable, "-m", "ray.scripts.scripts", "start", "--block", *flags]
    command += ["--object-store-memory=200000000", "--min-worker-port=0", "--max-worker-port=0"]
    with log.open("w") as file, private_environment():
        process = subprocess.Popen(command, stdout=file, stderr=subprocess.STDOUT)
    try:
        wait_until(lambda: "Ray runtime started" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        if process.poll() is None:
            kill_tree(process)
