"""LaTeX formulas as the MathML that browsers draw by themselves.

latex2mathml writes MathML 3 and accepts any input. Browsers draw only MathML Core, which has no
font variants and breaks no lines, so its tree is checked and adjusted here.
"""

import html
import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

# What latex2mathml lacks, and how it can be said instead.
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\(begin|end)\{(?:aligned|align)\}", r"\\\1{align*}"),
        (r"\\arg(?:\s|\\[,!])*\\?(min|max)(?![a-zA-Z])", "\\\\operatorname{arg\u2009\\1}"),
        (r"\\operatorname\*?\{arg(?:\s|\\,)*(min|max)\}", "\\\\operatorname{arg\u2009\\1}"),
        (r"\\operatorname\*", r"\\operatorname"),
    ]
]
_PARTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "mover": 2, "munder": 2}
_PARTS |= {"msubsup": 3, "munderover": 3}
_RELATIONS = frozenset("=≈≤≥<>←⇒⟹⇔⟺∝")
_OPENING, _CLOSING = frozenset("([{⟨"), frozenset(")]}⟩")
_BEFORE_NUMBER = _RELATIONS | _OPENING | frozenset(",;⋅·×")
_SIGNS = frozenset("+−±")
_WIDE = ("1em", "2em")  # \quad and \qquad
_SHORT = 30  # characters of LaTeX that fit any line
_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304"}  # as combining marks
_PATTERNS = {"mfrac": "{}/{} ", "msub": "{}_{} ", "msup": "{}^{} ", "msubsup": "{}_{}^{} "}
_ATOM = re.compile(r"[\d.]+|.[\u0300-\u036f]?")


class FormulaError(ValueError):
    """The message says what is wrong with the formula."""


def render_formula(latex: str, display: bool) -> str:
    """`<math>` elements, between which a narrow page may break the line."""
    row = _parse(latex, display)
    if len(latex) <= _SHORT:
        return _math(row, display)
    clauses = ["".join(_math(part, display) for part in clause) for clause in _clauses(row)]
    return " ".join(f'<span class="clause">{clause}</span>' for clause in clauses)


def plain_formula(latex: str) -> str:
    """The formula on one line of text, such as `(x_1 + 1)/2`; as typed if it is faulty."""
    try:
        text = "".join(map(_spell, _parse(latex, display=False)))
    except FormulaError:
        return latex
    return re.sub(r" (?=[,;)\]/^_‖|])", "", " ".join(text.split()))


def _spell(node: Element) -> str:
    parts = [_spell(child) for child in node]
    if node.tag == "mover" and parts[1] in _ACCENTS:
        return parts[0] + _ACCENTS[parts[1]]
    if node.tag == "msqrt":
        return f"√({''.join(parts)})"
    if node.tag in _PATTERNS:
        parts = [part.strip() for part in parts]
        return _PATTERNS[node.tag].format(*(p if _ATOM.fullmatch(p) else f"({p})" for p in parts))
    text = node.text or ""
    if text in _RELATIONS or (text in _SIGNS and node.get("form") != "prefix"):
        return f" {text} "
    if node.tag == "mspace" or text == ",":
        return f"{text} "
    if text.isalnum():
        return unicodedata.normalize("NFKC", text)  # bold and the like back to plain letters
    return text + {"mtr": ", ", "mtable": "; "}.get(node.tag, "").join(parts)


def _parse(latex: str, display: bool) -> list[Element]:
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        raise FormulaError("its braces do not match")
    for pattern, replacement in _SPELLINGS:
        latex = pattern.sub(replacement, latex)
    try:
        tree = convert_to_element(latex, display="block" if display else "inline")
    except Exception as error:  # the library's errors share no base class, and have no messages
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__.removesuffix("Error"))
        ours = type(error).__module__.startswith("latex2mathml")
        raise FormulaError(words.lower() if ours else "it is incomplete") from None
    for node in tree.iter():
        node.text = html.unescape(node.text or "")
        _check(node)
    for node in list(tree.iter()):
        _apply_variant(node)
        _place_accent(node)
        _space_names(node)
        _tighten_signs(node)
        _stretch_fences(node)
    return list(tree[0])


