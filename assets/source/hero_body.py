"""The hero's varsity jacket, jeans and sneakers."""

from hero_palette import CREAM, DENIM, FADED_DENIM, GOLD, NAVY, RED, WHITE
from hero_rig import ANKLE, ARM_AXES, BALL, SHOULDER, UPPER_ARM
from mesh import Mesh, Weights, join, mix, ramp
from shapes import Canvas, around, lathe, loft, squircle
from spatial import Array, X, Y, Z, cos, sin, smoothstep, turn, vec

# y, half-width, front, back, and the colour of the band below.
TORSO = (
    (0.885, 0.120, 0.085, -0.085, NAVY),
    (0.855, 0.152, 0.112, -0.114, NAVY),
    (0.878, 0.154, 0.113, -0.115, NAVY),
    (0.890, 0.154, 0.113, -0.115, GOLD),
    (0.910, 0.152, 0.111, -0.112, NAVY),
    (0.925, 0.168, 0.128, -0.125, RED),
    (1.020, 0.158, 0.126, -0.114, RED),
    (1.150, 0.166, 0.134, -0.124, RED),
    (1.235, 0.178, 0.120, -0.122, RED),
    (1.305, 0.160, 0.078, -0.106, RED),
    (1.332, 0.082, 0.060, -0.096, RED),
    (1.342, 0.050, 0.035, -0.060, RED),
)
TORSO_BEARINGS = (0, 7, 36, 66, 90, 114, 146, 180)
ARMHOLE_ROW, ARMHOLE_COLUMN = 7, 3

# Distance from the shoulder joint, radius, and the colour of the band before.
SLEEVE = (
    (0.065, 0.070, CREAM),
    (0.140, 0.066, CREAM),
    (0.210, 0.061, CREAM),
    (0.255, 0.060, CREAM),
    (0.300, 0.061, CREAM),
    (0.380, 0.058, CREAM),
    (0.425, 0.052, CREAM),
    (0.432, 0.039, CREAM),
    (0.446, 0.038, NAVY),
    (0.456, 0.038, GOLD),
    (0.474, 0.038, NAVY),
    (0.468, 0.022, NAVY),
)

# y, half-width, half-depth, and the colour of the band above.
TROUSER_LEG = (
    (0.700, 0.084, 0.094, DENIM),
    (0.600, 0.077, 0.084, DENIM),
    (0.520, 0.070, 0.076, DENIM),
    (0.470, 0.068, 0.074, DENIM),
    (0.420, 0.067, 0.072, DENIM),
    (0.320, 0.066, 0.071, DENIM),
    (0.222, 0.056, 0.059, DENIM),
    (0.222, 0.067, 0.070, FADED_DENIM),
    (0.175, 0.066, 0.069, FADED_DENIM),
    (0.178, 0.036, 0.038, FADED_DENIM),
)

# z, half-width and height of the sneaker's sections.
SNEAKER = (
    (-0.076, 0.022, 0.100),
    (-0.066, 0.041, 0.135),
    (-0.035, 0.052, 0.148),
    (0.010, 0.055, 0.148),
    (0.050, 0.057, 0.132),
    (0.090, 0.061, 0.106),
    (0.125, 0.063, 0.092),
    (0.150, 0.061, 0.087),
    (0.180, 0.052, 0.078),
    (0.200, 0.037, 0.063),
    (0.209, 0.018, 0.046),
)


def _spine(p: Array) -> Weights:
    return ramp(p[1], (0.89, "hips"), (1.02, "spine"), (1.17, "chest"))


def _jacket_shell() -> Mesh:
    mesh = Mesh()
    rows = []
    for y, width, front, back, _ in TORSO:
        row = []
        for bearing in TORSO_BEARINGS:
            s, c = squircle(bearing, 2.4)
            p = vec(width * s, y, (front + back) / 2 + (front - back) / 2 * c)
            shoulder = 0.8 * smoothstep(0.05, 0.17, p[0]) * smoothstep(1.10, 1.28, y)
            row += mesh.ring([p], mix(_spine(p), {"shoulder.L": 1}, shoulder))
        rows.append(row)
    r, k = ARMHOLE_ROW, ARMHOLE_COLUMN
    for i in range(len(rows) - 1):
        for j in range(len(TORSO_BEARINGS) - 1):
            if not (i in (r, r + 1) and j in (k, k + 1)):
                colour = CREAM if j == 0 and TORSO[i + 1][4] is RED else TORSO[i + 1][4]
                mesh.face((rows[i][j], rows[i][j + 1], rows[i + 1][j + 1], rows[i + 1][j]), colour)
    # From the front of the armhole, over the shoulder and back under the arm.
    steps = ((1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0))
    previous = [rows[r + i][k + j] for i, j in steps]
    for index, (i, _) in zip(previous, steps, strict=True):
        mesh.weights[index] = mix(mesh.weights[index], {"upper_arm.L": 1}, (0.12, 0.3, 0.25)[i])
    for n, (distance, radius, colour) in enumerate(SLEEVE):
        weights = ramp(distance, (UPPER_ARM - 0.055, "upper_arm.L"), (UPPER_ARM + 0.055, "forearm.L"))
        slant = (0.034, 0.012)[n] if n < 2 else 0
        loop = mesh.ring(
            [
                SHOULDER + ARM_AXES @ vec(-radius * sin(a), distance - slant * sin(a), radius * cos(a))
                for a in around(8)
            ],
            weights if n else mix(weights, {"shoulder.L": 1}, 0.15),
        )
        mesh.bridge(previous, loop, colour)
        previous = loop
    return mesh.symmetric(weld=True).subdivided()


