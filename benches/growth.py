"""Measures how time and memory grow at ten times the vertices, joints, keys, clips, instances and shots."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from character import FPS, Character
from measure import RIGSCOPE, Command, Run, in_turn, print_table, run

ROUNDS = 7
BASE = Character()
SMALL = Character(vertices=2_000, joints=50, keys=60)
HUGE = Character(vertices=1_000_000, joints=1_000, keys=600 * FPS + 1)
LABELS = {"load_ms": "load, ms", "pose_ns": "pose, ns", "seek_ns": "seek, ns", "crowd_ms": "posing all, ms"}
LABELS |= {"frame_ms": "frame, ms", "run_ms": "whole run, ms", "memory": "peak memory, MB"}

Figures = dict[str, float]


class Bench:
    """Writes the files for a piece of work, each in a folder of its own, and gives the command that does it."""

    def __init__(self, rigscope: Path, folder: Path) -> None:
        self.rigscope, self.folder = rigscope, folder

    def model(self, character: Character) -> Path:
        path = Path(tempfile.mkdtemp(dir=self.folder)) / "character.glb"
        character.write(path)
        return path

    def character(self, character: Character, *options: object) -> Command:
        return [self.rigscope, "bench", self.model(character), "--json", "--quality", "low", *options]

    def shots(self, count: int) -> Command:
        suite = self.model(SMALL).with_name("suite.toml")
        defaults = 'format = 1\n[defaults]\nfile = "character.glb"\nsize = [256, 256]\n'
        shot = '[[shots]]\nname = "shot{0}"\nclip = "wave0"\ntime = {1}\n'
        suite.write_text(defaults + "".join(shot.format(index, index / count) for index in range(count)))
        run(self.rigscope, "test", suite, "--update")
        return [self.rigscope, "test", suite, "--json"]


def figures_of(done: Run) -> Figures:
    return {**done.json(), "run_ms": done.seconds * 1e3, "memory": done.megabytes}


def number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rigscope", type=Path, default=RIGSCOPE)
    options = parser.parse_args()
    rows = [["Ten times the", "Figure", "Before", "After", "Growth"]]

    def add(what: str, count: int, before: Command, after: Command, *figures: str) -> None:
        both = in_turn(ROUNDS, before, after)
        for index, figure in enumerate([*figures, "memory"]):
            old, new = (median(figures_of(done)[figure] for done in runs) for runs in both)
            name = "" if index else f"{what}, from {count:,}"
            rows.append([name, LABELS[figure], number(old), number(new), f"{new / old:.1f}×"])

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.rigscope, Path(folder))
        more = bench.character(replace(BASE, vertices=10 * BASE.vertices))
        add("vertices", BASE.vertices, bench.character(BASE), more, "load_ms", "frame_ms")
        base = bench.character(BASE, "--no-draw")
        for what in ["joints", "keys", "clips"]:
            more = bench.character(replace(BASE, **{what: 10 * getattr(BASE, what)}), "--no-draw")
            add(what, getattr(BASE, what), base, more, "load_ms", "pose_ns", "seek_ns")
        few, many = (bench.character(SMALL, "--instances", count) for count in (30, 300))
        add("instances", 30, few, many, "frame_ms")
        few, many = (bench.character(SMALL, "--no-draw", "--instances", count) for count in (1_000, 10_000))
        add("instances, not drawn", 1_000, few, many, "crowd_ms")
        add("shots", 30, bench.shots(30), bench.shots(300), "run_ms")
        huge = figures_of(run(*bench.character(HUGE)))

    print_table(rows)
    print(f"\n{HUGE.vertices:,} vertices, {HUGE.joints:,} joints and {HUGE.keys:,} keys for each:\n")
    figures = ["load_ms", "pose_ns", "seek_ns", "frame_ms", "memory"]
    print_table([[LABELS[figure] for figure in figures], [number(huge[figure]) for figure in figures]])


if __name__ == "__main__":
    main()
