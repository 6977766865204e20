#!/usr/bin/env python3
"""Mutates real manifests, and counts the faults that `validate` reports at the mutated line.

Usage: recall.py BINARY COUNT 'MANIFEST INPUTS...' ...    (COUNT mutations of each kind, for each deployment)
"""

import json
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

FREE_FORM = {"env", "options", "tags", "manifest_version", "url", "sha1"}


@dataclass
class Entry:
    """A key of the manifest. `role` is structure, property (declared by the job's spec) or free."""

    path: list[str]
    key: yaml.Node
    value: yaml.Node
    role: str
    parent_lines: set[int]


def entries(node: yaml.Node, path: list[str], releases: dict[str, str], names: set[str], lines: set[int]) -> Iterator[Entry]:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from entries(item, path, releases, names, lines)
    if not isinstance(node, yaml.MappingNode):
        return
    scalars = {key.value: value for key, value in node.value}
    if path[-1:] == ["jobs"] and "properties" in scalars and "properties" not in path:
        spec = Path(releases[scalars["release"].value], "jobs", scalars["name"].value, "spec")
        names, lines = set(yaml.safe_load(spec.read_bytes()).get("properties") or {}), {scalars["name"].start_mark.line}
    for key, value in node.value:
        here = path + [key.value]
        role = "free" if FREE_FORM & set(path) else "structure"
        if "properties" in path:
            name = ".".join(here[here.index("properties") + 1 :])
            role = "property" if any(f"{known}.".startswith(f"{name}.") for known in names) else "free"
        yield Entry(here, key, value, role, lines)
        yield from entries(value, here, releases, names, lines | {key.start_mark.line})


def mutate(kind: str, text: str, entry: Entry, rng: random.Random) -> tuple[str, bool] | None:
    """The new text, and whether it is a fault whatever the templates say."""
    key, value = entry.key, entry.value
    is_scalar = isinstance(value, yaml.ScalarNode)

    def splice(start: int, end: int, new: str) -> str:
        return text[:start] + new + "\n" * text.count("\n", start, end) + text[end:]

    if kind == "misspell a key" and len(key.value) > 2:
        at = key.start_mark.index + rng.randrange(1, len(key.value))
        return splice(at, at, text[at]), entry.role != "free"
    if kind == "drop a property" and is_scalar and entry.role == "property":
        return splice(key.start_mark.index, value.end_mark.index, ""), False
    if kind == "break a link" and entry.role == "structure" and entry.path[-3:-2] in (["consumes"], ["provides"]):
        if key.value in ("from", "as"):
            return splice(value.start_mark.index, value.end_mark.index, "elsewhere"), key.value == "from"
    if kind == "change a type" and is_scalar and key.value not in FREE_FORM:
        new = rng.choice(["[x]", "{x: z}"])
        return splice(value.start_mark.index, value.end_mark.index, new), entry.role == "structure"
    return None


def findings(binary: str, arguments: list[str]) -> dict[tuple[str, str, int], set[int]]:
    """Each error and warning, with the lines of the manifest that it points at, counted from 0."""
    report = json.loads(subprocess.run([binary, "validate", *arguments, "--format", "json"], capture_output=True).stdout)
    return {
        (found["rule"], found["message"], found["line"]): {
            place["line"] - 1 for place in [found, *found["related"]] if place["file"] == arguments[0]
        }
        for found in report["diagnostics"]
        if found["severity"] != "note"
    }


def main(binary: str, count: str, *deployments: str) -> None:
    rng, tally, scratch = random.Random(2), Counter[tuple[str, str]](), tempfile.TemporaryDirectory()
    mutant = Path(scratch.name, "manifest.yml")
    kinds = ["misspell a key", "drop a property", "break a link", "change a type"]
    for deployment in deployments:
        manifest, *inputs = shlex.split(deployment)
        releases = dict(value.split("=", 1) for flag, value in zip(inputs, inputs[1:]) if flag == "--release")
        text, arguments = Path(manifest).read_text(), [str(mutant), *inputs]
        mutant.write_text(text)
        before, keys = findings(binary, arguments), list(entries(yaml.compose(text), [], releases, set(), set()))
        for kind in kinds:
            changes = ((entry, mutate(kind, text, entry, rng)) for entry in rng.sample(keys, len(keys)))
            for _, (entry, (changed, is_fault)) in zip(range(int(count)), ((e, c) for e, c in changes if c)):
                mutant.write_text(changed)
                render = [binary, "render", *arguments, "--out", f"{scratch.name}/out"]
                tally[kind, "made"] += 1
                if not is_fault and subprocess.run(render, capture_output=True).returncode == 0:
                    continue
                new = [lines for finding, lines in findings(binary, arguments).items() if finding not in before]
                right = entry.parent_lines if kind == "drop a property" else {entry.key.start_mark.line}
                outcome = "at the line" if any(lines & right for lines in new) else "elsewhere" if new else "missed"
                tally.update([(kind, "faults"), (kind, outcome)])
                if outcome != "at the line":
                    print(f"{outcome}: {kind}, {manifest}:{entry.key.start_mark.line + 1} {'.'.join(entry.path)}")
    for kind in kinds:
        print(kind, {column: tally[kind, column] for column in ["made", "faults", "at the line", "elsewhere", "missed"]})


if __name__ == "__main__":
    main(*sys.argv[1:])
