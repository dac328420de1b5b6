"""Finds the regular lines drawn on a picture, from the spectrum of its edges."""

lazy import numpy as np
lazy from numpy.typing import NDArray
lazy from PIL import Image, ImageChops

from fracas.board import MAX_SIDE
from fracas.files.maps.pictures import GridLines

_MIN_SQUARE_PIXELS = 12
_MIN_SQUARE_COUNT = 6  # along each axis
#: A grid's edges repeat at its own frequency, and at this many multiples of it.
_HARMONICS = 4
#: The ratio to the local median strength that a frequency needs to count as a grid.
_MIN_SIGNAL_RATIO = 3
_FFT_SAMPLES, _FFT_BANDS = 2**18, 32
#: Clips edge strength, so that a few walls do not outweigh many faint lines.
_MAX_EDGE_STRENGTH = 24
#: Every nth line is a grid of its own if it is this many times stronger than those between.
_MIN_EMPHASIS = 1.3

#: The mean edge strength of each column, or of each row.
type EdgeProfile = NDArray[np.float64]


def compute_edge_profiles(image: Image.Image) -> list[EdgeProfile]:
    """Return how much each column differs from the previous one, and likewise each row."""
    gray = Image.new("L", image.size, 128)
    gray.paste(image.convert("L"), mask=image if image.mode == "RGBA" else None)
    differences = (
        ImageChops.difference(gray, ImageChops.offset(gray, *step)).point(
            lambda strength: min(strength, _MAX_EDGE_STRENGTH)
        )
        for step in ((1, 0), (0, 1))
    )
    return [np.asarray(difference).mean(axis) for axis, difference in enumerate(differences)]


def detect_grids(profiles: list[EdgeProfile]) -> list[GridLines]:
    """Return the finest regular lines, then each coarser grid that emphasizes some of them.

    Floor tiles are often a half, a third or a quarter of a square.
    """
    if not (period := _detect_period(profiles)):
        return []
    grids = [GridLines(period, *(_detect_offset(profile, period) for profile in profiles))]
    for multiple in (2, 3, 2):
        square, *offsets = grids[-1]
        emphasized = [
            _detect_emphasized_offset(profile, square, offset, multiple)
            for profile, offset in zip(profiles, offsets, strict=True)
        ]
        if None not in emphasized:
            grids.append(GridLines(square * multiple, *(n or 0 for n in emphasized)))
    return grids


def measure_blank_margin(profiles: list[EdgeProfile]) -> float:
    """Return the median width, in pixels, of the four borders that hold no edge."""
    borders = [np.argmax(side > 0.05) for profile in profiles for side in (profile, profile[::-1])]
    return float(np.median(borders))


def _detect_period(profiles: list[EdgeProfile]) -> float | None:
    lengths = [len(profile) for profile in profiles]
    minimum = max(_MIN_SQUARE_PIXELS, max(lengths) / MAX_SIDE)
    maximum = min(lengths) / _MIN_SQUARE_COUNT
    if maximum <= minimum + 1:
        return None
    # Planks and stripes repeat along one axis only, so the weaker axis decides.
    spectrum = np.minimum(*map(_compute_spectrum, profiles))
    frequencies = np.arange(int(_FFT_SAMPLES / maximum), int(_FFT_SAMPLES / minimum))
    # A product is high only where every harmonic is, so half the true frequency scores low.
    harmonics = [spectrum[frequencies * n] for n in range(1, _HARMONICS + 1)]
    scores = np.prod(harmonics, axis=0) ** (1 / _HARMONICS)
    if scores.max() < _MIN_SIGNAL_RATIO:
        return None
    # Twice the true frequency may score as well as it does, so the lowest good one is taken.
    first_index = int(np.argmax(scores > 0.7 * scores.max()))
    best_index = first_index + int(
        scores[first_index : first_index + 1 + frequencies[first_index] // 20].argmax()
    )
    return _FFT_SAMPLES / int(frequencies[best_index])


def _compute_spectrum(profile: EdgeProfile) -> NDArray[np.float64]:
    """Return each frequency's strength, as a ratio to the median of its band."""
    strengths = np.abs(np.fft.rfft(profile - profile.mean(), _FFT_SAMPLES))[:-1]
    medians = np.median(strengths.reshape(_FFT_BANDS, -1), axis=1)
    return strengths / (np.repeat(medians, len(strengths) // _FFT_BANDS) + 1e-6)


def _detect_offset(profile: EdgeProfile, period: float) -> float:
    angles = np.arange(len(profile)) * 2j * np.pi / period
    offsets = np.arange(0, period, 0.25)
    strengths = sum(
        (
            ((profile - profile.mean()) * np.exp(n * angles)).sum()
            * np.exp(-2j * np.pi * n * offsets / period)
        ).real
        for n in range(1, _HARMONICS + 1)
    )
    return float(offsets[np.argmax(strengths)])


def _detect_emphasized_offset(
    profile: EdgeProfile, period: float, offset: float, multiple: int
) -> float | None:
    """Return the offset of every `multiple`th line, if those are stronger than the others."""
    positions = np.arange(offset, len(profile), period).round().astype(int)
    if len(positions) < multiple * _MIN_SQUARE_COUNT:
        return None
    radius = max(2, int(period / 12))
    line_profile = np.convolve(profile - np.median(profile), np.ones(2 * radius + 1), "same")
    strengths = line_profile[positions.clip(max=len(profile) - 1)]
    # Medians ignore the few lines that a wall lies on.
    medians = np.array([np.median(strengths[phase::multiple]) for phase in range(multiple)])
    second, strongest = np.sort(medians)[-2:]
    if strongest <= _MIN_EMPHASIS * max(second, 0):
        return None
    return offset + period * int(medians.argmax())
