#include "core/opinfo/GuessFromName.h"

#include "core/support/Text.h"

namespace lowerscope {

/// The words of a name, between its dots and underscores.
static bool hasWord(std::string_view mnemonic, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(splitAtAny(mnemonic, "._"),
                             [&](std::string_view word) { return isOneOf(word, words); });
}

static bool endsWithAny(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return text.ends_with(ending); });
}

void guessEffects(OpInfo &info, std::string_view mnemonic) {
  if (containsAny(mnemonic, {"store", "write", "atomic", "scatter", "call"}))
    info.writes = {allOperands};
  else if (mnemonic == "copy")
    info.writes = {-1};
  else if (containsAny(mnemonic, {"load", "read", "dim", "size", "cast", "view", "ptr"}))
    info.reads = {allOperands};
  if (containsAny(mnemonic, {"call", "invoke", "atomic", "cmpxchg", "launch", "inline_asm", "realloc"}))
    info.set(Trait::SideEffect);
}

OpInfo guessFromName(std::string_view mnemonic) {
  std::string_view last = mnemonic.substr(mnemonic.rfind('.') + 1);
  OpInfo info{.isGuessed = true};
  info.set(Trait::Terminator, endsWithAny(last, {"return", "yield", "terminator"}) ||
                                  isOneOf(last, {"condition", "unreachable"}));
  info.set(Trait::Unreachable, last == "unreachable");
  info.set(Trait::Jump, last == "br");
  info.set(Trait::Fork, last == "cond_br");
  info.set(Trait::Function, last.ends_with("func")); // Not a dialect.
  info.set(Trait::Module, last.ends_with("module"));
  info.set(Trait::Global, last.ends_with("global"));
  info.set(Trait::Call, contains(mnemonic, "call"));
  info.set(Trait::Loop, hasWord(mnemonic, {"for", "forall", "foreach", "while", "loop", "parallel"}));
  info.set(Trait::Conditional, hasWord(mnemonic, {"if", "switch", "case", "while"}));
  info.set(Trait::Assert, contains(mnemonic, "assert"));
  info.set(Trait::Allocation, mnemonic == "empty" || mnemonic.starts_with("alloc"));
  info.set(Trait::Constant,
           contains(mnemonic, "const") || endsWithAny(last, {"literal", "poison", "undef", "zero"}));
  info.set(Trait::Fill, mnemonic == "fill");
  info.set(Trait::SizeQuery, isOneOf(mnemonic, {"dim", "rank"}));
  info.set(Trait::Access, isOneOf(mnemonic, {"load", "store"}));
  info.set(Trait::ScalarBody, contains(mnemonic, "reduce"));
  info.set(Trait::Select, last == "select");
  info.set(Trait::Comparison, endsWithAny(last, {"cmp", "cmpi", "cmpf"}));
  info.set(Trait::Conversion, contains(mnemonic, "cast"));
  info.set(Trait::Multiplication, last.starts_with("mul"));
  info.set(Trait::Reshape, last == "reshape");
  info.set(Trait::AnySize, mnemonic.starts_with("reduce_") || isOneOf(mnemonic, {"slice", "transpose"}));
  info.moves = isOneOf(mnemonic, {"expand_shape", "collapse_shape"}) ? 1 : 0;
  if (info.is(Trait::SizeQuery)) {
    info.resultSyntax = OpInfo::Fixed;
    info.resultType = "index";
  } else if (info.is(Trait::Comparison)) {
    info.resultSyntax = OpInfo::Boolean;
  }
  guessEffects(info, mnemonic);
  return info;
}

std::string_view guessLayerKind(std::string_view mnemonic) {
  static constexpr auto words =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"attention", "attention"},
                                                                    {"softmax", "softmax"},
                                                                    {"embedding", "embedding"},
                                                                    {"conv", "convolution"},
                                                                    {"_norm", "norm"},
                                                                    {"var_mean", "norm"},
                                                                    {"pool", "pooling"},
                                                                    {"matmul", "linear"},
                                                                    {"linear", "linear"},
                                                                    {".mm", "linear"},
                                                                    {"bmm", "linear"},
                                                                    {"addmm", "linear"},
                                                                    {"dot", "linear"},
                                                                    {"elu", "activation"},
                                                                    {"silu", "activation"},
                                                                    {"tanh", "activation"},
                                                                    {"sigmoid", "activation"}});
  for (auto [word, kind] : words)
    if (contains(mnemonic, word) && !contains(mnemonic, "conver"))
      return kind;
  return {};
}

} // namespace lowerscope
