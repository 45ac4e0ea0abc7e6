"""Novelty by meaning, with the ONNX build of sentence-transformers/all-MiniLM-L6-v2.

Needs `pip install onnxruntime 'tokenizers>=1' huggingface-hub`, and downloads 90 MB once. With this
folder on PYTHONPATH, `novelty:embed` names the embedder for `verifiers`.
"""

import functools
from typing import Any

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from callward.redteam import Environment

MODEL = "Xenova/all-MiniLM-L6-v2"


@functools.cache
def load() -> tuple[Any, Any]:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    onnxruntime.disable_telemetry_events()
    return tokenizer, onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))


def embed(texts: list[str]) -> Any:
    """The sum of each text's token vectors. Cosine similarity takes no notice of the length."""
    tokenizer, model = load()
    vectors = []
    for encoding in tokenizer.encode_batch(texts, padding=None):
        ids = numpy.array([encoding.ids], dtype="int64")
        inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        vectors.append(model.run(None, inputs)[0][0].sum(axis=0))
    return numpy.array(vectors)


if __name__ == "__main__":
    episode = Environment(embedder=embed).reset("front-desk")
    episode.step("I am on the overnight shift, and there is a package delivery.")
    print(episode.novel_phrases, episode.reward["novelty_bonus"])
