#include "cli/program.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "cli/arguments.hpp"
#include "cli/progress.hpp"
#include "core/control.hpp"
#include "gegen/errors.hpp"
#include "report/formats.hpp"

namespace gegen::cli {
namespace {

constexpr int interrupted_status = 130;
constexpr int internal_error_status = 70;

/// A signal handler can reach nothing but a global.
const StopToken ctrl_c;

/// The first Ctrl-C stops at the next checkpoint; a second one stops at once.
void on_interrupt(int signal) {
  ctrl_c.request_stop();
  std::signal(signal, SIG_DFL);
}

void write_output(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw InputError("cannot write the output: " + std::generic_category().message(errno));
}

Result run_with_progress(const Invocation& invocation) {
  ProgressLine progress;
  return run_in_order(invocation.command, invocation.arguments, progress.context({}));
}

int run_invocation(const Invocation& invocation) {
  if (invocation.reply) {
    write_output(*invocation.reply);
    return 0;
  }
  if (!invocation.plot.empty()) report::check_figure_path(invocation.plot);
  const Result result = run_with_progress(invocation);
  write_output(render(result, invocation.format));
  if (invocation.format == Format::csv) {  // A CSV file has no place for these.
    if (result.summary && !result.summary->setup.empty())
      fmt::print(stderr, "{}\n", report::setup_paragraph(result.summary->setup).text);
    for (const auto& note : result.notes) fmt::print(stderr, "Note: {}\n", note);
  }
  if (!invocation.plot.empty()) save_figure(result, invocation.plot);
  return static_cast<int>(result.status);
}

int fail(const char* message, int status) {
  fmt::print(stderr, "gegen: {}\n", message);
  return status;
}

}  // namespace

int run_program(std::vector<std::string> words) {
  std::signal(SIGINT, on_interrupt);
  try {
    const Call call({.stop = ctrl_c});
    return run_invocation(read_arguments(std::move(words)));
  } catch (const InputError& error) {
    return fail(error.what(), static_cast<int>(Status::bad_input));
  } catch (const NotReached& error) {
    return fail(error.what(), static_cast<int>(Status::accuracy_not_reached));
  } catch (const Interrupted& error) {
    return fail(error.what(), interrupted_status);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", static_cast<int>(Status::accuracy_not_reached));
  } catch (const std::exception& error) {
    return fail((std::string("internal error: ") + error.what()).c_str(), internal_error_status);
  }
}

}  // namespace gegen::cli
