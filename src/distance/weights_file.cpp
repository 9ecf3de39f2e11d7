#include "aq/distance/weights_file.hpp"

#include <algorithm>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/case_reader.hpp"
#include "aq/table/csv_writer.hpp"
#include "aq/table/text.hpp"

namespace aq {

WeightsFile::WeightsFile(const std::string& path)
    : name_(path == "-" ? "standard input" : printable(path)) {
  const Schema schema{.attributes = {{.name = "weight", .type = Type::number}}};
  CaseReader reader(path, schema, {.skip = 0});
  const std::optional<std::size_t> names = NameIndex(reader.names()).find("attribute");
  if (!names) throw DataError(aq::format("{}: the header must be attribute,weight", name_));
  while (reader.next()) {
    for (std::size_t row = 0; row < reader.cases().size(); ++row) {
      attributes_.emplace_back(reader.text(row, *names));
      weights_.push_back(reader.cases().at(0, row).number());
      if (weights_.back() >= 0) continue;
      throw DataError(aq::format("{}: the weight of {} must be a number, 0 or more, not {}", name_,
                                 cited(attributes_.back()),
                                 cited(reader.text(row, reader.column_of(0).value_or(0)))));
    }
  }
}

std::vector<double> WeightsFile::weights_for(const Schema& schema, const Monitor& monitor) const {
  std::vector<std::string> names;
  names.reserve(schema.attributes.size());
  for (const Attribute& attribute : schema.attributes) names.push_back(attribute.name);
  const NameIndex index(names);

  std::vector<double> weights(names.size(), 1);
  std::vector<bool> listed(names.size());
  std::vector<std::string> strangers;
  for (std::size_t i = 0; i < attributes_.size(); ++i) {
    const std::optional<std::size_t> attribute = index.find(attributes_[i]);
    if (!attribute) {
      strangers.push_back(attributes_[i]);
    } else if (listed[*attribute]) {
      throw DataError(aq::format("{}: {} is listed twice: keep one", name_, cited(attributes_[i])));
    } else {
      listed[*attribute] = true;
      weights[*attribute] = weights_[i];
    }
  }
  std::vector<std::string> unlisted;
  for (std::size_t a = 0; a < names.size(); ++a) {
    if (!listed[a]) unlisted.push_back(names[a]);
  }

  if (!strangers.empty() && !unlisted.empty()) {
    throw DataError(
        aq::format("{}: the table has no attribute {}, and the file no weight for {}: "
                   "correct the names",
                   name_, some_cited(strangers), some_cited(unlisted)));
  }
  if (!weights.empty() && std::ranges::max(weights) == 0) {
    throw DataError(aq::format("{}: every weight is 0: at least one attribute must count", name_));
  }
  if (!strangers.empty()) {
    monitor.warn(aq::format("{}: not used, as the table has no such attribute: {}", name_,
                            some_cited(strangers)));
  }
  if (!unlisted.empty()) {
    monitor.note(
        aq::format("{}: not listed, so given the weight 1: {}", name_, some_cited(unlisted)));
  }
  return weights;
}

std::string weights_file_text(const Schema& schema, std::span<const double> weights) {
  std::string text = "attribute,weight\n";
  for (std::size_t a = 0; a < weights.size(); ++a) {
    append_csv_row(text, {schema.attributes[a].name, shortest_decimal(weights[a])});
  }
  return text;
}

}  // namespace aq
