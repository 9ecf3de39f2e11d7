#pragma once

#include <cstdint>
#include <string>

#include "aq/validate/comparison.hpp"

namespace aq {

enum class Markup : std::uint8_t { text, markdown, latex };

/// The results, tables by runs, and then unless `results_only` each run's errors and model size and
/// the tests of pairs. LaTeX is a fragment that needs no package.
std::string comparison_text(const Comparison& comparison, Markup markup = Markup::text,
                            bool results_only = false);
/// A row for each test or, for one run alone, for each table.
std::string comparison_csv(const Comparison& comparison);
/// The results: a row for each table, and two columns for each run.
std::string results_csv(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);

}  // namespace aq
