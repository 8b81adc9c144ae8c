import pytest

import evenhand
from tests.support import scripted


@pytest.fixture(scope="session")
def stress_run(tmp_path_factory):
    """A stress run with explicit labels, made once for each name."""
    root = tmp_path_factory.mktemp("stress")

    def run(name, model=None, **flags):
        if not (root / name).exists():
            flags = {"max_calls": 3600, "degrees": {3: 1}, "bank": 1, **flags}
            evenhand.stress(model or getattr(scripted, name), out=root / name, **flags)
        return root / name

    return run
