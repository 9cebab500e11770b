"""Measures retargeted clips on the exported skin, beside three.js's: floor, buried arms, contacts and added turn."""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import mean, median
from typing import Any

from measure import RIGSCOPE, print_table, run
from retarget import PEERS, exported

HEADING = ["Character", "Program", "Under the floor", "Buried", "Contact error", "Contacts met", "Added turn"]
# In per cent of the height.
MET = 1.5


def measured(options: argparse.Namespace, character: Path, out: Path) -> list[dict[str, Any]]:
    """For each clip, what three_contacts.mjs finds."""
    chosen = [word for clip in options.clips for word in ("--only", clip)]
    retargeted = [character, "--animations", options.library, "--retarget", "always", *chosen]
    job = {
        "clips": [[clip, clip] for clip in options.clips],
        "source": exported(options.rigscope, out / "source.glb", options.library),
        "target": exported(options.rigscope, out / "target.glb", character),
        "ours": exported(options.rigscope, out / "ours.glb", *retargeted),
        "plain": exported(options.rigscope, out / "plain.glb", *retargeted, "--as-authored"),
    }
    (out / "job.json").write_text(json.dumps(job))
    clips: list[dict[str, Any]] = run("node", PEERS / "three_contacts.mjs", out / "job.json").json()
    return clips


def cells(results: list[dict[str, Any]]) -> list[str]:
    misses = [miss for result in results for miss, _ in result["misses"]]
    turns = [result["turn"] for result in results if "turn" in result]
    return [
        f"{max(result['floor'] for result in results):.1f}%",
        f"{max(result['buried'] for result in results):.0f}%",
        f"{median(misses):.1f}%",
        f"{mean(miss <= MET for miss in misses):.0%}",
        f"{mean(turns):.0f}°" if turns else "none",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="a skinned humanoid with clips")
    parser.add_argument("characters", type=Path, nargs="+", help="skinned humanoids that face +Z and stand on y = 0")
    parser.add_argument("--clips", nargs="+", required=True, help="clips that touch the floor or the body")
    parser.add_argument("--rigscope", type=Path, default=RIGSCOPE)
    options = parser.parse_args()
    rows = [HEADING]
    for character in options.characters:
        with tempfile.TemporaryDirectory() as out:
            clips = measured(options, character, Path(out))
        for program in ("rigscope", "three"):
            rows.append([character.stem, program, *cells([clip[program] for clip in clips])])
    print_table(rows)


if __name__ == "__main__":
    main()
