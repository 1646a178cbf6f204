"""The rules by which openapi.json is written, so that generators can read it."""

import json
import re

import pytest

from harness import source_file
from harness.description import closed, objects_in, resolved, violations

DESCRIPTION = json.loads(source_file("openapi.json").read_text())
CLOSED = closed(DESCRIPTION)
SCHEMAS = DESCRIPTION["components"]["schemas"]
OPERATIONS = [operation for path in DESCRIPTION["paths"].values() for operation in path.values()]
RESPONSES = [
    resolved(DESCRIPTION, each) for operation in OPERATIONS for each in operation["responses"].values()
]


def sent_by_seckill():
    """Every part of every reply and delivery."""
    found = {}
    waiting = [[response.get("content") for response in RESPONSES], DESCRIPTION["webhooks"]]
    while waiting:
        for node in objects_in(waiting.pop()):
            if id(node) not in found:
                found[id(node)] = node
                waiting.append(resolved(DESCRIPTION, node))
    assert id(SCHEMAS["HistoryEntry"]) in found
    return list(found.values())


def test_no_fields_stand_beside_a_reference():
    """Generators drop them."""
    beside = {"properties", "required", "items"}
    assert [node for node in objects_in(DESCRIPTION) if "$ref" in node and beside & node.keys()] == []


def test_no_part_of_a_schema_has_both_fields_and_a_condition():
    """openapi-generator drops such a part."""
    parts = [resolved(DESCRIPTION, part) for schema in SCHEMAS.values() for part in schema.get("allOf", [])]
    assert [part for part in parts if "if" in part and "properties" in part] == []


def test_every_object_has_a_name():
    """Generators make one up for any other, such as `PayOrder200ResponseData`."""
    named = [part for schema in SCHEMAS.values() for part in (schema, *schema.get("allOf", []))]
    objects = [
        node for node in objects_in(DESCRIPTION) if node.get("type") == "object" and "properties" in node
    ]
    assert [node for node in objects if node not in named] == []


def test_what_is_sent_may_get_new_fields_and_values():
    """A generated client throws at a field or a value that its description rules out."""
    sent = sent_by_seckill()
    objects = [schema for schema in SCHEMAS.values() if schema.get("type") == "object" and schema in sent]
    assert [schema for schema in objects if schema.get("additionalProperties") is not True] == []
    assert [node for node in sent if "type" in node and node.keys() & {"enum", "const"}] == []


def test_every_number_that_is_sent_fits_its_type_in_java():
    integers = [node for node in sent_by_seckill() if node.get("type") == "integer"]
    assert [node for node in integers if node.get("format") != "int64" and "maximum" not in node] == []


def test_the_responses_list_their_codes_and_code_has_them_all():
    may_fail = [each for each in RESPONSES if re.search('/(Failure|\\w+OrRefusal)"', json.dumps(each))]
    assert {code for response in may_fail for code in response["x-codes"]} == set(SCHEMAS["Code"]["examples"])


def test_every_id_that_javascript_may_round_names_its_text():
    ids = [
        (node["properties"], name)
        for node in sent_by_seckill()
        for name in node.get("properties", {})
        if name in ("userId", "userIds", "shopId")
    ]
    assert len(ids) > 10
    for fields, name in [*ids, (SCHEMAS["User"]["properties"], "id")]:
        text = fields[fields[name]["x-exact-in"]]
        assert resolved(DESCRIPTION, text.get("items", text))["type"] == "string"


def test_every_reply_has_the_ids_of_its_request_unless_caches_may_keep_it():
    ids = {"X-Request-Id", "traceparent"}
    for operation in OPERATIONS:
        cacheable = {"200", "304"} if "304" in operation["responses"] else set()
        taken = {resolved(DESCRIPTION, each)["name"] for each in operation["parameters"]}
        assert (ids <= taken) == (not cacheable), operation["operationId"]
        for status, response in operation["responses"].items():
            given = resolved(DESCRIPTION, response).get("headers", {}).keys()
            assert (ids <= given) == (status not in cacheable), (operation["operationId"], status)


USER = {"success": True, "data": {"id": 1}}
BUSY = {"success": False, "code": "busy", "errorMsg": "Try again"}


@pytest.mark.parametrize(
    ("described", "undescribed"),
    [
        (USER, USER | {"colour": "red"}),
        (USER, USER | {"data": {"id": 1, "colour": "red"}}),
        (USER, USER | {"code": "busy"}),
        (USER, {"success": True}),
        (BUSY, BUSY | {"code": "sold_out"}),
        (BUSY, BUSY | {"state": "shipped"}),
        (BUSY, BUSY | {"data": {"id": 1}}),
        (BUSY, {"success": False, "code": "busy"}),
    ],
)
def test_the_tests_themselves_accept_only_what_is_described(described, undescribed):
    reply = ("paths", "/user/me", "get", "responses", "200")
    assert violations(CLOSED, reply, described) == []
    assert violations(CLOSED, reply, undescribed) != []
