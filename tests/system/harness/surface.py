"""What a program offers to scripts and clients, as sets of facts that two releases can be compared by."""

import json
import re
import tomllib
from dataclasses import dataclass, field

from .description import closed, resolved
from .seckill import run_seckill


@dataclass
class Surface:
    """Each fact is a path of words, such as ("sale", "create", "--stock")."""

    offers: set = field(default_factory=set)
    demands: set = field(default_factory=set)
    """Pairs: a fact of `offers`, and what a caller who uses it must give."""

    def to_text(self):
        """One fact a line."""
        facts = [["offers", *fact] for fact in self.offers]
        facts += [["demands", *place, name] for place, name in self.demands]
        return "".join(f"{json.dumps(fact)}\n" for fact in sorted(facts))

    @classmethod
    def from_text(cls, text):
        facts = [json.loads(line) for line in text.splitlines()]
        return cls(
            offers={tuple(words) for kind, *words in facts if kind == "offers"},
            demands={(tuple(words[:-1]), words[-1]) for kind, *words in facts if kind == "demands"},
        )

    def broken_by(self, later):
        """What a caller who was written for this surface would miss in a later one."""
        gone = [f"gone: {' '.join(fact)}" for fact in self.offers - later.offers]
        required = [
            f"now required: {' '.join(place)} {name}"
            for place, name in later.demands - self.demands
            if place in self.offers
        ]
        return sorted(gone + required)


def command_line_of(binary):
    """Every command, flag and positional argument that --help shows."""
    surface = Surface()

    def read(*command):
        place = ("seckill", *command)
        surface.offers.add(place)
        text = run_seckill(*command, "--help", binary=binary).ok().stdout
        for position, (_, *kind) in enumerate(_help_entries(text, "Positionals"), 1):
            surface.offers.add((*place, f"argument {position}"))
            if "REQUIRED" in kind:
                surface.demands.add((place, f"argument {position}"))
        for names, *kind in _help_entries(text, "Options"):
            for name in names.split(","):
                surface.offers.add((*place, name, "with a value" if set(kind) - {"REQUIRED"} else "alone"))
                if "REQUIRED" in kind:
                    surface.demands.add((place, name))
        for name, *_ in _help_entries(text, "Commands"):
            read(*command, name)

    read()
    return surface


def _help_entries(text, heading):
    """The words in the left column below a heading."""
    section = text.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
    return [entry.split() for entry in re.findall(r"^  (\S+(?: \S+)*)", section, re.MULTILINE)]


def documented_settings(page):
    """{section: {key: default}} from the text of settings.md. A default that is given in words is None."""
    settings = {}
    for section, table in re.findall(r"^## `\[(\w+)\]`\n(.*?)(?=^## |\Z)", page, re.MULTILINE | re.DOTALL):
        rows = re.findall(r"^\| `(\w+)` \| (?:`(.*?)`)?", table, re.MULTILINE)
        settings[section] = {key: tomllib.loads(f"v = {text}")["v"] if text else None for key, text in rows}
    return settings


def api_of(description):
    """Every operation of an OpenAPI description, with its parameters, bodies, statuses and their fields."""
    description = closed(description)
    reader = _ApiReader(description)
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            reader.read_operation((method.upper(), path), operation)
    return reader.surface


class _ApiReader:
    """Follows each $ref, so that moving a definition into `components` changes nothing."""

    def __init__(self, description):
        self.surface = Surface()
        self._description = description

    def read_operation(self, place, operation):
        self._offer(place)
        self._offer(place, "operationId", operation["operationId"])
        for alternative in operation["security"] or [{"anyone": []}]:
            for scheme, scopes in alternative.items():
                self._offer(place, "open to", scheme, *scopes)
        for parameter in map(self._resolved, operation.get("parameters", [])):
            name = f"{parameter['in']}:{parameter['name']}"
            self._read_schema(self._offer(place, name), parameter["schema"], in_request=True)
            if parameter["schema"].get("type") == "string" and "enum" not in parameter["schema"]:
                # A parameter is sent as text, so one that is described as a text loses no other type.
                for other in ("integer", "boolean", "null"):
                    self._offer(place, name, f"as {other}")
            if parameter.get("required"):
                self.surface.demands.add((place, name))
        if body := self._resolved(operation.get("requestBody", {})):
            self._read_content(self._offer(place, "body"), body, in_request=True)
            if body.get("required"):
                self.surface.demands.add((place, "body"))
        for status, reference in operation["responses"].items():
            response = self._resolved(reference)
            self._read_content(self._offer(place, status), response, in_request=False)
            for header in response.get("headers", {}):
                self._offer(place, status, "header", header)

    def _read_content(self, place, message, *, in_request):
        for media_type, content in message.get("content", {}).items():
            self._read_schema(self._offer(place, media_type), content.get("schema", {}), in_request)

    def _read_schema(self, place, schema, in_request):
        parts = [part for keyword in ("oneOf", "anyOf", "allOf") for part in schema.get(keyword, [])]
        parts += [schema[keyword] for keyword in ("then", "else") if keyword in schema]
        for part in parts + ([self._resolved(schema)] if "$ref" in schema else []):
            self._read_schema(place, part, in_request)
        types = schema.get("type", [])
        for name in [types] if isinstance(types, str) else types:
            self._offer(place, f"as {name}")
        for value in schema.get("enum", []) + ([schema["const"]] if "const" in schema else []):
            self._offer(place, f"= {json.dumps(value)}")
        for name, inner in schema.get("properties", {}).items():
            self._read_schema(self._offer(place, name), inner, in_request)
        for keyword in ("items", "additionalProperties", "propertyNames"):
            if isinstance(schema.get(keyword), dict):
                self._read_schema(self._offer(place, f"({keyword})"), schema[keyword], in_request)
        # In a request, `required` binds the caller. In a reply it is a promise to the caller.
        for name in schema.get("required", []):
            if in_request:
                self.surface.demands.add((place, name))
            else:
                self._offer(place, name, "always")

    def _offer(self, place, *words):
        self.surface.offers.add(fact := (*place, *words))
        return fact

    def _resolved(self, node):
        return resolved(self._description, node)
