"""Runs a function of torch IR in PyTorch, op by op. torch-mlir's bindings only read it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy
import torch
import torch.ao.quantization.fx._decomposed  # It registers the quantized_decomposed ops.
from torch_mlir import ir
from torch_mlir.dialects import torch as torch_dialect

ELEMENTS = {
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
    "i1": torch.bool,
    "ui8": torch.uint8,
    "si8": torch.int8,
    "si16": torch.int16,
    "si32": torch.int32,
    "si64": torch.int64,
    "complex<f32>": torch.complex64,
    "complex<f64>": torch.complex128,
}

# c10::ScalarType numbers the dtypes like this.
FLOAT_CODES = (5, 6, 7, 15)
DOUBLE_CODE = 7

# IR may come from anyone, so it gets the ops that compute, and none that reaches a file.
NAMESPACES = ("aten", "prims", "quantized_decomposed")
OUTWARD = re.compile(r"file|save|load|print|warn")

# Of equal elements, these may give the index of any.
RANKING = ("sort", "argsort", "topk", "kthvalue", "median", "nanmedian", "mode")

PASSING_ON = (
    "torch.tensor_static_info_cast",
    "torch.derefine",
    "torch.prim.unchecked_cast",
    "torch.aten.contiguous",
)


class UnsupportedError(Exception):
    """PyTorch cannot say what the IR computes."""


class UnspecifiedError(Exception):
    """More than one result would be right."""


def element_of(type_text: str) -> Any:
    """The dtype of a torch tensor type. None if it is unknown or has no plain dtype."""
    found = re.fullmatch(r"!torch\.v?tensor<(?:\[.*?\]|\*),(.*)>", type_text)
    return ELEMENTS.get(found[1]) if found else None


def has_ties(tensor: Any, dim: int | None) -> bool:
    if dim is None or tensor.dim() == 0:
        return False
    ordered = tensor.movedim(dim, -1).sort().values
    return bool((ordered[..., 1:] == ordered[..., :-1]).any())


def attribute(op: Any, name: str = "value") -> Any:
    return op.attributes[name].value


class Program:
    def __init__(self, text: str, weights: Path) -> None:
        self.context = ir.Context()
        torch_dialect.register_dialect(self.context)
        self.context.enable_multithreading(False)
        try:
            self.module = ir.Module.parse(text, self.context)
        except ir.MLIRError as error:
            raise UnsupportedError("its torch-mlir cannot read the IR") from error
        self.weights = weights
        self.functions = {
            attribute(op.operation, "sym_name"): op.regions[0].blocks[0]
            for op in self.module.body.operations
            if op.operation.name == "func.func" and len(op.regions[0].blocks) == 1
        }
        self.is_wide = False
        self.literals: dict[Any, Any] = {}

    def call(self, name: str, arguments: Sequence[Any]) -> list[Any]:
        if name not in self.functions:
            raise UnsupportedError(f"@{name} is not a function of one block")
        return self.run_block(self.functions[name], arguments, {})

    def run_block(self, block: Any, arguments: Sequence[Any], values: dict[Any, Any]) -> list[Any]:
        """Returns the operands of its terminator."""
        values.update(zip(block.arguments, arguments))
        *body, terminator = (view.operation for view in block.operations)
        for op in body:
            results = self.run_op(op, [values[operand] for operand in op.operands], values)
            values.update(zip(op.results, results))
        return [values[operand] for operand in terminator.operands]

    def run_op(self, op: Any, operands: list[Any], values: dict[Any, Any]) -> Sequence[Any]:
        name = attribute(op, "name") if op.name == "torch.operator" else op.name
        if name in PASSING_ON:
            return operands[:1]
        if name in STRUCTURAL:
            return STRUCTURAL[name](op, operands)
        if name in ("torch.vtensor.literal", "torch.tensor.literal"):
            if op not in self.literals:
                self.literals[op] = self.literal(op)
            literal = self.widened(self.literals[op])
            return [literal if name.startswith("torch.v") else literal.clone()]
        if name == "func.call":
            return self.call(attribute(op, "callee"), operands)
        if name == "torch.prim.If":
            return self.run_block(op.regions[0 if operands[0] else 1].blocks[0], [], values)
        if name in ("torch.shape.calculate", "torch.dtype.calculate"):
            return self.run_block(op.regions[0].blocks[0], [], values)
        if name == "torch.prim.Loop":
            trips, goes_on, *carried = operands
            for trip in range(trips):
                if not goes_on:
                    break
                goes_on, *carried = self.run_block(op.regions[0].blocks[0], [trip, *carried], values)
            return carried
        return self.run_operator(op, name, operands)

    def run_operator(self, op: Any, name: str, operands: list[Any]) -> list[Any]:
        dialect, namespace, packet, overload, *_ = [*name.split("."), "default", "", ""]
        if dialect != "torch" or namespace not in NAMESPACES or OUTWARD.search(packet):
            raise UnsupportedError(f"it has no {name}")
        operator = getattr(getattr(getattr(torch.ops, namespace), packet, None), overload, None)
        if operator is None or len(operator._schema.arguments) != len(operands):
            raise UnsupportedError(f"it has no {name} with these operands")
        parameters = list(zip(operator._schema.arguments, operands))
        is_idle = any(p.name in ("train", "dropout_p") and not value for p, value in parameters)
        if torch.Tag.nondeterministic_seeded in operator.tags and not is_idle:
            raise UnspecifiedError(f"{name} draws random numbers")

        given = {parameter.name: self.argument(parameter, value) for parameter, value in parameters}
        if packet in RANKING and not given.get("stable") and has_ties(operands[0], given.get("dim")):
            raise UnspecifiedError(f"{name} may order equal elements in any way")
        positional = [given.pop(parameter.name) for parameter, _ in parameters if not parameter.kwarg_only]
        result = operator(*positional, **given)
        # It may hold anything, and torch-mlir makes that zeros.
        if packet.startswith(("empty", "new_empty")):
            result.zero_()
        results = list(result) if len(op.results) > 1 else [result][: len(op.results)]
        return [self.checked(name, value, str(stated.type)) for value, stated in zip(results, op.results)]

    def argument(self, parameter: Any, value: Any) -> Any:
        is_dtype = "ScalarType" in str(parameter.real_type)
        return DOUBLE_CODE if is_dtype and self.is_wide and value in FLOAT_CODES else value

    def checked(self, name: str, value: Any, stated: str) -> Any:
        """The IR's type rules where PyTorch only picks a default, as for a tensor of a Python number."""
        element = element_of(stated)
        if element is None or not isinstance(value, torch.Tensor):
            return value
        if not self.is_wide and value.dtype != element and value.dim() > 0:
            raise UnsupportedError(f"{name} gives {value.dtype} where the IR has {element}")
        return self.widened(value) if self.is_wide and value.dim() > 0 else self.widened(value.to(element))

    def widened(self, value: Any) -> Any:
        if not self.is_wide or not isinstance(value, torch.Tensor):
            return value
        return (
            value.cdouble() if value.is_complex() else value.double() if value.is_floating_point() else value
        )

    def literal(self, op: Any) -> Any:
        data = op.attributes["value"]
        shape, element = list(ir.ShapedType(data.type).shape), element_of(str(op.result.type))
        if element is None:
            raise UnsupportedError(f"it has no dtype for {op.result.type}")
        if 0 in shape:
            return torch.zeros(shape, dtype=element)
        if isinstance(data, ir.DenseElementsAttr):
            if data.is_splat and not element.is_complex:
                return torch.full(shape, data.get_splat_value().value, dtype=element)
            if element in (torch.bool, torch.bfloat16, torch.float16):
                raise UnsupportedError(f"the bindings cannot read a constant of {element}")
            return torch.from_numpy(numpy.array(data)).view(element).reshape(shape)
        # Lowerscope keeps each resource in a file, under its name in hex and its size.
        resource = re.match(r'dense_resource<"?(.*?)"?> : ', str(data))
        size = int(numpy.prod(shape)) * element.itemsize
        file = self.weights / f"{resource[1].encode().hex().upper()}-{size}" if resource else None
        if not file or not file.is_file():
            raise UnsupportedError("the data of a constant is missing")
        return torch.from_numpy(numpy.fromfile(file, "u1")).view(element).reshape(shape)


