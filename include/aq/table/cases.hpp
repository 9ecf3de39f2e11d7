#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "aq/table/cell.hpp"
#include "aq/table/table.hpp"

namespace aq {

/// A batch of rows to classify, column-major, coded by some Schema: a table's, or a rule set's.
class Cases {
 public:
  Cases() = default;
  /// Every cell starts as missing.
  Cases(std::size_t attributes, std::size_t rows);
  Cases(const Table& table, RowSpan rows);

  std::size_t size() const { return size_; }
  std::size_t attribute_count() const { return attributes_; }

  std::span<const Cell> column(std::size_t attribute) const {
    return {cells_.data() + attribute * stride_, size_};
  }
  Cell at(std::size_t attribute, std::size_t row) const {
    return cells_[attribute * stride_ + row];
  }
  Cell& at(std::size_t attribute, std::size_t row) { return cells_[attribute * stride_ + row]; }

  /// Uses only the first `rows`, at most the number that the batch was made with.
  void resize(std::size_t rows) { size_ = rows; }

 private:
  std::size_t attributes_ = 0;
  std::size_t stride_ = 0;
  std::size_t size_ = 0;
  std::vector<Cell> cells_;
};

}  // namespace aq
