"""Exports the PyTorch models that the arguments name, and lowers them with torch-mlir."""

import sys

import torch
import torch.ao.quantization.fx._decomposed
from torch_mlir import fx


class Healthy(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.dense = torch.nn.Linear(6, 5)
        self.inputs = (torch.randn(3, 6),)

    def forward(self, x):
        return torch.nn.functional.gelu(self.dense(x)).softmax(-1)


class Unsupported(torch.nn.Module):
    inputs = (torch.randn(2, 7),)

    def forward(self, x):
        shifted = x.tanh() + 2
        return torch.cummin(shifted, 1).values  # No pass lowers this.


class Wrong(torch.nn.Module):
    inputs = (
        torch.tensor([[3, 250], [140, 7]], dtype=torch.uint8),
        torch.tensor([0.5, 0.25]),
        torch.tensor([200, 9], dtype=torch.uint8),
    )

    def forward(self, codes, scale, zero):
        dequantize = torch.ops.quantized_decomposed.dequantize_per_channel
        values = dequantize(codes, scale * 2, zero, 0, 0, 255, torch.uint8)  # This is lowered wrongly.
        return values.abs() + 1


class Unspecified(torch.nn.Module):
    inputs = (torch.tensor([1.0, 2.5, 2.5, 2.5, 0.0]),)

    def forward(self, x):
        return x.topk(2).indices, torch.cat([x, torch.empty_like(x)])


for name in sys.argv[1:]:
    model = globals()[name]()
    fx.export_and_import(model, *model.inputs, output_type="linalg-on-tensors")
