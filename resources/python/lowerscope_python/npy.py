"""Passes PyTorch's tensors as .npy files. NumPy has no bfloat16, which goes as two bare bytes."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any


def can_hold(tensor: Any) -> bool:
    """A fake tensor has no data, and NumPy has no floats of one byte."""
    torch = importlib.import_module("torch")
    is_plain = type(tensor) in (torch.Tensor, torch.nn.Parameter) and tensor.layout == torch.strided
    is_narrow = tensor.is_floating_point() and tensor.element_size() == 1
    return is_plain and not is_narrow and not tensor.is_meta and not tensor.is_quantized


def save(file: Path, tensor: Any) -> None:
    torch, numpy = map(importlib.import_module, ("torch", "numpy"))
    if tensor.dtype == torch.bfloat16:
        numpy.save(file, tensor.detach().view(torch.int16).numpy(force=True).view("V2"))
    else:
        numpy.save(file, tensor.numpy(force=True))


def load(file: Path) -> Any:
    torch, numpy = map(importlib.import_module, ("torch", "numpy"))
    array = numpy.load(file)
    if array.dtype.kind == "V":
        return torch.from_numpy(array.view("i2")).view(torch.bfloat16)
    return torch.from_numpy(array)
