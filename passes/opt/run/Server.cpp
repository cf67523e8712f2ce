// Calls the compiled program once for each request, and sends back what it leaves.
#include "passes/opt/run/Runtime.h"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace lowerscope {
namespace {

/// The exit status of a process that has sent its reply.
constexpr int replied = 113;

struct Connection {
  std::string folder, reply;
  int requests = -1, replies = -1;
  std::jmp_buf stopped;
} connection;

/// In processor time, which other work on the machine does not use up. 0 lifts the limit.
void limitTime(double seconds) {
  itimerval limit{.it_value = {time_t(seconds), suseconds_t(std::fmod(seconds, 1) * 1e6)}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

void send(const std::string &event) {
  limitTime(0);
  std::fflush(stdout);
  tell(event);
  uint64_t size = connection.reply.size();
  for (std::string_view rest :
       {std::string_view(reinterpret_cast<char *>(&size), sizeof size), std::string_view(connection.reply)})
    while (!rest.empty()) {
      ssize_t sent = write(connection.replies, rest.data(), rest.size());
      if (sent < 0)
        std::_Exit(1);
      rest.remove_prefix(sent);
    }
  connection.reply.clear();
}

/// A value's elements; or a buffer's two pointers, offset, sizes and strides, as MLIR passes them.
using Words = std::vector<int64_t>;

int64_t countOf(const std::vector<int64_t> &sizes) {
  int64_t count = 1;
  for (int64_t size : sizes)
    count *= size;
  return count;
}

size_t wordsOf(const RunPort &port) {
  return port.isValue ? countOf(port.sizes) : 3 + (2 * port.sizes.size());
}

/// In row-major order.
void forEachElement(const RunPort &port, const int64_t *words, const auto &visit) {
  size_t rank = port.sizes.size();
  const int64_t *sizes = words + 3, *strides = sizes + rank;
  Words index(rank);
  for (int64_t left = countOf({sizes, strides}), at = words[2]; left > 0; --left) {
    visit(std::bit_cast<char *>(words[1]) + (at * port.bytes));
    for (size_t dim = rank; dim-- > 0; at -= strides[dim] * std::exchange(index[dim], 0))
      if (at += strides[dim]; ++index[dim] < sizes[dim])
        break;
  }
}

/// Without `data` a buffer is left unfilled. What its layout leaves open gets gaps, so that code which takes
/// it for contiguous is found out.
Words load(const RunPort &port, std::istream *data) {
  constexpr int64_t openOffset = 64;
  Words words(wordsOf(port));
  if (port.isValue) {
    for (int64_t &word : words)
      data->read(reinterpret_cast<char *>(&word), port.bytes);
    return words;
  }
  size_t rank = port.sizes.size();
  int64_t lowest = words[2] = port.offset == RunPort::open ? openOffset : port.offset, highest = lowest;
  for (size_t dim = rank; dim-- > 0;) {
    int64_t extent = highest - lowest + 1;
    int64_t stride = port.strides.empty()                 ? extent
                     : port.strides[dim] == RunPort::open ? extent + 1
                                                          : port.strides[dim];
    std::tie(words[3 + dim], words[3 + rank + dim]) = std::pair(port.sizes[dim], stride);
    (stride < 0 ? lowest : highest) += stride * std::max<int64_t>(port.sizes[dim] - 1, 0);
  }
  lowest = std::min<int64_t>(lowest, 0);
  size_t bytes = countOf(port.sizes) == 0 ? 0 : (highest - lowest + 1) * port.bytes;
  words[0] = std::bit_cast<int64_t>(heap::allocateArgument(bytes, data != nullptr));
  words[1] = words[0] - (lowest * port.bytes);
  if (data)
    forEachElement(port, words.data(), [&](char *element) { data->read(element, port.bytes); });
  return words;
}

void tellOutput(const RunPort &port, const int64_t *words, uint64_t megabytes) {
  static std::string data; // A fault in the middle leaves this function without its destructors.
  data.clear();
  if (port.isValue) {
    for (size_t i = 0; i < wordsOf(port); ++i)
      data.append(reinterpret_cast<const char *>(words + i), port.bytes);
    return tell("output", data);
  }
  auto bytes = double(port.bytes);
  for (size_t dim = 0; dim < port.sizes.size(); ++dim)
    bytes *= words[3 + dim] < 0 ? INFINITY : double(words[3 + dim]);
  if (!(bytes <= double(megabytes << 20)))
    stopRun("failed it returns a buffer whose sizes cannot be right");
  data.append(reinterpret_cast<const char *>(words + 3), port.sizes.size() * sizeof(int64_t));
  forEachElement(port, words, [&](const char *element) {
    heap::noteOutput(element, port.bytes);
    data.append(element, port.bytes);
  });
  tell("output", data);
}

struct Call {
  std::vector<RunPort> arguments;
  std::vector<size_t> starts; ///< Of each argument in `words`, and then of the results.
  Words words;
  double seconds = 0;
};

/// The request has the time limit, the fill, two settings of the noise, and the sizes of every argument.
Call prepare(const CompiledEntry &entry, std::istream &request) {
  Call call{.arguments = entry.arguments};
  int fill = 0;
  uint64_t noiseSeed = 0;
  bool regroups = false;
  request >> call.seconds >> fill >> noiseSeed >> regroups;
  heap::reset(fill, entry.checksMemory);
  probes::reset(noiseSeed, regroups);
  for (RunPort &port : call.arguments)
    for (int64_t &size : port.sizes)
      if (!port.isValue)
        request >> size;
  for (const RunPort &port : entry.results)
    if (entry.fillsArguments && !port.isValue)
      call.arguments.push_back(port);

  std::ifstream data(connection.folder + "/inputs", std::ios::binary);
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    call.starts.push_back(call.words.size());
    Words words = load(call.arguments[i], i < entry.arguments.size() ? &data : nullptr);
    call.words.insert(call.words.end(), words.begin(), words.end());
  }
  call.starts.push_back(call.words.size());
  for (const RunPort &port : entry.results)
    call.words.resize(call.words.size() + wordsOf(port));
  return call;
}

void run(const CompiledEntry &entry, Call &call, uint64_t megabytes) {
  limitTime(call.seconds);
  auto began = std::chrono::steady_clock::now();
  entry.function(call.words.data());
  // Never 0, which the caller takes for unknown.
  double took = 1e-6 + std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  limitTime(0);

  size_t returned = call.starts.back(), filled = entry.arguments.size();
  for (const RunPort &port : entry.results)
    tellOutput(port,
               &call.words[entry.fillsArguments && !port.isValue
                               ? call.starts[filled++]
                               : std::exchange(returned, returned + wordsOf(port))],
               megabytes);
  for (size_t i = 0; i < entry.arguments.size(); ++i)
    if (call.arguments[i].isBuffer)
      tellOutput(call.arguments[i], &call.words[call.starts[i]], megabytes);
  heap::tellFindings();
  probes::tellFindings();
  send("finished " + std::to_string(took));
}

/// Nothing may be read ahead, since the next request may be another child's.
std::string nextRequest() {
  std::string line;
  std::array<char, 4096> piece{};
  while (!line.ends_with('\n')) {
    ssize_t size = read(connection.requests, piece.data(), piece.size());
    if (size <= 0)
      std::_Exit(1);
    line.append(piece.data(), size);
  }
  return line;
}

void limitMemory(uint64_t megabytes) {
  // What the compiler has taken is not the program's.
  uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlim_t memory = (pages * getpagesize()) + (megabytes << 20), printed = rlim_t(4) << 30;
  for (auto [resource, most] : {std::pair(RLIMIT_AS, memory), {RLIMIT_FSIZE, printed}}) {
    rlimit bounds{most, most};
    setrlimit(resource, &bounds);
  }
}

[[noreturn]] void work(const CompiledEntry &entry, uint64_t megabytes) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  limitMemory(megabytes);
  static Call call;
  do {
    std::istringstream request(nextRequest());
    if (ftruncate(STDOUT_FILENO, 0) != 0 || lseek(STDOUT_FILENO, 0, SEEK_SET) != 0)
      conclude("refused what it prints cannot be kept");
    call = prepare(entry, request);
    // Compiled code has no destructors, and an exception could not pass through it.
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp)
    if (setjmp(connection.stopped) == 0) {
      if (entry.hasState)
        entry.initialize();
      run(entry, call, megabytes);
    }
  } while (!entry.hasState);
  std::_Exit(replied);
}

} // namespace

