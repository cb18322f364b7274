"""A JSON Schema of the spec, for editors."""

from typing import Any

from recipe.catalogue import library
from recipe.catalogue.questions import Question, entries, questions
from recipe.design.answers import NOT_SURE
from recipe.spec.model import VERSION, Spec


def _answer(question: Question) -> dict[str, Any]:
    if question.choices:
        values = list(dict.fromkeys(each for choice in question.choices for each in entries(choice.value)))
        words = ["yes", "no"] if isinstance(values[0], bool) else []
        one = {"enum": [*values, *words, NOT_SURE]}
        if any(isinstance(choice.value, list) for choice in question.choices):
            return {"description": question.ask_as, "anyOf": [one, {"type": "array", "items": one}]}
        return {"description": question.ask_as, **one}
    kind = "array" if question.number and question.number.axes else "number"
    return {"description": question.ask_as, "type": "string" if question.text else [kind, "string"]}


def json_schema() -> dict[str, Any]:
    schema = Spec.model_json_schema()
    schema["properties"]["version"] = {"const": VERSION}
    schema["properties"]["answers"] = {
        "type": "object",
        "properties": {key: _answer(question) for key, question in questions().items()},
        "required": ["target"],
        "anyOf": [{"required": ["goal"]}, {"required": ["judged_by"]}],
        "additionalProperties": False,
    }
    schema["$defs"]["Insisted"]["properties"]["use"]["examples"] = list(library.objectives())
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
