"""Fine-tune a vision-language model with LoRA on a Sightline chat export.

The defaults are the settings of the SITUATE paper. Only the answers count towards the loss.
"""

import argparse
import importlib.util
import json
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from PIL import Image, ImageOps
from transformers import (
    AutoModelForImageTextToText,
    AutoProcessor,
    Trainer,
    TrainingArguments,
    set_seed,
)

HERE = Path(__file__).resolve().parent
# The language model's attention and feed-forward layers. The vision tower stays frozen.
TARGETS = r"(?!.*(visual|vision)).*\.(q|k|v|o|gate|up|down)_proj"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--model", default="Qwen/Qwen2.5-VL-7B-Instruct", help="name or folder of the base model")
    add("--data", type=Path, default=HERE / "train.jsonl", help="conversations, beside their images folder")
    add("--output", type=Path, default=HERE / "adapter", help="where the adapter and checkpoints go")
    add("--rank", type=int, default=16, help="LoRA rank")
    add("--alpha", type=int, default=32, help="LoRA alpha")
    add("--epochs", type=float, default=1, help="passes over the data")
    add("--batch-size", type=int, default=4, help="conversations a device takes at once")
    add("--accumulation", type=int, default=4, help="batches in an optimiser step")
    add("--learning-rate", type=float, default=1e-4, help="peak learning rate")
    add("--warmup-steps", type=int, default=300, help="steps until the peak")
    add("--max-steps", type=int, default=-1, help="stop after so many steps, whatever --epochs says")
    add("--max-side", type=int, default=1280, help="shrink larger pictures to this many pixels")
    add("--seed", type=int, default=0, help="seed for the adapter and the order of the data")
    add("--resume", action="store_true", help="go on from the last checkpoint")
    add("--merge", action="store_true", help="also save a whole model, for serving, in OUTPUT/merged")
    return parser.parse_args()


class Collator:
    """Turns conversations into a padded batch whose labels hide everything but the answers."""

    def __init__(self, processor: Any, folder: Path, max_side: int) -> None:
        self.processor, self.folder, self.max_side = processor, folder, max_side
        processor.tokenizer.padding_side = "right"

    def picture(self, path: str) -> Image.Image:
        image = ImageOps.exif_transpose(Image.open(self.folder / path)).convert("RGB")
        image.thumbnail((self.max_side, self.max_side))
        return image

    def __call__(self, rows: list[dict[str, Any]]) -> Any:
        write = self.processor.apply_chat_template
        texts = [write(row["messages"], tokenize=False) for row in rows]
        images = [[self.picture(path) for path in row["images"]] for row in rows]
        batch = self.processor(text=texts, images=images, padding=True, return_tensors="pt")
        batch["labels"] = torch.full_like(batch["input_ids"], -100)
        for i, (row, text) in enumerate(zip(rows, texts, strict=True)):
            prompt = write(row["messages"][:-1], tokenize=False, add_generation_prompt=True)
            answer = self.processor.tokenizer(text[len(prompt) :], add_special_tokens=False)["input_ids"]
            end = int(batch["attention_mask"][i].sum())
            batch["labels"][i, end - len(answer) : end] = batch["input_ids"][i, end - len(answer) : end]
        return batch


def main() -> None:
    args = parse_arguments()
    set_seed(args.seed)
    with args.data.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    gpu = torch.cuda.is_available()
    bf16 = gpu and torch.cuda.is_bf16_supported()

    processor = AutoProcessor.from_pretrained(args.model)
    base = AutoModelForImageTextToText.from_pretrained(args.model, dtype=torch.bfloat16 if bf16 else torch.float32)
    model = get_peft_model(
        base, LoraConfig(r=args.rank, lora_alpha=args.alpha, target_modules=TARGETS, task_type="CAUSAL_LM")
    )
    model.print_trainable_parameters()
    settings = TrainingArguments(
        output_dir=str(args.output),
        num_train_epochs=args.epochs,
        max_steps=args.max_steps,
        per_device_train_batch_size=args.batch_size,
        gradient_accumulation_steps=args.accumulation,
        learning_rate=args.learning_rate,
        warmup_steps=args.warmup_steps,
        optim="adamw_bnb_8bit" if gpu and importlib.util.find_spec("bitsandbytes") else "adamw_torch",
        bf16=bf16,
        gradient_checkpointing=True,
        gradient_checkpointing_kwargs={"use_reentrant": False},
        dataloader_num_workers=4 if gpu else 0,
        dataloader_pin_memory=gpu,
        remove_unused_columns=False,
        logging_steps=1,
        save_total_limit=1,
        report_to="none",
        seed=args.seed,
    )
    trainer = Trainer(
        model, settings, data_collator=Collator(processor, args.data.parent, args.max_side), train_dataset=rows
    )
    trainer.train(resume_from_checkpoint=args.resume or None)
    trainer.save_model()
    trainer.save_state()
    if args.merge and trainer.is_world_process_zero():
        model.merge_and_unload().save_pretrained(args.output / "merged")
        processor.save_pretrained(args.output / "merged")
    print(f"Wrote the adapter to {args.output}")


if __name__ == "__main__":
    main()
