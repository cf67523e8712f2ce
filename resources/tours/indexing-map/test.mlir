// RUN: mlir-opt-15 %s --pass-pipeline='any(tosa-to-linalg)' | FileCheck %s
// END.

// Reproducer for tosa-to-linalg, with mlir-opt-15 (Debian LLVM version 15.0.6).
// Reduced from 4 ops to 3, and no smaller one was found.
// Result: error: 'linalg.generic' op expected indexing_map #2 to have 4 dim(s) to match the number of loops
// Verified: it was re-run, and failed in the same way.

// CHECK-LABEL: @mask_scores
// CHECK-NOT: tosa.select

module {
  func.func @mask_scores(%arg0: tensor<1x1x7x7xi1>, %arg1: tensor<f32>, %arg2: tensor<1x4x7x7xf32>) -> tensor<1x4x7x7xf32> {
    %0 = "tosa.select"(%arg0, %arg2, %arg1) : (tensor<1x1x7x7xi1>, tensor<1x4x7x7xf32>, tensor<f32>) -> tensor<1x4x7x7xf32>
    return %0 : tensor<1x4x7x7xf32>
  }
}
