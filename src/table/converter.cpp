#include "table/converter.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/characters.hpp"
#include "table/date_spellings.hpp"
#include "table/limits.hpp"

namespace aq {

Converter::Converter(const Attribute& attribute, std::size_t column, const MissingMarks& marks,
                     const Conventions& conventions, LetterCase letter_case)
    : attribute_(&attribute),
      column_(column),
      marks_(&marks),
      values_(attribute.values, letter_case),
      quantities_(attribute.type, conventions),
      are_values_numbers_(std::ranges::all_of(attribute.values, [](const std::string& value) {
        return plain_number(value).has_value();
      })) {}

void Converter::observe(const Records& records) {
  if (!attribute_->is_numeric()) return;
  for (std::size_t record = 0; record < records.size() && !quantities_.has_convention(); ++record) {
    const std::string_view text = cell_text(records.cell(record, column_));
    if (!marks_->kind_of(text)) quantities_.observe(text);
  }
}

void Converter::convert(const Records& records, Cell* cells) {
  // Forget now and then, so that ever new spellings take no more memory.
  if (spellings_.size() > 2 * attribute_->values.size() + 4096 ||
      spellings_.bytes() > 64 * attribute_->values.size() + limits::megabyte) {
    spellings_ = {};
    cells_.clear();
  }
  first_unseen_ = first_folded_ = std::nullopt;
  for (std::size_t record = 0; record < records.size(); ++record) {
    const std::string_view raw = records.cell(record, column_);
    if (quantities_.takes_plain_numbers() && !marks_->has_extra()) {
      if (const std::optional<double> number = plain_number(raw)) {
        cells[record] = Cell::of_number(*number);
        continue;
      }
    }
    const Code spelling = spellings_.code_of_cell(raw);
    if (spelling == cells_.size()) {
      position_ = record;
      cells_.push_back(cell_of(raw));
    }
    cells[record] = cells_[spelling];
  }
}

Cell Converter::cell_of(std::string_view raw) {
  const std::string_view text = cell_text(raw);
  if (const std::optional<Missing> kind = marks_->kind_of(text)) return Cell::of_missing(*kind);
  return attribute_->is_numeric() ? quantity_of(text) : value_of(text);
}

Cell Converter::value_of(std::string_view text) {
  if (const std::optional<Code> value = values_.find(text)) {
    const std::string& spelt = attribute_->values[*value];
    if (!first_folded_ && text != spelt && cased_key(text) != cased_key(spelt)) {
      first_folded_ = position_;
    }
    return Cell::of_value(*value);
  }
  const bool is_missing = are_values_numbers_ && !attribute_->values.empty() && is_na_word(text);
  return is_missing ? Cell::of_missing(marks_->meaning()) : unseen();
}

Cell Converter::quantity_of(std::string_view text) {
  if (const std::optional<double> quantity = quantities_.read(text)) {
    return Cell::of_number(*quantity);
  }
  if (const std::optional<Code> symbol = values_.find(text)) return Cell::of_value(*symbol);
  if (is_no_number(text)) return Cell::of_missing(marks_->meaning());
  if (attribute_->type == Type::number) return symbol_of(text);
  if (const auto date = text.size() == 8 ? read_date(text, "%Y%m%d") : std::nullopt) {
    return Cell::of_number(*date);
  }
  throw Misread("is not a date: correct it, mark it missing with --na, or use --date-format");
}

/// An interval that no rule names is nothing to warn of: LERS rules list only the ones they use.
Cell Converter::symbol_of(std::string_view text) {
  const auto ends = symbol_ends(text);
  if (!ends) throw Misread("is not a number: correct it, or mark it missing with --na");
  const std::vector<std::string>& symbols = attribute_->values;
  const auto same = std::ranges::find(symbols, ends, symbol_ends);
  if (same != symbols.end()) return Cell::of_value(static_cast<Code>(same - symbols.begin()));
  return symbols.empty() ? unseen() : Cell::of_value(Cell::unseen);
}

Cell Converter::unseen() {
  if (!first_unseen_) first_unseen_ = position_;
  return Cell::of_value(Cell::unseen);
}

}  // namespace aq
