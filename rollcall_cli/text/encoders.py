"""Pretrained sentence encoders."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from rollcall_cli.devices import is_out_of_memory
from rollcall_cli.errors import RollcallError
from rollcall_cli.workspace.hashes import hash_path


@dataclass(frozen=True)
class Encoder:
    model: Any
    revision: str  # This is the hub's commit, or the hash of a folder.

    def encode(self, texts: Sequence[str], pooling: str = "mean") -> np.ndarray:
        if pooling == "cls":
            tokens = self.model.encode(list(texts), output_value="token_embeddings", show_progress_bar=False)
            return np.stack([states[0].float().cpu().numpy() for states in tokens])
        return self.model.encode(list(texts), batch_size=64, show_progress_bar=False, convert_to_numpy=True)


@lru_cache(maxsize=2)
def load_encoder(name: str, device: str, remedy: str = "") -> Encoder:
    """Load a hub model or a folder. `remedy` ends the error with the caller's own way out."""
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    for library in ("sentence_transformers", "huggingface_hub"):
        logging.getLogger(library).setLevel(logging.ERROR)
    faults = []
    # The local cache first: it is quicker, and it spares an offline user the hub's retries.
    for local_only in (True, False):
        try:
            model = SentenceTransformer(name, device=device, local_files_only=local_only)
        except Exception as error:  # The errors of the hub, transformers and safetensors share no base class.
            if is_out_of_memory(error):
                raise
            faults.append(error)
        else:
            return Encoder(model, hash_path(Path(name)) if Path(name).exists() else _revision(name))
    raise RollcallError(
        f"The encoder {name!r} is not available: it is not a model folder, not in the local cache, and the "
        f"hub did not supply it ({type(faults[-1]).__name__}). Give --encoder a folder or another name. {remedy}"
    ) from faults[-1]


def _revision(name: str) -> str:
    from huggingface_hub import try_to_load_from_cache

    for repository in (name, f"sentence-transformers/{name}"):
        if repository.count("/") < 2 and isinstance(found := try_to_load_from_cache(repository, "config.json"), str):
            return Path(found).parent.name
    return "unknown"
