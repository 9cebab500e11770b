"""Skeletons, poses, two-bone IK and sampled clips."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from mesh import other_side
from spatial import IDENTITY, MIRROR, Array, Point, across, frame, length, unit

FPS = 30


@dataclass(frozen=True)
class Bone:
    """A node at rest, in model space."""

    parent: str | None
    origin: Array
    axes: Array


class Skeleton:
    """Bones by name, parents first."""

    def __init__(self) -> None:
        self.bones: dict[str, Bone] = {}

    def __getitem__(self, name: str) -> Bone:
        return self.bones[name]

    def add(self, name: str, parent: str | None, origin: Point, axes: Array = IDENTITY) -> None:
        self.bones[name] = Bone(parent, np.array(origin, dtype=float), axes)

    def add_right_side(self) -> None:
        for name, bone in list(self.bones.items()):
            if name.endswith(".L") and bone.parent:
                self.add(other_side(name), other_side(bone.parent), MIRROR @ bone.origin, MIRROR @ bone.axes @ MIRROR)

    def local(self, name: str) -> tuple[Array, Array]:
        """The rest translation and rotation in the parent's frame."""
        bone = self[name]
        if bone.parent is None:
            return bone.origin, bone.axes
        parent = self[bone.parent]
        return parent.axes.T @ (bone.origin - parent.origin), parent.axes.T @ bone.axes


class Pose:
    """Local transforms of every bone, starting from rest."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton = skeleton
        self.translation: dict[str, Array] = {}
        self.rotation: dict[str, Array] = {}
        for name in skeleton.bones:
            self.translation[name], self.rotation[name] = skeleton.local(name)

    def _parent(self, name: str) -> tuple[Array, Array]:
        parent = self.skeleton[name].parent
        return self.world(parent) if parent else (np.zeros(3), IDENTITY)

    def world(self, name: str) -> tuple[Array, Array]:
        origin, axes = self._parent(name)
        return origin + axes @ self.translation[name], axes @ self.rotation[name]

    def turned(self, name: str) -> Array:
        """The model-space rotation that takes the bone from rest to where it is."""
        return self.world(name)[1] @ self.skeleton[name].axes.T

    def carry(self, name: str, point: Point) -> Array:
        """Where a point of the rest pose goes when it follows the bone."""
        return self.world(name)[0] + self.turned(name) @ (np.asarray(point) - self.skeleton[name].origin)

    def place(self, name: str, point: Point) -> None:
        origin, axes = self._parent(name)
        self.translation[name] = axes.T @ (np.asarray(point) - origin)

    def orient(self, name: str, axes: Array) -> None:
        """Sets the bone's model-space axes."""
        self.rotation[name] = self._parent(name)[1].T @ axes

    def face(self, name: str, rotation: Array) -> None:
        """Turns the bone from rest by a model-space rotation, whatever its parents do."""
        self.orient(name, rotation @ self.skeleton[name].axes)

    def bend(self, name: str, rotation: Array) -> None:
        """Turns the bone from rest about its own axes."""
        self.rotation[name] = self.skeleton.local(name)[1] @ rotation

    def reach(self, upper: str, lower: str, end: str, target: Array, pole: Point) -> float:
        """Two-bone IK with the joint towards `pole`. Returns the metres by which the limb falls short.

        Both bones run along their +Y and fold towards their +Z.
        """
        start = self.world(upper)[0]
        a, b = length(self.translation[lower]), length(self.translation[end])
        wanted = length(target - start)
        distance = min(wanted, (a + b) * 0.9995)
        line = unit(target - start)
        out = across(pole, line)
        along = (a * a - b * b + distance * distance) / (2 * distance)
        joint = line * along + out * math.sqrt(max(a * a - along * along, 0))
        hinge = np.cross(out, line)
        for name, direction in ((upper, joint), (lower, line * distance - joint)):
            self.orient(name, frame(direction, np.cross(hinge, direction)))
        return wanted - distance

    def mirrored(self) -> Pose:
        result = Pose(self.skeleton)
        for name in self.skeleton.bones:
            result.translation[other_side(name)] = MIRROR @ self.translation[name]
            result.rotation[other_side(name)] = MIRROR @ self.rotation[name] @ MIRROR
        return result


@dataclass(frozen=True)
class Clip:
    """One pose for each frame, from frame 0."""

    name: str
    poses: list[Pose]
