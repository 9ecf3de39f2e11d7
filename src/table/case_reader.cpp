#include "aq/table/case_reader.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/conversion/converter.hpp"
#include "table/conversion/row_weights.hpp"
#include "table/records/plain_cells.hpp"

namespace aq {
namespace {

/// Enough rows to show how numbers and dates are written; few enough to stay in the cache.
constexpr std::size_t batch_bytes = Conventions::sample_bytes;

std::vector<std::string> names_in(const Schema& schema) {
  std::vector<std::string> names = {schema.decision.name};
  for (const Attribute& attribute : schema.attributes) names.push_back(attribute.name);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace

class CaseReader::State {
 public:
  State(Input input, Schema schema, const ReadOptions& options, const Monitor& monitor)
      : reader(open_records(std::move(input), options, monitor, names_in(schema))),
        schema_(std::move(schema)),
        source_{file(),
                reader->header(),
                {reader->header(), options, schema_},
                monitor,
                schema_.lists_all_values,
                [this](std::size_t record, std::size_t column) {
                  return cell_place(file(), records.lines[record], names()[column]);
                }} {
    const NameIndex index(names());
    const auto converter = [&](const Attribute& attribute, std::size_t column) {
      indexes_.emplace_back(attribute.values, source_.conventions.letter_case());
      return Converter(attribute, indexes_.back(), column, source_);
    };
    for (const std::size_t column : source_.find_columns(schema_, index)) {
      attributes.push_back(converter(schema_.attributes[attributes.size()], column));
    }
    // New rows need not have the decision, even if it was named for the training table's sake.
    const bool is_renamed =
        options.decision && name_key(*options.decision) != name_key(schema_.decision.name);
    const std::optional<std::size_t> column =
        is_renamed ? find_column(names(), *options.decision, "--decision", file())
                   : index.find(schema_.decision.name);
    if (column) decision.emplace(converter(schema_.decision, *column)).allow_unseen();
    if (options.row_weights) {
      weights_.emplace(
          converter(weight_, find_column(names(), *options.row_weights, "--row-weights", file())));
    }
  }

  const std::vector<std::string>& names() const { return reader->header().names; }
  const Schema& schema() const { return schema_; }
  const std::string& file() const { return reader->input().name(); }

  bool next() {
    const bool is_first = rows_before + records.size() == 0;
    rows_before += records.size();
    if (!reader->read(records, batch_bytes)) return false;
    if (is_first) {
      source_.conventions.sample(records.cells);
      for (Converter& converter : attributes) {
        converter.observe(records.column(converter.column()), records.size());
      }
      if (weights_) weights_->observe(records.column(weights_->column()), records.size());
      check_for_remark(0);
    }
    if (records.size() > capacity_) {
      capacity_ = records.size() + (is_first ? 0 : records.size() / 8);
      cases = Cases(attributes.size(), capacity_);
    }
    cases.resize(records.size());
    for (std::size_t i = 0; i < attributes.size(); ++i) convert(attributes[i], &cases.at(i, 0));
    if (decision) {
      actual.resize(records.size());
      convert(*decision, actual.data());
      if (weights_) unlabel_weightless_rows(*weights_);
    }
    if (records.cells.bytes() < batch_bytes) {
      check_for_totals(last_row(), source_.place(records.size() - 1, 0));
      if (records.size() > 1) check_for_remark(records.size() - 1);
    }
    const Input& input = reader->input();
    source_.monitor.progress("classifying", input.size() == 0 ? rows_before : input.position(),
                             input.size());
    return true;
  }

  std::unique_ptr<RecordReader> reader;
  std::vector<Converter> attributes;
  std::optional<Converter> decision;
  Records records;
  Cases cases;
  std::vector<Cell> actual;
  std::size_t rows_before = 0;

 private:
  /// Words among numbers are refused anyway; a row of dashes for units, or a note in a column that
  /// is not read, would pass for a case with missing values.
  void check_for_remark(std::size_t record) const {
    const auto is_filled = [&](std::size_t column) {
      const std::string_view text = cell_text(records.cell(record, column));
      return !text.empty() && !is_no_number(text);
    };
    std::size_t filled = 0;
    for (std::size_t column = 0; column < records.width; ++column)
      filled += is_filled(column) ? 1 : 0;
    if (filled > (records.width > 2 ? 1 : 0) ||
        std::ranges::any_of(attributes, is_filled, &Converter::column) ||
        (decision && is_filled(decision->column())) || attributes.empty()) {
      return;
    }
    source_.monitor.warn(
        aq::format("{}: line {}: the row has no values: if it gives units or a note, remove it",
                   file(), records.lines[record]));
  }

  /// Whether the last row sums a column of numbers up, or leaves empty one that the first row
  /// fills.
  bool sums_up(std::size_t attribute) const {
    const std::span<const Cell> cells = cases.column(attribute);
    if (!cells.back().is_number()) return cells.back().is_missing() && !cells.front().is_missing();
    double sum = 0;
    for (const Cell cell : cells.first(cells.size() - 1))
      sum += cell.is_number() ? cell.number() : 0;
    const double excess = cells.back().number() - sum;
    return sum > 1 && (rows_before > 0 ? excess > 0 : std::abs(excess) < sum / 100);
  }

  /// It is like a case if its class is known, or its label is: as a value, from another row or, in
  /// a column that is not read, as an ID beside ordinary cells.
  LastRow last_row() const {
    const std::size_t last = records.size() - 1;
    const auto is_known = [](Cell cell) { return cell.is_value() && cell.value() != Cell::unseen; };
    bool is_familiar = decision && is_known(actual[last]);
    bool is_id = true;
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      is_familiar |= attributes[i].column() == 0 && is_known(cases.at(i, last));
      is_id = is_id && attributes[i].column() != 0 && !sums_up(i);
    }
    for (std::size_t record = 0; record < last; ++record) {
      is_familiar |= records.cell(record, 0) == records.cell(last, 0);
    }
    return {rows_before + last, cell_text(records.cell(last, 0)), is_familiar || is_id};
  }

  void convert(Converter& converter, Cell* cells) const {
    converter.convert(records.column(converter.column()), {cells, records.size()});
    converter.check_scale({cells, records.size()});
  }

  void unlabel_weightless_rows(Converter& column) {
    std::vector<Cell> weights(records.size());
    convert(column, weights.data());
    for (std::size_t row = 0; row < weights.size(); ++row) {
      if (!weights[row].is_number() || !is_row_weight(weights[row].number())) {
        throw DataError(aq::format("{}: {} {}", source_.place(row, column.column()),
                                   cited(cell_text(records.cell(row, column.column()))),
                                   not_a_row_weight));
      }
      if (weights[row].number() == 0) actual[row] = Cell::of_missing(Missing::plain);
    }
  }

  /// Too large to be taken for a flag or a fraction.
  const Attribute weight_{.type = Type::number, .scale = {.bare = heaviest_row}};
  std::optional<Converter> weights_;
  Schema schema_;
  CaseSource source_;
  std::deque<ValueIndex> indexes_;
  std::size_t capacity_ = 0;
};

CaseReader::CaseReader(std::unique_ptr<State> state) : state_(std::move(state)) {}
CaseReader::CaseReader(CaseReader&&) noexcept = default;
CaseReader::~CaseReader() = default;

CaseReader::CaseReader(const std::string& path, const Schema& schema, const ReadOptions& options,
                       const Monitor& monitor)
    : CaseReader(std::make_unique<State>(Input::of_file(path, options.encoding), schema, options,
                                         monitor)) {}

CaseReader CaseReader::of_text(std::string_view text, const Schema& schema,
                               const ReadOptions& options, const Monitor& monitor) {
  return CaseReader(
      std::make_unique<State>(Input::of_text(text, options.encoding), schema, options, monitor));
}

const Schema& CaseReader::schema() const { return state_->schema(); }
const std::vector<std::string>& CaseReader::names() const { return state_->names(); }

std::size_t CaseReader::column_named(std::string_view name, std::string_view option) const {
  return find_column(names(), name, option, state_->file());
}

std::optional<std::size_t> CaseReader::column_of(std::size_t attribute) const {
  return state_->attributes[attribute].column();
}

std::optional<std::size_t> CaseReader::decision_column() const {
  const std::optional<Converter>& converter = state_->decision;
  return converter ? std::optional(converter->column()) : std::nullopt;
}

bool CaseReader::next() { return state_->next(); }
const Cases& CaseReader::cases() const { return state_->cases; }
std::size_t CaseReader::rows_before() const { return state_->rows_before; }
std::span<const Cell> CaseReader::actual() const { return state_->actual; }

std::string_view CaseReader::text(std::size_t row, std::size_t column) const {
  return cell_text(state_->records.cell(row, column));
}

void CaseReader::append_csv(std::string& out, std::size_t row, std::size_t first,
                            std::size_t end) const {
  const Records& records = state_->records;
  const std::size_t start = row * records.width;
  append_cells(out, records.cells, start + first, start + end);
}

}  // namespace aq
