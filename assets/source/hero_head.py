"""The hero's head, face, hair and cap."""

import numpy as np

from hero_palette import BLUSH, CREAM, GOLD, HAIR, INK, IRIS, NAVY, RED, SKIN, WHITE
from mesh import Mesh, join, ramp
from shapes import Canvas, around, bearing, ellipsoid, lathe, loft, squircle, tuft
from spatial import Array, X, Y, cos, curve, scalar, sin, turn, vec

# Half-width, front and back at each height.
SKULL = {
    1.362: (0.018, 0.082, 0.045),
    1.368: (0.044, 0.102, 0.015),
    1.384: (0.076, 0.117, -0.030),
    1.410: (0.104, 0.127, -0.072),
    1.440: (0.121, 0.132, -0.102),
    1.470: (0.129, 0.132, -0.120),
    1.505: (0.131, 0.130, -0.130),
    1.540: (0.131, 0.130, -0.133),
    1.580: (0.127, 0.125, -0.130),
    1.620: (0.110, 0.105, -0.112),
    1.655: (0.060, 0.058, -0.065),
}
EYE = (0.056, 1.497)
CAP_ORIGIN, CAP_TILT = vec(0, 1.568, -0.004), turn(X, -11)


def _on_skull(degrees: float, y: float, lift: float = 0.0) -> Array:
    width, front, back = curve(SKULL, y)
    s, c = squircle(degrees, 2.25)
    return vec((width + lift) * s, y, (front + back) / 2 + ((front - back) / 2 + lift) * c)


def _face(skull: Mesh) -> Mesh:
    canvas = Canvas(skull)
    x, y = EYE
    lash = [(x + 0.028 * cos(a), y + 0.031 * sin(a), w) for a, w in ((170, 0.001), (130, 0.003), (90, 0.0038))]
    lash += [(x + 0.028 * cos(50), y + 0.031 * sin(50), 0.0042), (x + 0.031, y + 0.004, 0.0015)]
    half = join(
        canvas.oval((x, y), (0.028, 0.031), 0.0012, WHITE, 16),
        canvas.oval((x - 0.004, y + 0.001), (0.0205, 0.0275), 0.002, IRIS),
        canvas.oval((x - 0.004, y + 0.002), (0.013, 0.018), 0.0028, INK, 12),
        canvas.oval((x + 0.001, y + 0.011), (0.006, 0.0065), 0.0038, WHITE, 8),
        canvas.stroke(lash, 0.0034, INK, 12),
        canvas.stroke([(0.03, 1.546, 0.005), (0.058, 1.553, 0.006), (0.09, 1.542, 0.002)], 0.003, HAIR),
        canvas.oval((0.078, 1.449), (0.017, 0.009), 0.0012, BLUSH, 10),
    )
    smile = [(0.036 * cos(a), 1.427 + 0.024 * sin(a)) for a in range(180, 361, 20)]
    teeth = [(-0.03, 1.4235, 0.001), (-0.017, 1.4205, 0.0035), (0.017, 1.4205, 0.0035), (0.03, 1.4235, 0.001)]
    return join(
        half.symmetric(),
        canvas.patch([*smile, (0.018, 1.4245), (0, 1.424), (-0.018, 1.4245)], 0.0014, INK),
        canvas.stroke(teeth, 0.0024, WHITE, 6),
        ellipsoid((0, 1.459, 0.132), (0.016, 0.0135, 0.017), SKIN),
    )


def _ears() -> Mesh:
    ear = ellipsoid((0, 0, 0), (0.021, 0.03, 0.011), SKIN) + ellipsoid(
        (0.003, 0, 0.007), (0.011, 0.018, 0.005), BLUSH, 6
    )
    return ear.placed((0.137, 1.482, -0.002), turn(Y, 38)).symmetric()


def _hair() -> Mesh:
    hairline = {0: 1.59, 50: 1.58, 70: 1.535, 95: 1.51, 115: 1.455, 150: 1.425, 180: 1.42}
    rings = []
    for share, lift in ((0, -0.004), (0.1, 0.009), (0.5, 0.012), (1, 0.002)):
        heights = [(a, scalar(hairline, min(a, 360 - a))) for a in around(24)]
        rings.append([_on_skull(a, y + (1.6 - y) * share, lift) for a, y in heights])

    def lock(degrees: float, sweep: float, top: float, tip: float, flick: float, width: float) -> Mesh:
        path = [
            _on_skull(degrees, top, -0.002),
            _on_skull(degrees + sweep * 0.35, (top + tip) / 2, 0.009 + flick * 0.25),
            _on_skull(degrees + sweep, tip, flick),
        ]
        return tuft(path, width, 0.011, (sin(degrees), 0, cos(degrees)), HAIR)

    sides = join(
        lock(19, 12, 1.61, 1.566, 0.012, 0.024),
        lock(58, 8, 1.59, 1.525, 0.014, 0.022),
        lock(76, -3, 1.57, 1.462, 0.004, 0.018),
        lock(95, 10, 1.57, 1.51, 0.04, 0.026),
        lock(118, 6, 1.55, 1.445, 0.04, 0.03),
        lock(143, 4, 1.54, 1.425, 0.052, 0.032),
        lock(168, 0, 1.54, 1.415, 0.06, 0.032),
    )
    return join(loft(rings, HAIR), sides.symmetric(), lock(0, 0, 1.61, 1.548, 0.01, 0.022))


def head() -> Mesh:
    skull = loft([[_on_skull(a, y) for a in around(28)] for y in SKULL], SKIN)
    neck = lathe([(1.3, 0.052), (1.35, 0.046), (1.38, 0.046), (1.43, 0.054)], SKIN).placed((0, 0, -0.006))
    return join(
        join(skull, _face(skull), _ears(), _hair()).bound("head"),
        neck.bound(lambda p: ramp(p[1], (1.3, "chest"), (1.35, "neck"), (1.42, "head"))),
    )


def cap() -> Mesh:
    def outline(degrees: float, scale: float, y: float) -> Array:
        s, c = squircle(degrees, 2.15)
        return vec(0.146 * s * scale, y, 0.149 * c * scale)

    rings = [[outline(a, 0.85, 0.002) for a in around(24)], [outline(a, 0.99, -0.004) for a in around(24)]]
    for latitude in (1, 16, 32, 48, 64, 80):
        out, up = squircle(90 - latitude, 2.3)
        rings.append([outline(a, out, 0.128 * up) for a in around(24)])
    crown = loft(rings, RED).painted(lambda p: CREAM if bearing(p) < 45 and p[1] > 0 else None)
    sections = []
    for a in np.linspace(-72, 72, 13):
        root = outline(a, 0.97, 0.006)
        reach = vec(0.008 * sin(a), -0.03 * sin(a) ** 2 * cos(a * 1.2), 0.008 + 0.105 * abs(cos(a * 1.25)) ** 0.6)
        profile = ((0, 0.005), (0.5, 0.006), (0.95, 0.003), (1, -0.002), (0.95, -0.007), (0, -0.007))
        sections.append([root + reach * t + Y * y for t, y in profile])
    parts = join(
        crown,
        loft(sections, NAVY),
        ellipsoid((0, 0.128, 0), (0.014, 0.008, 0.014), GOLD, 8),
        Canvas(crown).star((0, 0.058), 0.039, 0.003, RED),
    )
    return parts.placed(CAP_ORIGIN, CAP_TILT).bound("head")
