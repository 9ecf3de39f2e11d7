#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "aq/table/text.hpp"
#include "table/records/csv_layout.hpp"
#include "table/records/csv_splitter.hpp"
#include "table/text/characters.hpp"
#include "table/text/numbers.hpp"
#include "table/text/words.hpp"

namespace aq {
namespace {

/// The records of the first lines that are not blank.
class Sample {
 public:
  struct Record {
    std::size_t line = 0;
    std::size_t first = 0;
    std::size_t size = 0;
    std::size_t filled = 0;
    /// Up to the last filled cell.
    std::size_t extent = 0;
  };

  Sample(std::string_view text, char delimiter) {
    CsvSplitter splitter(delimiter);
    Record record;
    for (std::size_t line = 0; !text.empty(); ++line) {
      const auto outcome = splitter.split(take_line(text), cells_);
      if (outcome == CsvSplitter::Outcome::in_quotes) continue;
      if (outcome == CsvSplitter::Outcome::bad_quote) splitter.abandon();
      add(record);
      record = {line + 1, cells_.size()};
    }
  }

  std::string_view cell(const Record& record, std::size_t column) const {
    return column < record.size ? cell_text(cells_[record.first + column]) : std::string_view();
  }

  bool are_alike(const Record& one, const Record& other) const {
    std::size_t column = 0;
    while (column < one.size && cell(one, column) == cell(other, column)) ++column;
    return column == one.size;
  }

  std::vector<Record> records;

 private:
  void add(Record record) {
    record.size = cells_.size() - record.first;
    for (std::size_t column = 0; column < record.size; ++column) {
      if (cell(record, column).empty()) continue;
      ++record.filled;
      record.extent = column + 1;
    }
    if (record.filled > 0) records.push_back(record);
  }

  CellList cells_;
};

enum class Sign : std::uint8_t { none, name, sure_name, repeated_value, quantity };

/// What one cell of a would-be header looks like, against the cells below it.
Sign sign_of(const Sample& sample, std::size_t header, std::size_t column) {
  const std::string_view text = sample.cell(sample.records[header], column);
  if (text.empty()) return Sign::none;
  if (text == "?") return Sign::repeated_value;
  std::size_t known = 0;
  std::size_t quantities = 0;
  bool has_repeats = false;
  std::array<std::string_view, 6> firsts;
  for (const Sample::Record& record : std::span(sample.records).subspan(header + 1)) {
    const std::string_view below = sample.cell(record, column);
    if (below == text && !is_quantity(text)) {
      if (sample.are_alike(record, sample.records[header])) continue;  // Files joined end to end.
      return Sign::repeated_value;
    }
    if (below.empty() || below == "?" || (has_repeats && known == firsts.size())) continue;
    has_repeats = has_repeats || std::ranges::count(firsts, below) > 0;
    if (known == firsts.size() || is_na_word(below)) continue;
    firsts[known++] = below;
    quantities += static_cast<std::size_t>(is_quantity(below));
    if (quantities == firsts.size()) break;
  }
  if (2 * quantities <= known) return has_repeats ? Sign::name : Sign::none;
  if (is_no_number(text)) return Sign::none;
  return is_quantity(text) ? Sign::quantity : Sign::sure_name;
}

/// Years or wavelengths that ascend to a last column with a name, or pandas' 0, 1, 2, ...
bool are_numbers_as_names(const Sample& sample, std::size_t header, bool ends_with_name) {
  const Sample::Record& record = sample.records[header];
  std::vector<double> numbers;
  for (std::size_t column = 0; column < record.extent; ++column) {
    if (const auto number = plain_number(sample.cell(record, column))) numbers.push_back(*number);
  }
  if (std::ranges::adjacent_find(numbers, std::greater_equal()) != numbers.end()) return false;
  if (numbers.size() < 2) return false;
  const bool counts_up =
      numbers.back() - numbers.front() + 1 == static_cast<double>(numbers.size());
  return ends_with_name ? counts_up || numbers.size() >= 4
                        : counts_up && numbers.front() == 0 && numbers.size() == record.filled &&
                              numbers.size() > 2;
}

enum class Verdict : std::uint8_t { data, likely_names, sure_names };

/// The columns vote. A value that recurs below is weak evidence, since a column may be named like
/// one of its values: alone, it counts only if the last cell does not look like a name.
Verdict judge(const Sample& sample, std::size_t header) {
  constexpr std::size_t most_columns = 24;
  const std::size_t extent = sample.records[header].extent;
  std::array<std::size_t, 5> counts{};
  Sign last = Sign::none;
  for (std::size_t column = extent - std::min(extent, most_columns); column < extent; ++column) {
    last = sign_of(sample, header, column);
    ++counts[static_cast<std::size_t>(last)];
  }
  const auto [neither, names, sure_names, repeated, quantities] = counts;
  const std::size_t data = repeated + quantities;
  if (data == 0) {
    return sure_names > 0 || names > neither ? Verdict::sure_names : Verdict::likely_names;
  }
  const bool ends_with_name = last == Sign::name || last == Sign::sure_name;
  const std::size_t all_names = names + sure_names;
  bool is_data = data > all_names && !ends_with_name;
  if (quantities > 0) {
    is_data = data > all_names || (data == names && sure_names == 0);
    is_data = is_data && !are_numbers_as_names(sample, header, ends_with_name);
  }
  return is_data ? Verdict::data : Verdict::likely_names;
}

/// Judges rows against the shape that most rows have.
class HeaderSearch {
 public:
  explicit HeaderSearch(const Sample& sample) : sample_(sample) {
    std::vector<std::size_t> sizes;
    sizes.reserve(sample.records.size());
    for (const Sample::Record& record : sample.records) sizes.push_back(record.size - 1);
    size_ = usual_count(std::move(sizes)) + 1;
    for (const Sample::Record& record : sample.records) {
      if (record.size == size_) width_ = std::max(width_, record.extent);
    }
  }

