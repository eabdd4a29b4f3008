"""Runs a chat export's recipe on a tiny, randomly initialised Qwen2.5-VL, and checks that it learns.

Usage: check_recipe.py EXPORT

Nothing is downloaded: the tokenizer is trained on the export's own text.
"""

import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

STEPS = 40
SPECIAL = [
    "<|endoftext|>",
    "<|im_start|>",
    "<|im_end|>",
    "<|vision_start|>",
    "<|vision_end|>",
    "<|image_pad|>",
    "<|video_pad|>",
]
TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% for part in message.content %}"
    "{% if part.type == 'image' %}<|vision_start|><|image_pad|><|vision_end|>{% else %}{{ part.text }}{% endif %}"
    "{% endfor %}<|im_end|>{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def save_tiny_model(rows: list[dict[str, Any]], folder: Path) -> Any:
    """Saves a model with its processor, and returns the processor."""
    bpe = ByteLevelBPETokenizer()
    texts = [part.get("text", "") for row in rows for message in row["messages"] for part in message["content"]]
    bpe.train_from_iterator(texts, vocab_size=600, special_tokens=SPECIAL, show_progress=False)
    bpe.save(str(folder / "tokenizer.json"))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token=SPECIAL[0], eos_token=SPECIAL[2]
    )
    processor = transformers.Qwen2_5_VLProcessor(
        image_processor=transformers.Qwen2VLImageProcessor(),
        video_processor=transformers.Qwen2VLVideoProcessor(),
        tokenizer=tokenizer,
        chat_template=TEMPLATE,
    )
    config = transformers.Qwen2_5_VLConfig(
        text_config={
            "vocab_size": len(tokenizer),
            "hidden_size": 64,
            "intermediate_size": 128,
            "num_hidden_layers": 2,
            "num_attention_heads": 4,
            "num_key_value_heads": 2,
            "rope_parameters": {"rope_type": "default", "rope_theta": 10000.0, "mrope_section": [2, 3, 3]},
            "initializer_range": 0.1,
            "bos_token_id": 0,
            "eos_token_id": 2,
        },
        vision_config={
            "depth": 2,
            "hidden_size": 32,
            "intermediate_size": 64,
            "num_heads": 2,
            "out_hidden_size": 64,
            "fullatt_block_indexes": [1],
        },
        vision_start_token_id=3,
        vision_end_token_id=4,
        image_token_id=5,
        video_token_id=6,
    )
    torch.manual_seed(0)
    transformers.Qwen2_5_VLForConditionalGeneration(config).save_pretrained(folder)
    processor.save_pretrained(folder)
    return processor


def check_labels(export: Path, rows: list[dict[str, Any]], processor: Any) -> None:
    """Only the answers may count towards the loss, however many pictures a row has."""
    rows = list({(row["source"], len(row["images"])): row for row in rows}.values())
    batch = runpy.run_path(str(export / "train_lora.py"))["Collator"](processor, export, 112)(rows)
    assert len(batch["image_grid_thw"]) == sum(len(row["images"]) for row in rows)
    for row, labels in zip(rows, batch["labels"], strict=True):
        taught = processor.tokenizer.decode(labels[labels != -100])
        assert taught == row["messages"][-1]["content"][0]["text"] + "<|im_end|>\n", taught


def main(export: Path, work: Path) -> None:
    rows = [json.loads(line) for line in (export / "train.jsonl").read_text(encoding="utf-8").splitlines()]
    check_labels(export, rows, save_tiny_model(rows, work))
    flags = f"--max-steps {STEPS} --warmup-steps 4 --learning-rate 3e-3 --accumulation 2 --max-side 112 --merge".split()
    adapter = work / "adapter"
    subprocess.run([sys.executable, export / "train_lora.py", "--model", work, "--output", adapter, *flags], check=True)

    history = json.loads((adapter / "trainer_state.json").read_text())["log_history"]
    losses = [step["loss"] for step in history if "loss" in step]
    first, last = sum(losses[:5]) / 5, sum(losses[-5:]) / 5
    print(f"{len(losses)} optimiser steps; the mean loss of five went from {first:.2f} to {last:.2f}")
    assert len(losses) == STEPS and last < 0.8 * first

    load = transformers.AutoModelForImageTextToText.from_pretrained
    before, after = load(work).state_dict(), load(adapter / "merged").state_dict()
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert changed and not any("visual" in name for name in changed), changed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
