"""Smooth noise, from which paper, mist and worn stone are made."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.float32]


def noise(rng: np.random.Generator, size: tuple[int, int], grain: tuple[float, float]) -> Field:
    """Values from about 0 to 1, in blots of about `grain` pixels across and down."""
    shape = (int(size[1] / grain[1]) + 2, int(size[0] / grain[0]) + 2)
    coarse = Image.fromarray(rng.random(shape, dtype=np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))


def as_mask(opacity: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray((np.clip(opacity, 0, 1) * 255).astype(np.uint8))
