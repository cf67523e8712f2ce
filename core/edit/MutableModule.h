// Holds IR as a tree that can be edited. It is kept in generic form, so it works for any dialect, and only a
// tool can say whether it is valid.
#pragma once

#include "core/ir/Snapshot.h"
#include "core/opinfo/Registry.h"

#include <map>

namespace lowerscope {

struct MutableOp;

struct MutableBlock {
  std::string label;
  std::vector<ValueId> arguments;
  std::vector<MutableOp> ops;
};

using MutableRegion = std::vector<MutableBlock>;

struct MutableOp {
  int id = none;      ///< Unique in its module, and the same in every edited copy.
  OpId source = none; ///< In the text that the module was made from, if it has a line there.
  std::string name;
  std::vector<ValueId> results, operands;
  std::vector<std::string> successors;
  std::vector<Attribute> properties, attributes;
  std::string opaqueProperties; ///< Those that are not a dictionary, with their brackets.
  std::vector<MutableRegion> regions;
  std::string location;

  /// A property or an attribute, or null.
  const std::string *find(std::string_view attribute) const;
  std::string *find(std::string_view attribute);
  void drop(std::string_view attribute);
  const OpInfo &info() const { return opInfo(name); }
  /// Whether it is a function that has a body and a type.
  bool isFunction() const;
  bool endsBlock() const { return !successors.empty() || info().is(Trait::Terminator); }
  /// For an op that ends one of a function's own blocks.
  bool isReturn() const {
    return successors.empty() && info().is(Trait::Terminator) && !info().is(Trait::Unreachable);
  }
  /// It is there only to name a value for other ops: a constant, or a list of values.
  bool isHelper() const;
};

/// IR that can be edited in any dialect, because it is kept in generic form.
struct MutableModule {
  MutableOp root;
  std::vector<std::string> types; ///< By value.
  /// The blobs of `dense_resource` constants, by name. Only those that are in use are printed.
  std::shared_ptr<const std::map<std::string, std::string>> weights;
  bool keepsLocations = false;

  ValueId addValue(std::string type);
  std::string text() const;
  /// As a step counts them: without the module, and without ops that custom form leaves out.
  int countOps() const;
};

/// `printed` is a tool's print in generic form. Where its locations point into `source`, ops remember
/// which op of that they are. Throws UserError.
MutableModule readMutableModule(std::string_view printed, const Snapshot *source);

/// Visits `op` and all that is in it, in the order of the text.
template <typename OpType, typename Visit> void walk(OpType &op, const Visit &visit) {
  visit(op);
  for (auto &region : op.regions)
    for (auto &block : region)
      for (auto &inner : block.ops)
        walk(inner, visit);
}

/// Visits every block in `op`, the inner ones first, so that `visit` may change the block's ops.
template <typename OpType, typename Visit> void walkBlocks(OpType &op, const Visit &visit) {
  for (auto &region : op.regions)
    for (auto &block : region) {
      for (auto &inner : block.ops)
        walkBlocks(inner, visit);
      visit(block);
    }
}

} // namespace lowerscope
