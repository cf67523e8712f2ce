"""Catches the modules that JAX and the importers make, and the inputs that a model is exported with."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from . import compilation, npy
from .bindings import JAX, note_module
from .compilation import guarded, wrap


def patch_jax(module: ModuleType) -> None:
    """XLA's passes are not MLIR's, so the StableHLO is all that there is. No cache comes before it."""

    def lower(original: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        result = original(*arguments, **keywords)
        with guarded():
            note_module(result.module.operation, JAX)
        return result

    wrap(module, "lower_jaxpr_to_module", lower)


def patch_fx_importer(module: ModuleType) -> None:
    def import_graph(original: Callable[..., Any], importer: Any, *arguments: Any, **keywords: Any) -> Any:
        result = original(importer, *arguments, **keywords)
        with guarded():
            note_module(importer.module.operation, module.__name__.partition(".extras")[0])
        return result

    # import_frozen_program ends in the second.
    wrap(module.FxImporter, "import_program", import_graph)
    wrap(module.FxImporter, "import_stateless_graph", import_graph)


def patch_onnx_importer(module: ModuleType) -> None:
    depth = 0

    def import_all(original: Callable[..., Any], importer: Any, *arguments: Any, **keywords: Any) -> Any:
        """It calls itself for subgraphs and functions."""
        nonlocal depth
        depth += 1
        try:
            result = original(importer, *arguments, **keywords)
        finally:
            depth -= 1
        if depth == 0:
            with guarded():
                note_module(importer._m, module.__name__.partition(".extras")[0])
        return result

    wrap(module.NodeImporter, "import_all", import_all)


def patch_torch_export(module: ModuleType) -> None:
    def export(original: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        program = original(*arguments, **keywords)
        compilation.examples.clear()
        with guarded():
            torch = sys.modules["torch"]
            leaves = torch.utils._pytree.tree_leaves(program.example_inputs)
            tensors = [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]
            if all(npy.can_hold(tensor) for tensor in tensors):
                folder = Path(tempfile.mkdtemp(dir=compilation.FOLDER))
                for number, tensor in enumerate(tensors):
                    npy.save(folder / f"{number}.npy", tensor)
                compilation.examples += [str(folder / f"{number}.npy") for number in range(len(tensors))]
        return program

    wrap(module, "export", export)
