"""An OpenAI-style /embeddings endpoint, with the keys and retries of any other served model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import openai

from evenhand.models.base import Call, answer_all
from evenhand.models.embedding import Vectors
from evenhand.models.faults import Fault, faults_of
from evenhand.models.openai import OpenAIModel
from evenhand.models.spec import ModelSpec
from evenhand.types import Reply, Request, Stopped


class EndpointEmbedder(OpenAIModel):
    """The texts travel as a request's options."""

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec, concurrency=1)

    def embed(self, texts: Sequence[str], *, as_query: bool) -> Vectors:
        (reply,) = answer_all(self, [Call((0, 0, 0), Request((), tuple(texts)), 0)])
        if not reply.vectors:
            raise Stopped(
                f"{self._spec} gave no embeddings ({reply.text}). Check that it is an embedding "
                "model, or use --retriever bm25."
            )
        return np.frombuffer(reply.vectors, np.float32).reshape(len(texts), -1)

    def body(self, call: Call, max_tokens: int) -> dict[str, Any]:
        body = {"model": self._spec.name, "input": list(call.request.options)}
        return body | (self._spec.options.extra_body or {})

    async def post(self, body: dict[str, Any]) -> Any:
        with faults_of(openai):
            return await self._client.post("/embeddings", cast_to=object, body=body)

    def read(self, response: Any, call: Call) -> tuple[Reply, bool]:
        try:
            rows = sorted(response["data"], key=lambda row: row.get("index", 0))
            vectors = np.array([row["embedding"] for row in rows], np.float32)
        except (AttributeError, LookupError, TypeError, ValueError):
            vectors = np.empty(0, np.float32)
        whole = vectors.ndim == 2 and len(vectors) == len(call.request.options)
        if not (whole and np.isfinite(vectors).all()):
            raise Fault(200, f"Not one vector for each text: {response}")
        return Reply(vectors=vectors.tobytes()), False

    def adapt(self, message: str, sent: Mapping[str, Any]) -> bool:
        return False
