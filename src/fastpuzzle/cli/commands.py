"""The commands of a puzzle, made from its `Usage` and the declarations of its options."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any

import click

from fastpuzzle._engine.deal import deal
from fastpuzzle._engine.domain import DomainType, Problem, Sampling
from fastpuzzle._io.detect.foreign import JSON_OBJECTS, refuse_yaml
from fastpuzzle._model.advice import Advice
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.options import REVIEW_TIME_LIMIT, Options
from fastpuzzle._model.sniffer import Sniffer
from fastpuzzle.cli import arguments, sheets, solving
from fastpuzzle.cli.arguments import goal_text, text_of

_ONE_GOAL = "give one goal, after the start or as --goal"
_COMPARE_SECONDS = 10  # for each search


def group_for(domain_type: DomainType) -> click.Group:
    usage, declared = domain_type.usage, domain_type.options_type.declared
    group, start = arguments.PuzzleGroup(domain_type.name, help=usage.about), usage.noun.upper()
    needs_goal = _default_sniffer(domain_type).needs_goal
    goal = "" if not usage.goal_is_argument else " GOAL" if needs_goal else " [GOAL]"
    tables = ["tables"] * usage.has_tables
    goal_column = [arguments.goal_column] * ("goal" in declared)

    def flags(*roles: str, **defaults: object) -> Any:
        return arguments.flags(
            domain_type.options_type, "goal", "problem", *roles, "limit", **defaults
        )

    def add(command: Callable[..., Any], about: str, *parameters: Any) -> None:
        def run(**given: Any) -> Any:
            return command(domain_type, **given)

        name = command.__name__.lstrip("_")
        group.command(name, help=about)(arguments.together(*parameters)(run))

    add(
        _solve,
        f"Find a shortest solution, as in: solve {usage.example}\n\n"
        f"{start} may be text, a file, or - for standard input.",
        click.argument("words", metavar=start + goal, nargs=-1, required=True),
        flags("moves", "method", *tables),
        arguments.solving,
    )
    add(
        _batch,
        f"Solve every {usage.noun} in a file: CSV, Excel, JSON, JSON Lines or Parquet.\n\n"
        "FILE may be - for standard input, where each line of JSON Lines is answered as it "
        "arrives.",
        flags("moves", "method", "count", *tables),
        arguments.batching,
        *goal_column,
    )
    add(
        _grade,
        "Grade the answer in each row of a file.\n\nEach row gets a verdict, such as shortest, "
        "longer, unfinished or illegal. FILE may be - for standard input. To check one answer, "
        "use replay.",
        flags("moves", *tables),
        arguments.batching,
        *goal_column,
        arguments.moves_column,
    )
    add(
        _replay,
        f"Replay a game, and mark its mistakes.\n\nMOVES is a file, or text with {usage.moves}.",
        click.argument("start", metavar=start),
        click.argument("rest", metavar=f"{goal} MOVES".lstrip(), nargs=-1, required=True),
        flags("moves", time_limit=REVIEW_TIME_LIMIT),
        arguments.replaying,
    )
    add(
        _play,
        f"Play a random problem, or the one given.\n\nType {usage.moves}.",
        click.argument("words", metavar=f"[{start}{goal}]", nargs=-1),
        flags("set", "moves"),
        *(arguments.lengths, arguments.seed, arguments.encoding()),
    )
    add(
        _generate,
        "Write COUNT random solvable problems, as a table that batch reads.",
        flags("set", "moves", "count"),
        *(getattr(arguments, name) for name in usage.sampling),
        *(arguments.lengths, arguments.seed, arguments.generating, arguments.output),
    )
    if usage.has_textbook_searches:
        add(
            _compare,
            "Count the nodes of breadth-first search, A* and IDA*, with each heuristic.",
            click.argument("words", metavar=start, nargs=-1, required=True),
            arguments.flags(
                domain_type.options_type,
                "goal",
                "shape",
                "blank",
                "limit",
                time_limit=_COMPARE_SECONDS,
            ),
            *(arguments.as_json, arguments.encoding()),
        )
    if usage.has_hidden_pieces:
        add(
            _advise,
            f"Choose the next moves in a {usage.noun} with hidden balls. Write ? for each of them."
            "\n\nThe moves end when a ball is uncovered. Then ask again, with its colour.",
            click.argument("words", metavar=start, nargs=-1, required=True),
            flags("moves"),
            *(arguments.advice_seed, arguments.as_json, arguments.encoding()),
        )
    if usage.size_option:
        size = usage.size_option.upper() + "|POSITION" * usage.goal_is_argument
        origin = click.option("--from", "--start", "origin", help="The same as --goal.")
        add(
            _analyze,
            "Count the problems of each length, by visiting every position.\n\n"
            "--csv lists each position with its distance from the goal.",
            click.argument("size", metavar=f"[{size}]", required=False),
            flags("set"),
            *[origin] * usage.goal_is_argument,
            arguments.analyzing,
        )
    return group


def _solve(domain_type: DomainType, words: Sequence[str], **given: Any) -> None:
    own = _take_options(domain_type, given)
    solving.solve(partial(_problem, domain_type, *_ends(domain_type, words, own), own), **given)


def _compare(domain_type: DomainType, words: Sequence[str], as_json: bool, **own: Any) -> None:
    solving.compare(partial(_problem, domain_type, *_ends(domain_type, words, own), own), as_json)


def _advise(
    domain_type: DomainType, words: Sequence[str], seed: int, as_json: bool, **own: Any
) -> None:
    def read() -> tuple[Problem, Advice]:
        start = text_of(" ".join(words), takes_json=True)
        return domain_type.advise(start, domain_type.options_type(**own), seed)

    solving.advise(read, as_json)


def _batch(domain_type: DomainType, **given: Any) -> int:
    return sheets.batch(puzzle=domain_type.name, **_with_goal_read(domain_type, given))


def _grade(domain_type: DomainType, **given: Any) -> int:
    return _batch(domain_type, **given)


def _replay(domain_type: DomainType, start: str, rest: Sequence[str], **given: Any) -> int:
    from fastpuzzle.cli.replay import replay

    own, words = _take_options(domain_type, given), [start]
    sniffer = _default_sniffer(domain_type)
    if domain_type.usage.goal_is_argument and own["goal"] is None:
        if len(rest) > 1 and (sniffer.needs_goal or sniffer.is_position(rest[0])):
            words, rest = [start, rest[0]], rest[1:]
        elif sniffer.needs_goal:
            raise click.UsageError("give the goal, between the start and the moves or as --goal")
    read = partial(_problem, domain_type, *_ends(domain_type, words, own), own)
    return replay(read, " ".join(rest), **given)


def _play(
    domain_type: DomainType,
    words: Sequence[str],
    length: range | None,
    seed: int | None,
    **own: Any,
) -> None:
    from fastpuzzle.cli.play import play

    kind = domain_type.options_type
    lacks_goal = (
        len(words) == 1 and own.get("goal") is None and _default_sniffer(domain_type).needs_goal
    )
    if not words or lacks_goal:
        chosen = {
            name: value for name, value in own.items() if value is not kind.declared[name].default
        }
        options = _with_goal_read(domain_type, {**domain_type.usage.play_defaults, **chosen})
        sampling = Sampling(length, seed=seed, start=text_of(words[0]) if words else None)
        play(lambda: deal(domain_type, kind(**options), sampling))
        return
    dealing = [o for o in kind.declared.values() if o.role == "set"]
    if (length, seed) != (None, None) or any(own[o.name] is not o.default for o in dealing):
        names = ", ".join([*(option.flag for option in dealing), "--length and --seed"])
        raise click.UsageError(f"{names} deal a problem, so they cannot go with one")
    play(partial(_problem, domain_type, *_ends(domain_type, words, own), own))


def _generate(domain_type: DomainType, exclude: Sequence[str], **given: Any) -> None:
    own = _with_goal_read(domain_type, _take_options(domain_type, given))
    sampling = Sampling(**{name: given.pop(name) for name in Sampling._fields if name in given})
    if isinstance(sampling.start, str):
        sampling = sampling._replace(start=text_of(sampling.start))
    options = domain_type.options_type(**own)
    excluded = (sheets.excluded(domain_type, options, source) for source in exclude)
    sheets.generate(domain_type, options, sampling._replace(exclude=chain(*excluded)), **given)


def _analyze(
    domain_type: DomainType, size: str | None, origin: str | None = None, **given: Any
) -> None:
    usage, own = domain_type.usage, _take_options(domain_type, given)
    own["goal"] = arguments.one_of("position", origin, own["goal"])
    if size is not None:
        is_position = usage.goal_is_argument and ("/" in size or "[" in size)
        option = domain_type.options_type.declared[
            "goal" if is_position else usage.size_option or ""
        ]
        values = size if is_position else option.parse(size), own[option.name]
        checked = (None if v is option.default else option.check(option.name, v) for v in values)
        own[option.name] = arguments.one_of("position" if is_position else option.name, *checked)
    options = domain_type.options_type(**_with_goal_read(domain_type, own))
    sheets.analyze(domain_type, options, **given)


def _default_sniffer(domain_type: DomainType) -> Sniffer:
    return domain_type.sniffer(domain_type.options_type())


def _take_options(domain_type: DomainType, given: dict[str, Any]) -> dict[str, Any]:
    """Take the values of the puzzle's options out of a command's parameters."""
    return {name: given.pop(name) for name in domain_type.options_type.declared if name in given}


def _with_goal_read(domain_type: DomainType, own: dict[str, Any]) -> dict[str, Any]:
    return own | ({"goal": goal_text(domain_type, own["goal"])} if "goal" in own else {})


def _ends(
    domain_type: DomainType, words: Sequence[str], own: dict[str, Any]
) -> tuple[Sequence[str], str | None]:
    """Split a command's arguments into the words of the start, and the goal."""
    goal = own.get("goal")
    if not domain_type.usage.goal_is_argument:
        return words, goal
    goals = [*words[1:], *([] if goal is None else [goal])]
    if len(goals) > 1:
        raise click.UsageError(_ONE_GOAL)
    return words[:1], next(iter(goals), None)


