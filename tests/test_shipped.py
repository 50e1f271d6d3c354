import runpy
import shutil

import nbformat
import pytest

from firstnets.material import ROOT

is_ours = runpy.run_path(str(ROOT / "tests/shipped.py"))["is_ours"]


@pytest.fixture
def clone(tmp_path):
    for folder in ("source", "notebooks", "keys", "questions"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def test_a_lesson_that_was_only_run_is_still_ours_and_an_edited_one_is_not(clone):
    lesson = nbformat.read(path := clone / "notebooks/01_perceptron.ipynb", 4)
    lesson.cells[0].execution_count = 99
    nbformat.write(lesson, path)
    assert is_ours(clone)
    lesson.cells[1].source += " Mine."
    nbformat.write(lesson, path)
    assert not is_ours(clone)


@pytest.mark.parametrize("name", ["course.toml", "keys/11_mine.toml", "questions/01_perceptron.py"])
def test_settings_or_any_other_edit_make_the_course_an_instructors(clone, name):
    (clone / name).write_text("# Mine.\n")
    assert not is_ours(clone)
