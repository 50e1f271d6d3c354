import os
import pwd
import shutil
import subprocess
from datetime import datetime
from pathlib import Path

import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.utils import notebook_hash

from firstnets.course import gradebook

UNIT = "01_perceptron"
ME = pwd.getpwuid(os.getuid()).pw_name


@pytest.fixture
def course(tmp_path, copy_course):
    return copy_course(tmp_path, UNIT)


@pytest.fixture
def api(course):
    api = NbGraderAPI(config=course.config)
    assert api.release_assignment(UNIT)["success"]
    return api


def arrive(course, student=ME, time="2027-03-01 12:00:00.0 UTC", text="work"):
    folder = course.root / "exchange/firstnets/inbound" / f"{student}+{UNIT}+{time}+random"
    folder.mkdir()
    (folder / f"{UNIT}.ipynb").write_text(text)
    (folder / "timestamp.txt").write_text(time)
    return folder


def collected(course):
    files = (path for path in course.root.glob("submitted/**/*") if path.is_file())
    return {
        f"{path.relative_to(course.root).parts[1]}/{path.name}": path.read_text()
        for path in files
        if path.name != "timestamp.txt"
    }


def test_the_exchange_is_made_in_the_course_and_not_opened_to_all(course, api):
    assert not api.exchange_missing
    assert (course.root / "exchange/firstnets/outbound" / UNIT / f"{UNIT}.ipynb").is_file()
    assert not (course.root / "exchange").stat().st_mode & 0o002


def test_an_exchange_that_cannot_be_made_is_named(course):
    (course.root / "exchange").write_text("")
    result = NbGraderAPI(config=course.config).release_assignment(UNIT)
    assert not result["success"] and "exchange cannot be made: File exists" in result["log"]


def test_work_in_anothers_name_is_refused(course, api):
    arrive(course)
    arrive(course, "classmate")
    result = api.collect(UNIT)
    assert f"in the name of classmate, but belongs to {ME}" in result["log"]
    assert result["success"] and collected(course) == {f"{ME}/{UNIT}.ipynb": "work"}


@pytest.mark.parametrize("fault", ["time", "size", "link", "file"])
def test_a_bad_later_entry_neither_hides_good_work_nor_stops_collection(course, api, fault):
    arrive(course)
    api.coursedir.max_dir_size = 1
    time = "never" if fault == "time" else "2027-03-02 12:00:00.0 UTC"
    later = arrive(course, time=time, text="x" * (2000 if fault == "size" else 1))
    if fault in ("link", "file"):
        shutil.rmtree(later)
        later.symlink_to(course.master(UNIT).parent) if fault == "link" else later.touch()
    result = api.collect(UNIT)
    assert result["success"] and f"Refused {later.name}" in result["log"]
    assert collected(course) == {f"{ME}/{UNIT}.ipynb": "work"}


def test_only_plain_files_are_collected_so_no_link_brings_the_master(course, api):
    folder = arrive(course)
    (folder / "answers.ipynb").symlink_to(course.master(UNIT))
    (folder / "keys").symlink_to(course.root / "keys")
    os.mkfifo(folder / "pipe")
    for name in ("data", ".ipynb_checkpoints"):
        (folder / name).mkdir()
        (folder / name / f"{name}.csv").write_text("1,2")
    assert "Left out" in api.collect(UNIT)["log"]
    assert collected(course) == {f"{ME}/{UNIT}.ipynb": "work", f"{ME}/data.csv": "1,2"}


@pytest.mark.parametrize(("before_duedate", "counts"), [(False, "3"), (True, "2")])
def test_the_latest_attempt_counts(course, api, before_duedate, counts):
    api.config.ExchangeCollect.before_duedate = before_duedate
    with gradebook.writing(course) as book:
        book.update_or_create_assignment(UNIT, duedate=datetime(2027, 3, 3))
    for day in "132":
        arrive(course, time=f"2027-03-0{day} 12:00:00.0 UTC", text=day)
        assert api.collect(UNIT)["success"]
    assert collected(course) == {f"{ME}/{UNIT}.ipynb": counts}


def test_feedback_returns_under_any_file_name_and_past_those_who_used_an_lms(course, api):
    for student in ("a", "b"):
        (folder := course.root / "feedback" / student / UNIT).mkdir(parents=True)
        (folder / f"{UNIT}.html").write_text(f"for {student}")
    (folder / "submission_secret.txt").write_text("secret")
    (folder := course.root / "submitted/b" / UNIT).mkdir(parents=True)
    (folder / "renamed.ipynb").touch()
    result = api.release_feedback(UNIT)
    assert result["success"] and "a did not use the exchange" in result["log"]
    returned = {p.stem: p.read_text() for p in course.root.glob("exchange/firstnets/feedback/*")}
    names = (notebook_hash(secret="secret", notebook_id=name) for name in (UNIT, "renamed"))
    assert returned == dict.fromkeys(names, "for b")


def test_nbgrader_works_from_a_subfolder_and_from_a_students_folder(clone, environment):
    def run(folder, *words):
        done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    work = Path(environment["HOME"], "firstnets-work")
    run(clone.root / "source" / UNIT, "nbgrader", "release_assignment", UNIT)
    run(clone.root, "firstnets", "learn", "--no-lab")
    run(work / "lessons", "nbgrader", "submit", UNIT)
    run(clone.root / "keys", "nbgrader", "collect", UNIT)
    assert (clone.root / "submitted" / ME / UNIT / f"{UNIT}.ipynb").is_file()
