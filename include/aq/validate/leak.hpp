#pragma once

#include <cstddef>
#include <optional>

#include "aq/core/monitor.hpp"
#include "aq/table/table.hpp"

namespace aq {

/// An attribute that alone all but decides a table which is noisy without it, as does one that was
/// recorded after the outcome.
struct PossibleLeak {
  std::size_t attribute = 0;
  /// Leave-one-out estimates: by that attribute alone, and by the others.
  double error_rate = 0;
  double error_rate_without = 0;
};

/// It looks at a fixed sample of the rows, so its time does not grow with them.
std::optional<PossibleLeak> find_possible_leak(const Table& table);

/// Names it in a note, if there is one and the monitor takes notes.
void note_possible_leak(const Table& table, const Monitor& monitor);

}  // namespace aq
