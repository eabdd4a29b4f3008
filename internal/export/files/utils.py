"""Hooks of the lmms-eval task.

Grading here is strict: a reply must be the answer alone, as the prompts ask.
`sightline score` also reads answers out of sentences.
"""

import re
from typing import Any

NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


def doc_to_visual(doc: dict[str, Any]) -> list[Any]:
    return [image.convert("RGB") for image in doc["images"]]


def doc_to_text(doc: dict[str, Any], lmms_eval_specific_kwargs: Any = None) -> str:
    # The harness puts the pictures first, and adds each model's own placeholders.
    return str(doc["prompt"]).replace("<image>\n", "")


def normalize(text: str) -> str:
    words = " ".join(re.findall(r"[a-z0-9]+", text.lower()))
    return str(NUMBERS.index(words)) if words in NUMBERS else words


def process_results(doc: dict[str, Any], results: list[str]) -> dict[str, float]:
    spellings = [doc["answer"]]
    if re.fullmatch(r"[a-z]\)", doc["answer"]):
        option = doc["options"][ord(doc["answer"][0]) - ord("a")]
        spellings += [option, f"{doc['answer']} {option}"]
    return {"accuracy": float(normalize(results[0]) in map(normalize, spellings))}
