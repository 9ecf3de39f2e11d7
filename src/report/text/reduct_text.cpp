#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/report/reduct_report.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq {
namespace {

constexpr std::size_t most_cases_listed = 50;
constexpr std::size_t cases_of_a_long_list = 10;

std::string case_set_text(const Table& table, RowSpan rows) {
  const bool is_long = rows.size() > most_cases_listed;
  std::vector<std::string> parts;
  for (const Row row : is_long ? rows.first(cases_of_a_long_list) : rows)
    parts.push_back(std::to_string(table.row_number(row)));
  if (is_long) parts.emplace_back("...");
  return aq::format("{} {{{}}}", counted(rows.size(), "case"), joined(parts, ", "));
}

std::string attribute_set_text(const Table& table, const std::vector<std::size_t>& attributes) {
  std::vector<std::string> names;
  names.reserve(attributes.size());
  for (const std::size_t index : attributes)
    names.push_back(printable(table.attribute(index).name));
  return aq::format("{} of {} {{{}}}", attributes.size(),
                    counted(table.attribute_count(), "attribute"), joined(names, ", "));
}

}  // namespace

std::string reduction_text(const Table& table, const Reduction& reduction) {
  std::string text;
  for (const ConceptApproximation& one : reduction.concepts) {
    text += aq::format("Concept {}: {}\n  Lower approximation: {}\n  Upper approximation: {}\n",
                       printable(decision_text(table.schema(), one.decision)),
                       counted(one.size, "case"), case_set_text(table, one.lower),
                       case_set_text(table, one.upper));
  }
  // Only a table without conflicts may read 1.0000.
  const double quality = reduction.quality < 1 ? std::min(reduction.quality, 0.9999) : 1;
  return text + aq::format("\nQuality of approximation: {:.4f} ({} of {})\nCore: {}\nReduct: {}\n",
                           quality, reduction.certain_rows, counted(table.row_count(), "case"),
                           attribute_set_text(table, reduction.core),
                           attribute_set_text(table, reduction.reduct));
}

}  // namespace aq
