"""Writes the bird, its skateboard and their scene file."""

from pathlib import Path

from bird_clips import clips
from bird_model import BOARD, SKELETON, bird
from glb import write_prop, write_skinned
from skateboard import skateboard

SCENE = f"""\
format = 1
model = "bird.glb"

[sockets.board]
bone = "board"

[props.skateboard]
model = "skateboard.glb"
socket = "board"
pivot = [0.0, {BOARD[1]:.2f}, 0.0]

# The feathers wrap around the deck.
[[check.exceptions]]
code = "prop-clipping"
clip = "grab_*"
"""


def build(out: Path) -> None:
    write_skinned(out / "bird.glb", SKELETON, {"Bird": bird()}, clips())
    write_prop(out / "skateboard.glb", skateboard())
    (out / "bird.rig.toml").write_text(SCENE)
