"""Catches the pipelines that any package on MLIR's Python bindings runs."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from .compilation import Compilation, guarded, wrap

# It makes its contexts by a function of its own.
JAX = "jaxlib.mlir"

# Only JAX's own bookkeeping runs passes from these.
HOUSEKEEPERS = ("jax._src.interpreters.mlir", "jax._src.cache_key")

# By the state that a module was left in, the compilation that a further pipeline would go on with.
_open: dict[tuple[int, int], Compilation] = {}

# By how a pass manager prints, the text that it was parsed from. That has the names of its pipelines.
_written: dict[str, str] = {}

# By their ids. They are kept alive, so that no other gets the id.
_unverified: dict[int, Any] = {}
_with_python_passes: dict[int, Any] = {}


def text_of(operation: Any) -> str:
    return str(operation.get_asm(enable_debug_info=True))


def state_of(operation: Any) -> tuple[int, int]:
    return hash(operation), hash(operation.get_asm(large_elements_limit=4096, large_resource_limit=64))


def tool_of(package: str) -> list[str]:
    """The package's own opt tool, or else the command that drives its bindings as one."""
    folder = Path(sys.modules[package + "._mlir_libs"].__path__[0]).parent
    for tool in sorted([*folder.glob("_mlir_libs/*-opt"), *folder.glob("bin/*-opt"), *folder.glob("*-opt")]):
        if tool.is_file() and os.access(tool, os.X_OK):
            return [str(tool)]

    # Dialects and passes are registered by modules of the package, so the tool imports those too.
    registrars = [
        name
        for name, module in list(sys.modules.items())
        if name.startswith(package + ".") and "._" not in name and any(map(registers, vars(module)))
    ]
    root = folder.parents[package.count(".")]
    return [
        "env",
        *([] if root.name.endswith("-packages") else [f"PYTHONPATH={root}"]),
        f"LOWERSCOPE_PYTHON={sys.executable}",
        f"LOWERSCOPE_BINDINGS={','.join([package, *([] if package == JAX else sorted(registrars))])}",
        "lowerscope-bindings-opt",
    ]


def registers(function: str) -> bool:
    return function in ("register_dialect", "register_dialects") or (
        function.startswith("register_") and function.endswith("passes")
    )


def note_module(operation: Any, package: str) -> None:
    """A frontend has made a module. A pipeline that follows is its first stage."""
    made = Compilation(text_of(operation))
    made.stages = [tool_of(package)]
    made.end(succeeded=True)
    made.stages = []
    _open[state_of(operation)] = made


def command_of(manager: Any, operation: Any, package: str) -> list[str]:
    command = [*tool_of(package), "--pass-pipeline=" + _written.get(str(manager), str(manager))]
    if operation.context.allow_unregistered_dialects:
        command.append("--allow-unregistered-dialect")
    if operation.name != "builtin.module":
        command.append("--no-implicit-module")
    if id(manager) in _unverified:
        command.append("--verify-each=false")
    return command


def patch(module: ModuleType) -> None:
    package = module.__name__.partition("._mlir_libs")[0]

    def run(original: Callable[..., Any], manager: Any, *arguments: Any, **keywords: Any) -> Any:
        caught = None
        with guarded():
            if sys._getframe(2).f_globals.get("__name__") not in HOUSEKEEPERS:
                operation = [*arguments, *keywords.values()][0].operation
                command = command_of(manager, operation, package)
                caught = _open.pop(state_of(operation), None) or Compilation(text_of(operation))
                if id(manager) in _with_python_passes:
                    caught.refusal = "its pipeline has a pass that is written in Python"
        if not caught:
            return original(manager, *arguments, **keywords)
        with caught.running(command):
            result = original(manager, *arguments, **keywords)
        with guarded():
            _open[state_of(operation)] = caught
        return result

    def parse(original: Callable[..., Any], pipeline: str, *arguments: Any, **keywords: Any) -> Any:
        manager = original(pipeline, *arguments, **keywords)
        _written[str(manager)] = pipeline
        return manager

    def enable_verifier(original: Callable[..., Any], manager: Any, enable: bool) -> Any:
        _unverified[id(manager)] = manager
        if enable:
            del _unverified[id(manager)]
        return original(manager, enable)

    def add(original: Callable[..., Any], manager: Any, *arguments: Any, **keywords: Any) -> Any:
        if any(map(callable, [*arguments, *keywords.values()])):
            _with_python_passes[id(manager)] = manager
        return original(manager, *arguments, **keywords)

    manager_class = module.passmanager.PassManager
    for around in (run, parse, enable_verifier, add):
        wrap(manager_class, around.__name__, around)
    manager_class.parse = staticmethod(manager_class.parse)
