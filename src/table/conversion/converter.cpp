#include "table/conversion/converter.hpp"

#include <algorithm>
#include <utility>

#include "aq/core/format.hpp"
#include "aq/table/code_list.hpp"
#include "table/limits.hpp"

namespace aq {

std::vector<std::size_t> CaseSource::find_columns(const Schema& schema,
                                                  const NameIndex& index) const {
  std::vector<std::size_t> columns;
  std::vector<std::string> absent;
  for (const Attribute& attribute : schema.attributes) {
    const std::optional<std::size_t> column = index.find(attribute.name);
    if (column) columns.push_back(*column);
    if (!column) absent.push_back(attribute.name);
  }
  if (index.has_clash()) {
    header.check_names(name, [&](std::size_t column) {
      const std::string key = name_key(header.names[column]);
      return key == name_key(schema.decision.name) || std::ranges::contains(absent, key, name_key);
    });
  }
  if (absent.empty()) return columns;
  const bool is_one = absent.size() == 1;
  throw DataError(
      aq::format("{}: the {} {} {} needed but missing: add or rename {}; the header has {}",
                 header.place(name), is_one ? "column" : "columns", some_cited(absent),
                 is_one ? "is" : "are", is_one ? "it" : "them", some_cited(header.names)));
}

Converter::Converter(const Attribute& attribute, const ValueIndex& values, std::size_t column,
                     CaseSource& source)
    : attribute_(&attribute),
      values_(&values),
      column_(column),
      source_(&source),
      quantities_(attribute.type, source.conventions, attribute.first_year),
      scale_(attribute.scale),
      is_silent_on_unseen_(!source.are_values_known),
      may_be_flag_(attribute.type == Type::number && attribute.scale.bare <= 1 &&
                   attribute.scale.percent == 0) {}

void Converter::observe(CellList::Slice raw, std::size_t count) {
  if (!attribute_->is_numeric()) return;
  for (std::size_t i = 0; i < count && !quantities_.has_convention(); ++i) {
    const std::string_view text = cell_text(raw[i]);
    if (!source_->conventions.marks().kind_of(text)) quantities_.observe(text);
  }
}

void Converter::convert(CellList::Slice raw, std::span<Cell> cells) {
  // Past this many spellings, parsing a number is quicker than looking it up.
  constexpr std::size_t many = 2048;
  // Forget now and then, so that ever new spellings take no more memory.
  if (spellings_.size() > 2 * attribute_->values.size() + 16 * many ||
      spellings_.bytes() > 64 * attribute_->values.size() + limits::megabyte) {
    spellings_ = {};
    cells_.clear();
  }
  CodeList::Tile tile;
  for (std::size_t begin = 0; begin < cells.size(); begin += tile.size()) {
    const CellList::Slice part = raw.from(begin);
    const auto spellings = std::span(tile).first(std::min(tile.size(), cells.size() - begin));
    if (spellings_.size() > many && convert_plain(part, cells.subspan(begin, spellings.size()))) {
      continue;
    }
    spellings_.code_cells(part, spellings);
    for (std::size_t i = 0; i < spellings.size(); ++i) {
      if (spellings[i] == cells_.size()) {
        position_ = begin + i;
        cells_.push_back(cell_of(cell_text(part[i])));
      }
      cells[begin + i] = cells_[spellings[i]];
    }
  }
  for (const std::string_view text : quantities_.assumptions().all()) {
    if (!source_->assumptions.add(text)) continue;
    source_->monitor.note(aq::format("{}: {}", source_->name, text));
  }
}

void Converter::check_scale(std::span<const Cell> cells) {
  const std::optional<std::string> problem = scale_.problem(cells, quantities_.is_percent());
  if (!problem) return;
  const std::string message = aq::format("{}: column {}: {}", source_->name,
                                         cited(source_->header.names[column_]), *problem);
  // Rules from LERS cannot say whether training had the signs.
  if (source_->are_values_known) throw DataError(message);
  source_->monitor.warn(message);
}

bool Converter::convert_plain(CellList::Slice raw, std::span<Cell> cells) const {
  const MissingMarks& marks = source_->conventions.marks();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (const std::optional<Missing> kind = marks.kind_of(raw[i])) {
      cells[i] = Cell::of_missing(*kind);
      continue;
    }
    const auto number = quantities_.is_plain(raw[i]) ? plain_number(raw[i]) : std::nullopt;
    if (!number) return false;
    cells[i] = Cell::of_number(*number);
  }
  return true;
}

Cell Converter::cell_of(std::string_view text) {
  try {
    return attribute_->is_numeric() ? quantity_of(text) : value_of(text);
  } catch (const Misread& misread) {
    throw DataError(about(text, misread.what()));
  }
}

Cell Converter::value_of(std::string_view text) {
  const MissingMarks& marks = source_->conventions.marks();
  if (const std::optional<Missing> kind = marks.kind_of(text)) return Cell::of_missing(*kind);
  if (const std::optional<Code> value = values_->find(text)) {
    if (!has_folded_ && values_->differs_only_in_case(text, *value)) {
      has_folded_ = true;
      source_->monitor.note(about(text, "is matched whatever its case (--case keep overrides)"));
    }
    return Cell::of_value(*value);
  }
  if (values_->is_missing(text)) return Cell::of_missing(marks.meaning());
  const std::optional<Code> rare = values_->rare();
  return rare ? Cell::of_value(*rare) : unseen(text);
}

Cell Converter::quantity_of(std::string_view text) {
  if (const std::optional<Cell> cell = quantities_.read(text)) {
    if (!cell->is_number()) return *cell;
    may_be_flag_ = may_be_flag_ && (cell->number() == 0 || cell->number() == 1);
    if (has_truths_ && !may_be_flag_) {
      throw Misread("stands below words for true or false: write the column as numbers");
    }
    return Cell::of_number(made_finite(cell->number(), attribute_->scale));
  }
  if (const std::optional<bool> truth = may_be_flag_ ? truth_of(text) : std::nullopt) {
    has_truths_ = true;
    return Cell::of_number(*truth ? 1 : 0);
  }
  if (attribute_->type != Type::date) return symbol_of(text);
  throw Misread(
      plain_number(text) || read_amount(text, ',')
          ? "is a number, but training had dates: if it is a spreadsheet's serial number, format "
            "the column as dates and save it again; else use --date-format or --na"
          : "is not a date: correct it, mark it missing with --na, or use --date-format");
}

Cell Converter::symbol_of(std::string_view text) {
  if (const std::optional<Code> symbol = values_->find(text)) return Cell::of_value(*symbol);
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
  return symbols.empty() ? unseen(text) : Cell::of_value(Cell::unseen);
}

Cell Converter::unseen(std::string_view text) {
  if (!std::exchange(is_silent_on_unseen_, true)) {
    source_->monitor.warn(
        about(text, aq::format("was not seen in training; rows with such values are still "
                               "classified{}",
                               is_na_word(text) ? " (--na makes it missing)" : "")));
  }
  return Cell::of_value(Cell::unseen);
}

std::string Converter::about(std::string_view text, std::string_view remark) const {
  return aq::format("{}: {} {}", source_->place(position_, column_), cited(text), remark);
}

}  // namespace aq