def _collar() -> Mesh:
    profile = [(-0.035, 0.08), (0.01, 0.078), (0.017, 0.075), (0.026, 0.071), (0.029, 0.063), (0.0, 0.052)]
    band = lathe(profile, [NAVY, GOLD, NAVY, NAVY, NAVY], 16)
    return band.placed((0, 1.324, -0.005), turn(X, 9)).bound("chest")


def jacket() -> Mesh:
    shell = _jacket_shell()
    front, back = Canvas(shell), Canvas(shell, -Z)
    return join(
        shell,
        _collar(),
        *(front.oval((0, y), (0.008, 0.008), 0.002, NAVY, 8) for y in (0.965, 1.04, 1.115, 1.19, 1.26)),
        front.stroke([(0.026, 1.185, 0.009), (0.132, 1.205, 0.009)], 0.002, GOLD).symmetric(),
        front.stroke([(0.026, 1.165, 0.004), (0.132, 1.185, 0.004)], 0.002, NAVY).symmetric(),
        front.stroke([(0.085, 1.04, 0.006), (0.115, 0.965, 0.006)], 0.003, CREAM, 4).symmetric(),
        back.star((0, 1.14), 0.095, 0.005, GOLD),
    )


def _leg(p: Array) -> Weights:
    leg = ramp(p[1], (0.41, "shin.L"), (0.53, "thigh.L"))
    return mix(leg, {"hips": 1}, smoothstep(0.68, 0.90, p[1]))


def jeans() -> Mesh:
    mesh = Mesh()
    rows = []
    for y, width, front, back in ((0.92, 0.135, 0.09, -0.09), (0.86, 0.152, 0.1, -0.11), (0.79, 0.176, 0.102, -0.122)):
        outline = [squircle(30 * i, 2.5) for i in range(7)]
        rows.append(mesh.ring([vec(width * s, y, (front + back) / 2 + (front - back) / 2 * c) for s, c in outline]))
    mesh.bridge(rows[0], rows[1], DENIM, closed=False)
    mesh.bridge(rows[1], rows[2], DENIM, closed=False)
    previous = rows[2] + mesh.ring([(0, 0.735, -0.005)])
    for y, width, depth, colour in TROUSER_LEG:
        z = 0.012 * (1 - smoothstep(0, 0.3, abs(y - 0.47)))
        loop = mesh.ring([vec(ANKLE[0] + width * sin(a - 45), y, z + depth * cos(a - 45)) for a in around(8)])
        mesh.bridge(previous, loop, colour)
        previous = loop
    return mesh.bound(_leg).symmetric(weld=True).subdivided()


def _foot(p: Array) -> Weights:
    return ramp(p[2], (BALL[2] - 0.03, "foot.L"), (BALL[2] + 0.005, "toe.L"))


def sneakers() -> Mesh:
    x = ANKLE[0]
    arch = [squircle(a, 2.5) for a in (-90, -66, -44, -22, 0, 22, 44, 66, 90)]
    sections = [[vec(x + w * s, 0.024 + (h - 0.024) * c, z) for s, c in arch] for z, w, h in SNEAKER]
    upper = loft(sections, [WHITE if z >= 0.15 else RED for z, _, _ in SNEAKER[:-1]]).bound(_foot)
    slab = [(0.002, 0.0), (0.006, 0.007), (0.006, 0.027), (-0.002, 0.034)]
    sole_sections = []
    for z, w, _ in SNEAKER:
        half = [vec(w + out, y, 0) for out, y in slab]
        z += 0.006 * (z - 0.066) / 0.142
        sole_sections.append([p + (x, 0, z) for p in half + [p * (-1, 1, 1) for p in half[::-1]]])
    sole = loft(sole_sections, WHITE).bound(_foot)
    top = Canvas(upper, Y, -Z)
    laces = [
        top.stroke([(x - 0.026, -z, 0.005), (x + 0.026, -z, 0.005)], 0.004, WHITE, 4) for z in (0.07, 0.094, 0.118)
    ]
    sock = lathe([(0.11, 0.044), (0.16, 0.041), (0.2, 0.041)], CREAM, 10).placed((x, 0, -0.003))
    return join(upper, sole, *laces, sock.bound(lambda p: ramp(p[1], (0.11, "foot.L"), (0.17, "shin.L")))).symmetric()
