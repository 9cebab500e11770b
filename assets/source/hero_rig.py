"""The hero's skeleton, hand sockets and finger poses.

Limb bones run along their +Y and fold towards their +Z. In the left hand's frame +Z is the palm and -X the thumb.
"""

import numpy as np

from rig import Skeleton
from spatial import Array, X, Y, Z, arc, cos, euler, frame, length, sin, to_euler, turn, unit, vec

SHOULDER = vec(0.168, 1.245, -0.005)
UPPER_ARM, FOREARM = 0.255, 0.235
ARM_AXES = frame((sin(48), -cos(48), 0), Z)
WRIST = SHOULDER + ARM_AXES[:, 1] * (UPPER_ARM + FOREARM)
HAND_AXES = ARM_AXES @ turn(Y, 90)

HIP, KNEE, ANKLE = vec(0.092, 0.83, 0), vec(0.092, 0.47, 0.012), vec(0.092, 0.115, 0)
BALL, HEEL = vec(0.092, 0.028, 0.125), vec(0.092, 0, -0.082)

# Knuckle, direction and bone lengths of each digit in the left hand's frame.
DIGITS: dict[str, tuple[Array, Array, tuple[float, float, float]]] = {
    "thumb": (vec(-0.026, 0.022, 0.008), unit((-0.74, 0.56, 0.38)), (0.044, 0.033, 0.029)),
    "index": (vec(-0.036, 0.098, 0), unit((-0.09, 1, 0)), (0.042, 0.030, 0.027)),
    "middle": (vec(-0.012, 0.100, 0), unit((-0.02, 1, 0)), (0.045, 0.033, 0.028)),
    "ring": (vec(0.012, 0.096, 0), unit((0.05, 1, 0)), (0.042, 0.031, 0.027)),
    "pinky": (vec(0.035, 0.088, 0), unit((0.13, 1, 0)), (0.035, 0.026, 0.024)),
}
FINGERS = ("index", "middle", "ring", "pinky")
FINGER_RADIUS = 0.0108
HANDLE_RADIUS = 0.016

# The left hand's socket. A handle lies diagonally across a palm, so it leans towards the fingers.
SOCKET_ORIGIN = vec(0, 0.081, 0.031)
SOCKET_ANGLES = vec(0, 0, 78)
SOCKET_AXES = euler(SOCKET_ANGLES)

# Where along the bat each fist sits.
RIGHT_GRIP, LEFT_GRIP = 0.185, 0.078

# Euler angles of the left hand's 15 bones, keyed by name without the side.
HandShape = dict[str, Array]


def digit_axes(digit: str) -> Array:
    return frame(DIGITS[digit][1], (0.5, 0.6, 0.6) if digit == "thumb" else Z)


def _skeleton() -> Skeleton:
    rig = Skeleton()
    rig.add("root", None, (0, 0, 0))
    rig.add("hips", "root", (0, 0.88, 0))
    rig.add("spine", "hips", (0, 0.97, 0))
    rig.add("chest", "spine", (0, 1.10, 0))
    rig.add("neck", "chest", (0, 1.31, -0.01))
    rig.add("head", "neck", (0, 1.40, -0.005))
    collar = vec(0.04, 1.265, -0.005)
    rig.add("shoulder.L", "chest", collar, frame(SHOULDER - collar, Z))
    rig.add("upper_arm.L", "shoulder.L", SHOULDER, ARM_AXES)
    rig.add("forearm.L", "upper_arm.L", SHOULDER + ARM_AXES[:, 1] * UPPER_ARM, ARM_AXES)
    rig.add("hand.L", "forearm.L", WRIST, HAND_AXES)
    for digit, (knuckle, direction, lengths) in DIGITS.items():
        parent = "hand.L"
        for i in range(3):
            name = f"{digit}_{i + 1}.L"
            origin = knuckle + direction * sum(lengths[:i])
            rig.add(name, parent, WRIST + HAND_AXES @ origin, HAND_AXES @ digit_axes(digit))
            parent = name
    rig.add("thigh.L", "hips", HIP, frame(KNEE - HIP, -Z))
    rig.add("shin.L", "thigh.L", KNEE, frame(ANKLE - KNEE, -Z))
    rig.add("foot.L", "shin.L", ANKLE, frame(BALL - ANKLE, Y))
    rig.add("toe.L", "foot.L", BALL, frame(Z, Y))
    rig.add_right_side()
    return rig


def _thumb(*directions: tuple[float, float, float]) -> HandShape:
    """Points the thumb's three bones along directions in the hand's frame."""
    axes = digit_axes("thumb")
    shape = {}
    for i, direction in enumerate(directions):
        bend = arc(Y, axes.T @ unit(direction))
        shape[f"thumb_{i + 1}"] = to_euler(bend).round(1)
        axes = axes @ bend
    return shape


def _curled(finger: str, *curls: float) -> HandShape:
    """Curls a finger and draws it in to its neighbours."""
    splay = float(np.degrees(np.arcsin(DIGITS[finger][1][0])))
    return {f"{finger}_{i + 1}": vec(curl, 0, round(splay, 1) if i == 0 else 0) for i, curl in enumerate(curls)}


def _wrapped(finger: str) -> HandShape:
    """Curls each joint in turn until its bone touches the handle."""
    joint, _, lengths = DIGITS[finger]
    curls: list[float] = []
    for size in lengths:
        for curl in range(100):
            bone = turn(X, sum(curls) + curl) @ Y * size
            offsets = [joint + bone * t - SOCKET_ORIGIN for t in (0.4, 0.6, 0.8, 1.0)]
            if min(length(np.cross(o, SOCKET_AXES[:, 1])) for o in offsets) < HANDLE_RADIUS + FINGER_RADIUS - 0.002:
                break
        curls.append(curl)
        joint = joint + bone
    return _curled(finger, *curls)


SKELETON = _skeleton()

GRIP = _thumb((-0.48, 0.46, 0.75), (-0.15, 0.64, 0.75), (0.5, 0.86, 0.08))
FIST = _thumb((-0.46, 0.58, 0.68), (0.25, 0.72, 0.64), (0.9, 0.42, 0.1))
RELAXED = _thumb((-0.56, 0.68, 0.48), (-0.25, 0.88, 0.4), (0.0, 0.92, 0.38))
for _i, _finger in enumerate(FINGERS):
    GRIP |= _wrapped(_finger)
    FIST |= _curled(_finger, 78, 92, 58)
    RELAXED |= _curled(_finger, 12 + 6 * _i, 22 + 6 * _i, 16)
