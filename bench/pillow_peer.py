"""Draws a shapes dataset's images and twins with Pillow, and saves each with its JSON: DATASET OUT.

It neither samples scenes nor asks questions, and reading them is not timed. Prints its figures as JSON.
"""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

SIDE = 224
HEAD_SIDE = 10
COLORS = {"green": "lime", "orange": "#ff8000"}  # the others are Pillow's own


def draw_entity(pen: ImageDraw.ImageDraw, entity: dict[str, Any]) -> None:
    x0, y0, x1, y1 = (entity["bbox"][key] for key in ("x_min", "y_min", "x_max", "y_max"))
    fill = COLORS.get(entity["color"], entity["color"])
    if entity["shape"] == "circle":
        pen.ellipse((x0, y0, x1, y1), fill, "black")
    elif entity["shape"] == "triangle":
        pen.polygon([(entity["center"][0], y0), (x0, y1), (x1, y1)], fill, "black")
    else:
        pen.rectangle((x0, y0, x1, y1), fill, "black")


def draw_arrow(pen: ImageDraw.ImageDraw, tail: list[int], tip: list[int]) -> None:
    pen.line([*tail, *tip], "black", 2)
    back = math.atan2(tail[1] - tip[1], tail[0] - tip[0])
    sides = (back - math.pi / 6, back + math.pi / 6)
    barbs = [(tip[0] + HEAD_SIDE * math.cos(a), tip[1] + HEAD_SIDE * math.sin(a)) for a in sides]
    pen.polygon([(tip[0], tip[1]), *barbs], "black")


def main() -> None:
    dataset, out = Path(sys.argv[1]), Path(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    scenes = [json.loads(path.read_text()) for path in sorted(dataset.glob("**/annotation_*.json"))]
    cpu, wall = time.process_time(), time.perf_counter()
    for scene in scenes:
        image = Image.new("RGB", (SIDE, SIDE), "white")
        pen = ImageDraw.Draw(image)
        for entity in scene["entities"]:
            draw_entity(pen, entity)
        centers = {entity["id"]: entity["center"] for entity in scene["entities"]}
        for relation in scene["relations"]:
            if relation["explicit"] and not relation.get("masked"):
                draw_arrow(pen, centers[relation["subject_id"]], centers[relation["object_id"]])
        path = out / scene["image_filename"]
        image.save(path)
        path.with_suffix(".json").write_text(json.dumps(scene, indent=2))
    print(json.dumps({"frames": len(scenes), "cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}))


if __name__ == "__main__":
    main()
