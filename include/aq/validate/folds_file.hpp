#pragma once

#include <span>
#include <string>
#include <vector>

#include "aq/validate/plan.hpp"

// A folds file has a line for each row, and on it a fold number for each repeat. A row whose number
// is -1 is only ever trained on.

namespace aq {

/// The lines may stand for all the file's data records or only for those with a decision. A first
/// line that starts with a letter or a quote is a header.
std::vector<Partition> read_folds(const std::string& path, const Table& table);

/// With a line for each data record.
std::string folds_text(std::span<const Partition> partitions, const Table& table);

}  // namespace aq
