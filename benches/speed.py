#!/usr/bin/env python3
"""Times the commands of docs/benchmarks.md on real deployments.

usage: speed.py BINARY CF KUBO PRODUCTION CF_DEPLOYMENT_YML [ROW...]

CF, KUBO and PRODUCTION are each a manifest with its flags, as one argument.
Each run follows one of Ruby's start-up, so that both meet the same load. A ROW is part of a name.
"""

import json
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUBY = ["ruby", "-rerb", "-rjson", "-ryaml", "-ropenssl", "-e", "1"]
ROUTER = "/instance_groups/name=router/jobs/name=gorouter/properties/router/drain_wait?"
CELLS = "/instance_groups/name=diego-cell/instances"
PROVIDERS = Path(__file__).parent.parent / "fixtures/providers"
PROJECT_KEYS = {"-l": "vars_files", "--cloud-config": "cloud_configs", "--release": "releases"}


def milliseconds(command: list[str], scratch: Path) -> float:
    """`{out}` is a new folder each time. It is removed only at the end, since that loads the disk."""
    out = tempfile.mkdtemp(dir=scratch)
    words = [word.replace("{out}", f"{out}/out") for word in command]
    start = time.perf_counter()
    subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


def peak_megabytes(command: list[str], scratch: Path) -> float:
    """Of the largest process, which may be a Ruby."""
    record = scratch / "peak"
    milliseconds(["/usr/bin/time", "-f", "%M", "-o", str(record), *command], scratch)
    return int(record.read_text()) / 1024


def ops_file(file: Path, path: str, value: int) -> str:
    file.write_text(json.dumps([{"type": "replace", "path": path, "value": value}]))
    return str(file)


def environments(cf: list[str], count: int, scratch: Path) -> str:
    defaults: dict = {"manifest": cf[0], **{key: [] for key in PROJECT_KEYS.values()}}
    for flag, value in zip(cf[1::2], cf[2::2]):
        if flag in PROJECT_KEYS:
            defaults[PROJECT_KEYS[flag]].append(value)
    deployments = []
    for number in range(count):
        own = ops_file(scratch / f"env{number}.yml", ROUTER, 20 + number)
        deployments.append({"name": f"env{number}", "director": f"d{number}", "ops_files": [own]})
    file = scratch / f"{count}.jobsmith.yml"
    file.write_text(json.dumps({"defaults": defaults, "deployments": deployments}))
    return str(file)


def without(flag: str, words: list[str]) -> list[str]:
    pairs = [pair for pair in zip(words[1::2], words[2::2]) if pair[0] != flag]
    return [words[0], *(word for pair in pairs for word in pair)]


def with_cells(cf: list[str], count: int, scratch: Path) -> list[str]:
    """The cloud config's subnets, such as 10.0.2.0/24, grow to 10.2.0.0/16."""
    text = Path(cf[cf.index("--cloud-config") + 1]).read_text()
    wide = scratch / "wide.yml"
    wide.write_text(re.sub(r"10\.0\.([1-9])\.", r"10.\1.0.", text).replace("/24", "/16"))
    rest = without("--cloud-config", without("--instances", cf))
    return [*rest, "--cloud-config", str(wide), "-o", ops_file(scratch / f"cells{count}.yml", CELLS, count)]


def changed_repository(production: list[str], scratch: Path) -> list[str]:
    """A git repository with the manifest and an ops file, which has one uncommitted change."""
    folder = scratch / "repository"
    folder.mkdir()
    manifest = shutil.copy(production[0], folder)
    ops = ops_file(folder / "own.yml", ROUTER, 1)
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for words in (["init", "--quiet"], ["add", "."], ["commit", "-m", "base"]):
        subprocess.run(["git", "-C", str(folder), *identity, *words], stdout=subprocess.DEVNULL, check=True)
    ops_file(Path(ops), ROUTER, 2)
    return [manifest, *production[1:], "-o", ops]


def rows(scratch: Path) -> list[tuple[str, int, list[str]]]:
    binary, yaml = sys.argv[1], sys.argv[5]
    cf, kubo, production = (shlex.split(words) for words in sys.argv[2:5])
    out = ["--out", "{out}"]
    change = ["--new-ops-file", ops_file(scratch / "change.yml", ROUTER, 1)]
    built_in = [*without("--release", kubo), "--job", "cloud-provider"]
    return [
        ("render cf", 15, [binary, "render", *cf, *out]),
        ("validate cf", 15, [binary, "validate", *cf]),
        ("validate cf, no variables", 15, [binary, "validate", *without("-l", cf)]),
        ("validate cf, no templates", 15, [binary, "validate", *cf, "--no-templates"]),
        ("diff cf", 15, [binary, "diff", *cf, *change]),
        ("render 282 cells", 5, [binary, "render", *with_cells(cf, 282, scratch), *out]),
        ("validate 282 cells", 5, [binary, "validate", *with_cells(cf, 282, scratch)]),
        ("validate 2,820 cells", 3, [binary, "validate", *with_cells(cf, 2820, scratch)]),
        ("validate production", 15, [binary, "validate", *production]),
        ("diff production", 15, [binary, "diff", *production, *change]),
        ("diff --base production", 15, [binary, "diff", *changed_repository(production, scratch), "--base", "HEAD"]),
        ("one environment", 9, [binary, "validate", environments(cf, 1, scratch)]),
        ("ten environments", 9, [binary, "validate", environments(cf, 10, scratch)]),
        ("a hundred environments", 3, [binary, "validate", environments(cf, 100, scratch)]),
        ("built-in job", 41, [binary, "render", *built_in, *out]),
        ("provider file, ini", 41, [binary, "validate", str(PROVIDERS / "cloud.conf")]),
        ("provider file, YAML", 41, [binary, "validate", str(PROVIDERS / "vsphere.yaml")]),
        ("provider file, JSON", 41, [binary, "validate", str(PROVIDERS / "azure.json")]),
        ("provider file, in a Secret", 41, [binary, "validate", str(PROVIDERS / "secret.yaml")]),
        ("interpolate", 41, [binary, "int", yaml]),
        ("bosh interpolate", 41 if shutil.which("bosh") else 0, ["bosh", "int", yaml]),
    ]


def main() -> None:
    print("| Work | ms | R in ms | R | MB |\n| --- | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name, runs, command in rows(scratch):
            if not runs or not any(part in name for part in sys.argv[6:] or [""]):
                continue
            pairs = [(milliseconds(RUBY, scratch), milliseconds(command, scratch)) for _ in range(runs)]
            ruby, own = (statistics.median(times) for times in zip(*pairs))
            peak = peak_megabytes(command, scratch)
            print(f"| {name} | {own:.1f} | {ruby:.0f} | {own / ruby:.3f} | {peak:.0f} |", flush=True)


main()
