"""Validates real output against schema/."""

import functools
import json
from collections.abc import Callable, Sequence
from typing import Any

import fastjsonschema

from .cache import REPO


def _closed(schema: Any) -> Any:
    """The published schemas allow members from later releases. This release must declare all of its own."""
    if isinstance(schema, list):
        return [_closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    closing = {"additionalProperties": False} if schema.get("type") == "object" else {}
    return closing | {key: _closed(value) for key, value in schema.items()}


@functools.cache
def _validator(name: str) -> Callable[[object], object]:
    schema = json.loads((REPO / f"schema/{name}.schema.json").read_text())
    validator: Callable[[object], object] = fastjsonschema.compile(_closed(schema))
    return validator


def validate(name: str, document: object) -> None:
    try:
        _validator(name)(document)
    except fastjsonschema.JsonSchemaValueException as error:
        raise AssertionError(f"against schema/{name}.schema.json: {error.message}") from None


def prints_json(arguments: Sequence[str]) -> bool:
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    line = f" {' '.join(own)} "
    asks = any(f" {option} " in line for option in ("--json", "--format json", "--format=json"))
    return asks and not {"-o", "--help", "-h", "--version"} & set(own)
