#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cells.hpp"

namespace aq::python {

/// A column of a Python object. It is read only if it is needed, and then without the GIL.
struct Source {
  std::size_t rows = 0;
  /// The name is for messages. The cells may borrow from the source.
  std::function<Cells(std::string_view name)> read;
};

using NamedSource = std::pair<std::string, Source>;
using Sources = std::vector<NamedSource>;

void bind_columns(nanobind::module_& module);

}  // namespace aq::python
