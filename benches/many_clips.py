"""Times the real window with a large folder of clips beside the same window with none. Linux only.

An answer is the time from a key to the change of the window's title, while a clip plays. It needs a display,
xdotool and xprop.
"""

import argparse
import itertools
import os
import select
import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from measure import RIGSCOPE, print_table

DEMO_CLIP = Path(__file__).resolve().parent.parent / "assets/demos/slash.bvh"
PATIENCE = 120.0
FILES_IN_A_FOLDER = 50
# A place among the thumbnails of a new window.
IN_THE_GRID = "200 400"

Times = dict[str, list[float]]


class Window:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        search = ["xdotool", "search", "--onlyvisible", "--pid", str(process.pid)]
        while not (found := subprocess.run(search, capture_output=True, text=True).stdout.split()):
            if process.poll() is not None:
                raise SystemExit(f"the window closed with status {process.returncode}")
            time.sleep(0.02)
        self.id = found[0]
        self.titles = subprocess.Popen(
            ["xprop", "-spy", "-id", self.id, "_NET_WM_NAME"], stdout=subprocess.PIPE, bufsize=0
        )
        self.hand = subprocess.Popen(["xdotool", "-"], stdin=subprocess.PIPE, bufsize=0)
        self.title = b""

    def do(self, command: str) -> None:
        assert self.hand.stdin
        self.hand.stdin.write(f"{command}\n".encode())

    def next_title(self) -> None:
        assert self.titles.stdout
        before = self.title
        while self.title == before:
            if not select.select([self.titles.stdout], [], [], PATIENCE)[0]:
                raise SystemExit("the window did not answer")
            self.title = self.titles.stdout.readline()

    def answer(self, key: str) -> float:
        start = time.perf_counter()
        self.do(f"key --delay 0 {key}")
        self.next_title()
        return time.perf_counter() - start

    def bytes_read(self) -> int:
        return int(Path(f"/proc/{self.process.pid}/io").read_text().split()[1])


@contextmanager
def opened(command: list[str]) -> Iterator[Window]:
    with tempfile.TemporaryDirectory() as home:
        process = subprocess.Popen(command, env=os.environ | {"RIGSCOPE_HOME": home})
        window = Window(process)
        try:
            yield window
        finally:
            for each in (window.hand, window.titles, process):
                each.kill()
                each.wait()


def measure(command: list[str], size: int, answers: int, times: Times) -> None:
    """Adds one window's times. `size` is how many bytes its files of clips have."""
    start = time.perf_counter()
    with opened(command) as window:
        while b"bat" not in window.title:
            window.next_title()
        window.do(f"windowfocus --sync {window.id} mousemove --window {window.id} {IN_THE_GRID}")
        window.answer("m")
        times["From the start to the first answer"].append(time.perf_counter() - start)
        for count in itertools.count():
            if count >= answers and window.bytes_read() >= size:
                break
            times["An answer while the files are read"].append(window.answer("m"))
        times["Until all are read"].append(time.perf_counter() - start)
        time.sleep(2)
        for _ in range(answers):
            times["An answer afterwards"].append(window.answer("m"))
        for _ in range(answers):
            window.do("click --delay 0 5")
            times["An answer while scrolling"].append(window.answer("m"))
        times["An edit"].append(window.answer("Delete"))
        for key in ["ctrl+z", "ctrl+y"] * (answers // 4):
            times["An edit"].append(window.answer(key))


def make_pack(folder: Path, clips: list[Path], count: int) -> int:
    for number, clip in zip(range(count), itertools.cycle(clips), strict=False):
        copy = folder / f"set {number // FILES_IN_A_FOLDER:02}" / f"Pack@{clip.stem}-{number:04}{clip.suffix}"
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(clip, copy)
    return sum(file.stat().st_size for file in folder.glob("*/*"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="*", default=[DEMO_CLIP], help="files of clips, which are copied")
    parser.add_argument("--model", default="demo:hero.glb", help="a character with a clip of its own")
    parser.add_argument("--files", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--answers", type=int, default=40, help="how many are timed for each row in each round")
    parser.add_argument("--rigscope", type=Path, default=RIGSCOPE)
    options = parser.parse_args()
    # Both play the same clip, and the prop gives something to edit.
    plain = [str(options.rigscope), options.model, "--clip-index", "0", "--attach", "demo:bat.glb", "--bone", "bat"]
    without: Times = defaultdict(list)
    with_files: Times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        size = make_pack(Path(folder), options.clips, options.files)
        for _ in range(options.rounds):
            measure(plain, 0, options.answers, without)
            measure([*plain, "--animations", folder], size, options.answers, with_files)
    reading = median(with_files.pop("Until all are read"))
    rows = [["Median", "No files", f"{options.files} files", "Ratio", "Ratio of the slowest tenths"]]
    for name, many in with_files.items():
        none = without[name]
        tails = f"{quantiles(many, n=10)[-1] / quantiles(none, n=10)[-1]:.2f}×" if len(none) >= 10 else ""
        ratio = f"{median(many) / median(none):.2f}×"
        rows.append([name, f"{1e3 * median(none):.0f} ms", f"{1e3 * median(many):.0f} ms", ratio, tails])
    print_table(rows)
    print(f"All {size / 1e6:.0f} MB were read after {reading:.1f} s.")


if __name__ == "__main__":
    main()
