"""`firstnets grade` beside stock `nbgrader autograde`, from command start to exit.

    python benchmarks/grading.py [--students 60] [--large 600] [UNIT ...]

Each class is simulated: every student has a different mix of right, wrong and blank answers. Both
commands start with the unit released and nothing graded. Memory is the peak, over the command and
all its descendants, of their proportional set size, which counts a shared page once.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from firstnets.authoring.variants import handed_in, variants
from firstnets.course import Course, masters

COURSE = Course(Path(__file__).resolve().parents[1])
UNITS = ["01_perceptron", "03_gradient_descent", "07_backpropagation"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor: float
    megabytes: float


def make_class(root: Path, unit: str, size: int, stock: bool) -> None:
    for folder in (f"source/{unit}", "keys"):
        shutil.copytree(COURSE.root / folder, root / folder)
    config = "" if stock else (COURSE.root / "nbgrader_config.py").read_text(encoding="utf-8")
    (root / "nbgrader_config.py").write_text(config, encoding="utf-8")
    chance, known = random.Random(0), variants(COURSE, unit)
    choices = {}
    for name, answer in masters.answers(masters.read(COURSE.master(unit))).items():
        own = [variant for variant in known if variant.exercise == name]
        right = [answer, *(variant.source for variant in own if variant.right)]
        choices[name] = right, [v.source for v in own if not v.right] or right
    blank = handed_in(COURSE, unit, dict.fromkeys(choices))
    for number in range(size):
        notebook = json.loads(json.dumps(blank))
        for cell in notebook["cells"]:
            if cell["id"] in choices:
                sources = chance.choices([*choices[cell["id"]], []], [70, 20, 10])[0]
                if sources:
                    cell["source"] = f"{chance.choice(sources)}\n# {number}"
        folder = root / "submitted" / f"s{number:03}" / unit
        folder.mkdir(parents=True)
        (folder / f"{unit}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    measure(root, "nbgrader", "generate_assignment", unit)


def measure(root: Path, *command: str) -> Cost:
    start, used, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen([sys.executable, "-m", *command], cwd=root, stdout=log, stderr=log)
        while True:
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                status = process.wait(0.25)
                break
            peak = max(peak, memory(process))
        log.seek(0)
        if status:
            sys.exit(log.read().decode()[-2000:])
    return Cost(time.perf_counter() - start, sum(os.times()[2:4]) - used, peak / 2**20)


def memory(process: psutil.Process) -> int:
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.Error):
            used = member.memory_full_info()
            total += getattr(used, "pss", used.rss)
    return total


def grade(unit: str, size: int, stock: bool = False) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        make_class(Path(folder), unit, size, stock)
        command = ("nbgrader", "autograde") if stock else ("firstnets", "grade")
        return measure(Path(folder), *command, unit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("units", nargs="*", default=UNITS)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--large", type=int, default=600, help="0 leaves the large class out")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores. Seconds are by the clock, with processor time in brackets.\n")
    print("| Unit | Students | Ours | Each | Peak MB | Stock | Ratio |\n" + "|---" * 7 + "|")
    classes = [(unit, options.students) for unit in options.units]
    for unit, size in classes + [(options.units[0], options.large)] * bool(options.large):
        ours = grade(unit, size)
        row = [unit, str(size), f"{ours.seconds:.1f} ({ours.processor:.1f})"]
        row += [f"{ours.seconds / size:.3f} ({ours.processor / size:.3f})", f"{ours.megabytes:.0f}"]
        if size == options.students:
            stock = grade(unit, size, stock=True)
            row += [f"{stock.seconds:.1f} ({stock.processor:.1f})"]
            row += [f"{stock.seconds / ours.seconds:.1f} ({stock.processor / ours.processor:.1f})"]
        else:
            row += ["", ""]
        print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
