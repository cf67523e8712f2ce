"""Compiles the Triton kernels that the arguments name. No GPU is needed."""

import sys

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def square(source, target):
    offsets = tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]
    block = tl.load(source + offsets)
    product = tl.dot(block, block)  # The tensor cores do this.
    tl.store(target + offsets, product)


@triton.jit
def widen(source, target):
    offsets = tl.arange(0, 64)
    narrow = tl.load(source + offsets).to(tl.float8e5)
    tl.store(target + offsets, narrow.to(tl.float64))


SIGNATURES = {"square": ("*fp16", "*fp32"), "widen": ("*fp16", "*fp64")}

for name in sys.argv[1:]:
    signature = dict(zip(("source", "target"), SIGNATURES[name]))
    triton.compile(ASTSource(globals()[name], signature), target=GPUTarget("cuda", 80, 32))