void connect(const std::string &folder) {
  connection.folder = folder;
  connection.requests = open((folder + "/requests").c_str(), O_RDONLY);
  connection.replies = open((folder + "/replies").c_str(), O_WRONLY);
}

void tell(const std::string &event, std::string_view data) {
  size_t start = connection.reply.size();
  connection.reply.append(std::to_string(data.size())).append(" ").append(event);
  std::replace(connection.reply.begin() + start, connection.reply.end(), '\n', ' ');
  connection.reply.append("\n").append(data);
}

void conclude(const std::string &event) {
  send(event);
  std::_Exit(replied);
}

void stopRun(const std::string &event) {
  probes::tellFindings();
  send(event);
  std::longjmp(connection.stopped, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
}

void serve(const CompiledEntry &entry, uint64_t megabytes) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  send("ready");
  for (;;) {
    pid_t child = fork();
    if (child == 0)
      work(entry, megabytes);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
      conclude("refused no process could be started for it");
    if (!WIFEXITED(status) || WEXITSTATUS(status) != replied)
      send("died " + std::to_string(WIFEXITED(status) ? WEXITSTATUS(status) : 0) + ' ' +
           std::to_string(WIFSIGNALED(status) ? WTERMSIG(status) : 0));
  }
}

} // namespace lowerscope
