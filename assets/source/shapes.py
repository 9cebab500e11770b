"""Ready-made solids, and markings projected onto them."""

import math
from collections.abc import Sequence

import numpy as np
from mathutils.bvhtree import BVHTree

from mesh import Material, Mesh
from spatial import Array, Point, Z, cos, curve, frame, sin, unit, vec


def squircle(degrees: float, power: float = 2.0) -> tuple[float, float]:
    """(sine, cosine) on a superellipse: a circle at power 2, squarer above."""
    s, c = sin(degrees), cos(degrees)
    radius = (abs(s) ** power + abs(c) ** power) ** (-1 / power)
    return s * radius, c * radius


def around(count: int) -> list[float]:
    return [360 * i / count for i in range(count)]


def loft(rings: Sequence[Sequence[Point]], material: Material | Sequence[Material]) -> Mesh:
    """A closed solid through equally long rings, with one material or one for each band."""
    bands = [material] * (len(rings) - 1) if isinstance(material, Material) else material
    mesh = Mesh()
    loops = [mesh.ring(ring) for ring in rings]
    for a, b, band in zip(loops[:-1], loops[1:], bands, strict=True):
        mesh.bridge(a, b, band)
    mesh.fan(loops[0], bands[0])
    mesh.fan(loops[-1], bands[-1])
    return mesh.outward()


def lathe(profile: Sequence[tuple[float, float]], material: Material | Sequence[Material], sides: int = 12) -> Mesh:
    """(y, radius) pairs spun round +Y."""
    return loft([[vec(r * sin(a), y, r * cos(a)) for a in around(sides)] for y, r in profile], material)


def ellipsoid(centre: Point, radii: Point, material: Material, sides: int = 10) -> Mesh:
    rows = sides // 2 + 1
    latitudes = [180 * (i + 0.5) / rows for i in range(rows)]
    return lathe([(-cos(a), sin(a)) for a in latitudes], material, sides).placed(centre, np.diag(radii))


def tuft(path: Sequence[Point], width: float, depth: float, facing: Point, material: Material) -> Mesh:
    """A pointed lock of hair or a feather on the parabola through three points, flat side to `facing`."""
    return blade(path, width, depth, facing, material, {0: 0.7, 0.25: 1, 0.55: 0.85, 0.8: 0.5, 1: 0.06})


def blade(
    path: Sequence[Point], width: float, depth: float, facing: Point, material: Material, taper: dict[float, float]
) -> Mesh:
    """As `tuft`, with `taper` giving the section's scale along the path."""
    a, middle, c = (np.array(p, dtype=float) for p in path)
    b = 2 * middle - (a + c) / 2
    rings = []
    for t, scale in taper.items():
        centre = a * (1 - t) ** 2 + b * 2 * t * (1 - t) + c * t * t
        axes = frame((b - a) * (1 - t) + (c - b) * t, facing)
        rings.append([centre + axes @ vec(width * sin(k), 0, depth * cos(k)) * scale for k in around(6)])
    return loft(rings, material)


def box(centre: Point, size: Point, material: Material) -> Mesh:
    mesh = Mesh()
    mesh.ring([vec(x, y, z) * size / 2 + centre for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    for corners in ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)):
        mesh.face(corners, material, smooth=False)
    return mesh


class Canvas:
    """Lays thin markings on a surface. They are drawn in 2D as seen from `facing` and take over its skin weights."""

    def __init__(self, surface: Mesh, facing: Point = Z, up: Point = (0, 1, 0)) -> None:
        self.surface = surface
        self.tree = BVHTree.FromPolygons([tuple(p) for p in surface.points], [f.corners for f in surface.faces])
        self.axes = frame(up, facing)

    def _vertex(self, mesh: Mesh, x: float, y: float, lift: float) -> int:
        hit, _, face, _ = self.tree.ray_cast(self.axes @ vec(x, y, 3), -self.axes[:, 2])
        if hit is None:
            raise ValueError(f"the marking misses its surface at ({x:.3f}, {y:.3f})")
        point = np.array(hit, dtype=float)
        weights: dict[str, float] = {}
        for i in self.surface.faces[face].corners:
            nearness = 1 / (1e-8 + float(np.sum((self.surface.points[i] - point) ** 2)))
            for bone, weight in self.surface.weights[i].items():
                weights[bone] = weights.get(bone, 0) + weight * nearness
        total = sum(weights.values())
        return mesh.ring([point + self.axes[:, 2] * lift], {bone: w / total for bone, w in weights.items()})[0]

    def patch(self, outline: Sequence[Point], lift: float, material: Material) -> Mesh:
        """Fills a counter-clockwise outline that is star-shaped about its centre."""
        mesh = Mesh()
        cx, cy = np.mean(np.array(outline), axis=0)
        outer = [self._vertex(mesh, p[0], p[1], lift) for p in outline]
        inner = [self._vertex(mesh, (p[0] + cx) / 2, (p[1] + cy) / 2, lift) for p in outline]
        mesh.bridge(outer, inner, material)
        centre = self._vertex(mesh, cx, cy, lift)
        for i in range(len(inner)):
            mesh.face((inner[i - 1], inner[i], centre), material)
        return mesh

    def oval(self, centre: Point, radii: Point, lift: float, material: Material, sides: int = 14) -> Mesh:
        outline = [(centre[0] + radii[0] * cos(a), centre[1] + radii[1] * sin(a)) for a in around(sides)]
        return self.patch(outline, lift, material)

    def star(self, centre: Point, radius: float, lift: float, material: Material) -> Mesh:
        spokes = [(a + 90, radius * (0.47 if i % 2 else 1)) for i, a in enumerate(around(10))]
        return self.patch([(centre[0] + r * cos(a), centre[1] + r * sin(a)) for a, r in spokes], lift, material)

    def stroke(self, path: Sequence[Point], lift: float, material: Material, steps: int = 8) -> Mesh:
        """A brush stroke through (x, y, half-width) points."""
        keys = dict(enumerate(path))
        samples = [curve(keys, (len(path) - 1) * i / steps) for i in range(steps + 1)]
        mesh = Mesh()
        left, right = [], []
        for i, (x, y, half) in enumerate(samples):
            dx, dy = unit((samples[min(i + 1, steps)] - samples[max(i - 1, 0)])[:2]) * half
            left.append(self._vertex(mesh, x - dy, y + dx, lift))
            right.append(self._vertex(mesh, x + dy, y - dx, lift))
        mesh.bridge(right, left, material, closed=False)
        return mesh


def bearing(point: Array) -> float:
    """Degrees round +Y from the front, the same on both sides."""
    return abs(math.degrees(math.atan2(point[0], point[2])))
