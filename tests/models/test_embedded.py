import json
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from memcli.models import Models
from memcli.models.embedder import Embedder


def test_like_sentences_are_near(models):
    car, other_car, weather = models.embedder.embed(["I drive a van.", "My car is a Volvo.", "It may snow."])
    assert np.linalg.norm(car) == pytest.approx(1, abs=1e-5)
    assert car @ other_car > car @ weather + 0.2


def test_a_vector_does_not_depend_on_its_batch(models):
    encoder = models.embedder._encoder
    alone = Embedder(encoder).embed(["The boiler was serviced."])
    among = Embedder(encoder).embed(["x " * 90, "The boiler was serviced.", "\ud800 [SEP]"])
    assert (alone[0] == among[1]).all()


def test_the_reranker_prefers_the_answer(models):
    wrong, right = models.reranker.score(
        "When does the ferry leave?", ["I like boats.", "The ferry is at six."]
    )
    assert right > wrong + 3


def test_the_reader_finds_a_span_or_none(models):
    passage = "Zoë’s flat — the one in São Paulo — costs €1,250 a month."
    [rent], [absent] = (
        models.reader.read(q, [passage]) for q in ("What does the flat cost?", "Who is her vet?")
    )
    best = rent.spans[0]
    assert "1,250" in best.text == passage[best.start : best.end]
    assert rent.margin > 0 > absent.margin


def tiny_bert(folder, tokenizer):
    """A checkpoint with random weights, in the layout that Hugging Face uses."""
    random, width = np.random.default_rng(1), 32
    shapes = {
        f"embeddings.{n}_embeddings.weight": (rows, width) for n, rows in (("word", 30522), ("position", 64))
    }
    layer = "encoder.layer.0"
    for name in ("self.query", "self.key", "self.value", "output.dense"):
        shapes |= {
            f"{layer}.attention.{name}.weight": (width, width),
            f"{layer}.attention.{name}.bias": (width,),
        }
    for name in ("intermediate", "output"):
        shapes |= {f"{layer}.{name}.dense.weight": (width, width), f"{layer}.{name}.dense.bias": (width,)}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (width,), f"{name}.LayerNorm.bias": (width,)}
    folder.mkdir(parents=True)
    save_file({k: random.normal(size=v).astype("f") for k, v in shapes.items()}, folder / "model.safetensors")
    config = {"model_type": "bert", "num_attention_heads": 2, "num_hidden_layers": 1}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_bytes(tokenizer.read_bytes())
    return folder


@pytest.fixture
def own_model(tmp_path, models):
    return tiny_bert(tmp_path / "mine" / "tiny", models.embedder._encoder._folder / "tokenizer.json")


def test_a_model_is_taken_from_a_named_folder(tmp_path, own_model, monkeypatch):
    monkeypatch.setenv("MEM_MODELS_DIR", str(own_model.parent))
    for name in (str(own_model), "somebody/tiny"):
        assert Models.load(tmp_path / "cache", {"embedder": name}).embedder.embed(["hello"]).shape == (1, 32)


def test_a_model_of_the_wrong_kind_is_explained(tmp_path, own_model):
    notices = []
    assert Models.load(tmp_path / "cache", {"reader": str(own_model)}, notices.append).reader is None
    assert "cannot serve as the reader" in notices[0]


def test_a_cut_off_model_file_is_converted_again(tmp_path, own_model):
    def embed():
        return Models.load(tmp_path / "cache", {"embedder": str(own_model)}).embedder.embed(["hello"])

    before = embed()
    next((tmp_path / "cache").rglob("model.onnx")).write_bytes(b"")
    assert (embed() == before).all()


def test_changing_the_embedder_rebuilds_the_index(story, own_model):
    from memcli import Memory

    with (story.path / "mem.yaml").open("a") as settings:
        settings.write(f"\nembedder: {own_model}\n")
    with Memory.open(story.path) as memory:
        assert "horseshoe" in memory.search("horseshoe amber light")[0].text


def test_nothing_touches_the_network_once_the_models_are_there(story, models):
    models.fetch()
    program = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("NETWORK", event)
        raise SystemExit(9)
sys.addaudithook(refuse)
from memcli import Memory
with Memory.open() as memory:
    memory.add(text="I bought a kayak yesterday.")
    print(memory.ask("What did I buy?").text)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert "kayak" in result.stdout
    assert "NETWORK" not in result.stdout


def test_without_models_keywords_still_work(keywords_only, run):
    assert "The embedder is missing" in run("add", "--text", "The spare key is under the blue pot.").stderr
    assert "blue pot" in run("search", "spare key").stdout
    assert "not downloaded" in run("status").stdout
