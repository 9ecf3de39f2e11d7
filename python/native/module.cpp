#include "calls.hpp"
#include "columns.hpp"
#include "parameters.hpp"
#include "rules.hpp"
#include "training.hpp"

NB_MODULE(_native, module) {
  using namespace aq::python;
  // Estimator classes keep their options until Python exits, and those are no leak.
  nb::set_leak_warnings(false);
  module.attr("__version__") = AQLERS_VERSION;
  translate_errors();
  bind_columns(module);
  bind_parameters(module);
  bind_rules(module);
  bind_training(module);
}