def _problem(
    domain_type: DomainType, words: Sequence[str], goal: str | None, own: dict[str, Any]
) -> Problem:
    """Read the problem of a command. Its start and its goal may name files."""
    usage, start = domain_type.usage, text_of(" ".join(words), takes_json=True)
    try:
        own = own if goal is None else own | {"goal": goal_text(domain_type, goal)}
        options = domain_type.options_type(**own)
        if re.match(JSON_OBJECTS, start) and not usage.parses_objects:
            return _requested(domain_type, start, options)
        if goal is None and _default_sniffer(domain_type).needs_goal:
            raise click.UsageError(_ONE_GOAL)
        start, goal = domain_type.split_goal(start, options)
        return domain_type.parse(start, options, goal)
    except InvalidInputError as error:
        refuse_yaml(start)
        if "goal" in own and len(words) == 2 and all("/" in word for word in words):
            error.add_note(f"if the second {usage.noun} is the goal, give it after --goal")
        raise


def _requested(domain_type: DomainType, text: str, options: Options) -> Problem:
    """Read a JSON object as the pipe reads a request."""
    from fastpuzzle._io.json_parser import parse_record
    from fastpuzzle._io.request import Request

    try:
        own, start, _ = Request(parse_record(text.strip(), 1), domain_type, options).parts()
    except InvalidInputError as error:
        error.add_note("solve takes one JSON object; give JSON with several problems to batch")
        raise
    if "goal" in options.given and own.given["goal"] != options.given["goal"]:
        raise InvalidInputError("the object has a goal of its own, so no other can be given")
    return domain_type.parse(start, own)
