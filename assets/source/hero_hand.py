"""The hero's left hand in a fingerless glove: one subdivided cage with a loop at and beside every joint."""

from hero_palette import NAVY, SKIN
from hero_rig import DIGITS, FINGER_RADIUS, FINGERS, HAND_AXES, WRIST, digit_axes
from mesh import Mesh, Weights, mix
from spatial import Array, vec

HAND: Weights = {"hand.L": 1}

# y, half-width and half-thickness of the palm's loops, and the share of the forearm in them.
PALM = (
    (-0.045, 0.029, 0.026, 1.0),
    (-0.008, 0.029, 0.024, 0.6),
    (0.016, 0.040, 0.023, 0.05),
    (0.056, 0.050, 0.020, 0.0),
    (0.078, 0.051, 0.017, 0.0),
)
THUMB_ROW = 2


def _digit(mesh: Mesh, digit: str, base: list[int]) -> None:
    """Extrudes a digit from a four-sided opening in the palm."""
    knuckle, _, (a, b, c) = DIGITS[digit]
    axes = digit_axes(digit)
    first, second, third = ({f"{digit}_{i}.L": 1.0} for i in (1, 2, 3))
    loops = [
        (a * 0.45, 1.1, first),
        (a - 0.008, 1.05, mix(first, second, 0.15)),
        (a + 0.007, 1.05, mix(first, second, 0.85)),
        (a + b - 0.006, 1.0, mix(second, third, 0.2)),
        (a + b + 0.006, 1.0, mix(second, third, 0.85)),
        (a + b + c + 0.002, 0.92, third),
    ]
    radius = FINGER_RADIUS * {"thumb": 1.36, "pinky": 1.08}.get(digit, 1.16)
    if digit == "thumb":
        loops = loops[1:]

    def square(y: float, half: float) -> list[Array]:
        return [knuckle + axes @ vec(x * half, y, z * half) for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))]

    start = square(loops[0][0], radius)
    windings = [order[i:] + order[:i] for order in (base, base[::-1]) for i in range(4)]
    previous = min(
        windings, key=lambda w: sum(((mesh.points[i] - p) ** 2).sum() for i, p in zip(w, start, strict=True))
    )
    for i, (y, scale, weights) in enumerate(loops):
        loop = mesh.ring(square(y, radius * scale), weights)
        mesh.bridge(previous, loop, SKIN if i else NAVY)
        previous = loop
    mesh.face(previous, SKIN)


def hand() -> Mesh:
    mesh = Mesh()
    # Each loop crosses the back of the hand from the thumb's side and returns over the palm.
    columns = [(x, -1) for x in (-1, -0.5, 0, 0.5, 1)] + [(x, 1) for x in (1, 0.5, 0, -0.5, -1)]
    loops = [
        mesh.ring(
            [vec(x * width, y, z * depth * (1 - 0.3 * x * x)) for x, z in columns], mix(HAND, {"forearm.L": 1}, arm)
        )
        for y, width, depth, arm in PALM
    ]
    knuckles = []
    for x, z in columns:
        column = round(2 * x + 2)
        beside = FINGERS[max(column - 1, 0) : column + 1]
        y = sum(DIGITS[finger][0][1] for finger in beside) / len(beside) + 0.005
        fingers = {f"{finger}_1.L": 1 / len(beside) for finger in beside}
        knuckles += mesh.ring([vec(x * 0.05, y, z * 0.015)], mix(HAND, fingers, 0.5))
    loops.append(knuckles)
    for row, (a, b) in enumerate(zip(loops, loops[1:], strict=False)):
        mesh.bridge(a, b, NAVY if row else SKIN, closed=row != THUMB_ROW)
    for i, finger in enumerate(FINGERS):
        _digit(mesh, finger, [knuckles[i], knuckles[i + 1], knuckles[8 - i], knuckles[9 - i]])
    opening = [loops[THUMB_ROW][0], loops[THUMB_ROW][9], loops[THUMB_ROW + 1][9], loops[THUMB_ROW + 1][0]]
    for i in opening:
        mesh.weights[i] = mix(HAND, {"thumb_1.L": 1}, 0.3)
    _digit(mesh, "thumb", opening)
    return mesh.subdivided().placed(WRIST, HAND_AXES)
