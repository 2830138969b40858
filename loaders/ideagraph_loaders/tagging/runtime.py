"""Scores windows as fast as the machine allows: ONNX Runtime in int8 on a CPU, torch on a GPU."""

import hashlib
import logging
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import onnxruntime
from joblib import cpu_count
from platformdirs import user_cache_path

from ideagraph_loaders.tagging.decoding import Floats
from ideagraph_loaders.tagging.windows import Encoder, Ints, windows

log = logging.getLogger(__name__)

Scorer = Callable[[Sequence[dict[str, Ints]]], list[Floats]]


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def open_scorer(path: Path, device: str) -> Scorer:
    """A function from encoded windows to the probabilities of their spans."""
    if device != "cpu":
        from ideagraph_loaders.tagging.batches import score_batches
        from ideagraph_loaders.tagging.network import load_network

        return partial(score_batches, load_network(path).to(device))

    compiled = user_cache_path("ideagraph") / "taggers" / f"{fingerprint(path)}.onnx"
    if not compiled.exists():
        _compile(path, compiled)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(compiled, options, providers=["CPUExecutionProvider"])

    # One window a call and one call a core: no padding, no threads waiting for each other, and
    # int8's activation ranges depend on that window alone, so its tags never vary with the batch.
    def score(inputs: Sequence[dict[str, Ints]]) -> list[Floats]:
        with ThreadPoolExecutor(cpu_count()) as pool:
            return list(pool.map(lambda window: session.run(None, window)[0], inputs))

    return score


def _compile(path: Path, target: Path) -> None:
    import torch
    from onnxruntime.quantization import QuantType, quantize_dynamic

    from ideagraph_loaders.tagging.network import load_network

    log.info("Preparing the tagger for this machine, once.")
    network = load_network(path)
    network.encoder.set_attn_implementation("eager")
    network.classify.register_forward_hook(lambda _module, _inputs, logits: logits.softmax(-1))
    example = Encoder(network.card.tokenizer())(next(windows("An example to trace.")))
    axes = {name: {1: "pieces"} if value.ndim == 2 else {0: "spans"} for name, value in example.items()}
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as folder, warnings.catch_warnings(action="ignore"):
        full, small = Path(folder, "full.onnx"), Path(folder, "int8.onnx")
        tensors = tuple(map(torch.from_numpy, example.values()))
        torch.onnx.export(network, tensors, full, input_names=list(example), dynamic_axes=axes, dynamo=False)
        logging.disable(logging.WARNING)  # the quantizer gives advice on the root logger
        try:
            # Seven bits a weight, as processors without VNNI can overflow on eight (see its `reduce_range`).
            quantize_dynamic(full, small, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
        finally:
            logging.disable(logging.NOTSET)
        small.replace(target)
