"""A pair of first-person arms, and a carbine that has bones and clips of its own."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from armoury import BRASS, IRON, POLYMER, SIGNAL, STEEL, sweep
from glb import write_skinned
from hero_hand import hand
from hero_palette import CREAM, RED
from hero_rig import (
    ARM_AXES,
    FINGERS,
    FOREARM,
    GRIP,
    RELAXED,
    SHOULDER,
    SOCKET_ANGLES,
    SOCKET_AXES,
    SOCKET_ORIGIN,
    UPPER_ARM,
)
from hero_rig import SKELETON as HERO
from mesh import Mesh, join, ramp
from rig import Clip, Pose, Skeleton
from shapes import box, lathe
from spatial import MIRROR, Array, Point, X, Y, Z, attitude, cos, curve, euler, frame, scalar, sin, turn, vec

EYE = vec(0, 1.45, 0)
# The carbine is modelled along +X, as the armoury's guns are, and then turned to +Z.
AHEAD = turn(Y, -90)
SIGHT_HEIGHT, REAR_SIGHT, FRONT_SIGHT = 0.108, 0.0, 0.39

# Where each hand takes the carbine, and the axes of its socket there.
HANDLE, IN_THE_FIST = vec(0, -0.04, -0.012), vec(-16, -90, 0)
FORE_END, FORE_END_TURN = vec(0.002, 0.03, 0.25), vec(88, 22, 0)
MAGAZINE, MAGAZINE_TURN = vec(0, -0.075, 0.124), vec(-8, 0, 0)
BOLT, BOLT_TURN = vec(0.055, 0.012, 0.14), vec(10, 0, -25)
# Where the carbine's origin and each shoulder are at the hip.
HIP = vec(-0.14, 1.27, 0.37)
SHOULDERS = {"L": vec(0.12, 1.1, 0.17), "R": vec(-0.25, 1.14, -0.04)}

FRAMES = {"idle": 60, "fire": 9, "reload": 66}
MAGAZINE_FRAMES = (14, 44)


def _carbine_rig() -> Skeleton:
    rig = Skeleton()
    rig.add("body", None, (0, 0, 0))
    rig.add("bolt", "body", (0, 0.048, 0.14))
    rig.add("trigger", "body", (0, 0.002, 0.04))
    rig.add("magazine", "body", (0, 0, 0.116))
    return rig


def _arms_rig() -> Skeleton:
    rig = Skeleton()
    rig.add("root", None, (0, 0, 0))
    rig.add("camera", "root", EYE)
    for name, bone in HERO.bones.items():
        if name.startswith("upper_arm") or (bone.parent in rig.bones and bone.parent != "root"):
            rig.add(name, "root" if name.startswith("upper_arm") else bone.parent, bone.origin, bone.axes)
    return rig


CARBINE, ARMS = _carbine_rig(), _arms_rig()


def carbine() -> Mesh:
    guard = [(0.074, 0.005), (0.074, -0.024), (0.062, -0.034), (0.01, -0.034)]
    body = join(
        sweep([(0.003, 0.012, 0.021, 0.014), (-0.028, -0.095, 0.023, 0.015)], POLYMER, 3),
        sweep([(x, y, 0.003, 0.006) for x, y in guard], POLYMER, 4),
        sweep([(-0.05, 0.032, 0.034, 0.019), (0.18, 0.032, 0.034, 0.019)], IRON, 5),
        sweep([(0.18, 0.038, 0.025, 0.021), (0.36, 0.04, 0.022, 0.019)], SIGNAL, 3),
        sweep([(0.35, 0.044, 0.009, 0.009), (0.48, 0.044, 0.009, 0.009)], POLYMER),
        sweep([(0.46, 0.044, 0.013, 0.013), (0.5, 0.044, 0.013, 0.013)], IRON),
        sweep([(-0.04, 0.04, 0.02, 0.015), (-0.11, 0.035, 0.024, 0.016), (-0.25, 0.01, 0.055, 0.017)], SIGNAL, 4),
        *(box((0.02 * rib, 0.068, 0), (0.012, 0.008, 0.018), POLYMER) for rib in range(1, 9)),
        # The rear sight is a notch between two ears, and the front one a post with a bright tip.
        box((REAR_SIGHT, 0.083, 0), (0.008, 0.038, 0.024), IRON),
        *(box((REAR_SIGHT, SIGHT_HEIGHT - 0.003, z), (0.008, 0.006, 0.008), STEEL) for z in (-0.008, 0.008)),
        box((FRONT_SIGHT, 0.069, 0), (0.014, 0.038, 0.012), IRON),
        box((FRONT_SIGHT, SIGHT_HEIGHT - 0.01, 0), (0.005, 0.02, 0.005), RED),
    )
    bolt = join(
        box((0.11, 0.048, -0.016), (0.09, 0.012, 0.008), STEEL), box((0.14, 0.048, -0.03), (0.012, 0.01, 0.03), STEEL)
    )
    trigger = sweep([(0.04, 0.004, 0.003, 0.003), (0.038, -0.012, 0.003, 0.003), (0.045, -0.024, 0.002, 0.003)], STEEL)
    magazine = join(
        sweep([(0.115, 0.01, 0.03, 0.012), (0.12, -0.06, 0.03, 0.012), (0.145, -0.15, 0.03, 0.012)], POLYMER, 5),
        sweep([(0.09, 0.014, 0.005, 0.005), (0.125, 0.014, 0.005, 0.005), (0.142, 0.014, 0.001, 0.001)], BRASS),
    )
    parts = {"body": body, "bolt": bolt, "trigger": trigger, "magazine": magazine}
    return join(*(mesh.bound(bone) for bone, mesh in parts.items())).placed((0, 0, 0), AHEAD)


def arms() -> Mesh:
    end = UPPER_ARM + FOREARM
    rows = [(-0.03, 0.04), (0.05, 0.055), (0.2, 0.05), (UPPER_ARM, 0.048), (0.31, 0.048), (end - 0.07, 0.039)]
    rows += [(end - 0.065, 0.034), (end - 0.03, 0.032)]
    sleeve = lathe(rows, [RED] * 5 + [CREAM] * 2)
    skinned = sleeve.bound(lambda point: ramp(point[1], (0.2, "upper_arm.L"), (0.31, "forearm.L")))
    return (skinned.placed(SHOULDER, ARM_AXES) + hand()).symmetric()


def _hold(pose: Pose, side: str, point: Array, axes: Array, closed: float) -> None:
    """Puts a hand's socket on a frame. Its fingers are `closed` from 0 to 1."""
    flip = MIRROR if side == "R" else np.eye(3)
    hand_axes = axes @ (flip @ SOCKET_AXES @ flip).T
    pose.place(f"upper_arm.{side}", SHOULDERS[side])
    wrist = point - hand_axes @ flip @ SOCKET_ORIGIN
    pose.reach(f"upper_arm.{side}", f"forearm.{side}", f"hand.{side}", wrist, flip @ vec(0.6, -1, -0.2))
    pose.orient(f"hand.{side}", hand_axes)
    for bone, angles in GRIP.items():
        is_on_trigger = side == "R" and bone.startswith(FINGERS[0])
        share = 0.4 if is_on_trigger else closed
        pose.bend(f"{bone}.{side}", flip @ euler(RELAXED[bone] + (angles - RELAXED[bone]) * share) @ flip)


