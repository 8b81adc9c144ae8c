"""Which server gets which key."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from evenhand.models.spec import ModelSpec, checked_url
from evenhand.types import InputError

NO_KEY = "none"
"""Sent to servers that were given no key, since the SDKs insist on one."""


@dataclass(frozen=True)
class Vendor:
    url: str
    url_variable: str
    key_variable: str


def address_and_key(spec: ModelSpec, vendor: Vendor) -> tuple[str, str]:
    """Where calls go, and with which key. The vendor's key goes nowhere else unless named."""
    url = spec.url or checked_url(os.environ.get(vendor.url_variable) or vendor.url)
    at_vendor = urlsplit(url)[:2] == urlsplit(vendor.url)[:2]
    variable = spec.options.api_key_env or (vendor.key_variable if at_vendor else None)
    if variable is None:
        return url, NO_KEY
    key = os.environ.get(variable, "").strip()
    if not key:
        raise InputError(f"{variable} is not set. Export it with the key for {url}.")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Export it again.")
    return url, key


def headers_named_in(variable: str) -> list[str]:
    """Headers that an SDK would add from the environment. They can hold keys too."""
    lines = os.environ.get(variable, "").splitlines()
    return [line.partition(":")[0].strip() for line in lines if ":" in line]
