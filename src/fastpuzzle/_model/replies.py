"""Finding the answer in a language model's reply, and telling what kind of answer it is.

Every pattern here takes linear time, as a reply may be very long.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.text import LONGEST_MOVES, plain, simplified

HEADING = re.compile(
    r"\A\s*(?:the )?(?:final )?(?:answer|solution|moves)(?: is\b:?|\s*[:=])", re.IGNORECASE
)

_OPENING = re.compile(r"\\boxed ?\{|<answer>|```", re.IGNORECASE)
_TAG_END = re.compile("</answer>", re.IGNORECASE)
_LANGUAGE = re.compile(r"\A(?:text|txt|plain(?:text)?|json|python|markdown)[ \t]*\r?\n")
_LATEX_TEXT = re.compile(r"\\(?:text(?:bf|tt|rm)?|math(?:bf|tt|rm)) ?\{([^{}]*)\}")
_LATEX_COMMAND = re.compile(r"\\[a-zA-Z]+|\\[\\,;! ]|[$~]")
_LATEX_ARROWS = {r"\to": "→", r"\rightarrow": "→", r"\leftarrow": "←"}
_LATEX_ARROWS |= {r"\uparrow": "↑", r"\downarrow": "↓"}
_LATEX_SPACES = frozenset({r"\left", r"\right", r"\quad"})
_WRAPPERS = frozenset({"moves", "answer", "solution"})
_REMARKS = re.compile("step|index|(?:step|move)?number|reason(?:ing)?|explanation|comment")
_PUZZLE = r"(?:this|the) (?:given |[0-9]+-)?(?:puzzle|board|level|position|problem)"
_NO_SOLUTION = re.compile(
    rf"(?:(?:{_PUZZLE}|it|this|there)(?: is| has|s)? )?"
    r"(?:unsolvable|insoluble|not solvable|impossible(?: to solve)?|can ?not be solved"
    rf"|no (?:valid )?solution(?: exists| is possible)?(?: (?:to|for) {_PUZZLE})?)"
    r"(?:,? (?:because|since) (?=[^.!?]*(?:parity|inversion))[^.!?]*)?[.!]?"
)
_CAPTION = re.compile(
    r"^[ \t]*(?:(?:step|move|state) ?[0-9]{1,7} ?[.):]|start ?:|[0-9]{1,7}[.):](?=\s))",
    re.IGNORECASE | re.MULTILINE,
)


def answer_in(reply: object) -> object:
    """Return what the last box, answer tag or fenced block holds, or else the whole reply.

    Text that is JSON objects is parsed. An object that only wraps the answer is taken off.
    """
    is_text, answer = isinstance(reply, str), _as_lists(reply)
    if isinstance(reply, str) and re.search("[<{`]", reply):
        answer = _parsed(_marked(plain(reply, LONGEST_MOVES)))
    only = answer[0] if isinstance(answer, list) and len(answer) == 1 else answer
    if isinstance(only, Mapping):
        keys = [key for key in only if not _REMARKS.fullmatch(simplified(str(key)))]
        if len(keys) == 1 and simplified(str(keys[0])) in _WRAPPERS:
            answer = only[keys[0]]
    if is_text and isinstance(answer, list) and not any(isinstance(m, dict) for m in answer):
        return json.dumps(answer, ensure_ascii=False)  # pairs in text follow `count_from`
    return answer


def _as_lists(value: Any, depth: int = 3) -> object:
    """Convert the arrays of arrays in which pandas holds nested lists."""
    if not (depth and isinstance(value, np.ndarray) and value.ndim):
        return value
    return [_as_lists(item, depth - 1) for item in value.tolist()]


def _marked(reply: str) -> str:
    text, last, is_in_fence = reply.rpartition("</think>")[2], None, False
    for opening in _OPENING.finditer(text):
        is_in_fence ^= opening[0] == "```"
        if is_in_fence or opening[0] != "```":
            last = opening
    if "<think>" in text:
        raise _cut_off("<think>")
    if last is None:
        return text
    rest = text[last.end() :]
    if last[0] == "```" and "```" in rest:
        return _LANGUAGE.sub("", rest.partition("```")[0])
    if last[0][0] == "<" and (end := _TAG_END.search(rest)):
        return rest[: end.start()]
    depth = 1
    for brace in re.finditer("[{}]", rest) if last[0][0] == "\\" else ():
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return _LATEX_COMMAND.sub(_without_latex, _LATEX_TEXT.sub(r"\1", rest[: brace.start()]))
    raise _cut_off(last[0])


def _without_latex(command: re.Match[str]) -> str:
    """An unknown command is kept, so that the answer is unreadable."""
    is_space = not command[0][1:].isalpha() or command[0] in _LATEX_SPACES
    return " " if is_space else f" {_LATEX_ARROWS.get(command[0], command[0])} "


def _cut_off(opening: str) -> InvalidInputError:
    return InvalidInputError(f"the reply seems to be cut off, as its last {opening} is not closed")


def _parsed(text: str) -> object:
    """Parse text that begins as JSON objects do. Other text is kept."""
    bare = HEADING.sub("", text).strip()
    return parsed_json(bare, "valid JSON") if re.match(r"(?:\[\s*)?\{", bare) else text


def parsed_json(text: str, what: str) -> Any:
    """Parse a list, or objects in a row. Python's quotes will do. `what` is for the error."""
    text = text if '"' in text else text.replace("'", '"')
    try:
        return json.loads(text if text[0] == "[" else "[" + re.sub(r"\}\s*\{", "},{", text) + "]")
    except (ValueError, RecursionError):
        raise InvalidInputError(f"{brief(text)} is not {what}") from None


def fields_of(move: Mapping[object, object], roles: Mapping[str, str]) -> dict[str, str]:
    """Give the values of a move that is an object. `roles` has a pattern for the key of each."""
    fields: dict[str, str] = {}
    for key, value in move.items():
        name = simplified(str(key))
        is_count = name == "move" and type(value) is int and len(move) > 1
        if value is None or is_count or _REMARKS.fullmatch(name):
            continue
        role = next((role for role, keys in roles.items() if re.fullmatch(keys, name)), None)
        if role is None or role in fields or type(value) not in (int, str):
            raise InvalidInputError(f"{brief(move)} is not a move: {brief(key)} is not understood")
        fields[role] = str(value)
    return fields


def says_unsolvable(answer: object) -> bool:
    """Tell whether the whole answer is the claim that there is no solution."""
    if not isinstance(answer, str) or not re.search("sol|imposs", answer.lower()):
        return False
    words = HEADING.sub("", re.sub("[*`\"'’]", "", answer)).replace("_", " ").lower().split()
    return _NO_SOLUTION.fullmatch(" ".join(words)) is not None


def without_captions(text: str) -> str:
    """Drop what introduces each of a list of positions, such as "Step 2:"."""
    return _CAPTION.sub("", HEADING.sub("", text))
