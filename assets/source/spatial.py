"""Vectors, rotations and animation curves. Angles are degrees; rotations are 3x3 matrices."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Point: TypeAlias = Sequence[float] | Array

X: Array = np.array([1.0, 0.0, 0.0])
Y: Array = np.array([0.0, 1.0, 0.0])
Z: Array = np.array([0.0, 0.0, 1.0])
IDENTITY: Array = np.eye(3)
MIRROR: Array = np.diag([-1.0, 1.0, 1.0])


def vec(*values: float) -> Array:
    return np.array(values, dtype=float)


def length(v: Point) -> float:
    return float(np.linalg.norm(v))


def unit(v: Point) -> Array:
    return np.asarray(v, dtype=float) / length(v)


def across(v: Point, axis: Array) -> Array:
    """The unit vector nearest to `v` that is square to the unit vector `axis`."""
    return unit(np.asarray(v) - axis * np.dot(v, axis))


def sin(degrees: float) -> float:
    return math.sin(math.radians(degrees))


def cos(degrees: float) -> float:
    return math.cos(math.radians(degrees))


def angle_between(a: Array, b: Array) -> float:
    return math.degrees(math.atan2(length(np.cross(a, b)), float(a @ b)))


def turn(axis: Point, degrees: float) -> Array:
    x, y, z = unit(axis)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return IDENTITY + sin(degrees) * cross + (1 - cos(degrees)) * cross @ cross


def euler(angles: Point) -> Array:
    """Rz·Ry·Rx, the order of scene files."""
    return turn(Z, angles[2]) @ turn(Y, angles[1]) @ turn(X, angles[0])


def to_euler(m: Array) -> Array:
    return np.degrees([math.atan2(m[2, 1], m[2, 2]), -math.asin(m[2, 0]), math.atan2(m[1, 0], m[0, 0])])


def attitude(angles: Point) -> Array:
    """(pitch forward, yaw to the left, roll to the right), with the yaw outermost."""
    return turn(Y, angles[1]) @ turn(X, angles[0]) @ turn(Z, angles[2])


def frame(y: Point, z_hint: Point) -> Array:
    """The rotation whose +Y is along `y` and whose +Z is nearest to `z_hint`."""
    along = unit(y)
    z = across(z_hint, along)
    return np.column_stack([np.cross(along, z), along, z])


def arc(a: Array, b: Array, share: float = 1.0) -> Array:
    """A share of the shortest rotation from direction `a` to direction `b`."""
    axis = np.cross(a, b)
    return turn(axis, angle_between(a, b) * share) if length(axis) > 1e-12 else IDENTITY


def quaternion(m: Array) -> Array:
    """(x, y, z, w) with w >= 0."""
    trace = np.trace(m)
    outer = np.empty((4, 4))
    outer[:3, :3] = m + m.T + (1 - trace) * IDENTITY
    outer[3, :3] = outer[:3, 3] = m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1]
    outer[3, 3] = 1 + trace
    q = unit(outer[np.argmax(np.diag(outer))])
    return -q if q[3] < 0 else q


def smoothstep(low: float, high: float, t: float) -> float:
    s = min(max((t - low) / (high - low), 0.0), 1.0)
    return s * s * (3 - 2 * s)


def hermite(a: Any, slope_a: Any, b: Any, slope_b: Any, s: float) -> Any:  # noqa: ANN401
    """The cubic from `a` to `b` over s = 0..1, for numbers and arrays alike."""
    return a + (b - a) * s * s * (3 - 2 * s) + slope_a * s * (1 - s) ** 2 - slope_b * s * s * (1 - s)


def curve(keys: Mapping[Any, float | Point], t: float) -> Array:
    """A monotone cubic through `keys`: it eases at both ends and at extremes, and equal keys hold still."""
    times = sorted(keys)
    values = np.array([keys[time] for time in times], dtype=float)
    if t <= times[0] or t >= times[-1]:
        return values[0 if t <= times[0] else -1]

    def slope(i: int) -> Array:
        if i in (0, len(times) - 1):
            return np.zeros_like(values[0])
        before = (values[i] - values[i - 1]) / (times[i] - times[i - 1])
        after = (values[i + 1] - values[i]) / (times[i + 1] - times[i])
        monotone = before * after > 0
        return np.where(monotone, 2 * before * after / np.where(monotone, before + after, 1), 0)

    i = int(np.searchsorted(times, t, side="right")) - 1
    span = times[i + 1] - times[i]
    return hermite(values[i], slope(i) * span, values[i + 1], slope(i + 1) * span, (t - times[i]) / span)


def scalar(keys: Mapping[Any, float], t: float) -> float:
    return float(curve(keys, t))
