"""Compiles a dot product with IREE: as a child process, or with `session` within this one."""

import sys

from iree.compiler import api, tools

IR = """
func.func @dot(%a: tensor<8xf32>, %b: tensor<8xf32>, %c: tensor<f32>) -> tensor<f32> {
  %0 = linalg.dot ins(%a, %b : tensor<8xf32>, tensor<8xf32>) outs(%c : tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}"""

if "session" in sys.argv:
    session = api.Session()
    session.set_flags("--iree-hal-target-backends=vmvx")
    invocation = session.invocation()
    invocation.parse_source(api.Source.wrap_buffer(session, IR.encode()))
    print("compiled:", invocation.execute())
else:
    print("compiled:", len(tools.compile_str(IR, target_backends=["vmvx"])) > 0)
