#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>
#include <csignal>
#include <optional>

#include "api/single_index/transform_function.hpp"
#include "cli/program.hpp"
#include "cli/progress.hpp"
#include "command/sweep/grid.hpp"
#include "command/sweep/jobs.hpp"
#include "core/control.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "gegen/gegen.hpp"
#include "model/open_parameters.hpp"
#include "report/formats.hpp"
#include "report/packed.hpp"
#include "reworded.hpp"

namespace py = pybind11;
using namespace gegen;

namespace {

/// The token of the main thread's call. A signal handler can reach nothing but a global.
std::atomic<const StopToken*> stopped_by_ctrl_c = nullptr;

/// Python's own handler would only run after the call, so this one stands in for it meanwhile.
class CtrlC {
 public:
  explicit CtrlC(const StopToken& stop) : stop_(stop) {
    stopped_by_ctrl_c = &stop_;
    previous_ = PyOS_setsig(SIGINT, [](int) { stopped_by_ctrl_c.load()->request_stop(); });
  }
  CtrlC(const CtrlC&) = delete;
  CtrlC& operator=(const CtrlC&) = delete;
  ~CtrlC() {
    PyOS_setsig(SIGINT, previous_);
    if (stop_.stop_requested()) PyErr_SetInterrupt();
  }