  std::size_t width() const { return width_; }

  std::optional<std::size_t> first_with(const std::vector<std::string>& expected) const {
    if (expected.empty()) return std::nullopt;
    const NameIndex names(expected);
    for (std::size_t index = 0; index < sample_.records.size(); ++index) {
      const Sample::Record& record = sample_.records[index];
      if (!fits(record) || is_sparse(record)) continue;
      std::size_t found = 0;
      for (std::size_t column = 0; column < record.extent; ++column) {
        found += static_cast<std::size_t>(names.find(sample_.cell(record, column)).has_value());
      }
      if (2 * found > std::min(expected.size(), record.filled)) return index;
      if (judge(sample_, index) == Verdict::data) break;
    }
    return std::nullopt;
  }

  std::size_t first_below_titles() const {
    for (std::size_t index = 0; index < sample_.records.size(); ++index) {
      if (!is_sparse(sample_.records[index]) && !is_above_header(index)) return index;
    }
    return 0;
  }

  /// Row names differ, and are whole numbers or words. Since a decimal comma also adds a cell,
  /// numbers that `may_be_split` must count up.
  bool is_above_row_names(std::size_t index, bool may_be_split) const {
    const auto rows = std::span(sample_.records).subspan(index + 1);
    const Sample::Record& header = sample_.records[index];
    if (rows.empty() || header.size + 1 != width_ || header.filled != header.size) return false;
    if (may_be_split &&
        (header.size == 1 || judge(sample_, index + 1) != Verdict::data || rows.size() == 1))
      return false;
    std::set<std::string_view> names;
    double last = 0;
    for (const Sample::Record& row : rows) {
      const std::string_view name = sample_.cell(row, 0);
      const std::optional<double> number = plain_number(name);
      if (!fits(row) || name.empty() || (number && may_be_split && *number != last + 1))
        return false;
      // R tells the copies of a row apart as 7.1 and 7.2.
      if (number && !all_digits(name) && names.empty()) return false;
      if (!names.insert(name).second) return false;
      last = number.value_or(0);
    }
    return true;
  }

 private:
  bool fits(const Sample::Record& record) const {
    return record.size >= width_ && record.extent <= size_;
  }

  bool is_sparse(const Sample::Record& record) const { return 2 * record.filled <= width_; }

  /// A note with enough commas to pass for a header is one only if it is set apart from a better.
  bool is_above_header(std::size_t index) const {
    const Sample::Record& record = sample_.records[index];
    const bool is_comment = sample_.cell(record, 0).starts_with('#');
    if (is_comment && !fits(record)) return true;
    for (std::size_t below = index + 1; below < sample_.records.size(); ++below) {
      const Sample::Record& next = sample_.records[below];
      if (!fits(next) || is_sparse(next) || next.extent < width_) continue;
      const bool is_spaced = below + 1 < sample_.records.size() &&
                             next.line - record.line > sample_.records[below + 1].line - next.line;
      const bool is_apart = !fits(record) || is_comment || is_spaced || record.extent < next.extent;
      return is_apart && next.filled + 1 >= width_ && judge(sample_, below) == Verdict::sure_names;
    }
    return false;
  }

  const Sample& sample_;
  /// The cells in most rows, and those up to the last that any of them fills.
  std::size_t size_ = 0;
  std::size_t width_ = 0;
};

}  // namespace

CsvLayout guess_layout(std::string_view text, char delimiter,
                       const std::vector<std::string>& expected) {
  const Sample sample(text, delimiter);
  if (sample.records.empty()) return {};
  const HeaderSearch search(sample);
  const std::optional<std::size_t> named = search.first_with(expected);
  const std::size_t first = named ? *named : search.first_below_titles();
  CsvLayout layout{sample.records[first].line, search.width(),
                   !named && judge(sample, first) == Verdict::data};
  const bool may_be_split = delimiter == ',' && !text.starts_with('"');
  for (const std::size_t header : {first, first - 1}) {
    if (header > first || (header < first && !layout.starts_with_data)) break;
    if (!search.is_above_row_names(header, may_be_split)) continue;
    return {
        .lines_above = sample.records[header].line, .width = search.width(), .has_row_names = true};
  }
  for (const Sample::Record& above : std::span(sample.records).first(first)) {
    if (above.filled > 1) layout.rival_line = above.line;
  }
  return layout;
}

}  // namespace aq
