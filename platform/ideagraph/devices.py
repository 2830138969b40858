"""Chooses where networks run."""

import ctypes
from pathlib import Path

from ideagraph.errors import UsageError

DEVICES = ("auto", "cpu", "cuda", "mps")


def choose_device(wanted: str) -> str:
    """`auto` takes a CUDA GPU if there is one. Apple's is used only when asked for."""
    if wanted == "cpu" or (wanted == "auto" and not _has_gpu_driver()):
        return "cpu"
    import torch

    if wanted == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if not (torch.cuda.is_available() if wanted == "cuda" else wanted == "mps" and torch.backends.mps.is_available()):
        raise UsageError(f"torch finds no {wanted} device on this machine. Use --device cpu.")
    return wanted


def _has_gpu_driver() -> bool:
    """Without NVIDIA's driver or AMD's, torch would take seconds to import only to find no GPU."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return Path("/dev/kfd").exists()
    return True
