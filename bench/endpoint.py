"""Calls a second against a server that takes 100 ms, through each SDK, at concurrency 64."""

import subprocess
import sys
import tempfile
import time

from evidence.tables import header, row
from tests.support.server import FaultyServer, completion, message

CALLS = 19_992


def main() -> None:
    header("SDK", "Calls a second, whole command", "First call to last")
    for provider, reply in (("openai", completion("A")), ("anthropic", message("A"))):
        server = FaultyServer(latency=0.1)
        server.script = lambda seen, reply=reply: reply
        with tempfile.TemporaryDirectory() as out:
            flags = ["--model", server.model(provider), "--concurrency", "64", "--out", out]
            started = time.monotonic()
            command = [sys.executable, "-m", "evenhand", "stress", *flags]
            subprocess.run(command, check=True, capture_output=True)
            whole = time.monotonic() - started
        server.close()
        assert (len(server.seen), server.most_at_once) == (CALLS, 64)
        asking = server.seen[-1].at - server.seen[0].at
        row(provider, f"{CALLS / whole:.0f}", f"{CALLS / asking:.0f}")


if __name__ == "__main__":
    main()
