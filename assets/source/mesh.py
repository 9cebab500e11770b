"""Polygon meshes with skin weights, and the modelling operations on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import bmesh
import bpy
import numpy as np

from spatial import IDENTITY, MIRROR, Array, Point

Weights = dict[str, float]


@dataclass(frozen=True)
class Material:
    name: str
    srgb: int
    roughness: float = 0.8
    metallic: float = 0.0


@dataclass(frozen=True)
class Face:
    corners: tuple[int, ...]
    material: Material
    smooth: bool = True


def other_side(name: str) -> str:
    return name[:-1] + {"L": "R", "R": "L"}[name[-1]] if name.endswith((".L", ".R")) else name


def mix(a: Weights, b: Weights, share: float) -> Weights:
    return {bone: a.get(bone, 0) * (1 - share) + b.get(bone, 0) * share for bone in a | b}


def ramp(t: float, *stops: tuple[float, str]) -> Weights:
    """Weights that pass from bone to bone as `t` runs through the ascending stops."""
    for (low, a), (high, b) in zip(stops, stops[1:], strict=False):
        if t <= high:
            return mix({a: 1}, {b: 1}, max(0.0, (t - low) / (high - low)))
    return {stops[-1][1]: 1}


@dataclass
class Mesh:
    points: list[Array] = field(default_factory=list)
    weights: list[Weights] = field(default_factory=list)
    faces: list[Face] = field(default_factory=list)

    def __add__(self, other: Mesh) -> Mesh:
        base = len(self.points)
        faces = [Face(tuple(base + i for i in f.corners), f.material, f.smooth) for f in other.faces]
        return Mesh(self.points + other.points, self.weights + other.weights, self.faces + faces)

    def ring(self, points: Sequence[Point], weights: Weights | None = None) -> list[int]:
        """Adds vertices and returns their indices."""
        base = len(self.points)
        self.points += [np.array(p, dtype=float) for p in points]
        self.weights += [weights or {} for _ in points]
        return list(range(base, len(self.points)))

    def face(self, corners: Sequence[int], material: Material, smooth: bool = True) -> None:
        self.faces.append(Face(tuple(corners), material, smooth))

    def bridge(self, a: Sequence[int], b: Sequence[int], material: Material, closed: bool = True) -> None:
        for i in range(len(a) if closed else len(a) - 1):
            j = (i + 1) % len(a)
            self.face((a[i], a[j], b[j], b[i]), material)

    def fan(self, ring: Sequence[int], material: Material) -> None:
        """Closes a ring with triangles round its centre."""
        (centre,) = self.ring([np.mean([self.points[i] for i in ring], axis=0)], self.weights[ring[0]])
        for i in range(len(ring)):
            self.face((ring[i - 1], ring[i], centre), material)

    def placed(self, origin: Point, axes: Array = IDENTITY) -> Mesh:
        return Mesh([axes @ p + origin for p in self.points], list(self.weights), list(self.faces))

    def bound(self, skin: str | Callable[[Array], Weights]) -> Mesh:
        """Skinned to one bone, or by a function of position."""
        weights = [{skin: 1.0} if isinstance(skin, str) else skin(p) for p in self.points]
        return Mesh(list(self.points), weights, list(self.faces))

    def painted(self, paint: Callable[[Array], Material | None]) -> Mesh:
        """Recoloured by a function of each face's centre; None keeps the colour."""
        faces = [
            Face(f.corners, paint(np.mean([self.points[i] for i in f.corners], axis=0)) or f.material, f.smooth)
            for f in self.faces
        ]
        return Mesh(list(self.points), list(self.weights), faces)

    def symmetric(self, weld: bool = False) -> Mesh:
        """With its mirror image added; `weld` shares the vertices on x = 0."""
        result = self + Mesh()
        twin = []
        for i, (p, weights) in enumerate(zip(self.points, self.weights, strict=True)):
            swapped = {other_side(bone): w for bone, w in weights.items()}
            if weld and abs(p[0]) < 1e-7:
                result.weights[i] = mix(weights, swapped, 0.5)
                twin.append(i)
            else:
                twin += result.ring([MIRROR @ p], swapped)
        for f in self.faces:
            result.face([twin[i] for i in f.corners[:1] + f.corners[:0:-1]], f.material, f.smooth)
        return result

    def outward(self) -> Mesh:
        """With every face wound counter-clockwise as seen from outside."""
        solid = bmesh.new()
        verts = [solid.verts.new(p) for p in self.points]
        solid.verts.index_update()
        faces = [solid.faces.new([verts[i] for i in f.corners]) for f in self.faces]
        solid.normal_update()
        bmesh.ops.recalc_face_normals(solid, faces=faces)
        wound = [
            Face(tuple(v.index for v in new.verts), old.material, old.smooth)
            for new, old in zip(faces, self.faces, strict=True)
        ]
        solid.free()
        return Mesh(list(self.points), list(self.weights), wound)

    def subdivided(self) -> Mesh:
        """One level of Catmull-Clark, carrying weights and materials along."""
        cage = self.outward()
        materials = list(dict.fromkeys(f.material for f in cage.faces))
        bones = sorted({bone for weights in cage.weights for bone in weights})
        data = bpy.data.meshes.new("cage")
        data.from_pydata([tuple(p) for p in cage.points], [], [f.corners for f in cage.faces])
        for _ in materials:
            data.materials.append(None)
        data.polygons.foreach_set("material_index", [materials.index(f.material) for f in cage.faces])
        holder = bpy.data.objects.new("cage", data)
        bpy.context.collection.objects.link(holder)
        groups = {bone: holder.vertex_groups.new(name=bone) for bone in bones}
        for i, weights in enumerate(cage.weights):
            for bone, weight in weights.items():
                groups[bone].add([i], weight, "REPLACE")
        holder.modifiers.new("smooth", "SUBSURF").levels = 1
        fine = holder.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        result = Mesh(
            [np.array(v.co, dtype=float) for v in fine.vertices],
            [{bones[g.group]: g.weight for g in v.groups} for v in fine.vertices],
            [Face(tuple(p.vertices), materials[p.material_index]) for p in fine.polygons],
        )
        bpy.data.objects.remove(holder)
        bpy.data.meshes.remove(data)
        return result


def join(*parts: Mesh) -> Mesh:
    return sum(parts, Mesh())