 private:
  StopToken stop_;
  PyOS_sighandler_t previous_;
};

/// Works without the GIL. The main thread also answers Ctrl-C, and shows progress on a terminal.
template <class Work>
auto released(Work work) {
  const auto threading = py::module_::import("threading");
  const bool is_main = threading.attr("current_thread")().is(threading.attr("main_thread")());
  const StopToken stop;
  std::optional<CtrlC> ctrl_c;
  if (is_main && PyOS_getsig(SIGINT) != SIG_IGN) ctrl_c.emplace(stop);
  cli::ProgressLine progress;
  const Call call(is_main ? progress.context(stop) : Context());
  const py::gil_scoped_release release;
  return work();
}

/// A user's bytes are quoted in messages, and need not be UTF-8.
py::object decoded(const std::string& text) {
  return py::bytes(text).attr("decode")("utf-8", "replace");
}

std::string table_json(const Result& result) {
  const Table table = report::main_table(result);
  Result wrapper;
  wrapper.data.set("columns", Node::List(table.columns.begin(), table.columns.end()))
      .set("rows", Node::List(table.rows.begin(), table.rows.end()));
  return report::to_json(wrapper);
}

py::list figure_data(const Result& result) {
  using py::literals::operator""_a;
  constexpr std::array styles{"line", "points", "line_points", "steps", "dashes", "dots"};
  py::list plots;
  for (const Plot& plot : released([&] { return figure(result); })) {
    py::list lines;
    for (const Series& series : plot.series)
      lines.append(py::dict("label"_a = series.label,
                            "style"_a = styles.at(static_cast<std::size_t>(series.style)),
                            "x"_a = series.x, "y"_a = series.y, "y_error"_a = series.y_error,
                            "point_labels"_a = series.point_labels, "colour"_a = series.colour));
    py::list regions;
    for (const Region& region : plot.regions)
      regions.append(py::dict("label"_a = region.label, "rgb"_a = region.rgb, "x"_a = region.x,
                              "low"_a = region.low, "high"_a = region.high));
    plots.append(py::dict("title"_a = plot.title, "x_label"_a = plot.x_label,
                          "y_label"_a = plot.y_label, "log_x"_a = plot.log_x,
                          "log_y"_a = plot.log_y, "series"_a = lines, "regions"_a = regions,
                          "x_range"_a = py::make_tuple(plot.x_range.low, plot.x_range.high),
                          "y_range"_a = py::make_tuple(plot.y_range.low, plot.y_range.high),
                          "x_names"_a = plot.x_names, "caption"_a = plot.caption));
  }
  return plots;
}

const char* takes_name(const Option& option) {
  constexpr std::array names{"text",      "model",    "vector", "formula", "name",
                             "input_law", "constant", "real",   "whole"};
  return names.at(static_cast<std::size_t>(option.takes));
}

void reword(Result& result, const py::function& in_python) {
  python::Rewording([&](const std::string& text) {
    return in_python(py::bytes(text)).cast<std::string>();
  }).apply(result);
}

py::dict as_bytes(const Arguments& arguments) {
  py::dict bytes;
  for (const auto& [name, text] : arguments) bytes[py::str(name)] = py::bytes(text);
  return bytes;
}

/// `run_rows` gets the jobs, and a function to tell how many are done. Python keeps the GIL and
/// Ctrl-C, since this thread only waits.
Result run_elsewhere(const std::string& name, const OrderedArguments& arguments,
                     const py::function& run_rows) {
  const command::JobsElsewhere::Runner runner = [&](const std::vector<command::Job>& jobs,
                                                    const command::JobsDone& done) {
    py::list typed;
    for (const auto& job : jobs) typed.append(py::make_tuple(job.command, as_bytes(job.arguments)));
    return run_rows(typed, py::cpp_function([&](std::size_t count) { done(count); }))
        .cast<std::vector<Result>>();
  };
  const command::JobsElsewhere elsewhere(&runner);
  cli::ProgressLine progress;
  return run_in_order(name, arguments, progress.context({}));
}

/// Resumes a simulation whose time is up: it reports the trials of its file, and begins no other.
Result report_unfinished(const OrderedArguments& arguments) {
  const auto begin_none = [](std::string_view task, double /*fraction*/) {
    if (task == "simulating") throw TimedOut();
  };
  return released([&] { return run_in_order("simulate", arguments, {.progress = begin_none}); });
}

/// Nothing for a sweep.
std::optional<py::dict> single_row(const std::string& name, const OrderedArguments& arguments) {
  const Call call(Context{});
  const command::Grid grid(find_command(name), arguments);
  return grid.is_sweep() ? std::nullopt : std::optional(as_bytes(grid.arguments_of(0)));
}

void bind_transform_function(py::module_& module) {
  using api::TransformFunction;
  py::class_<TransformFunction>(module, "TransformFunction")
      .def(py::init([](const std::string& model, const std::string& input, bool norm_seen,
                       Dimension d, int degree, std::optional<int> digits, bool optimal_weights) {
        return released([&] {
          return TransformFunction({.model = {model, input, norm_seen},
                                    .d = d,
                                    .degree = degree,
                                    .digits = digits,
                                    .optimal_weights = optimal_weights});
        });
      }))
      .def("at",
           [](const TransformFunction& xi, const std::vector<double>& labels, double r,
              std::optional<double> timeout) {
             const auto [values, errors] = released([&] {
               Context limit;
               limit.timeout = timeout;
               const Call call(limit);
               return xi.at(labels, r);
             });
             return py::make_tuple(values, errors);
           })
      .def("map", [](const TransformFunction& xi, double r) {
        const auto [atoms, ends, probes, norms, has_counts] = released([&] { return xi.map(r); });
        return py::make_tuple(atoms, ends, probes, norms, has_counts);
      });
}

void translate_errors(std::exception_ptr thrown) {
  const auto raise = [](const char* name, const std::exception& error) {
    PyErr_SetObject(py::module_::import("gegen.errors").attr(name).ptr(),
                    decoded(error.what()).ptr());
  };
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const NotReached& error) {
    raise("NotReached", error);
  } catch (const Interrupted&) {
    if (PyErr_CheckSignals() == 0) PyErr_SetNone(PyExc_KeyboardInterrupt);
  }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translate_errors);
  py::class_<Option>(module, "Option")
      .def_readonly("name", &Option::name)
      .def_readonly("help", &Option::help)
      .def_readonly("fallback", &Option::fallback)
      .def_readonly("required", &Option::required)
      .def_property_readonly("letter",
                             [](const Option& option) {
                               return std::string(option.letter == 0 ? 0 : 1, option.letter);
                             })
      .def_property_readonly("is_flag",
                             [](const Option& option) { return option.kind == Option::Kind::flag; })
      .def_property_readonly("takes", takes_name)
      .def_readonly("words", &Option::words)
      .def_property_readonly("positional", [](const Option& option) {
        return option.kind == Option::Kind::positional;
      });
  py::class_<Command>(module, "Command")
      .def_readonly("name", &Command::name)
      .def_readonly("summary", &Command::summary)
      .def_readonly("example", &Command::example)
      .def_readonly("options", &Command::options);
  py::class_<Result>(module, "Result")
      .def_property_readonly("status",
                             [](const Result& result) { return static_cast<int>(result.status); })
      .def("render",
           [](const Result& result, const std::string& format) {
             return decoded(render(result, parse_format(format)));
           })
      .def("table_names", table_names)
      .def("only_table", only_table)
      .def("reword", reword)
      .def("table_json", table_json)
      .def("figure", figure_data)
      .def("packed", [](const Result& result) { return py::bytes(report::packed(result)); });
  bind_transform_function(module);
  module.attr("version") = version();
  module.attr("most_points") = limits::sweep_points;
  module.def("commands", [] { return commands(); });
  module.def("run", [](const std::string& command, const OrderedArguments& arguments) {
    return released([&] { return run_in_order(command, arguments); });
  });
  module.def("run_elsewhere", run_elsewhere);
  module.def("single_row", single_row);
  module.def("open_parameters", model::open_parameters);
  module.def("place_of_table", report::place_of_table);
  module.def("attempt", [](const std::string& name, const Arguments& arguments,
                           std::optional<double> timeout) {
    return released([&] {
      const Call call({.timeout = timeout});
      return command::attempt({name, arguments});
    });
  });
  module.def("report_unfinished", report_unfinished);
  py::class_<GrowingFile>(module, "GrowingFile")
      .def(py::init<std::string>(), py::call_guard<py::gil_scoped_release>())
      .def("is_stream", &GrowingFile::is_stream)
      .def("is_empty", &GrowingFile::is_empty)
      .def("contents", [](const GrowingFile& file) { return py::bytes(file.contents()); })
      .def("append", &GrowingFile::append, py::call_guard<py::gil_scoped_release>())
      .def("truncate", &GrowingFile::truncate)
      .def("close", &GrowingFile::close);
  module.def("failure", [](int status, const std::string& cause) {
    return command::failure(static_cast<Status>(status), cause);
  });
  module.def("unpacked", [](const std::string& bytes) { return report::unpacked(bytes); });
  module.def("read_list", [](const std::string& name, const std::string& text) {
    return Request({{name}}, {{name, text}}).reals(name, 0, 1e15);
  });
  module.def("main", cli::run_program, py::call_guard<py::gil_scoped_release>());
}
