"""Writes self-contained binary glTF files."""

import json
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mesh import Material, Mesh, Weights
from rig import FPS, Clip, Skeleton
from spatial import Array, quaternion, unit

COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "float32": 5126}
ELEMENT_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963


def _numbers(values: Array) -> list[float]:
    return [round(float(v), 8) + 0.0 for v in values]


def _linear(srgb: int) -> list[float]:
    channels = [(srgb >> shift & 255) / 255 for shift in (16, 8, 0)]
    return [round(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4, 4) for c in channels]


def _influences(weights: Weights, joints: list[str]) -> tuple[list[int], list[int]]:
    """The four strongest joints, with byte weights that sum to exactly 255."""
    strongest = sorted(weights.items(), key=lambda item: (-round(item[1], 5), item[0]))[:4]
    total = sum(w for _, w in strongest)
    shares = [round(round(255 * w / total, 2)) for _, w in strongest]
    shares[0] += 255 - sum(shares)
    indices = [joints.index(bone) if share else 0 for (bone, _), share in zip(strongest, shares, strict=True)]
    padding = [0] * (4 - len(shares))
    return indices + padding, shares + padding


def _triangles(corners: list[int], points: list[Array]) -> list[int]:
    """Splits a face. A quad's diagonal is chosen by geometry alone, so mirrored faces split alike."""
    if len(corners) == 4:

        def rank(i: int) -> tuple[float, ...]:
            a, b = points[i], points[i + 2]
            return (round(float(np.linalg.norm(a - b)), 5), *max((abs(p[0]), p[1], p[2]) for p in (a, b)))

        if rank(1) < rank(0):
            corners = corners[1:] + corners[:1]
    return [v for i in range(1, len(corners) - 1) for v in (corners[0], corners[i], corners[i + 1])]


