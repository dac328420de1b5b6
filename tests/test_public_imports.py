"""The shipped rulesets use only public names, as an outsider's must."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = [*sorted(ROOT.glob("src/fracas/rules/[!_]*/")), ROOT / "examples/scuffle/src/scuffle"]
PUBLIC = [f"fracas.{name}" for name in ("engine", "kit", "tactics", "board", "dice", "errors")]


def is_public(module, name):
    if module not in PUBLIC:
        return False
    names = getattr(import_module(module), "__all__", None)
    return name in names if names else not name.startswith("_")


def iter_private_uses(source, own):
    """Each name of Fracas that the source takes from outside the public lists and its own."""
    tree, modules = ast.parse(source), {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (name.name for name in node.names if name.name.startswith("fracas"))
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("fracas"):
            for name in node.names:
                whole = f"{node.module}.{name.name}"
                if whole in PUBLIC:
                    modules[name.asname or name.name] = whole
                elif not (whole.startswith(f"{own}.") or is_public(node.module, name.name)):
                    yield whole
    for node in ast.walk(tree):
        module = isinstance(node, ast.Attribute) and modules.get(getattr(node.value, "id", ""))
        if module and not is_public(module, node.attr):
            yield f"{module}.{node.attr}"


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.name)
def test_a_ruleset_imports_only_public_names(package):
    own = f"fracas.rules.{package.name}"
    result = {
        f"{file.name}: {name}"
        for file in package.rglob("*.py")
        for name in iter_private_uses(file.read_text("utf-8"), own)
    }
    assert sorted(result) == []


def test_a_private_name_is_caught_however_it_is_reached():
    source = (
        "from fracas import engine\n"
        "from fracas.engine import Verb, turns\n"
        "from fracas.engine.state.movement import plan\n"
        "from fracas.rules.mine import sheet\n"
        "import fracas.files\n"
        "engine.Sheet, engine.actions\n"
    )
    assert sorted(iter_private_uses(source, "fracas.rules.mine")) == [
        "fracas.engine.actions",
        "fracas.engine.state.movement.plan",
        "fracas.engine.turns",
        "fracas.files",
    ]
