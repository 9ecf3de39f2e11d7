#pragma once

#include <nanobind/nanobind.h>

namespace aq::python {

/// Training rows, and what is learnt from them: rules, clusters and edited tables.
void bind_training(nanobind::module_& module);

}  // namespace aq::python
