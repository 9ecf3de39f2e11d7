#include "parameters.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <ranges>

#include "cli/options/cluster_options.hpp"
#include "cli/options/table_options.hpp"

namespace aq::python {
namespace {

struct Description {
  std::string flag;
  std::string value_name;
  std::string help;
  std::string default_text;
  std::string need;
  std::vector<std::string> choices;
  bool repeats = false;
};

std::string flag_of(const cli::Option& option) { return std::string(option.long_name().substr(2)); }

std::string need_text(const cli::Need& need) {
  std::string outer = need.outer == nullptr ? "" : need_text(*need.outer);
  if (need.text.empty()) return outer;
  return aq::format("{}{}{}", outer, outer.empty() ? "" : ", and ", need.text);
}

std::vector<Description> descriptions(const Parameters& parameters) {
  std::vector<Description> all;
  for (const cli::Option& option : parameters.options().all()) {
    if (flag_of(option) == "row-weights") continue;  // They are an argument of fit.
    all.push_back({flag_of(option), std::string(option.value_name), std::string(option.help),
                   option.default_text, need_text(option.need),
                   option.choices | std::ranges::to<std::vector<std::string>>(), option.repeats});
  }
  return all;
}

}  // namespace

void Parameters::apply(const Given& given) {
  if (given.contains("seed") && given.contains("random-state")) {
    throw OptionError("--seed", "is another name for --random-state: keep one");
  }
  for (cli::Option& option : options_.all()) {
    if (const auto found = given.find(flag_of(option)); found != given.end()) {
      option.given = found->second;
    }
  }
  options_.apply();
}

void Parameters::define_random_state(std::uint64_t& seed) {
  options_.value("--random-state", "N", seed, "Another name for --seed, which always applies");
}

void Parameters::define_common() {
  cli::define_column_options(options_, read);
  options_
      .value("--threads", "N", call.threads, "Threads to use; results are the same with any number")
      .at_most(1024)
      .defaults_to("OMP_NUM_THREADS, or one a processor");
}

InduceParameters::InduceParameters() {
  learning.define(options_);
  learning.define_row_weights(options_, read);
  define_random_state(learning.seed());
  define_common();
}

ClusterParameters::ClusterParameters() {
  cli::define_cluster_options(options_, clustering);
  distance.define(options_);
  cli::define_seed(options_, clustering.seed);
  define_random_state(clustering.seed);
  define_common();
}

WilsonParameters::WilsonParameters() {
  options_.value("--edit-neighbours", "K", neighbours, "Neighbours that judge each row")
      .at_least(1);
  distance.define(options_);
  define_common();
}

void bind_parameters(nb::module_& module) {
  nb::class_<Description>(module, "Option")
      .def_ro("flag", &Description::flag)
      .def_ro("value_name", &Description::value_name)
      .def_ro("help", &Description::help)
      .def_ro("default", &Description::default_text)
      .def_ro("need", &Description::need)
      .def_ro("choices", &Description::choices)
      .def_ro("repeats", &Description::repeats);
  module.def("options", [](const std::string& task) {
    if (task == "induce") return descriptions(InduceParameters());
    if (task == "cluster") return descriptions(ClusterParameters());
    if (task == "wilson") return descriptions(WilsonParameters());
    throw nb::key_error(task.c_str());
  });
}

}  // namespace aq::python
