// Lists what a pipeline or a command reaches beyond the IR: paths, plugins and programs. One that comes from
// a file may do that only where the user has allowed it. No tool is asked, since asking is running.
#pragma once

#include "core/trace/Trace.h"

/// What a pipeline or a command reaches beyond the IR: paths, plugins and programs. One that comes from a
/// file may do that only where the user has allowed it. No tool is asked, since asking is running.
namespace lowerscope {

using Reach = std::vector<std::string>;

/// Of the stage's pipeline, flags and environment, and of passes that its input `ir` may ask for. `ir` may be
/// null.
Reach reachOf(const Stage &stage, const IrTextPtr &ir);

/// Of a RUN line. An opt tool on PATH is one that the user installed. `vouched` is a tool that they named.
Reach reachOfRunLine(const Recipe &recipe, const IrTextPtr &ir, const std::string &vouched);

/// Of running a recording's command or any of its steps again.
Reach reachOfRecording(const Trace &trace, const std::string &vouched);

/// Throws UserError unless `reach` is empty. `subject` starts the message.
void requireTrust(std::string_view subject, const Reach &reach);

} // namespace lowerscope
