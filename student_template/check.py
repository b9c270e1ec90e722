"""Check your work. The first run installs what the checker needs into .venv, if it has to.

python check.py             every exercise
python check.py NAME        one exercise, in detail
python check.py --report    also write report.html
python check.py --junit F   also write the file F as JUnit XML
python check.py pack        zip the files to hand in
"""

# Any Python, however old, must be able to parse this whole file, to give the message below.
# ruff: noqa: E402, PTH120, RUF005, UP036
import os
import sys

if sys.version_info < (3, 11):
    sys.stderr.write(
        "This needs Python 3.11 or later, and you ran " + sys.version.split()[0] + ". Try `python3 "
        "check.py` or `py check.py`, or install a newer Python from python.org.\n"
    )
    sys.exit(2)

HERE = os.path.dirname(os.path.realpath(__file__))
# No file of yours, such as a random.py, may stand in for a module that the checker imports.
sys.path[:] = [path for path in sys.path if os.path.realpath(path) != HERE]

import re
import subprocess
import tomllib
from importlib import metadata
from pathlib import Path

CHECKER = Path(HERE, ".checker")
PROJECT = Path(HERE, "pyproject.toml")
VENV = Path(HERE, ".venv")
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = VENV / "unfinished"
NEW_ENOUGH = "import sys; assert sys.version_info >= (3, 11)"
IN_VENV, LACKING = "--in-venv", 75  # how this file calls itself in .venv, and its answer


def main(arguments):
    if arguments[:1] == [IN_VENV]:
        return run(arguments[1:]) if is_equipped() else LACKING
    if not (CHECKER / "grader").is_dir():
        stop("The hidden folder .checker is missing. Unpack or copy the whole handout again.")
    half_made = UNFINISHED.exists()
    if not (half_made and Path(sys.prefix).resolve() == VENV) and is_equipped():
        return run(arguments)
    code = LACKING if half_made else run_in_venv(arguments)
    if code == LACKING:
        set_up()
        code = run_in_venv(arguments)
    if code == LACKING:
        stop("The environment in .venv does not work. Delete that folder and try again.")
    return code


def run(arguments):
    sys.path.insert(0, str(CHECKER))
    sys.dont_write_bytecode = False  # or every check would compile the checker again
    from grader.cli import main as grader

    if "-h" in arguments or "--help" in arguments:
        print(__doc__)
    command = arguments.pop(0) if arguments[:1] in (["check"], ["pack"]) else "check"
    return grader([command, HERE] + arguments, "grader")


def run_in_venv(arguments):
    if not venv_can(NEW_ENOUGH):
        return LACKING
    own = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "PYTHONHOME")}
    return subprocess.call([PYTHON, Path(HERE, "check.py"), IN_VENV] + arguments, env=own)


def is_equipped():
    """Whether this Python has each of the project's dependencies, in a version that will do."""
    try:
        dependencies = tomllib.loads(PROJECT.read_text("utf-8-sig"))["project"]["dependencies"]
    except (OSError, ValueError, KeyError):
        stop("pyproject.toml is missing or damaged. Copy it again from the handout.")
    for dependency in dependencies:
        name, least = re.match(r"([\w.-]*)(?:>=([\d.]+))?", dependency).groups("")
        if "linux" in dependency.partition(";")[2] and sys.platform != "linux":
            continue
        try:
            if numbers(metadata.version(name) or "") < numbers(least):
                return False
        except metadata.PackageNotFoundError:
            return False
    return True


def numbers(version):
    return [int(part) for part in re.findall(r"\d+", version)]


def set_up():
    """Install into .venv. One that works is kept, with whatever else you have put in it."""
    sys.stderr.write("Setting up the checker in .venv. This happens once, and may take a minute.\n")
    sys.stderr.flush()
    if UNFINISHED.exists() or not venv_can(NEW_ENOUGH):
        base = getattr(sys, "_base_executable", sys.executable)
        attempt(
            [base, "-I", "-m", "venv", "--clear", "--without-pip", VENV],
            "Could not make .venv. Check that you may write to this folder.",
        )
        UNFINISHED.touch()
    if not venv_can("import pip"):
        attempt(
            [PYTHON, "-I", "-m", "ensurepip"],
            "This Python comes without pip. On Debian or Ubuntu: sudo apt install python3-venv",
        )
    attempt(
        [PYTHON, "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input", HERE],
        "Could not install the checker's packages. Check your internet connection and try again.",
    )
    UNFINISHED.unlink(missing_ok=True)


def venv_can(code):
    try:
        return subprocess.run([PYTHON, "-I", "-c", code], capture_output=True).returncode == 0
    except OSError:
        return False


def attempt(command, advice):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        stop("\n".join((done.stderr or done.stdout).splitlines()[-8:] + ["", advice]))


def stop(message):
    sys.stderr.write(message + "\n")
    sys.exit(2)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
