#pragma once

#include <string>

#include "aq/induce/reduct.hpp"

// Cases go by their row numbers.

namespace aq {

/// Of a long list of cases it shows the first few, and how many there are.
std::string reduction_text(const Table& table, const Reduction& reduction);
std::string reduction_json(const Table& table, const Reduction& reduction);

}  // namespace aq
