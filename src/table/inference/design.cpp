#include <cmath>

#include "aq/core/format.hpp"
#include "table/conversion/row_weights.hpp"
#include "table/inference/coding.hpp"

namespace aq {
namespace {

/// Each row's number, or its place in an ordinal column. None may be missing.
std::vector<double> row_numbers(const RawColumn& column, const Coding& coding,
                                std::string_view what) {
  std::vector<double> numbers(column.sheet.row_count);
  for (Row row = 0; row < numbers.size(); ++row) {
    const Code spelling = column.spellings().rows()[row];
    const Code code = coding.codes[spelling];
    if (code >= coding.levels()) {
      column.sheet.fail(column.index, spelling,
                        aq::format("gives the row no {}: fill it in, or remove the row", what));
    }
    numbers[row] = coding.numbers.empty() ? code : coding.numbers[code];
  }
  return numbers;
}

std::vector<double> weights_of(const Sheet& sheet, std::size_t index) {
  const RawColumn column{sheet, index, Role::number};
  for (Code spelling = 0; spelling < column.spellings().size(); ++spelling) {
    const bool is_held = column.spellings().held_type() == Type::number;
    if (is_held && !std::isinf(column.spellings().quantity(spelling))) continue;
    const std::string_view text = column.spellings().text(spelling);
    if (is_quantity(text) || column.marks().kind_of(text) || is_no_number(text)) continue;
    sheet.fail(index, spelling, "is not a number, as a row's weight must be: check --row-weights");
  }
  std::vector<double> weights = row_numbers(column, code_attribute(column), "weight");
  for (Row row = 0; row < weights.size(); ++row) {
    if (is_row_weight(weights[row])) continue;
    sheet.fail(index, column.spellings().rows()[row], not_a_row_weight);
  }
  return weights;
}

std::vector<double> times_of(const Sheet& sheet, std::size_t index) {
  const bool is_ordinal = sheet.header.roles[index] == Role::ordinal;
  const RawColumn column{sheet, index, is_ordinal ? Role::ordinal : Role::unstated};
  const Coding coding = code_attribute(column);
  if (coding.attribute.type == Type::nominal) {
    throw OptionError("--time", aq::format("names {}, which holds neither numbers nor dates: use "
                                           "--date-format, or give its order with --ordinal",
                                           cited(column.name())));
  }
  return row_numbers(column, coding, "time");
}

}  // namespace

void drop_weightless_rows(Sheet& sheet, const Monitor& monitor) {
  if (!sheet.weights) return;
  const std::vector<double> weights = weights_of(sheet, *sheet.weights);
  RowList kept = first_rows(sheet.row_count);
  const std::size_t dropped = std::erase_if(kept, [&](Row row) { return weights[row] == 0; });
  if (dropped == 0) return;
  if (kept.empty()) {
    throw DataError(aq::format("{}: every row's weight is zero: check --row-weights", sheet.name));
  }
  monitor.note(aq::format("{}: left out {} of weight 0", sheet.name, counted(dropped, "row")));
  sheet.keep_rows(std::move(kept));
}

std::vector<Code> groups_by(const Spellings& spellings, std::span<const Code> codes, Code values) {
  constexpr Code unmet = ~Code{0};
  std::vector<Code> group_of(values, unmet);
  std::vector<Code> groups(spellings.rows().size());
  Code count = 0;
  for (Row row = 0; row < groups.size(); ++row) {
    const Code value = codes[spellings.rows()[row]];
    if (value < values && group_of[value] == unmet) group_of[value] = count++;
    groups[row] = value < values ? group_of[value] : count++;
  }
  return groups;
}

Design design_of(const Sheet& sheet) {
  Design design;
  if (sheet.group) {
    const RawColumn column{sheet, *sheet.group, Role::unstated};
    design.group_name = column.name();
    const Coding coding = code_nominal(column);
    design.groups = groups_by(column.spellings(), coding.codes, coding.levels());
  }
  if (sheet.time) {
    design.time_name = sheet.header.names[*sheet.time];
    design.times = times_of(sheet, *sheet.time);
  }
  if (sheet.weights) {
    design.weights_name = sheet.header.names[*sheet.weights];
    design.row_weights = weights_of(sheet, *sheet.weights);
  }
  return design;
}

}  // namespace aq
