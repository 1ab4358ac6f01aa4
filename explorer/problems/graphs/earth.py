"""Places on the Earth, as rows of longitude and latitude in degrees."""

import re
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from explorer.errors import InputError, shorten

_EARTH_RADIUS = 6_371_009.0  # metres
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_ALWAYS_NEAR = 1000.0  # metres
_SAMPLE = 10_000  # places

Places = NDArray[np.float64]


def haversine(places: Places, others: Places) -> NDArray[np.float64]:
    """Metres along the surface of a sphere, to one other place or to one for each."""
    (lon, lat), (other_lon, other_lat) = np.radians(places).T, np.radians(others).T
    chord = np.sin((lat - other_lat) / 2) ** 2 + np.cos(lat) * np.cos(other_lat) * np.sin((lon - other_lon) / 2) ** 2
    return 2 * _EARTH_RADIUS * np.arcsin(np.sqrt(chord.clip(0, 1)))


def is_one_place(given: object) -> bool:
    return isinstance(given, list | tuple | np.ndarray) and len(given) > 0 and isinstance(given[0], Real)


def _nearest_to(places: Places, place: Places) -> tuple[int, float]:
    """Only those are measured whose latitude alone does not put them further off than the best of a sample."""
    bound = haversine(places[:: len(places) // _SAMPLE + 1], place).min()
    (near,) = np.nonzero(abs(places[:, 1] - place[1]) <= np.degrees((bound + 1) / _EARTH_RADIUS))
    metres = haversine(places[near], place)
    return int(near[metres.argmin()]), float(metres.min())


def nearest(places: Places, given: object, what: str) -> tuple[int, float]:
    """Which of the places is nearest to `lon,lat`, and how far away. One that is off the map is refused."""
    text = ",".join(map(str, given)) if isinstance(given, list | tuple | np.ndarray) else str(given)
    match = re.fullmatch(rf"[\s(\[]*({_NUMBER})(?:\s*,\s*|\s+)({_NUMBER})[\s)\]]*", text[:200])
    if not match or abs(float(match[1])) > 360 or abs(float(match[2])) > 90:
        raise InputError(f'{what} "{shorten(text)}" is not a place; write it as lon,lat in degrees, longitude first')
    found, least = _nearest_to(places, np.array(match.groups(), float))
    if least > _ALWAYS_NEAR and least > haversine(places, places[found]).max():
        lon, lat = places[found].tolist()
        raise InputError(
            f"{what} {shorten(text)} is {least / 1000:,.0f} km from the nearest road, at {lon},{lat}, and so off the "
            "map; write it as lon,lat, longitude first"
        )
    return found, least


def flattened(places: Places) -> Places:
    """For a drawing: east and north to one scale at the middle latitude, with no seam at 180°."""
    lon, lat = places.T
    east = (lon - lon[0] + 180) % 360 - 180
    return np.column_stack([east * np.cos(np.radians((lat.min() + lat.max()) / 2)), lat])
