#include "core/source/LogEvents.h"

#include "core/source/LogCleaner.h"
#include "core/source/PrettyDumps.h"
#include "core/support/Error.h"
#include "core/trace/Wording.h"

#include <utility>

namespace lowerscope {

DumpLogReader forEachEvent(const LogBlocks &blocks, LogStyle &style, const std::stop_token &stop,
                           const std::function<void(LogEvent &)> &visit, const bool &headersSuffice) {
  DumpLogReader reader;
  reader.namesPasses = style.namesPasses;
  LogCleaner cleaner([&](std::string_view lines) { reader.feed(lines); }, style.prefix);
  size_t seen = 0;
  auto drain = [&] {
    for (LogEvent &event : std::exchange(reader.events, {})) {
      if (auto *dump = std::get_if<Dump>(&event); dump && dump->outputBefore > seen) {
        std::string_view output = std::string_view(reader.output).substr(0, dump->outputBefore);
        dump->followsCrash = wording::reportsCrash(
            output.substr(std::min(output.size(), std::exchange(seen, dump->outputBefore))));
      }
      visit(event);
    }
    reader.keepsBodies = !headersSuffice;
  };
  blocks([&](std::string_view block) {
    throwIfStopped(stop);
    cleaner.feed(block);
    drain();
  });
  cleaner.finish();
  reader.finish();
  drain();
  style = {cleaner.firstPrefix(), reader.namesPasses};
  return reader;
}

IrTextPtr readDump(const Dump &dump, LocationPool &locations) {
  std::optional<std::string> plain = withoutPrintFlags(dump.body);
  return std::make_shared<const IrText>(normalizePrinted(plain ? *plain : dump.body, locations));
}

} // namespace lowerscope
