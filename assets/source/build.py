"""Regenerates assets/demos: blender -b --python assets/source/build.py [-- hero bird blocks armoury shooter capture]"""

import importlib
import sys
import traceback
from pathlib import Path

SOURCE = Path(__file__).resolve().parent
GROUPS = ("hero", "bird", "blocks", "armoury", "shooter", "capture")


def main() -> None:
    chosen = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    if unknown := [group for group in chosen if group not in GROUPS]:
        sys.exit(f"unknown group {unknown[0]}; the groups are {', '.join(GROUPS)}")
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SOURCE))
    out = SOURCE.parent / "demos"
    out.mkdir(exist_ok=True)
    for group in chosen or GROUPS:
        importlib.import_module(group).build(out)


if __name__ == "__main__":
    try:
        main()
    except Exception:
        # Blender would report the exception and still exit with 0.
        traceback.print_exc()
        sys.exit(1)
