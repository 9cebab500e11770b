"""Times converting a model with all its clips to FBX, in rigscope and in Blender.

Usage: convert.py MODEL.glb PYTHON, where PYTHON has the package `bpy`. Build rigscope with --release first.
"""

import sys
import tempfile
from pathlib import Path

from measure import RIGSCOPE, print_table, run

ROUNDS = 5
# Only the import and the export are timed, and not Blender's start.
BLENDER = """
import sys, time, bpy
bpy.data.batch_remove([*bpy.data.objects])
start = time.perf_counter()
bpy.ops.import_scene.gltf(filepath=sys.argv[1])
bpy.ops.export_scene.fbx(filepath=sys.argv[2], path_mode="COPY", embed_textures=True, bake_anim_use_nla_strips=False)
print("seconds", time.perf_counter() - start)
"""


def main() -> None:
    model, python = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder) / "ours.fbx", Path(folder) / "theirs.fbx"
        seconds = sorted(run(RIGSCOPE, "export", model, "-o", ours).seconds for _ in range(ROUNDS))[ROUNDS // 2]
        printed = run(python, "-c", BLENDER, model, theirs).output
        blenders = float(printed.rsplit("seconds ", 1)[1].split()[0])
        rows = [("rigscope", seconds, ours), ("Blender", blenders, theirs)]
        table = [[name, f"{took:.2f}", f"{file.stat().st_size / 1e6:.1f}"] for name, took, file in rows]
    print_table([["Program", "Seconds", "Megabytes"], *table])


main()
