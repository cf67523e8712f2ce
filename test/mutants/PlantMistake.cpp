// A pass plugin that makes one mistake, as a wrong rewrite would. It is how `execute` is scored.
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"
#include <set>

namespace {

using namespace mlir;

struct Mistake {
  std::string description;
  std::function<void(Operation *)> make;
};
using Mistakes = std::vector<Mistake>;

/// Ops that are easily taken for each other.
const std::vector<std::vector<StringRef>> lookalikes{
    {"arith.addi", "arith.subi"},
    {"arith.muli", "arith.addi"},
    {"arith.addf", "arith.subf"},
    {"arith.mulf", "arith.divf"},
    {"arith.divsi", "arith.divui", "arith.floordivsi", "arith.ceildivsi"},
    {"arith.remsi", "arith.remui"},
    {"arith.shrsi", "arith.shrui"},
    {"arith.extsi", "arith.extui"},
    {"arith.sitofp", "arith.uitofp"},
    {"arith.fptosi", "arith.fptoui"},
    {"arith.maxsi", "arith.maxui", "arith.minsi"},
    {"arith.minsi", "arith.minui"},
    {"arith.andi", "arith.ori", "arith.xori"},
    {"arith.maximumf", "arith.maxnumf", "arith.minimumf"},
    {"arith.minimumf", "arith.minnumf"},
    {"math.round", "math.roundeven", "math.floor", "math.trunc"},
    {"math.exp", "math.exp2"},
    {"math.log", "math.log1p"},
    {"math.sqrt", "math.rsqrt"},
    {"math.tanh", "math.erf"}};

void addOtherOps(Operation *op, Mistakes &all) {
  std::set<StringRef> others;
  for (const std::vector<StringRef> &group : lookalikes)
    if (llvm::is_contained(group, op->getName().getStringRef()))
      others.insert(group.begin(), group.end());
  others.erase(op->getName().getStringRef());
  for (StringRef name : others)
    all.push_back({"op " + name.str(), [name](Operation *old) {
                     OpBuilder builder(old);
                     old->replaceAllUsesWith(builder.create(old->getLoc(), builder.getStringAttr(name),
                                                            old->getOperands(), old->getResultTypes()));
                     old->erase();
                   }});
  StringRef name = op->getName().stripDialect();
  if (name.starts_with("max") || name.starts_with("min") || name.starts_with("abs") || name == "negf")
    all.push_back({"op dropped", [](Operation *old) {
                     old->replaceAllUsesWith(ValueRange(old->getOperand(0)));
                     old->erase();
                   }});
}

/// One with the other sign or the other answer to a NaN, and one with the other answer to a tie.
void addPredicates(Operation *op, Mistakes &all) {
  StringRef own = llvm::TypeSwitch<Operation *, StringRef>(op)
                      .Case<arith::CmpIOp, arith::CmpFOp>(
                          [](auto comparison) { return stringifyEnum(comparison.getPredicate()); })
                      .Default(StringRef());
  if (own.empty())
    return;
  std::string sign = own.str(), tie = own.str();
  sign[0] = own[0] != 'u' ? 'u' : isa<arith::CmpIOp>(op) ? 's' : 'o';
  tie.back() = own.back() == 't' ? 'e' : 't';
  for (const std::string &name : own.size() == 2 ? std::vector<std::string>{"sle"} : std::vector{sign, tie}) {
    if (auto predicate = arith::symbolizeCmpIPredicate(name); predicate && isa<arith::CmpIOp>(op))
      all.push_back({"predicate " + name, [chosen = *predicate](Operation *old) {
                       cast<arith::CmpIOp>(old).setPredicate(chosen);
                     }});
    if (auto predicate = arith::symbolizeCmpFPredicate(name); predicate && isa<arith::CmpFOp>(op))
      all.push_back({"predicate " + name, [chosen = *predicate](Operation *old) {
                       cast<arith::CmpFOp>(old).setPredicate(chosen);
                     }});
  }
}

Attribute nearby(Attribute value) {
  if (auto number = dyn_cast<IntegerAttr>(value))
    return IntegerAttr::get(number.getType(), number.getValue() + 1);
  if (auto number = dyn_cast<FloatAttr>(value)) {
    double old = number.getValueAsDouble();
    return FloatAttr::get(number.getType(), std::isfinite(old) ? (old * 1.0625) + (old == 0 ? 0.01 : 0) : 0);
  }
  auto elements = cast<DenseElementsAttr>(value);
  SmallVector<Attribute> all(elements.getValues<Attribute>());
  all.back() = nearby(all.back());
  return DenseElementsAttr::get(elements.getType(), all);
}

void addOperandOrders(Operation *op, Mistakes &all) {
  for (unsigned i = 0; i + 1 < op->getNumOperands() && !op->hasTrait<OpTrait::IsCommutative>(); ++i)
    if (op->getOperand(i) != op->getOperand(i + 1) &&
        op->getOperand(i).getType() == op->getOperand(i + 1).getType())
      all.push_back({"order of operands " + std::to_string(i), [i](Operation *old) {
                       Value first = old->getOperand(i);
                       old->setOperand(i, old->getOperand(i + 1));
                       old->setOperand(i + 1, first);
                     }});
}

/// Turned round where it has two results, and otherwise off by one.
AffineMapAttr otherMap(AffineMap map) {
  SmallVector<AffineExpr> results(map.getResults());
  if (results.size() > 1)
    std::swap(results.front(), results.back());
  else if (!results.empty())
    results[0] = results[0] - 1;
  return AffineMapAttr::get(AffineMap::get(map.getNumDims(), map.getNumSymbols(), results, map.getContext()));
}

void addAttributes(Operation *op, Mistakes &all) {
  for (NamedAttribute entry : op->getAttrDictionary()) {
    auto add = [&](const Twine &kind, Attribute other) {
      if (other != entry.getValue())
        all.push_back(
            {kind.str(), [name = entry.getName(), other](Operation *old) { old->setAttr(name, other); }});
    };
    StringRef name = entry.getName();
    if (isa<arith::ConstantOp>(op))
      add("constant", nearby(entry.getValue()));
    // The verifier of a transfer crashes on a map with a sum.
    if (auto map = dyn_cast<AffineMapAttr>(entry.getValue());
        map && (name != "permutation_map" || map.getValue().getNumResults() > 1))
      add(isa<affine::AffineForOp>(op) ? "bound " + name : "map " + name, otherMap(map.getValue()));
    if (auto maps = dyn_cast<ArrayAttr>(entry.getValue()); maps && name == "indexing_maps")
      for (auto [number, map] : llvm::enumerate(maps.getAsValueRange<AffineMapAttr>())) {
        SmallVector<Attribute> others(maps.getValue());
        others[number] = otherMap(map);
        add("map " + Twine(number), ArrayAttr::get(op->getContext(), others));
      }
    if (auto list = dyn_cast<DenseI64ArrayAttr>(entry.getValue());
        list && !list.empty() && list[0] >= 0 &&
        llvm::is_contained({"static_offsets", "static_position", "mask"}, name)) {
      SmallVector<int64_t> others(list.asArrayRef());
      others[0] += others[0] == 0 ? 1 : -1;
      add("bound " + name, DenseI64ArrayAttr::get(op->getContext(), others));
    }
    if (auto kind = dyn_cast<vector::CombiningKindAttr>(entry.getValue()))
      for (auto [from, to] : {std::pair(vector::CombiningKind::ADD, vector::CombiningKind::MUL),
                              {vector::CombiningKind::MAXSI, vector::CombiningKind::MAXUI}})
        if (kind.getValue() == from)
          add("op of kind " + stringifyEnum(to), vector::CombiningKindAttr::get(op->getContext(), to));
  }
  if (isa<scf::ForOp>(op))
    all.push_back({"bound upper", [](Operation *old) {
                     auto loop = cast<scf::ForOp>(old);
                     OpBuilder builder(loop);
                     loop.setUpperBound(
                         arith::SubIOp::create(builder, loop.getLoc(), loop.getUpperBound(), loop.getStep()));
                   }});
}

Mistakes mistakesAt(Operation *op) {
  Mistakes all;
  for (auto add : {addOtherOps, addPredicates, addOperandOrders, addAttributes})
    add(op, all);
  return all;
}

SmallVector<Operation *> opsOf(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    ops.push_back(op);
    // The body of a named linalg op is not in the text.
    bool hasImplicitBody =
        op->getDialect()->getNamespace() == "linalg" && op->getName().stripDialect() != "generic";
    return hasImplicitBody ? WalkResult::skip() : WalkResult::advance();
  });
  return ops;
}