def require(op: Any, operands: list[Any]) -> list[Any]:
    if not operands[0]:
        raise AssertionError(attribute(op, "message"))
    return []


def overwrite(_: Any, operands: list[Any]) -> list[Any]:
    operands[1].copy_(operands[0])
    return []


# The ops of the dialect that are no operators of PyTorch.
STRUCTURAL: dict[str, Callable[[Any, list[Any]], Sequence[Any]]] = {
    "torch.constant.int": lambda op, _: [attribute(op)],
    "torch.constant.float": lambda op, _: [attribute(op)],
    "torch.constant.number": lambda op, _: [attribute(op)],
    "torch.constant.bool": lambda op, _: [bool(attribute(op))],
    "torch.constant.str": lambda op, _: [attribute(op)],
    "torch.constant.none": lambda *_: [None],
    "torch.constant.device": lambda *_: [torch.device("cpu")],
    "torch.prim.device": lambda *_: [torch.device("cpu")],
    "torch.prim.ListConstruct": lambda _, operands: [operands],
    "torch.prim.TupleConstruct": lambda _, operands: [tuple(operands)],
    "torch.prim.ListUnpack": lambda _, operands: operands[0],
    "torch.prim.TupleUnpack": lambda _, operands: operands[0],
    "torch.prim.TupleIndex": lambda _, operands: [operands[0][operands[1]]],
    "torch.prim.dtype": lambda _, operands: [torch.ops.prim.dtype(operands[0])],
    "torch.prim.max.int": lambda _, operands: [max(operands)],
    "torch.prim.min.int": lambda _, operands: [min(operands)],
    "torch.prim.NumToTensor.Scalar": lambda op, operands: [
        torch.tensor(operands[0], dtype=element_of(str(op.result.type)))
    ],
    "torch.copy.to_tensor": lambda _, operands: [operands[0].clone()],
    "torch.copy.to_vtensor": lambda _, operands: [operands[0].clone()],
    "torch.overwrite.tensor.contents": overwrite,
    "torch.runtime.assert": require,
    "torch.symbolic_int": lambda *_: [None],
    "torch.bind_symbolic_shape": lambda *_: [],
}
