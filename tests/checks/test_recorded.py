import pytest

from firstnets.checks import recorded
from firstnets.errors import CourseError


@pytest.mark.parametrize("content", [b"", b'{"unit": ', b"[]", b"\xff\xfe\x00"])
def test_damaged_checks_give_way_to_the_installed_ones(content, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for unit in ("01_perceptron", "99_new"):
        (tmp_path / recorded.file_name(unit)).write_bytes(content)
    assert "fires" in recorded.find("01_perceptron").exercises
    with pytest.raises(CourseError, match="Get it again from where you got this assignment"):
        recorded.find("99_new")