struct PlantMistake : PassWrapper<PlantMistake, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PlantMistake)
  PlantMistake() = default;
  PlantMistake(const PlantMistake &other) : PassWrapper(other) {}
  StringRef getArgument() const override { return "plant-mistake"; }
  StringRef getDescription() const override { return "Makes one mistake that still verifies"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  Option<int> number{*this, "number", llvm::cl::desc("Which one. Without it, each is listed with its line"),
                     llvm::cl::init(-1)};
  Option<bool> tidy{*this, "tidy",
                    llvm::cl::desc("Canonicalize too, so that the mistake is not the only change")};

  void runOnOperation() override {
    int count = 0;
    for (auto [place, op] : llvm::enumerate(opsOf(getOperation())))
      for (const Mistake &mistake : mistakesAt(op)) {
        if (!verifiesWith(place, mistake))
          continue;
        if (number < 0)
          llvm::errs() << cast<FileLineColLoc>(op->getLoc()).getLine() << ' ' << op->getName() << ": "
                       << mistake.description << '\n';
        if (count++ != number)
          continue;
        mistake.make(op);
        return tidy ? canonicalize() : void();
      }
  }

private:
  bool verifiesWith(size_t place, const Mistake &mistake) {
    ScopedDiagnosticHandler silence(&getContext(), [](Diagnostic &) {});
    OwningOpRef<ModuleOp> copy = getOperation().clone();
    mistake.make(opsOf(*copy)[place]);
    return succeeded(verify(*copy));
  }

  void canonicalize() {
    RewritePatternSet patterns(&getContext());
    for (RegisteredOperationName name : getContext().getRegisteredOperations())
      name.getCanonicalizationPatterns(patterns, &getContext());
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }
};

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "PlantMistake", "1", [] { PassRegistration<PlantMistake>(); }};
}
