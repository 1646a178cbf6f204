"""The API description leaves room for what later releases add. The tests take that room away."""

import copy

import jsonschema_rs


def objects_in(node):
    """Every JSON object at or below `node`."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for inner in node:
            yield from objects_in(inner)


def resolved(description, node):
    if "$ref" not in node:
        return node
    target = description
    for step in node["$ref"].split("/")[1:]:
        target = target[step]
    return target


def closed(description):
    """A copy that allows only the fields, values and codes which are described."""
    description = copy.deepcopy(description)
    schemas = description["components"]["schemas"]
    for schema in schemas.values():
        _merge_parts(description, schema)
    for node in list(objects_in(description)):
        if node.get("additionalProperties") is True:
            node["additionalProperties"] = False
        if node.pop("x-open-enum", False):
            node["enum"] = node.pop("examples")
    for response in [node for node in objects_in(description) if "x-codes" in node]:
        content = response["content"]["application/json"]
        reply = content["schema"] = copy.deepcopy(resolved(description, content["schema"]))
        reply["properties"]["code"] = {"type": "string", "enum": response.pop("x-codes")}
        _keep_success_and_refusal_apart(reply, schemas["FailureFields"]["properties"])
    return description


def violations(description, place, body):
    """What is not as described in `body`. `place` are the keys that lead to its response or request body."""
    node = description
    for key in place:
        node = node[key]
    schema = node["content"]["application/json"]["schema"] | {"components": description["components"]}
    return [error.message for error in jsonschema_rs.Draft202012Validator(schema).iter_errors(body)]


def _merge_parts(description, schema):
    """A closed part of an `allOf` would refuse the fields of the other parts."""
    for reference in schema.pop("allOf", []):
        part = resolved(description, reference)
        schema["properties"] = schema.get("properties", {}) | part.get("properties", {})
        schema["required"] = sorted({*schema.get("required", []), *part.get("required", [])})
        if condition := {word: part[word] for word in ("if", "then", "else") if word in part}:
            schema["anyOf"] = [condition]  # The schema may have an `if` of its own.


def _keep_success_and_refusal_apart(reply, failure_fields):
    of_both = {"success", "warnings", *reply.get("then", {}).get("required", [])}
    of_failure = failure_fields.keys() | of_both
    of_success = reply["properties"].keys() - failure_fields.keys() | of_both
    reply["oneOf"] = [
        {"properties": {"success": {"const": success}}, "propertyNames": {"enum": sorted(fields)}}
        for success, fields in ((True, of_success), (False, of_failure))
    ]
