"""Making a student's text safe to print, on a terminal or in a CI log."""

import re

# Control characters but tab and newline, line separators, direction overrides, lone surrogates.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_COMMAND = re.compile(r"(?<=:)(?=:)|(?<=##)(?=\[|vso\[)")


def sanitise(text: str) -> str:
    """`text` with nothing that a terminal or a CI runner would act on. Its lines are kept.

    Every `::` is parted, since wrapping could bring any of them to the start of a line.
    """
    return _COMMAND.sub(" ", _UNPRINTABLE.sub("?", text.replace("\r\n", "\n")))
