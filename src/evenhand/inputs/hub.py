"""Downloads from the Hugging Face Hub, with its failures put in plain words."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import errors, snapshot_download
from huggingface_hub.utils.tqdm import tqdm

from evenhand.types import EvenhandError, InputError, Stopped


class _LateBar(tqdm):
    """Shows only if there is something to wait for."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{**options, "delay": 2})  # type: ignore[no-untyped-call]


def download(
    name: str, patterns: Sequence[str], *, revision: str | None, kind: str = "model"
) -> Path:
    """The folder that holds the matching files. Its name is the commit that they come from."""
    with _explained(name, kind):
        folder = snapshot_download(
            name, repo_type=kind, revision=revision, allow_patterns=[*patterns], tqdm_class=_LateBar
        )
    return Path(folder)


def bytes_to_download(
    name: str, patterns: Sequence[str], *, revision: str | None
) -> dict[str, int]:
    """The size of each matching file, or 0 if it is cached."""
    with _explained(name, "model"):
        files = snapshot_download(
            name, revision=revision, allow_patterns=[*patterns], dry_run=True, tqdm_class=_LateBar
        )
    return {file.filename: (file.file_size or 0) * file.will_download for file in files}


@contextmanager
def _explained(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except EvenhandError:
        raise
    except errors.HFValidationError:
        raise InputError(
            f"{name} is neither a folder nor a Hugging Face name. Write OWNER/NAME or a path."
        ) from None
    except Exception as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise Stopped(f"The disk filled while downloading {name}. Free some space.") from None
        cause = error.__cause__ or error
        if isinstance(error, errors.RevisionNotFoundError):
            fix = "That revision does not exist; check it."
        elif {_status(error), _status(cause)} & {401, 403, 404}:
            fix = "Check the name, and if it is private or gated, run `hf auth login`."
        else:
            fix = f"The Hub did not answer ({type(cause).__name__}); check the network."
        raise InputError(f"Cannot get the {kind} {name} from Hugging Face. {fix}") from None


def _status(error: BaseException) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)
