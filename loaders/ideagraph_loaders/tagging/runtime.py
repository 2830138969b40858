"""Scores windows as fast as the machine allows: ONNX Runtime in int8 on a CPU, torch on a GPU."""

import hashlib
import logging
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path
from tokenizers import Tokenizer

from ideagraph_loaders.tagging.card import Card
from ideagraph_loaders.tagging.decoding import Floats
from ideagraph_loaders.tagging.windows import Encoder, Ints, windows

log = logging.getLogger(__name__)

Scorer = Callable[[Sequence[dict[str, Ints]]], list[Floats]]


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def open_encoder(path: Path) -> Encoder:
    """The hub is asked for a tagger's tokenizer only once."""
    kept = prepared(f"{fingerprint(path)}.json", lambda target: Card.read(path).tokenizer().save(str(target)))
    return Encoder(Tokenizer.from_file(str(kept)))


def open_scorer(path: Path, device: str) -> Scorer:
    """A function from encoded windows to the probabilities of their spans."""
    if device != "cpu":
        from ideagraph_loaders.tagging.batches import score_batches
        from ideagraph_loaders.tagging.weights import load_network

        return partial(score_batches, load_network(path).to(device))

    import onnxruntime

    compiled = prepared(f"{fingerprint(path)}.onnx", partial(_compile, path))
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(compiled, options, providers=["CPUExecutionProvider"])

    # One window a call and one core a call: no padding, no threads waiting for each other, and
    # int8's activation ranges depend on that window alone, so its tags never vary with the batch.
    return lambda inputs: [session.run(None, window)[0] for window in inputs]


def prepared(name: str, write: Callable[[Path], None]) -> Path:
    """A file or folder that is made once on each machine, by the first process to need it."""
    target = user_cache_path("ideagraph") / "taggers" / name
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"), TemporaryDirectory(dir=target.parent) as folder:
            if not target.exists():
                write(Path(folder, target.name))
                Path(folder, target.name).replace(target)
    return target


def _compile(path: Path, target: Path) -> None:
    import torch
    from onnxruntime.quantization import QuantType, quantize_dynamic

    from ideagraph_loaders.tagging.weights import load_network

    log.info("Preparing the tagger for this machine, once.")
    network = load_network(path)
    if not network.card.pieces:
        network.get_submodule("encoder").set_attn_implementation("eager")  # type: ignore[operator]
    network.classify.register_forward_hook(lambda _module, _inputs, logits: logits.softmax(-1))
    example = Encoder(network.card.tokenizer())(next(windows("An example to trace.")))
    axes = {name: {1: "pieces"} if value.ndim == 2 else {0: "spans"} for name, value in example.items()}
    with warnings.catch_warnings(action="ignore"):
        full = target.with_name("full.onnx")
        tensors = tuple(map(torch.from_numpy, example.values()))
        torch.onnx.export(network, tensors, full, input_names=list(example), dynamic_axes=axes, dynamo=False)
        logging.disable(logging.WARNING)  # the quantizer gives advice on the root logger
        try:
            # Seven bits a weight, as processors without VNNI can overflow on eight (see its `reduce_range`).
            quantize_dynamic(full, target, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
        finally:
            logging.disable(logging.NOTSET)
