#include "table/records/records.hpp"

#include <algorithm>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/limits.hpp"
#include "table/records/dictionary.hpp"
#include "table/text/words.hpp"

namespace aq {
namespace {

/// As may open an ARFF or a LERS file.
bool is_blank_or_comment(std::string_view line) {
  line = trimmed(line);
  return line.empty() || line.front() == '%' || line.front() == '!';
}

}  // namespace

bool RecordReader::read(Records& records, std::size_t bytes) {
  records.width = header_.names.size();
  records.cells.truncate(0);
  records.lines.clear();
  add_records(records, bytes);
  if (records.size() == 0 && !has_given_records_) {
    lines_.fail(header_.line, "there is a header but no rows below it");
  }
  has_given_records_ = true;
  for (std::size_t record = 0; record < records.size(); ++record) {
    const char* const start = records.cell(record, 0).data();
    const std::string_view last = records.cell(record, records.width - 1);
    if (last.data() - start + last.size() <= limits::cell_bytes) continue;
    for (std::size_t column = 0; column < records.width; ++column) {
      if (records.cell(record, column).size() <= limits::cell_bytes) continue;
      throw DataError(
          aq::format("{}: the cell is longer than the limit of {} MB: shorten it",
                     cell_place(input().name(), records.lines[record], header_.names[column]),
                     limits::cell_bytes / limits::megabyte));
    }
  }
  return records.size() > 0;
}

void RecordReader::set_header(Header header) {
  header_ = std::move(header);
  header_.complete(input().name());
}

std::string Header::place(std::string_view file) const {
  return line == 0 ? std::string(file) : aq::format("{}: line {}", file, line);
}

void Header::complete(std::string_view file) {
  const std::size_t width = names.size();
  if (width == 0) throw DataError(aq::format("{}: the header names no columns", place(file)));
  if (width > limits::columns) {
    throw DataError(aq::format("{}: {} columns are more than the limit of {}", place(file), width,
                               limits::columns));
  }
  is_first_unnamed = is_first_unnamed || names.front().empty();
  for (std::size_t column = 0; column < width; ++column) {
    if (names[column].empty()) names[column] = aq::format("column{}", column + 1);
  }
  roles.resize(width);
  domains.resize(width);
}

void Header::check_names(std::string_view file,
                         const std::function<bool(std::size_t)>& is_needed) const {
  Dictionary seen;
  std::vector<std::size_t> firsts;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const Code name = seen.code_of(composed(names[column]));
    if (name == firsts.size()) {
      firsts.push_back(column);
    } else if (is_needed(firsts[name]) || is_needed(column)) {
      throw DataError(aq::format("{}: columns {} and {} have the duplicate name {}: rename one",
                                 place(file), firsts[name] + 1, column + 1, cited(names[column])));
    }
  }
}

std::unique_ptr<RecordReader> open_records(Input input, const ReadOptions& options,
                                           const Monitor& monitor,
                                           const std::vector<std::string>& expected) {
  Lines lines(std::move(input));
  while (lines.number() < options.skip.value_or(0)) {
    if (lines.next().empty()) lines.fail(lines.number() + 1, "the file ends here: check --skip");
  }
  const std::string_view text = lines.peek(16, ~std::size_t{0}, is_blank_or_comment);
  const bool is_arff = starts_like_arff(text);
  if (!is_arff && (options.delimiter || !starts_like_lers(text))) {
    return open_csv(std::move(lines), options, monitor, expected);
  }
  if (options.delimiter || options.no_header) {
    monitor.warn(aq::format("{}: --delimiter and --no-header do not apply to {} files",
                            lines.input().name(), is_arff ? "ARFF" : "LERS"));
  }
  return is_arff ? open_arff(std::move(lines)) : open_lers(std::move(lines));
}

std::size_t find_column(const std::vector<std::string>& names, std::string_view name,
                        std::string_view option, std::string_view file) {
  if (const std::optional<std::size_t> column = NameIndex(names).find(name)) return *column;
  if (std::ranges::count(names, name_key(name), name_key) > 1) {
    throw OptionError(option, aq::format("names {}, which fits several columns of {}: rename one",
                                         cited(name), file));
  }
  throw OptionError(option, aq::format("names {}, which is not a column of {}: it has {}",
                                       cited(name), file, some_cited(names)));
}

void check_for_totals(const LastRow& row, std::string_view place) {
  if (row.rows_above < 3 || row.is_like_a_case || !is_total_label(row.label)) return;
  throw DataError(aq::format("{}: {} starts a totals row, which is not a case: remove it", place,
                             cited(row.label)));
}

std::string cell_place(std::string_view file, std::size_t number, std::string_view column,
                       std::string_view unit) {
  return aq::format("{}: {} {}, column {}", file, unit, number, cited(column));
}

}  // namespace aq