def _left_axes(angles: Point) -> Array:
    """At zero the left hand is upright, with its palm to the right. It tips forward, then rolls its palm up."""
    pitch, yaw, roll = angles
    return turn(Y, yaw) @ turn(Z, roll - pitch) @ turn(X, pitch) @ frame(Y, -X)


def _armed(
    shift: Point, angles: Point, left: Point = FORE_END, turned: Point = FORE_END_TURN, closed: float = 0.45
) -> Pose:
    """Both hands, where the carbine is moved and turned from the hip. The left one's place is on the carbine."""
    pose = Pose(ARMS)
    origin, axes = HIP + shift, attitude(angles)
    _hold(pose, "R", origin + axes @ HANDLE, axes @ euler(IN_THE_FIST).T, 1.0)
    _hold(pose, "L", origin + axes @ np.asarray(left), axes @ _left_axes(turned), closed)
    return pose


def idle(at: int) -> Pose:
    phase = 360 * at / FRAMES["idle"]
    return _armed((0.001 * sin(phase), 0.0015 * (cos(phase) - 1), 0), (0.2 * sin(phase), 0, 0))


def fire(at: int) -> Pose:
    kick = scalar({0: 0, 1: 1, 3: 0.55, 9: 0}, at)
    return _armed((0, 0.003 * kick, -0.018 * kick), (-2.2 * kick, 0.3 * kick, 0))


