"""What the import contracts cannot say."""

from graphlib import TopologicalSorter

import pytest


def test_no_module_imports_itself_by_way_of_others():
    grimp = pytest.importorskip("grimp", reason="It comes with import-linter, in the dev extra.")
    graph = grimp.build_graph("referee_widgets", cache_dir=None, exclude_type_checking_imports=True)
    TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in graph.modules}).prepare()
