from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError
from grader.gradebook.dates import read_moment, show

PRAGUE = "Europe/Prague"  # two hours ahead of UTC until 25 October 2026


@pytest.mark.parametrize(
    "text",
    [
        "2026-10-05 23:59",
        "2026-10-05",
        "2026/10/05 23:59",
        "2026-10-05T23:59:00",
        "  2026-10-5   11:59pm ",
        "5.10.2026 23:59",
        "5. 10. 2026",
        "05.10.2026, 23.59",
        "5 Oct 2026 23h59",
        "5-Oct-2026 23:59",
        "October 5th, 2026 at 11:59 PM",
        "Monday, 5 October 2026, 11:59 PM",
        "2026-10-05T21:59Z",
        "2026-10-05 21:59 UTC",
        "2026-10-05T23:59:00+02:00",
        "2026-10-05 23:59 UTC+2",
        "2026-10-05 17:59 GMT−4",
        "2026-10-05 17:59 -0400",
        "2026-10-05 5:59 pm America/New_York",
        "2026-10-05 17:59 (america/new_york)",
    ],
)
def test_spellings_of_one_moment(text):
    assert read_moment(text, PRAGUE)[0] == datetime(2026, 10, 5, 21, 59, tzinfo=UTC)


@pytest.mark.parametrize(("zone", "hour"), [("UTC", 23), ("(gmt)", 23), ("UTC+2", 21)])
def test_a_day_and_a_zone_without_a_time(zone, hour):
    moment, _ = read_moment(f"2026-10-05 {zone}", None)
    assert moment == datetime(2026, 10, 5, hour, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("13/10/2026 8:00", "2026-10-13 08:00"),
        ("10/13/2026 8am", "2026-10-13 08:00"),
        ("10/10/2026 noon", "2026-10-10 12:00"),
        ("2026-10-05 24:00", "2026-10-06 00:00"),
        ("2026-10-05 00:00", "2026-10-05 00:00"),
        ("Mon 2026-10-05 9:00", "2026-10-05 09:00"),
    ],
)
def test_other_clear_dates(text, meant):
    assert show(*read_moment(text, PRAGUE)) == f"{meant} {PRAGUE}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("05/10/2026 23:59", "could be 10 May or 5 October"),
        ("5 October", "a year of four digits"),
        ("5.10.26", "a year of four digits"),
        ("October 2026", "needs a day"),
        ("2026-13-05", "cannot be read"),
        ("10.13.2026", "cannot be read"),
        ("2026-10-05 midnight", "start or the end"),
        ("Friday 5 October 2026", "is a Monday"),
        ("2026-10-25 02:30", "comes twice"),
        ("2026-03-29 02:30", "comes never"),
        ("2026-10-05 23:59 CST", "one time zone"),
        ("2026-10-05 23:59 Europe/Prage", "Did you mean `Europe/Prague`"),
        ("2026-02-30", "cannot be read"),
        ("tomorrow", "cannot be read"),
    ],
)
def test_an_unclear_date_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_moment(text, PRAGUE)


def test_the_zone_is_never_guessed():
    with pytest.raises(InputError, match="no time zone"):
        read_moment("2026-10-05 23:59", None)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)),
    st.sampled_from(
        ["%Y-%m-%d %H:%M", "%d.%m.%Y %H.%M", "%a %d %b %Y %I:%M %p", "%B %d, %Y %H:%M"]
    ),
)
def test_any_moment_reads_back(moment, pattern):
    expected = moment.replace(second=0, microsecond=0, tzinfo=UTC)
    assert read_moment(moment.strftime(pattern), "UTC") == (expected, "UTC")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*"0159 .:/-+TZ,", "2026", "Oct", "pm", "UTC", "24:00", "99999"])))
def test_any_text_gives_a_moment_or_a_sentence(pieces):
    with suppress(InputError):
        assert read_moment("".join(pieces), "UTC")[0].tzinfo is UTC