def reload(at: int) -> Pose:
    first, last = MAGAZINE_FRAMES
    raised = scalar({0: 0, 12: 1, 56: 1, 66: 0}, at)
    bump = scalar({last - 3: 0, last - 1: 1, last + 4: 0}, at)
    below, pouch = MAGAZINE + vec(0, -0.08, 0), MAGAZINE + vec(0.02, -0.3, -0.14)
    places = {0: FORE_END, 7: vec(0.05, -0.04, 0.19), first - 1: MAGAZINE, first + 1: MAGAZINE, 19: below, 26: pouch}
    places |= {30: pouch, 38: below, last - 2: MAGAZINE, last: MAGAZINE, 47: vec(0.06, -0.02, 0.15), 50: BOLT, 51: BOLT}
    places |= {55: BOLT - 0.07 * Z, 59: vec(0.06, 0.0, 0.16), 66: FORE_END}
    turns = {0: FORE_END_TURN, first - 1: MAGAZINE_TURN, last: MAGAZINE_TURN, 50: BOLT_TURN, 56: BOLT_TURN}
    turns[66] = FORE_END_TURN
    closed = {0: 0.45, 6: 0.1, first: 0.75, last: 0.75, 47: 0.2, 51: 0.9, 55: 0.9, 59: 0.2, 66: 0.45}
    shift = vec(0.05, 0.13, 0.05) * raised + Y * 0.008 * bump
    return _armed(shift, vec(-14, 16, 28) * raised, curve(places, at), curve(turns, at), scalar(closed, at))


def _cycled(back: dict[int, float], pulled: dict[int, float]) -> Callable[[int], Pose]:
    """The carbine's own motion, from how far back its bolt and its trigger are at some frames."""

    def pose_at(at: int) -> Pose:
        pose = Pose(CARBINE)
        pose.place("bolt", CARBINE["bolt"].origin - 0.07 * Z * scalar(back, at))
        pose.bend("trigger", turn(X, 22 * scalar(pulled, at)))
        return pose

    return pose_at


def _clip(name: str, pose_at: Callable[[int], Pose]) -> Clip:
    return Clip(name, [pose_at(at) for at in range(FRAMES[name] + 1)])


def _listed(values: Point) -> str:
    return str([round(float(value), 4) + 0.0 for value in values])


def scene() -> str:
    return f"""format = 1
model = "arms.glb"

[first_person]
fov = 60.0

[sockets.right_hand]
bone = "hand.R"
translation = {_listed(MIRROR @ SOCKET_ORIGIN)}
rotation = {_listed(-SOCKET_ANGLES)}

# The carbine plays its own `fire` and `reload`, since the arms have clips of those names.
[props.carbine]
model = "carbine.glb"
kind = "rifle"
socket = "right_hand"
pivot = {_listed(HANDLE)}
rotation = {_listed(IN_THE_FIST)}
sights = {{ clip = "idle", relief = 0.2, fov = 45.0, clips = ["idle", "fire"] }}
grabs = [{{ clip = "reload", frames = {list(MAGAZINE_FRAMES)}, part = "magazine" }}]

[props.carbine.points]
sight_rear = {{ translation = {_listed((0, SIGHT_HEIGHT, REAR_SIGHT))} }}
sight_front = {{ translation = {_listed((0, SIGHT_HEIGHT, FRONT_SIGHT))} }}
muzzle = {{ translation = [0.0, 0.044, 0.5] }}
stock = {{ translation = [0.0, 0.01, -0.25] }}
ejector = {{ translation = [-0.02, 0.048, 0.11], bone = "bolt" }}
"""


def build(out: Path) -> None:
    of_arms = [_clip("idle", idle), _clip("fire", fire), _clip("reload", reload)]
    write_skinned(out / "arms.glb", ARMS, {"arms": arms()}, of_arms)
    of_carbine = [
        _clip("fire", _cycled({0: 0, 1: 1, 4: 0}, {0: 0, 1: 1, 4: 1, 7: 0})),
        _clip("reload", _cycled({51: 0, 55: 1, 57: 0}, {0: 0})),
    ]
    write_skinned(out / "carbine.glb", CARBINE, {"carbine": carbine()}, of_carbine)
    (out / "shooter.rig.toml").write_text(scene())
