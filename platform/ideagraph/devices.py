"""Chooses where networks run."""

from ideagraph.errors import UsageError

DEVICES = ("auto", "cpu", "cuda", "mps")


def choose_device(wanted: str) -> str:
    """`auto` takes a CUDA GPU if there is one. Apple's is used only when asked for."""
    if wanted == "cpu":
        return wanted
    import torch

    if wanted == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if not (torch.cuda.is_available() if wanted == "cuda" else wanted == "mps" and torch.backends.mps.is_available()):
        raise UsageError(f"torch finds no {wanted} device on this machine. Use --device cpu.")
    return wanted
