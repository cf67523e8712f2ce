#pragma once

#include <string_view>

/// The fixed route from any step to LLVM. It has no pass that optimizes, so that it shares as little as it
/// can with the pipeline under study.
namespace lowerscope::route {

inline constexpr std::string_view fromTorch =
    "func.func(convert-torch-to-tmtensor,convert-torch-to-linalg,convert-torch-to-scf,convert-torch-to-arith,"
    "convert-torch-to-tensor),convert-torch-conversion-to-mlprogram";

inline constexpr std::string_view fromTosa = "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-"
                                             "to-tensor,tosa-to-arith{include-apply-rescale})";

inline constexpr std::string_view fromSpirv = "convert-spirv-to-llvm";

/// Run-time checks are put in after this.
inline constexpr std::string_view toCheckable =
    "func.func(lower-quant-ops),convert-elementwise-to-linalg,lower-affine";

inline constexpr std::string_view bufferizer = "one-shot-bufferize";
inline constexpr std::string_view bufferizerOptions =
    "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map "
    "allow-return-allocs-from-loops";

/// Assertions are made to report after this.
inline constexpr std::string_view toLoops =
    "convert-bufferization-to-memref,convert-linalg-to-loops,"
    "func.func(lower-vector-multi-reduction,lower-vector-mask),convert-vector-to-scf,"
    "expand-realloc,memref-expand,expand-strided-metadata,lower-affine,convert-complex-to-standard";

inline constexpr std::string_view toLlvm =
    "convert-scf-to-cf,convert-math-to-funcs,arith-expand,convert-vector-to-llvm,convert-math-to-llvm,"
    "convert-math-to-libm,convert-vector-to-llvm,convert-to-llvm";

} // namespace lowerscope::route
