#include "aq/table/case_reader.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/table/classes.hpp"
#include "aq/table/text.hpp"
#include "table/conversion/converter.hpp"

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
        monitor_(monitor),
        conventions_(reader->header(), options, schema_) {
    const NameIndex index(names());
    std::vector<std::string> absent;
    for (const Attribute& attribute : schema_.attributes) {
      if (const auto column = index.find(attribute.name)) {
        attributes.emplace_back(attribute, *column, conventions_);
      } else {
        absent.push_back(attribute.name);
      }
    }
    if (!absent.empty()) refuse_absent(absent);
    // New rows need not have the decision, even if it was named for the training table's sake.
    const bool is_renamed =
        options.decision && name_key(*options.decision) != name_key(schema_.decision.name);
    const std::optional<std::size_t> column =
        is_renamed ? find_column(names(), *options.decision, "--decision", file())
                   : index.find(schema_.decision.name);
    if (column) decision.emplace(schema_.decision, *column, conventions_);
  }

  const std::vector<std::string>& names() const { return reader->header().names; }
  const Schema& schema() const { return schema_; }
  const std::string& file() const { return reader->input().name(); }

  bool next() {
    const bool is_first = rows_before + records.size() == 0;
    rows_before += records.size();
    if (!reader->read(records, batch_bytes)) return false;
    if (is_first) {
      conventions_.sample(records.cells);
      for (Converter& converter : attributes) converter.observe(records);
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
    }
    if (records.cells.bytes() < batch_bytes) {
      check_for_totals(last_row(), cell_place(file(), records.lines.back(), names().front()));
      if (records.size() > 1) check_for_remark(records.size() - 1);
    }
    const Input& input = reader->input();
    monitor_.progress("classifying", input.size() == 0 ? rows_before : input.position(),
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
  [[noreturn]] void refuse_absent(const std::vector<std::string>& absent) const {
    throw DataError(
        aq::format("{}: line {}: the {} {} needed but missing: add or rename {}; the header has {}",
                   file(), reader->header().line, absent.size() == 1 ? "column" : "columns",
                   some_cited(absent) + (absent.size() == 1 ? " is" : " are"),
                   absent.size() == 1 ? "it" : "them", some_cited(names())));
  }

  std::string about(std::size_t record, std::size_t column, std::string_view remark) const {
    return aq::format("{}: {} {}", cell_place(file(), records.lines[record], names()[column]),
                      cited(cell_text(records.cell(record, column))), remark);
  }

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
    monitor_.warn(
        aq::format("{}: line {}: the row has no values: if it gives units or a note, remove it",
                   file(), records.lines[record]));
  }

  LastRow last_row() const {
    const std::size_t last = records.size() - 1;
    const auto is_known = [](Cell cell) { return cell.is_value() && cell.value() != Cell::unseen; };
    bool is_like_a_case = decision && is_known(actual[last]);
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      is_like_a_case |= attributes[i].column() == 0 && cases.at(i, last).value() != Cell::unseen;
    }
    for (std::size_t record = 0; record < last; ++record) {
      is_like_a_case |= records.cell(record, 0) == records.cell(last, 0);
    }
    return {rows_before + last, cell_text(records.cell(last, 0)), is_like_a_case};
  }

  void convert(Converter& converter, Cell* cells) {
    const std::size_t column = converter.column();
    Converter::Firsts firsts;
    try {
      firsts = converter.convert(records, cells);
    } catch (const Misread& misread) {
      throw DataError(about(converter.position(), column, misread.what()));
    }
    if (const auto problem = converter.scale_problem({cells, records.size()})) {
      const std::string message =
          aq::format("{}: column {}: {}", file(), cited(names()[column]), *problem);
      // Rules from LERS cannot say whether training had the signs.
      if (schema_.lists_all_values) throw DataError(message);
      monitor_.warn(message);
    }
    const bool takes_any = cells == actual.data() && rest_class(schema_.decision);
    if (firsts.unseen && schema_.lists_all_values && !takes_any) {
      const bool is_na = is_na_word(cell_text(records.cell(*firsts.unseen, column)));
      monitor_.warn(
          about(*firsts.unseen, column,
                aq::format("was not seen in training; rows with such values are still classified{}",
                           is_na ? " (--na makes it missing)" : "")));
    }
    if (firsts.folded) {
      monitor_.note(
          about(*firsts.folded, column, "is matched whatever its case (--case keep overrides)"));
    }
    for (const std::string_view text : converter.assumptions().all()) {
      if (assumptions_.add(text)) monitor_.note(aq::format("{}: {}", file(), text));
    }
  }

  Schema schema_;
  Monitor monitor_;
  Conventions conventions_;
  std::size_t capacity_ = 0;
  Assumptions assumptions_;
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

}  // namespace aq
