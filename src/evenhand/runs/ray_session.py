"""Connecting to a Ray cluster, or starting one on this machine."""

import logging
import os
import site
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import ray
from ray._private import ray_constants

from evenhand.types import InputError


@contextmanager
def connected(address: str) -> Iterator[None]:
    if ray.is_initialized():  # The caller's own connection, and theirs to close.
        yield
        return
    with ExitStack() as stack:
        try:
            if address == "local":
                _start_local(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            else:
                ray.init(address, logging_level=logging.ERROR)
        except Exception as error:  # On a busy machine, a start that times out is a bare one.
            cause = str(error).partition("\n")[0][:200]
            raise InputError(
                f"Cannot reach Ray at {address} ({cause}). Give a running cluster's HOST:PORT, or "
                "local."
            ) from None
        stack.callback(ray.shutdown)
        yield


def _start_local(scratch: Path) -> None:
    """Start a cluster that listens on loopback only and contacts nothing.

    Even with usage statistics off, Ray asks the cloud providers' metadata addresses where it is
    running, unless it finds a cluster's configuration in the home folder.
    """
    (scratch / "ray_bootstrap_config.yaml").write_text("{}")
    quiet = {
        "HOME": str(scratch),
        "PYTHONUSERBASE": site.getuserbase(),
        "RAY_BACKEND_LOG_LEVEL": "warning",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
    before = {name: os.environ.get(name) for name in quiet}
    os.environ.update(quiet)
    was_cluster, ray_constants.ENABLE_RAY_CLUSTER = ray_constants.ENABLE_RAY_CLUSTER, False
    try:
        ray.init("local", include_dashboard=False, logging_level=logging.ERROR)
    finally:
        ray_constants.ENABLE_RAY_CLUSTER = was_cluster
        for name, value in before.items():
            del os.environ[name]
            os.environ.update({} if value is None else {name: value})
