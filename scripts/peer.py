"""The usual stack: LlamaIndex's CitationQueryEngine with its defaults, on the same models.

Run alone, it answers one question from an index that `build_index` has stored.
"""

import sys
from functools import cache
from pathlib import Path
from typing import Any

from llama_index.core import Document, StorageContext, VectorStoreIndex, load_index_from_storage
from llama_index.core.query_engine import CitationQueryEngine
from llama_index.embeddings.huggingface import HuggingFaceEmbedding
from llama_index.llms.llama_cpp import LlamaCPP

from rag.inference.hardware import usable_cores
from rag.inference.models import Models
from rag.settings import load_settings


def build_index(folder: Path, texts: list[str]) -> None:
    documents = [Document(text=text) for text in texts]
    index = VectorStoreIndex.from_documents(documents, embed_model=_embedder())
    index.storage_context.persist(folder)


def answer(folder: Path, question: str) -> str:
    return str(_engine(folder).query(question))


@cache
def _embedder() -> Any:
    return HuggingFaceEmbedding(Models(load_settings()).embedder.repo, device="cpu")


@cache
def _engine(folder: Path) -> Any:
    llm = LlamaCPP(
        model_path=str(Models(load_settings()).llm.weights.path),
        model_kwargs={"n_threads": usable_cores(), "n_threads_batch": usable_cores()},
        # Without SmolLM2's chat markup the model runs on to its token limit, flattering us.
        completion_to_prompt=lambda text: (
            f"<|im_start|>user\n{text}<|im_end|>\n<|im_start|>assistant\n"
        ),
        verbose=False,
    )
    stored = StorageContext.from_defaults(persist_dir=str(folder))
    return CitationQueryEngine.from_args(
        load_index_from_storage(stored, embed_model=_embedder()), llm=llm
    )


if __name__ == "__main__":
    print(answer(Path(sys.argv[1]), sys.argv[2]))
