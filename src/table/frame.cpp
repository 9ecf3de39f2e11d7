#include "aq/table/frame.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/table/dates.hpp"
#include "table/conversion/converter.hpp"
#include "table/inference/sheet.hpp"
#include "table/limits.hpp"

namespace aq {
namespace {

/// How messages name a frame.
constexpr std::string_view frame_name = "data";

Header header_of(Frame frame) {
  Header header{.line = 0};
  for (const FrameColumn& column : frame) {
    if (valid_length(column.name) < column.name.size()) {
      throw DataError(aq::format("{}: the name {} is not UTF-8", frame_name, cited(column.name)));
    }
    if (column.size() != frame.front().size()) {
      throw DataError(aq::format("{}: column {} has {}, but column {} has {}", frame_name,
                                 cited(column.name), counted(column.size(), "row"),
                                 cited(frame.front().name), frame.front().size()));
    }
    header.names.emplace_back(cell_text(column.name));
    const auto* const categories = std::get_if<FrameColumn::Categories>(&column.cells);
    const bool is_verbatim = categories != nullptr && categories->is_verbatim;
    header.roles.push_back(is_verbatim ? Role::verbatim : Role::unstated);
  }
  header.complete(frame_name);
  return header;
}

/// Gives a column of any kind as its spellings. Numbers and dates stay binary.
class Speller {
 public:
  explicit Speller(const FrameColumn& column) : column_(column) {}

  Spellings spellings() { return std::visit(*this, column_.cells); }

  Spellings operator()(FrameColumn::Numbers numbers) { return {numbers.values, Type::number}; }
  Spellings operator()(FrameColumn::Dates dates) { return {dates.seconds, Type::date}; }

  Spellings operator()(FrameColumn::Booleans flags) {
    static constexpr std::array<std::string_view, 3> words = {"", "False", "True"};
    return Spellings::of_codes(
        flags.values.size(), words.size(),
        [flags](std::size_t row) { return std::clamp<int>(flags.values[row], -1, 1) + 1; },
        [](std::size_t code) { return words[code]; });
  }

  Spellings operator()(FrameColumn::Categories categories) {
    const auto code_of = [&](std::size_t row) {
      row_ = row;
      const std::int32_t code = categories.codes[row];
      if (code >= std::ssize(categories.names)) fail(aq::format("the code {} has no name", code));
      return static_cast<std::size_t>(std::max(code, -1) + 1);
    };
    const auto text_of = [&](std::size_t code) {
      const std::string_view text = code == 0 ? "" : checked(categories.names[code - 1]);
      check_bytes(bytes_ += text.size());
      return text;
    };
    return Spellings::of_codes(categories.codes.size(), categories.names.size() + 1, code_of,
                               text_of);
  }

  Spellings operator()(FrameColumn::Texts texts) {
    Spellings spellings;
    spellings.reserve(texts.values.size());
    CellList tile;
    CodeList::Tile found{};
    for (; row_ < texts.values.size(); ++row_) {
      tile.add(checked(texts.values[row_]));
      if (tile.size() < found.size() && row_ + 1 < texts.values.size()) continue;
      spellings.add(tile.slice(0, 1), tile.size(), found);
      check_bytes(spellings.bytes());
      tile.truncate(0);
    }
    spellings.finish();
    return spellings;
  }

 private:
  std::string_view checked(std::string_view text) const {
    if (text.size() > limits::cell_bytes) fail("the cell is longer than the limit of 1 MB");
    if (valid_length(text) < text.size()) fail("the text is not UTF-8, or holds a NUL");
    return text;
  }

  void check_bytes(std::size_t bytes) const {
    if (bytes > TableLimits().column_bytes) fail("the column is past the limit of 2 GB of text");
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw DataError(
        aq::format("{}: {}", cell_place(frame_name, row_ + 1, column_.name, "row"), problem));
  }

