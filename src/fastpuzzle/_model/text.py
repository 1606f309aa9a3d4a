"""Cleaning and recognising typed text, for the parsers of all puzzles."""

import re

from fastpuzzle._model.errors import LimitError

LONGEST_POSITION = 1 << 20
LONGEST_MOVES = 32 << 20
BARS = "|│┃║"  # between the cells of a drawn grid

_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord("\N{IDEOGRAPHIC SPACE}"): ord(" "),
    ord("\N{NO-BREAK SPACE}"): ord(" "),
    ord("\N{NARROW NO-BREAK SPACE}"): ord(" "),
    ord("\N{IDEOGRAPHIC COMMA}"): ord(","),
    ord("\N{MINUS SIGN}"): ord("-"),
}
_INVISIBLE = dict.fromkeys(map(ord, "\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}"))
_RULE = re.compile(r"(?=.*(?:[-=~]{2}|[_*]{3}|[+|\u2500-\u257f]))[-=_~*+|:\s\u2500-\u257f]*")
_COMMENT = re.compile(r"#(?!DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!)")
_FENCE = re.compile(r"\s*+`{3,}+\w*+\s*")
_GROUP_NUMBERS = re.compile(r"moves {1,20}[0-9]{1,9}-[0-9]{1,9}:")
_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?\s*")
_COLOURS = re.compile(r"\s*#(?:[0-9a-f]{3,4}){1,2}[\s,]*(?:[/;|]|#[0-9a-f]{3})", re.IGNORECASE)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY, _YEAR = "(?:0?[1-9]|[12][0-9]|3[01])", "(?:19|20)[0-9]{2}"
_DATE = re.compile(
    rf"(?:{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_YEAR}[-/.]{_DAY}[-/.]{_DAY}|0[1-9]/0[1-9]/0[1-9]"
    rf"|{_DAY}[- ]{_MONTH}(?:[- ][0-9]{{2,4}})?|{_MONTH}[- ][0-9]{{1,4}}"
    rf"|(?:{_YEAR}年)?{_DAY}月{_DAY}日)(?:[ T][0-9:]{{4,8}}(?: ?[ap]m)?)?",
    re.IGNORECASE,
)


def plain(text: str, longest: int = LONGEST_POSITION) -> str:
    """Turn full-width characters into ASCII, and drop the ' that marks text in a spreadsheet."""
    if len(text) > longest:
        raise LimitError(f"the text has {len(text):,} characters; the limit is {longest:,}")
    if not text.isascii():
        text = text.translate(_PLAIN).translate(_INVISIBLE)
    if text.startswith("'") and (
        text[1:].lstrip()[:1] in "=+-@" or text[1:2] in "\t\r" or text.count("'") == 1
    ):
        return text[1:]
    return text


def plain_moves(text: str) -> str:
    """Clean moves as `plain` does, and drop the numbers that `solve` prints before each group."""
    return _GROUP_NUMBERS.sub("", plain(text, LONGEST_MOVES))


def is_number(text: str) -> bool:
    return len(text) < 100 and _NUMBER.fullmatch(text) is not None


def without_comment(line: str) -> str:
    """The line up to any # comment. A Markdown fence is one, and an error such as #N/A is not."""
    if "```" in line and _FENCE.fullmatch(line):
        return ""
    return _COMMENT.split(line, maxsplit=1)[0] if "#" in line else line


def is_comment(line: str) -> bool:
    """Whether the line is empty or only a comment. Colours such as #f00 #0f0 are neither."""
    return not without_comment(line).strip() and not _COLOURS.match(line)


def looks_like_date(text: str) -> bool:
    return _DATE.fullmatch(text.strip()) is not None


def simplified(name: str) -> str:
    """A column's or a key's name in lower case, without the marks that join its words."""
    return re.sub(r"[\s_#-]+", "", plain(name[:200]).casefold())


def is_rule(line: str) -> bool:
    """Whether the line is only part of a drawn border."""
    return _RULE.fullmatch(line) is not None


def nesting(text: str, deepest: int) -> int:
    """How deep the brackets go, counting no further than `deepest + 1`; -1 if they do not pair."""
    depth = most = 0
    for bracket in re.finditer(r"[][(){}]", text):
        depth += 1 if bracket[0] in "[({" else -1
        most = max(most, depth)
        if depth < 0 or most > deepest:
            break
    return most if depth == 0 or most > deepest else -1


def printable(text: str) -> str:
    """Escape control characters, so that they cannot act on a terminal or a page."""
    if text.isprintable():
        return text
    keep = "\N{ZERO WIDTH JOINER}\N{IDEOGRAPHIC SPACE}"
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
