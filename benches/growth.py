#!/usr/bin/env python3
"""Times shapes of input that invite quadratic work, at two sizes, for docs/benchmarks.md.

usage: growth.py BINARY
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

VALIDATE = ["validate", "m.yml", "--release", "r"]


def write_job(folder: Path, name: str, spec: dict, template: str = "") -> None:
    job = folder / "r/jobs" / name
    (job / "templates").mkdir(parents=True)
    (job / "spec").write_text(json.dumps({"name": name, "templates": {"t": "t"}, **spec}, indent=1))
    (job / "templates/t").write_text(template)
    (job / "monit").write_text("")


def write_manifest(folder: Path, jobs: list[dict], instances: int = 1, indent: int | None = 1) -> None:
    """Each job gets a group of its own."""
    groups = [{"name": f"g{n}", "instances": instances, "jobs": [job]} for n, job in enumerate(jobs)]
    (folder / "m.yml").write_text(json.dumps({"instance_groups": groups}, indent=indent))


def ops_by_name(folder: Path, size: int) -> list[str]:
    ops = [{"type": "replace", "path": f"/list/name=n{n}?/value", "value": n} for n in range(size)]
    (folder / "m.yml").write_text("list: []")
    (folder / "ops.yml").write_text(json.dumps(ops, indent=1))
    return ["int", "m.yml", "-o", "ops.yml"]


def findings_on_one_line(folder: Path, size: int) -> list[str]:
    write_job(folder, "j", {})
    write_manifest(folder, [{"name": "j", "properties": {f"k{n}": n for n in range(size)}}], indent=None)
    return VALIDATE


def ambiguous_links(folder: Path, size: int) -> list[str]:
    link = [{"name": "db", "type": "db"}]
    write_job(folder, "j", {"provides": link, "consumes": link})
    write_manifest(folder, [{"name": "j"}] * size)
    return VALIDATE


def misspelt_properties(folder: Path, size: int) -> list[str]:
    write_job(folder, "j", {"properties": {f"property_{n}": {} for n in range(size)}})
    write_manifest(folder, [{"name": "j", "properties": {f"proprety_{n}": n for n in range(size)}}])
    return VALIDATE


def large_files(folder: Path, size: int) -> list[str]:
    write_job(folder, "j", {}, "<%= spec.index %><%= 'x' * 2**20 %>")
    write_manifest(folder, [{"name": "j"}], instances=size)
    return VALIDATE


def measure(shape: Callable[[Path, int], list[str]], size: int) -> tuple[float, float]:
    """The median of nine runs in milliseconds, and the peak in MB."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = ["/usr/bin/time", "-qf%M", "-opeak", Path(sys.argv[1]).resolve(), *shape(folder, size)]
        times = []
        for _ in range(9):
            start = time.perf_counter()
            ran = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL)
            times.append((time.perf_counter() - start) * 1000)
            if ran.returncode not in (0, 1):
                sys.exit(f"{shape.__name__} ended with {ran.returncode}")
        return statistics.median(times), int((folder / "peak").read_text()) / 1024


print("| Shape | Size | ms | At 10x | Ratio | MB at 10x |\n| --- | ---: | ---: | ---: | ---: | ---: |")
for shape, size in [
    (ops_by_name, 2000),
    (findings_on_one_line, 2000),
    (ambiguous_links, 200),
    (misspelt_properties, 2000),
    (large_files, 50),
]:
    (small, _), (large, peak) = measure(shape, size), measure(shape, size * 10)
    print(f"| {shape.__name__} | {size} | {small:.0f} | {large:.0f} | {large / small:.1f} | {peak:.0f} |", flush=True)
