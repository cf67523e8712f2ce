// Finds the model's own files from the frames in an op's location. It never looks outside the source roots.
#pragma once

#include "core/ir/Location.h"
#include "core/trace/Recipe.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>

namespace lowerscope {

using SourceRoots = std::vector<std::filesystem::path>;

/// Whether the file is part of PyTorch, JAX, Python itself or the like, and not of a model.
bool isFrameworkFile(std::string_view file);

/// The innermost frame of the model's own code, or failing that the innermost. Null for no frames.
const SourcePoint *modelFrame(const std::vector<SourcePoint> &stack);

/// Whether one path ends with the other, in whole components.
bool namesSameFile(std::string_view a, std::string_view b);

/// The file under one of the roots whose path has the longest ending in common with `file`. A
/// location is the word of whoever made the IR, so nothing outside the roots is ever found.
std::optional<std::filesystem::path> findUnderRoots(std::string_view file, const SourceRoots &roots);

/// Visits every readable file under the roots that has one of the endings, outside hidden folders. Throws
/// Cancelled.
void forEachSourceFile(const SourceRoots &roots, std::initializer_list<std::string_view> endings,
                       const std::stop_token &stop,
                       const std::function<void(const std::filesystem::path &)> &visit);

/// A model is usually exported beside its own source, so the input's folder is searched too.
/// So are the folders of a program that the user had run.
SourceRoots withFolderOf(const Recipe &recipe, SourceRoots roots);

} // namespace lowerscope
