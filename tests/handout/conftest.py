import shutil

import pytest

from tests.handout.support import kmeans_course
from tests.support import grader


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The folder in which the built-in `regression` was released to `handout`."""
    folder = tmp_path_factory.mktemp("instructor")
    grader("release", "regression", "--out", "handout", cwd=folder)
    return folder


@pytest.fixture
def handout(released, tmp_path):
    return shutil.copytree(released / "handout", tmp_path / "my wörk")


@pytest.fixture
def course(tmp_path):
    return kmeans_course(tmp_path / "course")
