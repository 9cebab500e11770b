"""Generates a character of any size: a bundle of waving tentacles, each a chain of ten joints."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

CHAIN = 10
AROUND = 20
FPS = 30
SEGMENT = 0.2
COMPONENT_TYPES = {"float32": 5126, "uint32": 5125, "uint16": 5123}


@dataclass(frozen=True)
class Character:
    vertices: int = 100_000
    joints: int = 100
    keys: int = 1_800
    clips: int = 1

    def write(self, path: Path) -> None:
        file = Glb()
        chains = self.joints // CHAIN
        turn = np.arange(chains) * 2.4
        roots = np.stack([np.cos(turn), 0 * turn, np.sin(turn)], 1) * np.sqrt(np.arange(chains) / chains)[:, None]
        nodes: list[dict[str, Any]] = []
        unbind = np.tile(np.eye(4), (self.joints, 1, 1))
        for joint in range(self.joints):
            chain, link = divmod(joint, CHAIN)
            nodes.append({"name": f"joint{joint}", "translation": [0, SEGMENT, 0] if link else roots[chain].tolist()})
            nodes[-1] |= {"children": [joint + 1]} if link + 1 < CHAIN else {}
            unbind[joint, 3, :3] = -roots[chain] - [0, link * SEGMENT, 0]
        nodes.append({"name": "body", "mesh": 0, "skin": 0})
        nodes.append({"name": "root", "children": list(range(0, self.joints, CHAIN))})
        skin = {"joints": list(range(self.joints)), "inverseBindMatrices": file.add(unbind, "MAT4")}
        meshes = [{"primitives": [self.tubes(file, roots)]}]
        clips = [self.clip(file, number) for number in range(self.clips)]
        scenes = [{"nodes": [self.joints, self.joints + 1]}]
        file.write(path, {"scenes": scenes, "nodes": nodes, "skins": [skin], "meshes": meshes, "animations": clips})

    def tubes(self, file: "Glb", roots: np.ndarray) -> dict[str, Any]:
        rings = self.vertices // len(roots) // AROUND
        chain, ring, side = np.indices((len(roots), rings, AROUND)).reshape(3, -1)
        height, angle = ring / (rings - 1) * CHAIN, side / AROUND * 2 * np.pi
        normals = np.stack([np.cos(angle), 0 * angle, -np.sin(angle)], 1)
        positions = roots[chain] + normals * 0.4 / np.sqrt(len(roots)) + np.outer(height, [0, SEGMENT, 0])
        links = np.clip(height.astype(int) - 2, 0, CHAIN - 4)[:, None] + np.arange(4)
        weights = np.exp(-((links + 0.5 - height[:, None]) ** 2))
        here = np.flatnonzero(ring + 1 < rings)
        beside = here - side[here] + (side[here] + 1) % AROUND
        indices = np.stack([here, beside, beside + AROUND, here, beside + AROUND, here + AROUND], 1)
        attributes = {
            "POSITION": file.add(positions, "VEC3", bounded=True),
            "NORMAL": file.add(normals, "VEC3"),
            "JOINTS_0": file.add(links + chain[:, None] * CHAIN, "VEC4", "uint16"),
            "WEIGHTS_0": file.add(weights / weights.sum(1, keepdims=True), "VEC4"),
        }
        return {"attributes": attributes, "indices": file.add(indices.reshape(-1, 1), "SCALAR", "uint32")}

    def clip(self, file: "Glb", number: int) -> dict[str, Any]:
        """Every joint turns, with a key on every frame."""
        times = np.arange(self.keys) / FPS
        clock = file.add(times[:, None], "SCALAR", bounded=True)
        samplers = []
        for joint in range(self.joints):
            half = 0.1 * np.sin(times * (2 + joint % 7 / 7) + joint + number)
            turns = np.stack([np.sin(half) * np.cos(joint), 0 * half, np.sin(half) * np.sin(joint), np.cos(half)], 1)
            samplers.append({"input": clock, "output": file.add(turns, "VEC4")})
        channels = [{"sampler": joint, "target": {"node": joint, "path": "rotation"}} for joint in range(self.joints)]
        return {"name": f"wave{number}", "samplers": samplers, "channels": channels}


class Glb:
    """Holds arrays as they are, since lists of a million vertices would be too slow."""

    def __init__(self) -> None:
        self.binary = bytearray()
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, values: np.ndarray, kind: str, dtype: str = "float32", bounded: bool = False) -> int:
        data = values.astype(dtype)
        accessor = {"bufferView": len(self.views), "componentType": COMPONENT_TYPES[dtype], "count": len(data)}
        bounds = {"min": data.min(0).tolist(), "max": data.max(0).tolist()} if bounded else {}
        self.accessors.append({**accessor, "type": kind, **bounds})
        self.views.append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": data.nbytes})
        self.binary += data.tobytes()
        return len(self.accessors) - 1

    def write(self, path: Path, content: dict[str, Any]) -> None:
        storage = {"buffers": [{"byteLength": len(self.binary)}], "bufferViews": self.views}
        text = json.dumps({"asset": {"version": "2.0"}, "accessors": self.accessors, **storage, **content}).encode()
        text += b" " * (-len(text) % 4)
        with path.open("wb") as file:
            file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self.binary), len(text), b"JSON"))
            file.write(text + struct.pack("<I4s", len(self.binary), b"BIN\0"))
            file.write(self.binary)
