"""Running a program for its time, its memory and what it prints."""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RIGSCOPE = Path(__file__).resolve().parent.parent / "target/release/rigscope"

Command = list[object]


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str

    def json(self) -> Any:  # noqa: ANN401
        return json.loads(self.output)


def run(*command: object) -> Run:
    """Runs a whole process. GNU time reads its peak memory, which for a direct child would include our own."""
    words = [str(word) for word in command]
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", "-o", peak.name, *words], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{' '.join(words)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return Run(seconds, int(peak.read()) * 1024 / 1e6, done.stdout)


def in_turn(rounds: int, first: Command, second: Command) -> tuple[list[Run], list[Run]]:
    """Alternates two commands, so that both meet the same machine. The first round only warms the caches."""
    pairs = [(run(*first), run(*second)) for _ in range(rounds + 1)][1:]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def print_table(rows: list[list[str]]) -> None:
    """Prints Markdown; the first row is the heading."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |")
