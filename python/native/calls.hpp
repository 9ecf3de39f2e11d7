#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "aq/core/monitor.hpp"

// Calling the library from Python.

namespace aq::python {

namespace nb = nanobind;

struct Call {
  /// Work that is over in a moment runs on the caller's thread, where Ctrl-C has to wait for it.
  bool is_brief = false;
  /// 0 is OMP_NUM_THREADS, which joblib sets in its workers, or else one for each processor. Calls
  /// that overlap share the first one's threads.
  std::size_t threads = 0;
  bool traces = false;
};

/// Runs `work` without the GIL, passes its notes and warnings to Python, and stops it if a signal
/// handler raises.
void run(const Call& call, const std::function<void(const Monitor&)>& work);

/// From now on the library's errors are ValueErrors, or OSErrors, that name parameters.
void translate_errors();

template <class T>
using NumpyVector = nb::ndarray<nb::numpy, T, nb::ndim<1>>;

template <class T>
NumpyVector<T> to_numpy(std::vector<T> items) {
  auto held = std::make_unique<std::vector<T>>(std::move(items));
  const nb::capsule owner(
      held.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>& kept = *held.release();
  return {kept.data(), {kept.size()}, owner};
}

}  // namespace aq::python
