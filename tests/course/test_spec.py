"""A slip in assignment.yaml is reported with its file, line and field."""

import pytest

from grader.course.spec import read_spec
from grader.errors import CourseError

GOOD = "title: Sums\nexercises:\n  - {name: double, points: 2}\n  - {name: square}\n"


@pytest.fixture
def path(tmp_path):
    for folder in ("reference", "assignments/sums"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "__init__.py").touch()
    return tmp_path / "assignments/sums/assignment.yaml"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (GOOD + "alowed: [numpy]", ":5: alowed: unknown field; did you mean `allowed`?"),
        (GOOD.replace("points: 2", "points: two"), ":3: exercises[0].points: Expected"),
        (GOOD.replace("points: 2", "points: -1"), ":3: exercises[0].points: Expected"),
        (GOOD.replace("square", "double"), ":4: exercises[1].name: `double` is used twice"),
        (GOOD.replace("square", "two words"), ":4: exercises[1].name"),
        (GOOD + "title: Again", ":5: title: given twice"),
        (GOOD + "overview: cube", ":5: overview: `cube` is not an exercise"),
        (GOOD + "format: 2", ":5: format"),
        (GOOD.replace("title: Sums\n", ""), "`title`"),
        (GOOD.replace("  - {name: s", "\t- {name: s"), ":4: "),
        ("", ":1: the file is empty"),
    ],
)
def test_slips(path, text, said):
    path.write_text(text)
    with pytest.raises(CourseError) as caught:
        read_spec(path)
    assert str(caught.value).startswith(str(path)) and said in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(path, encoding):
    path.write_text(GOOD, encoding, newline="\r\n")
    assert [item.points for item in read_spec(path).exercises] == [2, 1]
