"""Writes gate.onnx, which has the ops that the arguments name, one after the other."""

import sys

import onnx
from onnx import helper

names = [f"v{number}" for number in range(len(sys.argv))]
nodes = [helper.make_node(op, [names[at]], [names[at + 1]], op.lower()) for at, op in enumerate(sys.argv[1:])]
ends = [[helper.make_tensor_value_info(names[at], onnx.TensorProto.FLOAT, [3, 3])] for at in (0, -1)]
model = helper.make_model(
    helper.make_graph(nodes, "gate", *ends), opset_imports=[helper.make_opsetid("", 20)]
)
onnx.save(model, "gate.onnx")
