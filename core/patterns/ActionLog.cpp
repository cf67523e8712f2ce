#include "core/patterns/ActionLog.h"

#include "core/ir/Scan.h"
#include "core/support/Text.h"

#include <algorithm>

namespace lowerscope {
namespace {

std::string_view after(std::string_view text, std::string_view marker) {
  size_t at = text.find(marker);
  return at == npos ? std::string_view() : text.substr(at + marker.size());
}

class LogReader {
public:
  void readLine(std::string_view line) {
    if (line.starts_with("[thread ")) {
      if (std::string_view action = after(line, ") Action "); !action.empty())
        begin(action);
      else if (contains(line, "] completed `"))
        end();
    } else if (contains(line, R"("ph": "B")")) {
      std::string_view action = after(line, R"("desc": ")");
      begin(action.substr(0, action.rfind('"')));
    } else if (contains(line, R"("ph": "E")")) {
      end();
    }
  }

  ActionLog log;

private:
  struct Action {
    bool isGreedy = false;
    int visit = -1; ///< The latest of those directly within it.
  };

  void begin(std::string_view action) {
    bool isGreedy = open.back().isGreedy;
    if (action.starts_with("GreedyPatternRewriteIteration"))
      isGreedy = true;
    else if (consume(action, "`apply-pattern pattern: "))
      attempt(action);
    else
      isGreedy = false;
    log.ranConversion |= action.starts_with("apply-conversion");
    open.push_back({isGreedy});
  }

  void end() {
    if (open.size() > 1)
      open.pop_back();
  }

  void attempt(std::string_view text) {
    size_t opStart = std::min(text.find(" (%"), text.find(" (\""));
    std::string_view pattern = text.substr(0, opStart), op = opStart == npos ? "" : text.substr(opStart + 2);
    int &current = open.back().visit;
    if (current < 0 || op.empty() || log.visits[current].op != op ||
        std::ranges::count(log.visits[current].patterns, pattern) > 0) {
      current = log.visits.size();
      log.visits.push_back({.isGreedy = open.back().isGreedy, .op = op});
    }
    log.visits[current].patterns.push_back(pattern);
    log.visits[current].attemptsSoFar = ++attempts;
  }

  std::vector<Action> open{1};
  int attempts = 0;
};

} // namespace

std::string Visit::opName() const {
  size_t quote = op.find('"');
  return quote == npos ? "" : unquote(op.substr(quote, skipString(op, quote) - quote));
}

SourcePoint Visit::where() const {
  std::vector<SourcePoint> points = pointsIn(op.substr(std::min(op.rfind(" loc("), op.size())));
  return points.empty() ? SourcePoint() : points[0];
}

ActionLog readActionLog(std::string_view text) {
  LogReader reader;
  // The last line of a log that was cut off may lack its end.
  for (text = text.substr(0, text.rfind('\n') + 1); !text.empty();)
    reader.readLine(takeLine(text));
  std::ranges::sort(reader.log.visits, {}, &Visit::attemptsSoFar);
  return std::move(reader.log);
}

std::string patternTitle(std::string_view spelled) {
  std::string bare = replaceAll(replaceAll(spelled, "(anonymous namespace)::", ""), "{anonymous}::", ""),
              title;
  for (size_t at = 0; at < bare.size();) {
    size_t end = std::max(skipIdentifier(bare, at), at + 1);
    if (isLetter(bare[at]) && bare.compare(end, 2, "::") == 0)
      end += 2;
    else
      title.append(bare, at, end - at);
    at = end;
  }
  return title.empty() ? "(unnamed)" : title;
}

std::string patternClass(std::string_view spelled) {
  std::string title = patternTitle(spelled);
  return title.substr(0, title.find('<'));
}

} // namespace lowerscope
