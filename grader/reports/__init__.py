"""Results as people read them: the student's report, the class page, the sheet and plain text.

Modules here import little, and this file nothing: a handout carries the student's report alone.
"""
