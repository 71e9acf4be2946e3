"""Sets up .venv with nothing but Python, then runs the demo or the tests.

python3 quickstart.py          installs Ebisu and every plugin, and runs the demo
python3 quickstart.py test     runs tox; further arguments go to tox
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def python(*arguments: str, cwd: Path = ROOT) -> None:
    if code := subprocess.call([PROGRAMS / "python", "-m", *arguments], cwd=cwd):
        sys.exit(code)


def install(*arguments: str) -> None:
    """uv is several times as quick as pip, but does not read pip's settings, such as a mirror."""
    if not any(PROGRAMS.glob("pip*")):
        venv.create(PROGRAMS.parent, with_pip=True, symlinks=os.name != "nt")
    if not any(PROGRAMS.glob("uv*")):
        python("pip", "install", "--quiet", "uv")
    options = ["--quiet", "--python", str(PROGRAMS.parent), *arguments]
    if subprocess.call([PROGRAMS / "uv", "pip", "install", *options], cwd=ROOT):
        print("Trying again with pip ...", flush=True)
        python("pip", "install", "--quiet", *arguments)


def main(command: str = "demo", *arguments: str) -> None:
    if command == "test":
        install("tox", "tox-uv")
        python("tox", *arguments)
    elif command == "demo":
        print("Installing Ebisu and its plugins into .venv ...", flush=True)
        install("-r", "requirements.txt")
        python("ebisu_core", "demo", *arguments, cwd=Path.cwd())
        activate = PROGRAMS / "activate"
        print(f"\nTo have `ebisu` at hand, first run: {'' if os.name == 'nt' else '. '}{activate}")
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Ebisu needs Python 3.11 or later.")
    main(*sys.argv[1:])
