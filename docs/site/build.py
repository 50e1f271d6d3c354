"""Build the site into a folder: `python docs/site/build.py FOLDER`.

It is made from a scratch folder that holds only what students get, so no master, key, solution or
student's work can reach it.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

from firstnets.authoring import handout
from firstnets.course import Course

HERE = Path(__file__).resolve().parent


def build(site: Path) -> None:
    course = Course.find(HERE)
    course.config.Handout.clear()  # That address is of one class's zip, not of the site's.
    with tempfile.TemporaryDirectory() as scratch:
        pages, trees, html = (Path(scratch, name) for name in ("pages", "trees", "html"))
        for name in ("notebooks", "release"):
            shutil.copytree(course.root / name, pages / name)
        shutil.copy(HERE / "index.md", pages)
        if build_main(["-q", "-W", "-c", str(HERE), "-d", str(trees), str(pages), str(html)]):
            sys.exit("The site was not built.")
        handout.write(course, course.units, to=html / "get" / handout.location(course).name)
        shutil.copytree(html, site, dirs_exist_ok=True)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
