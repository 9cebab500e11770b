"""Writes, for each case, the world positions of the vertices as Blender plays them, with +Y up.

Usage: blender -b --factory-startup --python-exit-code 1 -P blender_play.py -- CASES.json OUT.json
The Python of the package `bpy` runs it too. A case is {"file", "clip", "time"}. An FBX has one take, and is read by the
importer that is written in C++ if the case has "native".
"""

import json
import struct
import sys
import tempfile
from pathlib import Path

import bpy


def with_one_clip(glb: bytes, clip: int | None) -> bytes:
    """Blender plays the first clip of a file, on every object that it moves."""
    (length,) = struct.unpack_from("<I", glb, 12)
    document = json.loads(glb[20 : 20 + length])
    clips = document.pop("animations", [])
    if clip is not None:
        document["animations"] = [clips[clip]]
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + glb[20 + length :]
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def load(file: str, clip: int | None, native: bool) -> None:
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.armatures, *bpy.data.actions])
    if file.endswith(".fbx"):
        importer = bpy.ops.wm.fbx_import if native else bpy.ops.import_scene.fbx
        importer(filepath=str(Path(file).resolve()), anim_offset=0)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clip.glb"
        path.write_bytes(with_one_clip(Path(file).read_bytes(), clip))
        # The default shading fails in Blender 3.4 with NumPy 1.24.
        bpy.ops.import_scene.gltf(filepath=str(path), import_shading="SMOOTH")


def vertices(time: float) -> list[tuple[float, float, float]]:
    frame = time * bpy.context.scene.render.fps
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    points = []
    for source in bpy.context.scene.objects:
        item = source.evaluated_get(graph)
        own = [item.matrix_world @ vertex.co for vertex in item.data.vertices] if item.type == "MESH" else []
        # A prop that is put away is scaled to nothing.
        if any((point - own[0]).length > 1e-5 for point in own):
            points += own
    return [(x, z, -y) for x, y, z in points]


def main() -> None:
    cases, out = sys.argv[sys.argv.index("--") + 1 :]
    results = []
    loaded = None
    for case in json.loads(Path(cases).read_text()):
        wanted = (case["file"], case["clip"], case.get("native", False))
        if loaded != wanted:
            loaded = wanted
            load(*loaded)
        results.append(vertices(case["time"]))
    Path(out).write_text(json.dumps(results))


main()
