"""Model-written solutions, made from the sheets and stubs without sight of the known mistakes.

`NAME.py` is a right solution of an assignment. In `NAME_wrong.py`, a function `EXERCISE__ID` takes
the place of that exercise in it, and makes the one mistake that its docstring names. `ID` is the
diagnosis that it should get.
"""
