"""Draws one picture of a job with F3D, through EGL. compare.py writes the job.

Usage: python f3d_shot.py JOB.json

F3D cannot hang a second file on a bone, so it draws the character without the prop.
"""

import json
import sys
from pathlib import Path

import f3d

job = json.loads(Path(sys.argv[1]).read_text())
view = job["view"]
engine = f3d.Engine.create_egl()
engine.window.size = tuple(view["size"])
engine.scene.add(job["model"])
for node in engine.scene.get_scene_hierarchy():
    if node.label in job["hidden"]:
        engine.scene.set_node_visibility(node.id, False)
engine.options["scene.animation.indices"] = [job["clip"]]
engine.scene.animation.load_time(job["time"])
engine.window.camera.state = f3d.CameraState(view["eye"], view["target"], (0, 1, 0), view["fov"])
engine.window.render_to_image().save(f"{job['out']}/f3d.png")
