#include "core/explain/Windows.h"

#include "core/ir/Strides.h"
#include "core/support/Text.h"

namespace lowerscope {

std::optional<Explanation> explainWindow(std::string_view op, const std::vector<WindowDim> &dims,
                                         WindowRule rule) {
  Explanation out{.kind = FindingKind::Window,
                  .table = {{"dim", "input", "pad", "window", "stride", "gives", "result"}},
                  .operands = {0}};
  for (const WindowDim &one : dims) {
    std::optional<int64_t> reach = plus(times(plus(one.window.known(), -1), one.dilation), 1),
                           room = plus(plus(one.input.known(), one.padding), times(reach, -1));
    if (!reach || !room || one.stride <= 0 || one.dilation <= 0)
      continue;
    int64_t places = *room < 0 ? 0 : (*room / one.stride) + 1;
    bool misfits = one.output.isStatic() &&
                   (rule == WindowRule::AtMost ? one.output.size > places : one.output.size != places);
    bool leavesSome = rule == WindowRule::Exactly && *room > 0 && *room % one.stride != 0;
    out.table.rows.push_back(
        {{concat(one.dim), one.input.text(), concat(one.padding),
          concat(one.window.text(), one.dilation == 1 ? "" : concat(", dilated to ", *reach)),
          concat(one.stride), concat(places), one.output.text()},
         misfits || leavesSome});
    if (!out.headline.empty() || (!misfits && !leavesSome))
      continue;
    std::string window = concat("a window of ", one.window.size,
                                one.dilation == 1 ? "" : concat(" with dilation ", one.dilation),
                                " and stride ", one.stride),
                input = concat(counted(one.input.size, "element"),
                               one.padding == 0 ? "" : concat(" and ", one.padding, " of padding"));
    out.someVersionsAccept = !misfits;
    out.headline = misfits ? concat("In dimension ", one.dim, ", ", window, " has ", counted(places, "place"),
                                    " on ", input, "; the result of this ", op, " has ", one.output.size, '.')
                           : concat("In dimension ", one.dim, ", ", window, " leaves ", *room % one.stride,
                                    " of ", input, " unread; a ", op, " may leave none.");
    std::optional<int64_t> needed = plus(times(plus(one.output.known(), -1), one.stride), reach);
    out.advice = "A window has (input + padding − dilation × (window − 1) − 1) / stride + 1 places. ";
    out.advice += !misfits ? "Slice those elements off first, or change the padding."
                           : concat("Make the result's size ", places,
                                    needed ? concat(", or the padded input's ", *needed) : "", '.');
  }
  return out.headline.empty() ? std::nullopt : std::optional(out);
}

} // namespace lowerscope
