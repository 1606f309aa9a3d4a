"""The OpenAPI document is true, and no request that is made from it fails the server."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastpuzzle._registry import PUZZLES, domain_type_of

schemathesis = pytest.importorskip("schemathesis")
page = pytest.importorskip("fastpuzzle._web.page", reason="the server needs the extra web")

# Random positions are nearly all invalid, so some requests get a real problem.
PROBLEMS = {
    "slide": {"start": "1 2 3/4 0 5/7 8 6", "moves": [5]},
    "dango": {"start": "123/321/", "goal": "/133/212", "moves": [[0, 2]]},
    "tubes": {"start": "RRG/GGR/", "rules": "water", "moves": [[0, 2]]},
    "hanoi": {"start": "123//", "moves": [[0, 2]]},
}
QUICK = {"time_limit": 0.05}
LEAVES = st.none() | st.booleans() | st.integers(-2, 9) | st.floats(-9, 9) | st.text(max_size=4)
VALUES = st.recursive(LEAVES, st.lists, max_leaves=8)


@pytest.fixture(scope="module")
def document(client):
    return client.ask("/openapi.json").json


def test_the_verbs_and_their_options(document):
    verbs = "solve", "grade", "review", "best-moves", "generate"
    paths = {f"/api/{puzzle}/{verb}" for puzzle in PUZZLES for verb in verbs}
    assert set(document["paths"]) == paths | {"/api/tubes/advise"}
    schemathesis.openapi.from_dict(document).validate()
    for puzzle in PUZZLES:
        bodies = (document["paths"][f"/api/{puzzle}/{v}"]["post"]["requestBody"] for v in verbs)
        schemas = [body["content"]["application/json"]["schema"]["oneOf"][0] for body in bodies]
        keys = {key for schema in schemas for key in schema["properties"]}
        assert keys >= domain_type_of(puzzle).options_type.declared.keys()


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_schemathesis_finds_no_server_error_and_no_undocumented_reply(puzzle, document, client):
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi.checks import (
        response_schema_conformance,
        status_code_conformance,
    )

    schema, statuses = schemathesis.openapi.from_dict(document), set()
    operations = [schema[path]["POST"] for path in document["paths"] if f"/{puzzle}/" in path]
    modes = schemathesis.GenerationMode
    cases = [each.as_strategy(generation_mode=mode) for each in operations for mode in modes]

    @settings(max_examples=100)
    @given(st.one_of(cases), st.booleans())
    def check(case, has_problem):
        for request in case.body if isinstance(case.body, list) else [case.body]:
            if isinstance(request, dict):
                request |= QUICK | (PROBLEMS[puzzle] if has_problem else {})
        checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
        statuses.add(case.call_and_validate(base_url=client.link, checks=checks).status_code)

    check()
    assert {200, 400} <= statuses


@pytest.mark.parametrize("puzzle", PUZZLES)
@given(data=st.data())
def test_the_verbs_of_the_page_take_any_values(puzzle, client, data):
    keys = [*domain_type_of(puzzle).options_type.declared, "start", "moves", "previous", "verb"]
    changes = data.draw(st.dictionaries(st.sampled_from(keys), VALUES, max_size=2))
    verb = data.draw(st.sampled_from(list(page.VERBS)))
    reply = client.ask(f"/page/{puzzle}/{verb}", PROBLEMS[puzzle] | changes | QUICK)
    assert reply.status == 200
    assert any(key.endswith(("status", "verdict")) for key in reply.json)


@pytest.mark.parametrize(
    "body",
    [
        b'{"board": "1 2/0 3", "id": ' + b"9" * 5000 + b"}",
        b'{"board": "1 2/0 3", "id": 1e999, "time_limit": NaN}',
        b'{"board": "\\ud800", "\\udfff": 1}',
        b'{"verb": ["generate"], "n": [], "time_limit": [[]]}',
        b'{"id": ' + b"[" * 900 + b"]" * 900 + b"}",
    ],
    ids=range(5),
)
def test_odd_json(body, client):
    assert client.ask("/api/slide/solve", body).status in (200, 400, 422)
