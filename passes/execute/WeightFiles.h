// Keeps a model's weights in files beside its steps, so that they never pass through the IR's text.
#pragma once

#include "core/support/Files.h"
#include "core/trace/Trace.h"

namespace lowerscope {

/// The data of a recording's `dense_resource` constants, a file each, so that no step's text need hold it.
class WeightFiles {
public:
  /// Data that the input lacks is made up from the resource's name and type.
  explicit WeightFiles(const Trace &trace);

  std::string folder() const { return files.path(); }
  /// For a tool that takes weights only in the text.
  std::string attachedTo(const std::string &ir) const;

  size_t bytes = 0;
  bool areSeeded = false;
  /// The passes may have had the real data of seeded weights, and folded it into the steps.
  bool mayMislead = false;

private:
  void add(std::string_view name, std::string_view data);

  TempFolder files;
  std::map<std::string, std::string, std::less<>> paths; ///< By resource.
};

} // namespace lowerscope
