#include "table/conversion/converter.hpp"

#include <algorithm>

#include "aq/table/code_list.hpp"
#include "table/limits.hpp"

namespace aq {

Converter::Converter(const Attribute& attribute, std::size_t column, const Conventions& conventions)
    : attribute_(&attribute),
      column_(column),
      conventions_(&conventions),
      values_(attribute.values, conventions.letter_case()),
      quantities_(attribute.type, conventions),
      scale_(attribute.scale),
      are_values_numbers_(std::ranges::all_of(attribute.values, [](const std::string& value) {
        return plain_number(value).has_value();
      })) {}

void Converter::observe(const Records& records) {
  if (!attribute_->is_numeric()) return;
  for (std::size_t record = 0; record < records.size() && !quantities_.has_convention(); ++record) {
    const std::string_view text = cell_text(records.cell(record, column_));
    if (!conventions_->marks().kind_of(text)) quantities_.observe(text);
  }
}

Converter::Firsts Converter::convert(const Records& records, Cell* cells) {
  // Past this many spellings, parsing a number is quicker than looking it up.
  constexpr std::size_t many = 2048;
  // Forget now and then, so that ever new spellings take no more memory.
  if (spellings_.size() > 2 * attribute_->values.size() + 16 * many ||
      spellings_.bytes() > 64 * attribute_->values.size() + limits::megabyte) {
    spellings_ = {};
    cells_.clear();
  }
  const Firsts before = firsts_;
  CodeList::Tile tile;
  for (std::size_t begin = 0; begin < records.size(); begin += tile.size()) {
    const CellList::Slice raw = records.column(column_, begin);
    const auto spellings = std::span(tile).first(std::min(tile.size(), records.size() - begin));
    if (spellings_.size() > many && convert_plain(raw, {cells + begin, spellings.size()})) continue;
    spellings_.code_cells(raw, spellings);
    for (std::size_t i = 0; i < spellings.size(); ++i) {
      if (spellings[i] == cells_.size()) {
        position_ = begin + i;
        const std::string_view text = cell_text(raw[i]);
        cells_.push_back(attribute_->is_numeric() ? quantity_of(text) : value_of(text));
      }
      cells[begin + i] = cells_[spellings[i]];
    }
  }
  return {before.unseen ? std::nullopt : firsts_.unseen,
          before.folded ? std::nullopt : firsts_.folded};
}

bool Converter::convert_plain(CellList::Slice raw, std::span<Cell> cells) const {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (const std::optional<Missing> kind = conventions_->marks().kind_of(raw[i])) {
      cells[i] = Cell::of_missing(*kind);
      continue;
    }
    const auto number = quantities_.is_plain(raw[i]) ? plain_number(raw[i]) : std::nullopt;
    if (!number) return false;
    cells[i] = Cell::of_number(*number);
  }
  return true;
}

Cell Converter::value_of(std::string_view text) {
  const MissingMarks& marks = conventions_->marks();
  if (const std::optional<Missing> kind = marks.kind_of(text)) return Cell::of_missing(*kind);
  if (const std::optional<Code> value = values_.find(text)) {
    if (!firsts_.folded && values_.differs_in_case(text, *value)) firsts_.folded = position_;
    return Cell::of_value(*value);
  }
  return are_values_numbers_ && is_na_word(text) ? Cell::of_missing(marks.meaning()) : unseen();
}

Cell Converter::quantity_of(std::string_view text) {
  if (const std::optional<Cell> cell = quantities_.read(text)) return *cell;
  if (attribute_->type == Type::date) {
    throw Misread(
        plain_number(text) || read_amount(text, ',')
            ? "is a number, but training had dates: if it is a spreadsheet's serial number, format "
              "the column as dates and save it again; else use --date-format or --na"
            : "is not a date: correct it, mark it missing with --na, or use --date-format");
  }
  if (const std::optional<Code> symbol = values_.find(text)) return Cell::of_value(*symbol);
  const auto ends = symbol_ends(text);
  if (!ends) {
    throw Misread(is_quantity(text)
                      ? "is a date, but training had numbers: if those were a spreadsheet's serial "
                        "numbers, write the column as numbers, or learn again from dates"
                      : "is not a number: correct it, or mark it missing with --na");
  }
  const std::vector<std::string>& symbols = attribute_->values;
  const auto same = std::ranges::find(symbols, ends, symbol_ends);
  if (same != symbols.end()) return Cell::of_value(static_cast<Code>(same - symbols.begin()));
  // An interval that no rule names is nothing to warn of: LERS rules list only the ones they use.
  return symbols.empty() ? unseen() : Cell::of_value(Cell::unseen);
}

Cell Converter::unseen() {
  if (!firsts_.unseen) firsts_.unseen = position_;
  return Cell::of_value(Cell::unseen);
}

}  // namespace aq
