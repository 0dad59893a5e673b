"""The layers of docs/internals/architecture.md, as the sources include one another."""

import graphlib
import re

from scene import PROJECT

# Each may include itself and these.
MAY_INCLUDE = {
    "base": [],
    "sandbox": ["base"],
    "classifier": ["base"],
    "runner/settings": ["base", "sandbox"],
    "runner/records": ["base", "sandbox", "runner/settings"],
    "runner/authority": ["base", "sandbox", "runner/settings", "runner/records"],
    "runner/supervisor": ["base", "sandbox", "runner/settings", "runner/records", "runner/authority"],
}


def includes_in(folder):
    for path in sorted((PROJECT / folder).rglob("*.[ch]*")):
        for included in re.findall(r'^#include "(.+)"', path.read_text(), re.M):
            yield str(path.relative_to(PROJECT)), included


def test_each_layer_includes_only_those_below_it():
    for layer, below in MAY_INCLUDE.items():
        found = list(includes_in(layer))
        assert found and [pair for pair in found if not pair[1].startswith((layer, *below))] == []


def test_the_runner_has_no_include_cycle():
    """Neither among its layers, nor among its files."""
    for name_of in (lambda path: path.split("/")[1], lambda path: path):
        graph = graphlib.TopologicalSorter()
        for path, included in includes_in("runner"):
            if included.startswith("runner/") and name_of(path) != name_of(included):
                graph.add(name_of(path), name_of(included))
        assert len(list(graph.static_order())) >= 5
