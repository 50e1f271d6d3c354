from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from firstnets.course import times
from firstnets.errors import CourseError

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    "typed",
    [
        "2027-03-04 23:59",
        "2027-03-04 23:59 -0500",
        "2027-03-04 23:59:00 -0500",
        "2027-03-04T23:59-05:00",
        "2027-03-04 23:59 UTC-5",
        "2027-03-04 11:59 PM",
        "2027-03-04 11:59pm EST",
        "2027-03-04 23:59 America/New_York",
        "2027-03-04 23:59 america/new york",
        "Thursday, 4 March 2027, 11:59 p.m. America/New_York",
        "Mar 5 2027 10:29 +0530",
        "2027/03/05 04:59Z",
        "2027-03-05 0:59 America/Manaus",
    ],
)
def test_every_spelling_of_a_moment_gives_that_moment(typed):
    assert times.parse(typed, NEW_YORK) == datetime(2027, 3, 5, 4, 59)


def test_summer_time_follows_the_date():
    assert times.parse("15/03/2027 5 pm", NEW_YORK) == datetime(2027, 3, 15, 21)


@pytest.mark.parametrize(
    "typed, cause",
    [
        ("2027-03-04 23:59 America/New_Yrok", "Did you mean America/New_York"),
        ("2027-07-04 23:59 EST", "does not name one time zone"),
        ("2027-03-04 23:59 IST", "does not name one time zone"),
        ("2027-03-04 23:59 ../../x", "does not name one time zone"),
        ("03/04/2027 23:59", "in doubt"),
        ("March 4 23:59", "in doubt"),
        ("2027-03-04", "no time of day"),
        ("2027-02-30 23:59", "not a date"),
        ("2027-03-04 23:59 tomorrow", "does not name one time zone"),
        ("2027-03-14 02:30", "twice or never"),
        ("2027-11-07 01:30", "twice or never"),
    ],
)
def test_a_doubtful_time_is_refused_with_the_cause(typed, cause):
    with pytest.raises(CourseError, match=cause):
        times.parse(typed, NEW_YORK)


def test_no_zone_is_assumed():
    with pytest.raises(CourseError, match="no time zone"):
        times.parse("2027-03-04 23:59", None)
