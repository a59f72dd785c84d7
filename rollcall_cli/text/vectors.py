"""Word vectors: trained on the given text, read from a file, or downloaded by gensim."""

import contextlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from rollcall_cli.errors import RollcallError
from rollcall_cli.options import CORPUS


@dataclass(frozen=True)
class WordVectors:
    words: list[str]
    matrix: np.ndarray  # It has a row for each word.

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


def word_vectors(source: str, sentences: Sequence[list[str]], *, width: int = 64, seed: int = 0) -> WordVectors:
    """Return vectors for the words of `sentences`. `source` is `corpus`, a file or a gensim name."""
    if source == CORPUS:
        return _train(sentences, width, seed)
    path = Path(source)
    keyed = _read(path, path.stat().st_mtime_ns) if path.exists() else _download(source)
    words = sorted({word for sentence in sentences for word in sentence} & keyed.key_to_index.keys())
    if not words and any(sentences):
        raise RollcallError(f"{source} has none of the text's words. Use --vectors {CORPUS}.")
    matrix = keyed.vectors[[keyed.key_to_index[word] for word in words]].astype(np.float32)
    if not np.isfinite(matrix).all():
        raise RollcallError(f"{source} holds values that are not numbers. Mend it, or use --vectors {CORPUS}.")
    return WordVectors(words, matrix)


def _train(sentences: Sequence[list[str]], width: int, seed: int) -> WordVectors:
    from gensim.models import Word2Vec

    size = sum(map(len, sentences))
    if not size:
        return WordVectors([], np.zeros((0, width), np.float32))
    model = Word2Vec(
        sentences,
        vector_size=width,
        window=8,
        min_count=3 if size > 100_000 else 1,
        # A small corpus needs more passes to see as many examples.
        epochs=int(np.clip(2_500_000 // size, 3, 40)),
        workers=1,  # More workers would make the result depend on the threads' timing.
        seed=seed,
    )
    # Word2vec's vectors share a large common part, which would make every pair look alike.
    return WordVectors(list(model.wv.index_to_key), model.wv.vectors - model.wv.vectors.mean(axis=0))


@lru_cache(maxsize=1)
def _read(path: Path, modified: int) -> Any:
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_any

    try:
        with open_any(str(path.absolute()), "rb") as file:
            first = file.readline().split()
        has_header = len(first) == 2 and all(part.isdigit() for part in first)
        return KeyedVectors.load_word2vec_format(
            str(path.absolute()), binary=".bin" in path.suffixes, no_header=not has_header
        )
    except (ValueError, EOFError, OSError, TypeError, IndexError) as error:
        raise RollcallError(
            f"{path} is not a whole GloVe or word2vec file ({str(error)[:80]}). Each line needs a word "
            f"and its numbers; a binary file's name must end in .bin. Or use --vectors {CORPUS}."
        ) from error


@lru_cache(maxsize=1)
def _download(name: str) -> Any:
    import logging

    import gensim.downloader
    from gensim.models import KeyedVectors

    remedy = f"Give --vectors a GloVe or word2vec file, or `{CORPUS}`, which needs no download."
    if Path(name).name != name or Path(name).suffix in (".txt", ".vec", ".bin", ".gz"):
        raise RollcallError(f"{name} does not exist. {remedy}")
    logging.getLogger("gensim.downloader").setLevel(logging.CRITICAL)  # It would log a traceback when offline.
    try:
        with contextlib.redirect_stdout(sys.stderr):  # gensim prints its progress to stdout.
            keyed = gensim.downloader.load(name)
    except (ValueError, OSError) as error:
        raise RollcallError(
            f"gensim could not get the word vectors {name!r}: the name is unknown or there is no network. {remedy}"
        ) from error
    if not isinstance(keyed, KeyedVectors):
        raise RollcallError(f"gensim's {name!r} is not a set of word vectors. {remedy}")
    return keyed
