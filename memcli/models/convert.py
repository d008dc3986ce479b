"""Builds a quantised ONNX graph straight from a BERT-family checkpoint, so that torch is never needed.

The word table stays outside the graph, in a file that is mapped into memory: it is most of a small
model's size, and a sentence reads only a few of its rows.
"""

from __future__ import annotations

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from safetensors import SafetensorError
from safetensors.numpy import load_file

from memcli.errors import ModelError
from memcli.models.store import Task

Floats = NDArray[np.float32]

_FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta")
_DISTILBERT_NAMES = {
    "transformer.layer": "encoder.layer",
    "attention.q_lin": "attention.self.query",
    "attention.k_lin": "attention.self.key",
    "attention.v_lin": "attention.self.value",
    "attention.out_lin": "attention.output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}
# Seven bits, because products of full eight-bit values overflow on processors without VNNI.
_WEIGHT_RANGE = 63
_FUSED = "com.microsoft"
_INPUTS = [
    helper.make_tensor_value_info("words", TensorProto.FLOAT, [1, "length", "width"]),
    helper.make_tensor_value_info("positions", TensorProto.INT64, [1, "length"]),
    helper.make_tensor_value_info("segments", TensorProto.INT64, [1, "length"]),
]


def convert(source: Path, target: Path, name: str, task: Task) -> None:
    try:
        config = json.loads((source / "config.json").read_bytes())
        if config.get("model_type") not in _FAMILIES:
            raise ModelError(f"{name} is not of a kind that mem runs. Name a {', '.join(_FAMILIES)} model.")
        weights = plain_weights(source / "model.safetensors")
        positions = weights["embeddings.position_embeddings.weight"]
        if "roberta" in config["model_type"]:
            positions = positions[config.get("pad_token_id", 1) + 1 :]
        graph = GraphBuilder(weights, config)
        layers = graph.encode(positions)
        outputs = [graph.head(layers[-1], task, _pools_first_token(source))]
        outputs += [layers[len(layers) // 2]] if task == "embedder" else []  # The spotter reads these.
        (target / "model.onnx").write_bytes(graph.serialise(_INPUTS, outputs))
        words = weights["embeddings.word_embeddings.weight"]
    except (KeyError, ValueError, TypeError, SafetensorError) as error:
        raise ModelError(f"{name} cannot serve as the {task} ({error!r}). Name another model.") from error
    np.save(target / "words.npy", words.astype(np.float16))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    about = {"name": name, "width": words.shape[1], "longest": len(positions)}
    (target / "about.json").write_text(json.dumps(about), encoding="utf-8")


def _pools_first_token(source: Path) -> bool:
    pooling = source / "1_Pooling" / "config.json"
    return pooling.is_file() and bool(json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))


def plain_weights(path: Path) -> dict[str, Floats]:
    """The checkpoint's tensors under BERT's names, whichever family wrote it."""
    weights = {}
    for key, tensor in load_file(path).items():
        family, _, rest = key.partition(".")
        name = rest if family in _FAMILIES else key
        for theirs, ours in _DISTILBERT_NAMES.items():
            name = name.replace(theirs, ours)
        name = name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
        weights[name] = tensor.astype(np.float32, copy=False)
    return weights


class GraphBuilder:
    """Reads one sequence at a time, so it needs no padding and no attention mask."""

    def __init__(self, weights: dict[str, Floats], config: dict[str, Any]) -> None:
        self._weights = weights
        self._heads = config.get("num_attention_heads") or config["n_heads"]
        self._layers = config.get("num_hidden_layers") or config["n_layers"]
        self._epsilon = float(config.get("layer_norm_eps", 1e-12))
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def encode(self, positions: Floats) -> list[str]:
        """The states before the first layer and after each."""
        segments = self._weights.get("embeddings.token_type_embeddings.weight", np.zeros_like(positions[:1]))
        both_segments = np.stack([segments[0], segments[-1]])
        context = self._node(
            "Add",
            self._node("Gather", self._constant(positions), "positions"),
            self._node("Gather", self._constant(both_segments), "segments"),
        )
        return self.stack(self._normalise("words", context, "embeddings.LayerNorm"))

    def stack(self, states: str) -> list[str]:
        layers = [states]
        for number in range(self._layers):
            layers.append(self._layer(layers[-1], f"encoder.layer.{number}"))
        return layers

    def head(self, states: str, task: Task, first_token: bool) -> str:
        if task == "reader":
            return self._exact_linear(states, "qa_outputs")
        if task == "embedder" and not first_token:
            return self._node("ReduceMean", states, axes=[1], keepdims=0)
        first = self._node("Gather", states, self._constant(np.array(0, np.int64)), axis=1)
        if task == "embedder":
            return first
        if "classifier.out_proj.weight" in self._weights:
            pooler, activation, classifier = "classifier.dense", "Tanh", "classifier.out_proj"
        elif "pre_classifier.weight" in self._weights:
            pooler, activation, classifier = "pre_classifier", "Relu", "classifier"
        else:
            pooler, activation, classifier = "pooler.dense", "Tanh", "classifier"
        return self._exact_linear(self._node(activation, self._exact_linear(first, pooler)), classifier)

    def serialise(self, inputs: list[ValueInfoProto], outputs: list[str]) -> bytes:
        results = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None) for output in outputs]
        graph = helper.make_graph(self._nodes, "encoder", inputs, results, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        serialised: bytes = helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
        return serialised

    def _layer(self, states: str, layer: str) -> str:
        query, key, value = (
            self._linear(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")
        )
        attended = self._node("MultiHeadAttention", query, key, value, domain=_FUSED, num_heads=self._heads)
        mixed = self._linear(attended, f"{layer}.attention.output.dense")
        states = self._normalise(mixed, states, f"{layer}.attention.output.LayerNorm")
        inner = self._node("Gelu", self._linear(states, f"{layer}.intermediate.dense"), domain=_FUSED)
        outer = self._linear(inner, f"{layer}.output.dense")
        return self._normalise(outer, states, f"{layer}.output.LayerNorm")

    def _linear(self, states: str, name: str) -> str:
        matrix = self._weights[f"{name}.weight"].T
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / _WEIGHT_RANGE
        return self._node(
            "DynamicQuantizeMatMul",
            states,
            self._constant(np.round(matrix / scale).astype(np.int8)),
            self._constant(scale.astype(np.float32)),
            "",
            self._constant(self._weights[f"{name}.bias"]),
            domain=_FUSED,
        )

    def _exact_linear(self, states: str, name: str) -> str:
        product = self._node("MatMul", states, self._constant(self._weights[f"{name}.weight"].T))
        return self._node("Add", product, self._constant(self._weights[f"{name}.bias"]))

    def _normalise(self, states: str, skipped: str, name: str) -> str:
        scale, shift = (self._constant(self._weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        added = self._node("Add", states, skipped)
        return self._node("LayerNormalization", added, scale, shift, epsilon=self._epsilon)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array.copy(order="C"), name))
        return name
