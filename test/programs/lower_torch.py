"""Lowers torch IR with torch-mlir's bindings, in two pipelines. With `bad`, the second fails."""

import sys

from torch_mlir import ir, passmanager
from torch_mlir.dialects import torch

TENSOR = "!torch.vtensor<[4],f32>"


def lower(op, name="main"):
    with ir.Context() as context:
        torch.register_dialect(context)
        module = ir.Module.parse(f"""
            func.func @{name}(%x: {TENSOR}) -> {TENSOR} {{
              %0 = torch.aten.{op} %x : {TENSOR} -> {TENSOR} loc("{__file__}":16:0)
              return %0 : {TENSOR}
            }}""")
        for pipeline in "canonicalize", "torch-backend-to-linalg-on-tensors-backend-pipeline":
            passmanager.PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
    return module


def test_relu():
    lower("relu", "first")


def test_silu():
    lower("silu", "second")


if __name__ == "__main__":
    print("lowering")
    lower("silu" if "bad" in sys.argv else "relu")
