#pragma once

#include <span>
#include <string>
#include <vector>

#include "aq/validate/plan.hpp"

// A folds file has a line for each row, and on it a fold number for each repeat. A row whose number
// is -1 is only ever trained on.

namespace aq {

class FoldsFile {
 public:
  /// A header and a first column of row numbers are left out.
  explicit FoldsFile(const std::string& path);

  /// The lines may stand for all the table's data records or only for those with a decision.
  std::vector<Partition> partitions_of(const Table& table) const;

 private:
  std::string name_;
  /// By repeat, then by line.
  std::vector<Partition> columns_;
};

/// With a line for each data record.
std::string folds_text(std::span<const Partition> partitions, const Table& table);

}  // namespace aq
