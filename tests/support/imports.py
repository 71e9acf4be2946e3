"""What source files import, wherever in them the statement stands."""

import ast


def imported(files):
    """The full names, such as `ebisu_core.Layout`. Relative imports are left out."""
    for file in files:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
