#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "aq/classify/classifier.hpp"
#include "parameters.hpp"
#include "tables.hpp"

namespace aq::python {

/// A clustering's representatives, under the distance that its training rows scale. It keeps a copy
/// of those rows, which is what a pickle holds.
class Space {
 public:
  using Weights = std::optional<std::vector<double>>;

  /// `weights` stand for the file that `given` names, which may be gone when a pickle is read.
  Space(std::vector<NamedCells> cells, Given given, RowList representatives, Weights weights = {});

  /// For each row, the place of its nearest representative.
  NumpyVector<Code> nearest(const Sources& columns) const;

  nb::tuple arguments() const;

 private:
  std::vector<NamedCells> cells_;
  Given given_;
  RowList representatives_;
  Weights weights_;
  std::size_t threads_ = 0;
  std::optional<NewRows> new_rows_;
  std::unique_ptr<Classifier> classifier_;
};

void bind_space(nb::module_& module);

}  // namespace aq::python
