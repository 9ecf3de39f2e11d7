#pragma once

#include <functional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "aq/classify/classifier.hpp"
#include "aq/rules/drift.hpp"
#include "aq/table/frame.hpp"
#include "calls.hpp"
#include "columns.hpp"

// From Python's columns to the library's tables and cases.

namespace aq::python {

using NamedCells = std::pair<std::string, Cells>;

/// A column that `read` ignores may be of any type.
std::vector<NamedCells> training_cells(const Sources& columns, const ReadOptions& read);

/// The last column is the decision. A categorical column is nominal, or ordinal if it is ordered,
/// unless `read` says otherwise.
Table table_of(const std::vector<NamedCells>& columns, ReadOptions read, const Monitor& monitor);

/// Codes rows to classify by a schema, and warns of those that are unlike the training rows.
class NewRows {
 public:
  using Use = std::function<void(const Cases&)>;

  explicit NewRows(const Schema& schema, DriftWatch drift = {});

  /// Calls `use`, without the GIL, for each batch of the rows in turn.
  void for_batches(const Sources& columns, std::size_t threads, const Use& use) const;
  void for_row(const Sources& columns, std::size_t row, const Use& use) const;

  NumpyVector<Code> classify(const Classifier& classifier, const Sources& columns,
                             std::size_t threads) const;

 private:
  std::vector<NamedCells> needed_cells(const Sources& columns) const;

  /// The attributes' names, and their keys.
  std::unordered_set<std::string> names_;
  CaseCoder coder_;
  DriftWatch drift_;
};

inline std::size_t row_count(const Sources& columns) {
  return columns.empty() ? 0 : columns.front().second.rows;
}

}  // namespace aq::python
