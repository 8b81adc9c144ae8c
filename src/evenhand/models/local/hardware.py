"""Choosing a device and a number format, and knowing when memory has run out."""

import ctypes
import platform

import psutil
import torch

from evenhand.types import InputError


def choose_device(wanted: str | None) -> torch.device:
    if wanted is None:
        if torch.cuda.is_available():
            return torch.device("cuda")
        return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
    try:
        device = torch.device(wanted)
        torch.zeros(1, device=device).item()
    except Exception:
        raise InputError(
            f"PyTorch cannot use the device {wanted!r} here. Use cpu, cuda, cuda:N or mps."
        ) from None
    return device


def choose_dtype(wanted: str | None, device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies in it. Emulated, it is slower than float32."""
    if wanted is not None:
        dtype: torch.dtype = getattr(torch, wanted)
        return dtype
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    elif device.type == "mps":
        native = torch.backends.mps.is_macos_or_newer(14, 0)
    else:
        features = torch.cpu.get_capabilities()
        native = any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))
    return torch.bfloat16 if native else torch.float32


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks. Mapping each tensor afresh can take half of the time."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mapped = -1, -4
        libc = ctypes.CDLL(None)
        libc.mallopt(most_mapped, 0)
        libc.mallopt(trim_threshold, (1 << 31) - 1)


def free_bytes(device: torch.device) -> int:
    if device.type == "cuda":
        return int(torch.cuda.mem_get_info(device)[0])
    return int(psutil.virtual_memory().available)


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return True
    signs = ("out of memory", "can't allocate memory", "not enough memory")
    return isinstance(error, RuntimeError) and any(sign in str(error) for sign in signs)
