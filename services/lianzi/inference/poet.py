"""The trained model with everything that belongs to it."""

from functools import cached_property
from hashlib import sha256
from importlib import metadata
from pathlib import Path

import lianzi
from lianzi.inference.known_lines import KnownLines
from lianzi.inference.network import Network
from lianzi.inference.phrases import Phrases
from lianzi.inference.sounds import Sounds
from lianzi.inference.usage import Usage
from lianzi.inference.vocabulary import Vocabulary
from lianzi.prosody.books import RhymeBook

_PACKAGE = Path(lianzi.__file__).parent
_IN_WHEEL = _PACKAGE / "models/poet"
_IN_CHECKOUT = _PACKAGE.parents[1] / "model_repository/poet/1"


class Poet:
    """Safe to share between threads."""

    def __init__(self, directory: Path, threads: int | None) -> None:
        self._directory = directory
        self.vocabulary = Vocabulary.load(directory / "vocabulary.txt")
        self.usage = Usage(directory / "usage.json", self.vocabulary)
        self.known_lines = KnownLines.load(directory / "lines.bloom")
        self.phrases = Phrases.load(directory / "phrases.npy")
        self.network = Network(directory / "poet.onnx", threads)
        self._sounds: dict[str, Sounds] = {}

    @classmethod
    def load(cls, directory: Path | None = None, threads: int | None = None) -> "Poet":
        return cls(directory or (_IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT), threads)

    @cached_property
    def version(self) -> str:
        """Changes with the model's files, and with the release that reads them."""
        digest = sha256(metadata.version("lianzi").encode())
        for path in sorted(self._directory.glob("*.*")):
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def sounds(self, book: RhymeBook) -> Sounds:
        if book.name not in self._sounds:
            self._sounds[book.name] = Sounds(book, self.vocabulary, self.usage.variants)
        return self._sounds[book.name]
