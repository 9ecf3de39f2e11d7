#include "induce/weighted/loss/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

bool has_concept_values(const Column& column) {
  return column.has_missing() && column.with_codes([&column](const auto* codes) {
    return std::ranges::contains(codes, codes + column.size(),
                                 column.code_of(Missing::concept_value));
  });
}

Column with_do_not_care(const Column& column) {
  CodeList codes;
  CodeList::Tile tile{};
  for (std::size_t first = 0; first < column.size(); first += tile.size()) {
    const std::size_t count = std::min(tile.size(), column.size() - first);
    for (std::size_t i = 0; i < count; ++i)
      tile[i] = std::min(column.code(static_cast<Row>(first + i)), column.code_of(Missing::any));
    codes.append(tile, count, column.levels() + missing_kinds);
  }
  return {std::move(codes), column.levels(), column.has_missing(), column.numbers()};
}

/// The weight of the cases that are like a case of another concept.
double contested_weight(const TrainingSet& cases, const std::vector<double>& weights) {
  struct Alike {
    double weight = 0;
    std::size_t first_concept = 0;
    bool is_contested = false;
  };
  std::map<std::vector<Code>, Alike> by_cells;
  for (Row position = 0; position < cases.size(); ++position) {
    const std::size_t own = cases.concept_of(position);
    Alike& alike = by_cells.try_emplace(cases.describe(position), Alike{0, own}).first->second;
    alike.weight += weights[position];
    alike.is_contested |= alike.first_concept != own;
  }
  double sum = 0;
  for (const auto& [cells, alike] : by_cells) sum += alike.is_contested ? alike.weight : 0;
  return sum;
}

bool are_counts(const TrainingSet& cases, const std::vector<double>& weights) {
  if (!std::ranges::all_of(weights, [](double weight) { return weight == std::floor(weight); }))
    return false;
  const double total = std::ranges::fold_left(weights, 0.0, std::plus{});
  if (total <= settings::small_count * static_cast<double>(weights.size())) return true;
  return total < settings::most_counted && 2 * contested_weight(cases, weights) > total;
}

}  // namespace

std::optional<Table> without_concept_values(const Table& table) {
  const auto is_touched = [&table](Row index) { return has_concept_values(table.column(index)); };
  if (std::ranges::none_of(first_rows(table.attribute_count()), is_touched)) return std::nullopt;
  std::vector<Column> columns;
  columns.reserve(table.attribute_count());
  for (std::size_t index = 0; index < table.attribute_count(); ++index)
    columns.push_back(with_do_not_care(table.column(index)));
  return Table(table.schema(), std::move(columns), {table.classes().begin(), table.classes().end()},
               {}, 0, table.design());
}

CaseWeights case_weights(const TrainingSet& cases) {
  CaseWeights padded(words_for(cases.size()) * word_bits);
  const std::span<const double> by_row = cases.table().row_weights();
  if (by_row.empty()) {
    std::fill_n(padded.begin(), cases.size(), 1.0F);
    return padded;
  }
  std::vector<double> weights(cases.size());
  for (Row position = 0; position < cases.size(); ++position)
    weights[position] = by_row[cases.table_row(position)];
  if (!are_counts(cases, weights)) {
    const double largest = std::ranges::max(weights);
    double sum = 0;
    double squares = 0;
    for (double& weight : weights) {
      sum += weight /= largest;
      squares += weight * weight;
    }
    for (double& weight : weights) weight *= sum / squares;
  }
  std::ranges::copy(weights, padded.begin());
  return padded;
}

}  // namespace aq::weighted
