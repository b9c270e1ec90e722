"""The student's side of a handout: the public cases, packing, and the bridge to plain pytest.

A handout carries a copy of this package and of what it imports, so nothing here may need a course.
"""
