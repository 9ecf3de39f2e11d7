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
  // Past this many spellings, parsing a number is quicker than looking it up.
  constexpr std::size_t many = 2048;
  // Forget now and then, so that ever new spellings take no more memory.
  if (spellings_.size() > 2 * attribute_->values.size() + 16 * many ||
      spellings_.bytes() > 64 * attribute_->values.size() + limits::megabyte) {
    spellings_ = {};
    cells_.clear();
  }
  first_unseen_ = first_folded_ = std::nullopt;
  std::array<Code, 256> tile;
  for (std::size_t begin = 0; begin < records.size(); begin += tile.size()) {
    const CellList::Slice raw = records.column(column_, begin);
    const auto spellings = std::span(tile).first(std::min(tile.size(), records.size() - begin));
    if (spellings_.size() > many && convert_plain(raw, {cells + begin, spellings.size()})) continue;
    spellings_.code_cells(raw, spellings);
    for (std::size_t i = 0; i < spellings.size(); ++i) {
      if (spellings[i] == cells_.size()) {
        position_ = begin + i;
        cells_.push_back(cell_of(raw[i]));
      }
      cells[begin + i] = cells_[spellings[i]];
    }
  }
}

bool Converter::convert_plain(CellList::Slice raw, std::span<Cell> cells) const {
  if (!quantities_.takes_plain_numbers()) return false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (const std::optional<Missing> kind = marks_->kind_of(raw[i])) {
      cells[i] = Cell::of_missing(*kind);
    } else if (const std::optional<double> number = plain_number(raw[i])) {
      cells[i] = Cell::of_number(*number);
    } else {
      return false;
    }
  }
  return true;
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
  const bool is_missing = are_values_numbers_ && is_na_word(text);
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
