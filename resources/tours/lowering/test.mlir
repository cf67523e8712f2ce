// RUN: lowerscope-opt %s --load-pass-plugin=example-plugin.so --mlir-print-local-scope --pass-pipeline='builtin.module(example-to-linalg{attempt=3})' | FileCheck %s
// END.

// Reproducer for example-to-linalg, with lowerscope-opt (Debian LLVM version 22.1.8).
// Verified: it was re-run, and gave the recorded IR.

// CHECK-LABEL: func.func @tosa_maximum(
// CHECK-SAME:      %[[ARG0:.+]]: tensor<2x3xi32>, %[[ARG1:.+]]: tensor<1x3xi32>) -> tensor<2x3xi32> {
// CHECK-NEXT:    %[[EMPTY:.+]] = tensor.empty() : tensor<2x3xi32>
// CHECK-NEXT:    %[[GENERIC:.+]] = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%[[ARG0]], %[[ARG1]] : tensor<2x3xi32>, tensor<1x3xi32>) outs(%[[EMPTY]] : tensor<2x3xi32>) {
// CHECK-NEXT:    ^bb0(%[[IN:.+]]: i32, %[[IN_0:.+]]: i32, %[[OUT:.+]]: i32):
// CHECK-NEXT:      %[[MAXSI:.+]] = arith.maxsi %[[IN]], %[[IN_0]] : i32
// CHECK-NEXT:      linalg.yield %[[MAXSI]] : i32
// CHECK-NEXT:    } -> tensor<2x3xi32>
// CHECK-NEXT:    return %[[GENERIC]] : tensor<2x3xi32>
// CHECK-NEXT:  }

module {
  func.func @tosa_maximum(%arg0: tensor<2x3xi32>, %arg1: tensor<1x3xi32>) -> tensor<2x3xi32> {
    %0 = tosa.maximum %arg0, %arg1 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
    return %0 : tensor<2x3xi32>
  }
}
