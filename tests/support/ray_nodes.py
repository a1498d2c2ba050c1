"""A real Ray cluster of two nodes on loopback, in a process tree of its own."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil


def kill_tree(pid):
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for member in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()


@contextmanager
def two_nodes():
    """Gives the `address`, and the `second` node's process id. $NODE names a worker's node."""
    from verifybench.runs.cluster import private_environment

    command = [sys.executable, "-P", Path(__file__)]
    with private_environment():
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with process:
        try:
            line = next(line for line in process.stdout if line.startswith(b"{"))
            yield SimpleNamespace(**json.loads(line))
        finally:
            kill_tree(process.pid)


if __name__ == "__main__":
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    for name in ("head", "second"):
        os.environ["NODE"] = name
        node = cluster.add_node(num_cpus=1, include_dashboard=False)
    (raylet,) = node.all_processes["raylet"]
    print(json.dumps({"address": cluster.address, "second": raylet.process.pid}), flush=True)
    sys.stdin.read()
