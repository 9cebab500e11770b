"""Watches the real window's memory and processor time while it is paused, plays and reloads. Linux only."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measure import RIGSCOPE, print_table

SETTLE = 10.0


class Window:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process

    def read(self, name: str) -> str:
        if self.process.poll() is not None:
            raise SystemExit(f"the window closed with status {self.process.returncode}")
        return Path(f"/proc/{self.process.pid}/{name}").read_text()

    def field(self, name: str, key: str) -> int:
        return int(self.read(name).split(f"{key}:")[1].split()[0])

    def megabytes(self) -> str:
        return f"{self.field('status', 'VmRSS') * 1024 / 1e6:.0f} MB"

    def processor_seconds(self) -> float:
        user, system = self.read("stat").rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def reload(self, model: Path) -> None:
        """Saves the model again, and waits until the window has read it."""
        wanted, deadline = self.field("io", "rchar") + model.stat().st_size, time.monotonic() + 60
        model.write_bytes(model.read_bytes())
        while self.field("io", "rchar") < wanted:
            if time.monotonic() > deadline:
                raise SystemExit("the window did not reload the model")
            time.sleep(0.05)
        time.sleep(0.3)


@contextmanager
def opened(rigscope: Path, model: Path, *flags: str) -> Iterator[Window]:
    process = subprocess.Popen([rigscope, model, *flags], env={**os.environ, "RIGSCOPE_HOME": str(model.parent)})
    try:
        time.sleep(SETTLE)
        yield Window(process)
    finally:
        process.kill()
        process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to rigscope.")
    parser.add_argument("model", type=Path, help="a model in one file, with a clip")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--reloads", type=int, default=200)
    parser.add_argument("--rigscope", type=Path, default=RIGSCOPE)
    options, flags = parser.parse_known_args()
    rows = [["After", "Figure"]]
    with tempfile.TemporaryDirectory() as folder:
        model = Path(shutil.copyfile(options.model, Path(folder) / options.model.name))
        with opened(options.rigscope, model, *flags, "--time", "0") as window:
            before = window.processor_seconds()
            time.sleep(SETTLE)
            rows.append([f"{SETTLE:.0f} s paused", f"{window.processor_seconds() - before:.2f} s of processor time"])
            for reloads in range(1, options.reloads + 1):
                window.reload(model)
                if reloads % max(options.reloads // 4, 1) == 0 or reloads == 10:
                    rows.append([f"{reloads} reloads", window.megabytes()])
        with opened(options.rigscope, model, *flags) as window:
            for step in range(4):
                time.sleep(options.minutes * 20 if step else 0)
                rows.append([f"{options.minutes * step / 3:.0f} minutes of playing", window.megabytes()])
    print_table(rows)


if __name__ == "__main__":
    main()
