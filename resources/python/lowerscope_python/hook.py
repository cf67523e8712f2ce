"""Patches each compiler's package as the program imports it. Nothing is imported for the program."""

from __future__ import annotations

import atexit
import sys
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from importlib.machinery import ModuleSpec
from types import ModuleType

from . import bindings, children, compilation, frontends, iree_sessions, triton_passes

PATCHES: dict[str, Callable[[ModuleType], None]] = {
    "*._mlir_libs._mlir": bindings.patch,
    "subprocess": children.patch,
    "iree.compiler.api.ctypes_dl": iree_sessions.patch,
    "triton._C.libtriton": triton_passes.patch,
    "jax._src.interpreters.mlir": frontends.patch_jax,
    "torch_mlir.extras.fx_importer": frontends.patch_fx_importer,
    "iree.compiler.extras.fx_importer": frontends.patch_fx_importer,
    "torch_mlir.extras.onnx_importer": frontends.patch_onnx_importer,
    "iree.compiler.extras.onnx_importer": frontends.patch_onnx_importer,
    "torch.export": frontends.patch_torch_export,
}


def apply_patches(module: ModuleType) -> None:
    for pattern, patch in PATCHES.items():
        if fnmatchcase(module.__name__, pattern):
            with compilation.guarded():
                patch(module)


class PatchingFinder:
    """Lets the other finders find a module, and patches it once it has been run."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in PATCHES and not name.endswith("._mlir_libs._mlir"):
            return None
        others = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def exec_module(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:
                    apply_patches(module)

            setattr(spec.loader, "exec_module", exec_module)  # noqa: B010
        return spec


def install() -> None:
    compilation.note_files()
    atexit.register(compilation.note_files)
    for name in PATCHES.keys() & sys.modules.keys():
        apply_patches(sys.modules[name])
    sys.meta_path.insert(0, PatchingFinder())
