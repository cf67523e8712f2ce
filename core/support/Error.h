// Declares the three ways in which a job ends early. Any other exception is a fault of Lowerscope.
#pragma once

#include <stdexcept>
#include <stop_token>

namespace lowerscope {

/// Lowerscope cannot do the job. The text names the cause and the next move, and is shown as it is.
class UserError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// No fault of the input or the tool, so it must never be taken for a tool's answer.
class DiskFull : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Unwinds a job whose stop token was triggered.
class Cancelled : public std::runtime_error {
public:
  Cancelled() : std::runtime_error("Stopped.") {}
};

inline void throwIfStopped(const std::stop_token &stop) {
  if (stop.stop_requested())
    throw Cancelled();
}

} // namespace lowerscope
