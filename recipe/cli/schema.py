from recipe.cli.output import emit_json


def command() -> None:
    """Print the JSON Schema of a spec, for editors."""
    from recipe.spec.schema import json_schema

    emit_json(json_schema())
