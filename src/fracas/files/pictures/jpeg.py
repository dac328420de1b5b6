"""Pillow's JPEG reader, without the step that rejects a file for an invalid EXIF resolution."""

from typing import override

from PIL.JpegImagePlugin import JpegImageFile


class JpegReader(JpegImageFile):
    @override
    def _read_dpi_from_exif(self) -> None:
        """Fracas does not use the print resolution."""
