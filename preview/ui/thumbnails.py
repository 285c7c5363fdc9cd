"""Small pictures for panels."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap

from builder_api.core.arrays import Array


def image_of(pixels: Array) -> QImage:
    """From (height, width, 4) uint8 with straight alpha."""
    rows = np.ascontiguousarray(pixels)
    return QImage(rows.data, rows.shape[1], rows.shape[0], QImage.Format.Format_RGBA8888).copy()


def fitted(image: QImage, side: int, ratio: float) -> QPixmap:
    """Within a square, at the screen's own resolution. Pixel art keeps its sharp edges."""
    pixels, how = round(side * ratio), Qt.TransformationMode
    is_pixel_art = max(image.width(), image.height()) <= min(32, pixels // 2)
    mode = how.FastTransformation if is_pixel_art else how.SmoothTransformation
    pixmap = QPixmap.fromImage(image.scaled(pixels, pixels, Qt.AspectRatioMode.KeepAspectRatio, mode))
    pixmap.setDevicePixelRatio(ratio)
    return pixmap