class Document:
    def __init__(self) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0", "generator": "rigscope demo models"}, "scene": 0}
        self.binary = bytearray()
        self.materials: dict[Material, int] = {}
        self.accessors: dict[tuple[str, tuple[int, ...], bytes], int] = {}

    def push(self, kind: str, item: dict[str, Any]) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def accessor(self, values: Array, target: int | None = None, bounds: bool = False) -> int:
        rows = values.reshape(len(values), -1)
        key = (f"{rows.dtype} {target} {bounds}", rows.shape, rows.tobytes())
        if key not in self.accessors:
            view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": rows.nbytes}
            self.binary += rows.tobytes() + bytes(-rows.nbytes % 4)
            accessor = {
                "bufferView": self.push("bufferViews", view | ({"target": target} if target else {})),
                "componentType": COMPONENT_TYPES[rows.dtype.name],
                "count": len(rows),
                "type": ELEMENT_TYPES[rows.shape[1]],
            }
            if bounds:
                accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
            self.accessors[key] = self.push("accessors", accessor)
        return self.accessors[key]

    def material(self, material: Material) -> int:
        if material not in self.materials:
            factors = {
                "baseColorFactor": [*_linear(material.srgb), 1.0],
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            }
            self.materials[material] = self.push("materials", {"name": material.name, "pbrMetallicRoughness": factors})
        return self.materials[material]

    def mesh(self, name: str, mesh: Mesh, joints: list[str] | None = None) -> int:
        points = np.array(mesh.points)
        smooth = np.zeros_like(points)
        areas = []
        for face in mesh.faces:
            corners = points[list(face.corners)]
            areas.append(np.cross(corners, np.roll(corners, -1, axis=0)).sum(axis=0))
            if face.smooth:
                smooth[list(face.corners)] += unit(areas[-1])
        primitives = []
        for material in dict.fromkeys(face.material for face in mesh.faces):
            vertices: dict[tuple[int, tuple[float, ...]], int] = {}
            indices: list[int] = []
            for face, area in zip(mesh.faces, areas, strict=True):
                if face.material == material:
                    keys = [(i, tuple(unit(smooth[i] if face.smooth else area))) for i in face.corners]
                    slots = [vertices.setdefault(key, len(vertices)) for key in keys]
                    indices += _triangles(slots, [points[i].round(6) for i in face.corners])
            sources = [i for i, _ in vertices]
            attributes = {
                "POSITION": self.accessor(points[sources].round(6).astype("f4"), VERTEX_BUFFER, bounds=True),
                "NORMAL": self.accessor(np.array([normal for _, normal in vertices], "f4"), VERTEX_BUFFER),
            }
            if joints:
                skin = np.array([_influences(mesh.weights[i], joints) for i in sources], "u1")
                attributes["JOINTS_0"] = self.accessor(skin[:, 0], VERTEX_BUFFER)
                attributes["WEIGHTS_0"] = self.accessor(skin[:, 1], VERTEX_BUFFER)
                self.json["accessors"][attributes["WEIGHTS_0"]]["normalized"] = True
            triangles = self.accessor(np.array(indices, "u2"), INDEX_BUFFER)
            primitives.append({"attributes": attributes, "indices": triangles, "material": self.material(material)})
        return self.push("meshes", {"name": name, "primitives": primitives})

    def nodes(self, skeleton: Skeleton) -> list[str]:
        """Adds the bones as the first nodes and returns their names in that order."""
        names = list(skeleton.bones)
        for name in names:
            translation, rotation = skeleton.local(name)
            node: dict[str, Any] = {"name": name}
            if not np.allclose(translation, 0):
                node["translation"] = _numbers(translation)
            if not np.allclose(rotation, np.eye(3)):
                node["rotation"] = _numbers(quaternion(rotation))
            if children := [i for i, child in enumerate(names) if skeleton[child].parent == name]:
                node["children"] = children
            self.push("nodes", node)
        return names

    def animation(self, clip: Clip, skeleton: Skeleton) -> None:
        """Channels that stay at rest are left out, and those that hold still get only their end keys."""
        times = (np.arange(len(clip.poses)) / FPS).astype("f4")
        samplers: list[dict[str, int]] = []
        channels = []
        for node, name in enumerate(skeleton.bones):
            rotations = np.array([quaternion(pose.rotation[name]) for pose in clip.poses])
            for i in range(1, len(rotations)):
                if rotations[i] @ rotations[i - 1] < 0:
                    rotations[i] *= -1
            translations = np.array([pose.translation[name] for pose in clip.poses])
            rest_translation, rest_rotation = skeleton.local(name)
            for path, values, rest in (
                ("translation", translations, rest_translation),
                ("rotation", rotations, quaternion(rest_rotation)),
            ):
                if np.allclose(values, rest, atol=1e-7):
                    continue
                kept = [0, -1] if np.allclose(values, values[0], atol=1e-7) else list(range(len(values)))
                output = self.accessor((values[kept].round(7) + 0.0).astype("f4"))
                channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
                samplers.append({"input": self.accessor(times[kept], bounds=True), "output": output})
        self.push("animations", {"name": clip.name, "samplers": samplers, "channels": channels})

    def save(self, path: Path, roots: list[int]) -> None:
        self.push("scenes", {"nodes": roots})
        self.push("buffers", {"byteLength": len(self.binary)})
        text = json.dumps(self.json, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(self.binary)) + body + self.binary)


def write_skinned(path: Path, skeleton: Skeleton, meshes: Mapping[str, Mesh], clips: Sequence[Clip]) -> None:
    document = Document()
    joints = document.nodes(skeleton)
    inverse_binds = np.tile(np.eye(4), (len(joints), 1, 1))
    for matrix, bone in zip(inverse_binds, skeleton.bones.values(), strict=True):
        matrix[:3, :3], matrix[:3, 3] = bone.axes.T, -bone.axes.T @ bone.origin
    matrices = document.accessor(inverse_binds.transpose(0, 2, 1).astype("f4"))
    skin = document.push("skins", {"joints": list(range(len(joints))), "inverseBindMatrices": matrices, "skeleton": 0})
    roots = [0]
    for name, mesh in meshes.items():
        roots.append(document.push("nodes", {"name": name, "mesh": document.mesh(name, mesh, joints), "skin": skin}))
    for clip in clips:
        document.animation(clip, skeleton)
    document.save(path, roots)


def write_rigid(path: Path, skeleton: Skeleton, meshes: Mapping[str, Mesh]) -> None:
    """Hangs each mesh, given in model space, on the unrotated node of the same name."""
    document = Document()
    names = document.nodes(skeleton)
    for name, mesh in meshes.items():
        document.json["nodes"][names.index(name)]["mesh"] = document.mesh(name, mesh.placed(-skeleton[name].origin))
    document.save(path, [0])


def write_prop(path: Path, mesh: Mesh) -> None:
    skeleton = Skeleton()
    skeleton.add(path.stem, None, (0, 0, 0))
    write_rigid(path, skeleton, {path.stem: mesh})
