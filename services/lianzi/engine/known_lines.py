"""The training corpus's lines, as a Bloom filter: it misses none, and errs on 1 other in 100."""

import struct
from collections.abc import Collection
from hashlib import blake2b
from pathlib import Path

from lianzi.engine.vocabulary import ONE_SPELLING

SHORTEST = 4
"""Shorter lines, which only ci have, are common phrases and nobody's own."""
_BYTES_PER_LINE = 1.25
_HASHES = struct.Struct("<6I")
_RESPELLED = frozenset(map(chr, ONE_SPELLING))


class KnownLines:
    def __init__(self, bits: bytes | bytearray) -> None:
        self._bits = bits

    @classmethod
    def build(cls, lines: Collection[str]) -> "KnownLines":
        bits = bytearray(int(len(lines) * _BYTES_PER_LINE) + 1024)
        for line in lines:
            for value in _hashes(line):
                bits[(value >> 3) % len(bits)] |= 1 << (value & 7)
        return cls(bits)

    @classmethod
    def load(cls, path: Path) -> "KnownLines":
        return cls(path.read_bytes())

    def save(self, path: Path) -> None:
        path.write_bytes(self._bits)

    def __contains__(self, line: str) -> bool:
        if len(line) < SHORTEST:
            return False
        bits, size = self._bits, len(self._bits)
        for value in _hashes(line):  # noqa: SIM110  A generator would double the time.
            if not bits[(value >> 3) % size] >> (value & 7) & 1:
                return False
        return True


def _hashes(line: str) -> tuple[int, ...]:
    # Few lines have anything to translate, and looking is far quicker.
    key = (line if _RESPELLED.isdisjoint(line) else line.translate(ONE_SPELLING)).encode()
    return _HASHES.unpack(blake2b(key, digest_size=_HASHES.size).digest())
