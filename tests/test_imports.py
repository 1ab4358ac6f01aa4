"""import-linter holds the layers. Its contract against circles is about folders, and this one is about modules."""

import grimp
import networkx as nx


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    found = grimp.build_graph("explorer", cache_dir=None)
    imports = nx.DiGraph({module: found.find_modules_directly_imported_by(module) for module in found.modules})
    assert len(imports) > 100
    assert [circle for circle in nx.strongly_connected_components(imports) if len(circle) > 1] == []
