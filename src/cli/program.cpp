#include "cli/program.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "cli/arguments.hpp"
#include "cli/progress.hpp"
#include "core/c_locale.hpp"
#include "core/control.hpp"
#include "gegen/errors.hpp"
#include "report/formats.hpp"

namespace gegen::cli {
namespace {

constexpr int interrupted_status = 130;
constexpr int internal_error_status = 70;

/// A signal handler can reach nothing but a global.
const StopToken ctrl_c;

/// While it lives, the first Ctrl-C stops at the next checkpoint, and a second one at once. A
/// parent that has the signal ignored, as a shell does for a job in the background, keeps it so.
class StopOnCtrlC {
 public:
  StopOnCtrlC() {
    sigaction(SIGINT, nullptr, &previous_);
    if (previous_.sa_handler == SIG_IGN) return;
    std::signal(SIGINT, [](int signal) {
      ctrl_c.request_stop();
      std::signal(signal, SIG_DFL);
    });
  }
  StopOnCtrlC(const StopOnCtrlC&) = delete;
  StopOnCtrlC& operator=(const StopOnCtrlC&) = delete;
  ~StopOnCtrlC() { sigaction(SIGINT, &previous_, nullptr); }

 private:
  struct sigaction previous_ {};
};

/// A closed standard stream would give its number to the next file that is opened. The output is
/// filled for reading only, so that an answer which nobody gets is still an error.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
}

/// A line that cannot be written is dropped: there is nowhere left to say so.
void write_message(const std::string& line) {
  const std::string ended = line + "\n";
  std::fwrite(ended.data(), 1, ended.size(), stderr);
}

void write_output(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw InputError("cannot write the output: " + system_reason(errno));
}

Result run_with_progress(const Invocation& invocation) {
  ProgressLine progress;
  return run_in_order(invocation.command, invocation.arguments, progress.context({}));
}

void write_result(const Result& result, const Invocation& invocation) {
  std::optional<Result> table;
  try {
    if (invocation.table) table = only_table(result, *invocation.table);
  } catch (const InputError&) {
    // The result may have taken hours.
    write_output(render(result, invocation.format));
    throw;
  }
  write_output(render(table ? *table : result, invocation.format));
}

int run_invocation(const Invocation& invocation) {
  if (invocation.reply) {
    write_output(*invocation.reply);
    return 0;
  }
  if (!invocation.plot.empty()) report::check_figure_path(invocation.plot);
  const Result result = run_with_progress(invocation);
  write_result(result, invocation);
  if (invocation.format == Format::csv || invocation.table) {  // They have no place for these.
    if (result.summary && !result.summary->setup.empty())
      write_message(report::setup_paragraph(result.summary->setup).text);
    for (const auto& note : result.notes) write_message("Note: " + note);
  }
  if (!invocation.plot.empty()) save_figure(result, invocation.plot, invocation.figure);
  return static_cast<int>(result.status);
}

int fail(const char* message, int status) {
  write_message(std::string("gegen: ") + message);
  return status;
}

}  // namespace

int run_program(std::vector<std::string> words) {
  fill_closed_streams();
  const StopOnCtrlC interruptible;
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
