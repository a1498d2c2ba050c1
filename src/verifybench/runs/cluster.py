"""Connecting to a Ray cluster, or starting a private one on this machine."""

import logging
import os
import secrets
import site
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from verifybench.core.errors import ProviderError, require_extra

LOCAL = "local"
_CONNECT_SECONDS = 10


def connect(address: str) -> int:
    """Connect once for the life of this process, unless it already is. Returns the CPU count."""
    require_extra("ray", "ray", "--ray")
    # Ray Data's own actors set off a harmless error line from Ray's core in every run.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    try:
        if address == LOCAL:
            home = str(Path.home())
            with private_environment():
                _init(address, include_dashboard=False, runtime_env={"env_vars": {"HOME": home}})
        else:
            _init(address)
    except Exception as error:  # Ray's start-up errors share no narrower base.
        raise ProviderError(f"Can't reach a Ray cluster at '{address}': {error}") from error
    import ray

    return max(1, int(ray.cluster_resources().get("CPU", 0)))


@contextmanager
def private_environment() -> Iterator[None]:
    """A Ray node started within this keeps to loopback, and calls no other host.

    Even with usage reports off, a head node asks the cloud vendors' metadata services where it
    runs, unless it finds a launcher's file in its home folder. So it is lent a home that has one.
    """
    home = Path(tempfile.mkdtemp(prefix="verifybench-ray-"))
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    variables = {
        "HOME": str(home),
        "PYTHONUSERBASE": site.getuserbase(),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
    # Ray would keep its token in the lent home, where workers don't look.
    variables["RAY_AUTH_TOKEN"] = os.environ.get("RAY_AUTH_TOKEN") or secrets.token_hex()
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


def _init(address: str, **settings: Any) -> None:
    import ray

    if ray.is_initialized():
        return
    if address not in (LOCAL, "auto") and "://" not in address:
        # Ray itself would go on trying a dead address for many minutes.
        parts = urlsplit(f"//{address}")
        if parts.port is None:
            raise ValueError("write HOST:PORT, auto or local")
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
    ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **settings)