  const FrameColumn& column_;
  std::size_t row_ = 0;
  std::size_t bytes_ = 0;
};

CellList texts_of(const Spellings& column, std::size_t most_bytes) {
  CellList texts;
  for (Code spelling = 0; spelling < column.size() && texts.bytes() < most_bytes; ++spelling) {
    texts.add(column.held_type() ? column.text(spelling) : column.untrimmed(spelling));
  }
  return texts;
}

/// Only text shows how numbers and dates are written; each column gets its share of the sample.
void sample_texts(std::span<const Spellings> columns, Conventions& conventions) {
  for (const Spellings& column : columns) {
    if (column.size() == 0 || column.held_type()) continue;
    conventions.sample(texts_of(column, Conventions::sample_bytes / columns.size()));
  }
}

/// The column's values, if they are of the attribute's own type and so need no reading.
const std::span<const double>* own_quantities(const FrameColumn& column, Type type) {
  const auto* const numbers = std::get_if<FrameColumn::Numbers>(&column.cells);
  if (numbers != nullptr && type == Type::number) return &numbers->values;
  const auto* const dates = std::get_if<FrameColumn::Dates>(&column.cells);
  return dates != nullptr && type == Type::date ? &dates->seconds : nullptr;
}

void copy_quantities(std::span<const double> values, const Attribute& attribute,
                     const MissingMarks& marks, std::span<Cell> cells) {
  std::ranges::transform(values, cells.begin(), [&](double value) {
    if (attribute.type == Type::date && !std::isnan(value)) value = to_the_millisecond(value);
    if (marks.is_missing(value, attribute.type)) return Cell::of_missing(marks.meaning());
    return Cell::of_number(made_finite(value, attribute.scale) + 0.0);
  });
}

void convert_spellings(const Spellings& column, Converter& converter, std::span<Cell> cells) {
  const CellList texts = texts_of(column, ~std::size_t{0});
  std::vector<Cell> by_spelling(texts.size());
  converter.observe(texts.slice(0, 1), texts.size());
  converter.convert(texts.slice(0, 1), by_spelling);
  column.rows().with_codes([&](const auto* spellings) {
    for (Cell& cell : cells) cell = by_spelling[*spellings++];
  });
}

}  // namespace

std::size_t FrameColumn::size() const {
  if (const auto* const categories = std::get_if<Categories>(&cells))
    return categories->codes.size();
  if (const auto* const dates = std::get_if<Dates>(&cells)) return dates->seconds.size();
  if (const auto* const flags = std::get_if<Booleans>(&cells)) return flags->values.size();
  if (const auto* const texts = std::get_if<Texts>(&cells)) return texts->values.size();
  return std::get<Numbers>(cells).values.size();
}

Table make_table(Frame frame, const ReadOptions& options, const Monitor& monitor) {
  const Header header = header_of(frame);
  Sheet sheet{std::string(frame_name), header, {header, options}};
  sheet.row_count = frame.front().size();
  if (frame.size() == 1 || sheet.row_count == 0) {
    throw DataError(aq::format("{}: a table needs rows, attributes and a decision", frame_name));
  }
  sheet.columns.resize(frame.size());
  sheet.check_size(options.limits);
  assign_roles(sheet, options, monitor);
  const auto spell = [&](std::size_t column) {
    monitor.check_stop();
    if (sheet.is_needed(column)) sheet.columns[column] = Speller(frame[column]).spellings();
    sheet.check_size(column, sheet.row_count, options.limits);
  };
  parallel_for(frame.size(), spell, sheet.is_large());
  sample_texts(sheet.columns, sheet.conventions);
  return table_of(sheet, options, monitor, false);
}

struct CaseCoder::Indexed {
  Schema schema;
  ReadOptions options;
  /// By attribute. They refer to the schema.
  std::deque<ValueIndex> values;
};

CaseCoder::CaseCoder(Schema schema, ReadOptions options) {
  const LetterCase letter_case = options.letter_case.value_or(schema.notation.letter_case);
  auto indexed = std::make_shared<Indexed>(std::move(schema), std::move(options));
  for (const Attribute& attribute : indexed->schema.attributes) {
    indexed->values.emplace_back(attribute.values, letter_case);
  }
  indexed_ = std::move(indexed);
}

const Schema& CaseCoder::schema() const { return indexed_->schema; }

Cases CaseCoder::code(Frame frame, const Monitor& monitor) const {
  const std::vector<Attribute>& attributes = schema().attributes;
  const Header header = header_of(frame);
  std::vector<Spellings> spelt;
  std::size_t current = 0;
  const auto place = [&](std::size_t spelling, std::size_t column) {
    const Row row = spelt[current].first_row_with(spelling);
    return cell_place(frame_name, row + 1, header.names[column], "row");
  };
  CaseSource source{
      std::string(frame_name),   header, {header, indexed_->options, schema()}, monitor,
      schema().lists_all_values, place};
  const std::vector<std::size_t> columns = source.find_columns(schema(), NameIndex(header.names));
  Cases cases(attributes.size(), frame.front().size());
  if (cases.size() == 0) return cases;

  spelt.resize(attributes.size());
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const FrameColumn& column = frame[columns[i]];
    if (own_quantities(column, attributes[i].type) == nullptr)
      spelt[i] = Speller(column).spellings();
  }
  sample_texts(spelt, source.conventions);
  for (; current < attributes.size(); ++current) {
    monitor.check_stop();
    const Attribute& attribute = attributes[current];
    const std::span cells(&cases.at(current, 0), cases.size());
    Converter converter(attribute, indexed_->values[current], columns[current], source);
    if (const auto* const values = own_quantities(frame[columns[current]], attribute.type)) {
      copy_quantities(*values, attribute, source.conventions.marks(), cells);
    } else {
      convert_spellings(spelt[current], converter, cells);
    }
    converter.check_scale(cells);
  }
  return cases;
}

}  // namespace aq
