"""Does the trajectory job on MuJoCo's OpenGL renderer: DATASET OUT.

For each frame: colour with shadows, a segmentation pass, pixel counts, and a PNG at level 1.
Start-up and the first frame are not timed. Prints its figures as JSON.
"""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from PIL import Image

HIDDEN_GROUP = 5
CONE_SIDES = 32
SHADOW_MAP = 2048


def words(*numbers: float) -> str:
    return " ".join(str(n) for n in numbers)


def cone_mesh(name: str, radius: float, height: float) -> str:
    angles = [2 * math.pi * i / CONE_SIDES for i in range(CONE_SIDES)]
    base = [words(radius * math.cos(a), radius * math.sin(a), -height / 2) for a in angles]
    return f'<mesh name="{name}" vertex="{" ".join(base)} 0 0 {height / 2}"/>'


def build_model(scenes: list[list[dict[str, Any]]], width: int, height: int) -> mujoco.MjModel:
    """Puts the objects of all runs in one model, so that a run costs no new GL context."""
    meshes: dict[str, str] = {}
    geoms = []
    for thing in (thing for objects in scenes for thing in objects):
        config = thing["config"]
        if thing["type"] == "sphere":
            shape = f'type="sphere" size="{config["radius"]}"'
        elif thing["type"] == "cone":
            name = f"cone{config['radius']}"
            meshes[name] = cone_mesh(name, config["radius"], config["height"])
            shape = f'type="mesh" mesh="{name}"'
        else:
            shape = f'type="box" size="{words(*(side / 2 for side in config["size"]))}"'
        color = words(*(c ** (1 / 2.2) for c in thing["attributes"]["diffuse_color"]))
        geoms.append(f'<geom {shape} pos="{words(*thing["position"])}" rgba="{color} 1"/>')
    return mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <statistic extent="20" center="0 0 0"/>
          <visual>
            <global offwidth="{width}" offheight="{height}"/>
            <quality shadowsize="{SHADOW_MAP}"/>
          </visual>
          <default><geom contype="0" conaffinity="0"/></default>
          <asset>{"".join(meshes.values())}</asset>
          <worldbody>
            <light directional="true" pos="12 -12 10" dir="-0.612 0.612 -0.5"/>
            <camera fovy="{math.degrees(2 * math.atan(height / width))}"/>
            <geom type="plane" size="100 100 10" rgba="0.5 0.5 0.5 1"/>
            {"".join(geoms)}
          </worldbody>
        </mujoco>""")


def shoot(renderer: mujoco.Renderer, data: mujoco.MjData, camera: dict[str, Any], path: Path) -> list[int]:
    model = renderer.model
    # MuJoCo's cameras have y up and look along -z.
    rotation = np.array(camera["world_to_camera"])[:3, :3].T * [1, -1, -1]
    model.cam_pos[0] = camera["position"]
    mujoco.mju_mat2Quat(model.cam_quat[0], rotation.astype(float).flatten())
    mujoco.mj_kinematics(model, data)
    mujoco.mj_camlight(model, data)
    renderer.update_scene(data, camera=0)
    Image.fromarray(renderer.render()).save(path, compress_level=1)
    renderer.enable_segmentation_rendering()
    ids = renderer.render()[:, :, 0]
    renderer.disable_segmentation_rendering()
    return np.bincount(ids.ravel() + 1).tolist()


def main() -> None:
    runs, out = sorted(Path(sys.argv[1]).glob("*-run")), Path(sys.argv[2])
    out.mkdir(parents=True, exist_ok=True)
    scenes = [json.loads((run / "scene_config.json").read_text())["objects"] for run in runs]
    walks = [[json.loads(line) for line in (run / "frames.jsonl").read_text().splitlines()] for run in runs]
    first = walks[0][0]
    model = build_model(scenes, first["width"], first["height"])
    data = mujoco.MjData(model)
    with mujoco.Renderer(model, first["height"], first["width"]) as renderer:
        shoot(renderer, data, first["camera"], out / "warm-up.png")
        cpu, wall, geom = time.process_time(), time.perf_counter(), 1
        for run, objects, walk in zip(runs, scenes, walks, strict=True):
            model.geom_group[1:] = HIDDEN_GROUP
            model.geom_group[geom : geom + len(objects)] = 0
            geom += len(objects)
            counts = [shoot(renderer, data, f["camera"], out / f"{run.name}-{f['image']}") for f in walk]
            (out / f"{run.name}.json").write_text(json.dumps(counts))
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    print(json.dumps({"frames": sum(map(len, walks)), "cpu": cpu, "wall": wall}))


if __name__ == "__main__":
    main()