def _check(node: Element) -> None:
    if node.tag == "mi" and re.match(r"\\[a-zA-Z]", node.text or ""):
        raise FormulaError(f"unknown command {node.text}")
    if node.tag == "mi" and node.text == "&":
        raise FormulaError("& stands outside a matrix, cases or aligned")
    if len(node) < _PARTS.get(node.tag, 0):
        raise FormulaError("a command lacks an argument")


def _apply_variant(node: Element) -> None:
    """Bold and the like are letters of their own in Unicode."""
    variant = node.get("mathvariant", "normal")
    if variant == "normal" and re.fullmatch("[Α-Ω]", node.text or ""):
        node.set("mathvariant", "normal")  # Greek capitals stand upright, as in TeX
    if variant != "normal" and node.text:
        node.text = "".join(_styled(letter, variant.upper()) for letter in node.text)
        del node.attrib["mathvariant"]


def _styled(letter: str, variant: str) -> str:
    name = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    style = variant.replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    for candidate in (f"MATHEMATICAL {style}", style, f"MATHEMATICAL {style.split()[0]}"):
        try:
            return unicodedata.lookup(f"{candidate} {name}")
        except KeyError:
            continue
    return letter


def _place_accent(node: Element) -> None:
    if node.tag == "mover" and node[1].text in _ACCENTS:
        node.set("accent", "true")
        node[1].attrib = {"stretchy": "false"}
    if node.tag == "msup" and node[1].text in ("′", "″"):
        node.tag = "mrow"  # the glyph is small and raised already


def _space_names(node: Element) -> None:
    """Put TeX's thin spaces around `log` and its like."""
    if node.tag != "mrow":
        return
    for left, right in pairwise(list(node)):
        first, second = _base(left), _base(right)
        after = _is_name(first) and second.tag not in ("mo", "mspace")
        before = _is_name(second) and (first.tag not in ("mo", "mspace") or first.text in _CLOSING)
        if after or before:
            node.insert(list(node).index(right), Element("mspace", width="0.167em"))


def _tighten_signs(node: Element) -> None:
    """No space around a slash or a bar, nor after the sign of a negative number."""
    if node.tag == "mo" and node.text in ("/", "|", "‖", "⊤") and not node.get("lspace"):
        node.attrib |= {"lspace": "0", "rspace": "0"}
    if len(node) > 1 and node.tag == "mrow" and node[0].text in _SIGNS:
        node[0].set("form", "prefix")
    signs = [child for child in node if not _is_space(child) or child.get("width") in _WIDE]
    for left, right in pairwise(signs):
        if right.text in _SIGNS and (left.text in _BEFORE_NUMBER or _is_space(left)):
            right.set("form", "prefix")


def _is_space(node: Element) -> bool:
    return node.tag == "mspace" or (node.text or "").isspace()


def _base(node: Element) -> Element:
    return node[0] if node.tag in ("msub", "msup", "msubsup") else node


def _is_name(node: Element) -> bool:
    return node.tag == "mi" and len(node.text or "") > 1


def _stretch_fences(node: Element) -> None:
    """Group a matrix with its brackets, which otherwise grow to the tallest thing in the row."""
    for index in range(len(node) - 3, -1, -1):
        trio = node[index : index + 3]
        if len(node) > 3 and [n.tag for n in trio] == ["mo", "mtable", "mo"]:
            group = Element("mrow")
            group.extend(trio)
            node[index : index + 3] = [group]


def _clauses(row: list[Element]) -> list[list[list[Element]]]:
    """Cut at wide spaces, and each clause again before its relations, but never in brackets."""
    clauses: list[list[list[Element]]] = [[[]]]
    depth = 0
    for node in row:
        sign = _base(node).text
        depth += (sign in _OPENING) - (sign in _CLOSING)
        if depth == 0 and node.tag == "mspace" and node.get("width") in _WIDE:
            clauses[-1][-1].append(node)
            clauses.append([[]])
            continue
        if depth == 0 and sign in _RELATIONS and len(clauses[-1][-1]) > 1:
            clauses[-1].append([])
        clauses[-1][-1].append(node)
    return clauses


def _math(nodes: Iterable[Element], display: bool) -> str:
    math = Element("math", {"displaystyle": "true"} if display else {})
    math.extend(nodes)
    return tostring(math, encoding="unicode", method="html")
