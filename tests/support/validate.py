"""usage: validate.py SCHEMA DOCUMENT. A schema may refer to the others in its folder."""

import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator
from referencing import Registry, Resource


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


schema, document = map(Path, sys.argv[1:])
registry = Registry().with_resources(
    (path.name, Resource.from_contents(load(path))) for path in schema.parent.glob("*.json")
)
Draft202012Validator.check_schema(load(schema))
errors = list(Draft202012Validator(load(schema), registry=registry).iter_errors(load(document)))
for error in errors:
    print(error.json_path, error.message[:200])
sys.exit(1 if errors else 0)
