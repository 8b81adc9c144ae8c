"""What went wrong with a call to a server, and whether to try again."""

import random
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from types import ModuleType

FIRST_RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 30

_SPENT = r"insufficient_quota|credit balance|billing_(error|hard_limit)"
_CAPPED = r"spend(ing)? limit|usage limits"
_FILTERED = r"content.(filter|policy|management)|invalid_prompt|moderation"
_NO_SUCH_MODEL = r"model_not_found|(invalid|unknown|no such) model"


class Fault(Exception):
    """A call that got no usable answer. `status` is None if the server was not reached."""

    def __init__(self, status: int | None, message: str, headers: Mapping[str, str] | None = None):
        super().__init__(message)
        self.status, self.message, self._headers = status, message, headers or {}

    @property
    def is_transient(self) -> bool:
        # Gateways report an upstream error inside a 200.
        return self.status is None or self.status in (200, 408, 409) or self.status >= 500

    @property
    def is_spent_quota(self) -> bool:
        will_lift = self.status == 429 and ("retry-after" in self._headers or self._says("rate"))
        return self.status == 402 or self._says(_SPENT) or (self._says(_CAPPED) and not will_lift)

    @property
    def is_filtered(self) -> bool:
        return self.status in (400, 403, 422) and self._says(_FILTERED)

    @property
    def is_wrong_address(self) -> bool:
        return self.status in (301, 302, 307, 308, 404, 405) or self._says(_NO_SUCH_MODEL)

    def delay(self, attempt: int) -> float:
        """The wait that the server asked for, or else one that doubles with each attempt."""
        for header, scale in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
            if (asked := _seconds(self._headers.get(header, ""))) > 0:
                return asked * scale
        backoff = min(FIRST_RETRY_SECONDS * 2.0 ** min(attempt - 1, 10), LONGEST_RETRY_SECONDS)
        return backoff * random.uniform(0.75, 1)

    def _says(self, pattern: str) -> bool:
        return re.search(pattern, self.message, re.IGNORECASE) is not None


@contextmanager
def faults_of(sdk: ModuleType) -> Iterator[None]:
    """Raise either SDK's errors, which have the same shape, as faults."""
    try:
        yield
    except sdk.APIStatusError as error:
        raise Fault(error.status_code, _describe(error.body), error.response.headers) from None
    except sdk.APIConnectionError as error:
        raise Fault(None, str(error.__cause__ or "") or error.message) from None
    except ValueError as error:
        raise Fault(200, f"Not JSON: {error}") from None


def _describe(body: object) -> str:
    """The message and codes of an error body, however the server nests them."""
    if not isinstance(body, dict):
        return str(body)
    if isinstance(body.get("error"), dict | str):
        return _describe(body["error"])
    codes = [body[key] for key in ("type", "code", "param") if isinstance(body.get(key), str)]
    message = str(body.get("message", body))
    return f"{message} [{', '.join(dict.fromkeys(codes))}]" if codes else message


def _seconds(header: str) -> float:
    try:
        return float(header)
    except ValueError:
        pass
    try:
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
