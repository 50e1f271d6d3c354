import numpy as np
import pytest

from firstnets import datasets
from firstnets.errors import CourseError
from firstnets.files import write_all
from firstnets.tables import project

MINE = {"path": "mine.csv", "outcome": "sold"}


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "mine.csv"
    file.write_text("size,sold\n1.5,0\n2.5,1\n0.5,0\n3.5,1\n", encoding="utf-8")
    return file


@pytest.mark.parametrize(
    "path", ["/data/mine.csv", "C:\\Data\\mine.csv", "~/mine.csv", "data/mine.csv", "../mine.csv"]
)
def test_a_path_through_a_folder_does_not_travel_but_still_finds_the_file_handed_in(path, mine):
    assert not project.travels(path)
    assert project.find(path) == mine


@pytest.mark.parametrize("path", ["mine.csv", "./mine.csv", datasets.path("iris.data")])
def test_a_bare_name_and_a_bundled_table_travel(path):
    assert project.travels(path)
    assert project.find(path).is_file()


def test_a_name_that_opens_on_a_mac_opens_for_the_marker(mine):
    renamed = mine.rename("Cafe\u0301.CSV")
    assert project.find("caf\u00e9.csv").samefile(renamed)


OTHER_FILES = {
    "10_project.checks.json": b'{"cases": [\n1, 2,\n3, 4,\n5, 6,\n7, 8,\n9, 0]}',
    "timestamp.txt": b"2027-03-12 22:10:05.000000 UTC",
    "submission_secret.txt": b"0123456789abcdef",
    "receipt.txt": b"Name: A Student (s1)\nAssignment: Unit 10\nDate Submitted: March 12, 2027\n"
    b"Current Grade: Needs Grading\n\nFiles:\n\tOriginal filename: mine.csv\n",
    "curve.png": b"\x89PNG\r\n\x1a\n\x00\x00",
    "helpers.py": b"rows = [\n" + b"1.5, 2, 0,\n" * 9 + b"]",
    "mine.xlsx": b"PK\x03\x04",
    "._mine.csv": b"1,2\n" * 9,
    "empty.csv": b"",
}
RENAMED = [
    ("mine[1].csv", "mine_1_.csv"),
    ("données.csv", "données.csv".encode("cp850").decode("cp1252")),
    ("данные.csv", "данные.csv".encode("cp866").decode("cp437")),
    ("wdbc.data", "wdbc-1.data.csv"),
    ("mine.csv", "mine-0b1e4c52-7d1f-4a7e-9c33-5f2a8e6d9b10.csv"),
]


@pytest.mark.parametrize(("named", "stored"), [*RENAMED, ("mine.csv", "upload")])
def test_the_only_table_handed_in_is_found_under_any_name(named, stored, mine, capsys):
    mine.rename(stored)
    write_all(mine.parent, OTHER_FILES)
    table = project.load(MINE | {"path": named}, report=True)
    assert table.X[:, 0].tolist() == [1.5, 2.5, 0.5, 3.5]
    assert f"{named!r} is not here, so {stored!r} is taken" in capsys.readouterr().out


@pytest.mark.parametrize(("named", "stored"), RENAMED)
def test_among_several_tables_the_one_with_the_names_words_is_found(named, stored, mine):
    write_all(mine.parent, dict.fromkeys(["results.csv", "mined.csv"], mine.read_bytes()))
    mine.rename(stored)
    assert project.find(named).name == stored


@pytest.mark.parametrize("stored", [[], ["a.csv", "b.csv"], ["mine-1.csv", "mine-2.csv"]])
def test_no_table_is_guessed_where_none_is_clearly_meant(stored, mine):
    tables = {name: mine.read_bytes() + b"\n" * n for n, name in enumerate(stored)}
    write_all(mine.parent, OTHER_FILES | tables)
    mine.unlink()
    assert project.find("mine.csv") is None


def test_two_copies_of_one_table_are_one_table(mine):
    write_all(mine.parent, dict.fromkeys(["a.csv", "b.csv"], mine.read_bytes()))
    mine.unlink()
    assert project.find("mine.csv").name == "a.csv"


def test_a_missing_table_is_not_replaced_by_a_bundled_one_of_the_same_name(mine):
    mine.unlink()
    with pytest.raises(CourseError, match="beside the notebook"):
        project.load({"path": "penguins.csv", "outcome": "sex"})


@pytest.mark.parametrize(
    "arguments", ["mine.csv", {"path": "mine.csv"}, MINE | {"path": ...}, MINE | {"target": 1}]
)
def test_what_read_table_cannot_be_called_with_is_refused(arguments):
    with pytest.raises(CourseError, match="dict of arguments"):
        project.load(arguments)


def test_a_table_is_read_again_after_an_edit_and_is_never_shared(mine):
    project.load(MINE).X[:] = 0
    assert project.load(MINE).X[:, 0].tolist() == [1.5, 2.5, 0.5, 3.5]
    assert project.load(MINE | {"positive": 0}).y.tolist() == [1, 0, 1, 0]
    mine.write_text(mine.read_text(encoding="utf-8") + "4.5,1\n", encoding="utf-8")
    assert len(project.load(MINE).y) == 5


@pytest.mark.parametrize(("ones", "kept"), [(2500, (1500, 500)), (30, (1994, 20)), (3, (1999, 3))])
def test_a_sample_keeps_the_classes_shares_and_a_rare_class(mine, capsys, ones, kept):
    rows = (f"{i + 0.5},{int(i < ones)}\n" for i in range(10_000))
    mine.write_text("size,sold\n" + "".join(rows), encoding="utf-8")
    table = project.load(MINE, report=True)
    assert tuple(np.bincount(table.y)) == kept
    assert np.array_equal(table.y, table.X[:, 0] < ones)
    assert table.X.max() > 9_900
    assert f"sample: {kept[1]} rows that count as 1" in capsys.readouterr().out


def blank(X, y, names):
    raise NotImplementedError


def endless(X, y, names):
    while True:
        pass


@pytest.mark.parametrize(
    ("arguments", "show", "said"),
    [
        (lambda: MINE, lambda X, y, names: print(X.shape, names), "(4, 1) ['size']"),
        (lambda: unnamed, blank, "No table is named"),  # noqa: F821
        (
            lambda: MINE | {"path": datasets.path("iris.data").with_name("lost.csv")},
            blank,
            "lost.csv is not here",
        ),
        (lambda: MINE, blank, "wait for the exercises"),
        (lambda: MINE, lambda X, y, names: X[9], "IndexError"),
        (lambda: MINE, endless, "stopped after"),
    ],
)
def test_results_say_what_happened_and_never_raise(arguments, show, said, capsys, monkeypatch):
    monkeypatch.setattr(project, "SECONDS", 0.1)
    project.results(arguments)(show)
    assert said in capsys.readouterr().out
