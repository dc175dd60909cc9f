"""Entity vectors as files for other tools."""

import json
from pathlib import Path

from safetensors.torch import save
from torch import Tensor

from hf_tabqa.files import replacing
from hf_tabqa.ontology.vocabulary import escaped


def write_vectors(path: Path, iris: list[str], vectors: Tensor) -> None:
    """Safetensors for a `.safetensors` file, with the IRIs in its metadata. Otherwise word2vec text."""
    with replacing(path) as partial:
        if path.suffix.lower() == ".safetensors":
            partial.write_bytes(save({"vectors": vectors.contiguous()}, {"iris": json.dumps(iris)}))
            return
        numbers = " %.5g" * vectors.shape[1] + "\n"
        with partial.open("w", encoding="utf-8") as file:
            file.write(f"{len(iris)} {vectors.shape[1]}\n")
            for iri, vector in zip(iris, vectors, strict=True):
                file.write(escaped(iri) + numbers % tuple(vector.tolist()))
