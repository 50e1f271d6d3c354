import pytest

from firstnets.notebook.reading import read_file
from firstnets.notebook.repair import repair
from firstnets.student import workspace

LESSON, ASSIGNMENT = "lessons/01_a.ipynb", "assignments/01_a/01_a.ipynb"


@pytest.fixture
def course(tmp_path):
    for name in ("notebooks/01_a.ipynb", "release/01_a/01_a.ipynb"):
        (tmp_path / "course" / name).parent.mkdir(parents=True)
        (tmp_path / "course" / name).write_text("first ../release/01_a")
    return tmp_path / "course"


@pytest.fixture
def work(tmp_path, course):
    workspace.update(tmp_path / "work", course)
    return tmp_path / "work"


def test_links_follow_the_renamed_folders(work):
    assert (work / LESSON).read_text() == "first ../assignments/01_a"


def test_an_update_refreshes_unedited_files_and_sets_the_rest_aside(course, work):
    (work / ASSIGNMENT).write_text("mine")
    for path in course.rglob("*.ipynb"):
        path.write_text("second")
    changes = workspace.update(work, course)
    assert (work / LESSON).read_text() == "second"
    assert (work / ASSIGNMENT).read_text() == "mine"
    ((name, aside),) = changes.set_aside
    assert (name, (work / aside).read_text()) == (ASSIGNMENT, "second")
    assert workspace.update(work, course) == workspace.Changes()
    assert (work / ASSIGNMENT).read_text() == "mine"


@pytest.mark.parametrize("ledger", [None, "", "[1]", "{}"])
def test_an_edit_survives_a_lost_or_damaged_ledger(course, work, ledger):
    (work / ASSIGNMENT).write_text("mine")
    (work / workspace.LEDGER).unlink()
    if ledger is not None:
        (work / workspace.LEDGER).write_text(ledger)
    for _ in range(2):
        workspace.update(work, course)
        assert (work / ASSIGNMENT).read_text() == "mine"


def test_a_deleted_notebook_comes_back(course, work):
    (work / ASSIGNMENT).unlink()
    assert workspace.update(work, course).written == [ASSIGNMENT]


def test_learn_refuses_a_file_in_one_line(command, tmp_path):
    (tmp_path / "notes").write_text("mine")
    result = command(tmp_path, "learn", "notes", "--no-lab")
    assert result.exit_code == 1
    assert result.output.endswith("is a file. Name a folder to work in.\n")
    assert (tmp_path / "notes").read_text() == "mine"


def test_an_assignment_from_a_students_folder_needs_no_repair(tmp_path, real_course):
    workspace.update(tmp_path)
    name = "01_perceptron/01_perceptron.ipynb"
    theirs, released = tmp_path / "assignments" / name, real_course.root / "release" / name
    assert repair(read_file(theirs), read_file(released)).notes == []
