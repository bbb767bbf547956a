"""The benchmarks' pictures, as boolean arrays in which True is on."""
from pathlib import Path

import numpy as np
import skimage.data
from numpy.typing import NDArray
from PIL import Image

Cells = NDArray[np.bool_]


def save(path: Path, cells: Cells) -> Path:
    Image.fromarray(~cells).save(path)
    return path


def load(path: Path) -> Cells:
    Image.MAX_IMAGE_PIXELS = None
    return ~np.asarray(Image.open(path).convert("1"))


def tiled(picture: NDArray[np.generic], side: int) -> NDArray[np.generic]:
    return np.tile(picture, (side // picture.shape[0] + 1, side // picture.shape[1] + 1))[:side, :side]


def rings(side: int, seed: int = 1) -> Cells:
    """Rings of radius 4 to 24, about one for every 4,096 cells."""
    random = np.random.default_rng(seed)
    cells = np.zeros((side, side), bool)
    distance = np.hypot(*np.mgrid[-26:27, -26:27])
    for _ in range(side * side // 4096):
        y, x = random.integers(0, side - 53, 2)
        cells[y:y + 53, x:x + 53] |= np.abs(distance - random.integers(4, 25)) < 1
    return cells


def text(side: int) -> Cells:
    """scikit-image's scan of printed text, repeated."""
    scan = Image.open(Path(skimage.data.data_dir) / "bw_text.png").convert("L")
    return tiled(np.asarray(scan) < 128, side).astype(bool)


def noise(side: int, density: float, seed: int = 2) -> Cells:
    return np.random.default_rng(seed).random((side, side)) < density


def serpentine(side: int) -> Cells:
    """Walls round one corridor, which opens at the top left."""
    cells = np.ones((side, side), bool)
    cells[1:-1:2, 1:-1] = False
    cells[0:-1:4, 1] = False
    cells[2:-1:4, -2] = False
    return cells


def photograph(side: int) -> NDArray[np.float32]:
    """scikit-image's cameraman, repeated, as cell values."""
    return (1 - 2 * tiled(skimage.data.camera(), side).astype(np.float32) / 255).astype(np.float32)
