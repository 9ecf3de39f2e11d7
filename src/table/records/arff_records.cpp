#include <algorithm>
#include <array>
#include <charconv>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"
#include "aq/table/text.hpp"
#include "table/limits.hpp"
#include "table/records/records.hpp"
#include "table/text/characters.hpp"
#include "table/text/dates.hpp"
#include "table/text/numbers.hpp"

// Weka's ARFF, dense and sparse, and KEEL's form of it.

namespace aq {
namespace {

/// The words of one line. As in Weka, commas and white space alike separate them.
class Words {
 public:
  Words(std::string_view line, const Lines& lines) : rest_(line), lines_(lines) {}

  bool at_end() {
    take_while(rest_, [](char c) { return c == ',' || is_space(c); });
    return rest_.empty() || rest_.front() == '%';
  }

  bool take_brace(char brace) { return !at_end() && take(rest_, {&brace, 1}); }

  /// Valid until the next call. `what` says what is expected.
  std::string_view next(std::string_view what) {
    if (at_end() || rest_.front() == '{' || rest_.front() == '}') {
      fail(aq::format("{} is missing", what));
    }
    if (rest_.front() == '\'' || rest_.front() == '"') return take_quoted();
    return take_while(
        rest_, [](char c) { return c != ',' && c != '%' && c != '{' && c != '}' && !is_space(c); });
  }

  [[noreturn]] void fail(std::string_view problem) const { lines_.fail(lines_.number(), problem); }

 private:
  std::string_view take_quoted() {
    const char quote = rest_.front();
    unescaped_.clear();
    for (std::size_t at = 1; at < rest_.size(); ++at) {
      char c = rest_[at];
      if (c == quote) {
        rest_.remove_prefix(at + 1);
        return unescaped_;
      }
      if (c == '\\' && at + 1 < rest_.size()) {
        c = rest_[++at];
        const std::size_t escape = std::string_view("nrt").find(c);
        if (escape != std::string_view::npos) c = "\n\r\t"[escape];
      }
      unescaped_ += c;
    }
    fail("there is an unclosed quote: close it, or put a backslash before it");
  }

  std::string_view rest_;
  const Lines& lines_;
  std::string unescaped_;
};

/// The strptime pattern for one of Java's SimpleDateFormat; nothing if a field has no counterpart.
std::optional<std::string> date_pattern(std::string_view java) {
  static constexpr std::array<std::string_view, 17> fields = {
      "yyy", "yy", "y", "MMM", "M", "d", "D", "H", "h", "m", "s", "SSS", "a", "E", "Z", "X", "z"};
  constexpr std::string_view conversions = "YyYbmdjHIMSfpazzz";
  std::string pattern;
  for (bool is_literal = false; !java.empty();) {
    const char c = java.front();
    if (!is_literal && is_letter(c)) {
      const auto* const field = std::ranges::find_if(
          fields, [java](std::string_view letters) { return java.starts_with(letters); });
      if (field == fields.end()) return std::nullopt;
      pattern += {'%', conversions[field - fields.begin()]};
      take_while(java, [c](char next) { return next == c; });
      continue;
    }
    if (c == '\'') is_literal = !is_literal;
    if (c != '\'') pattern.append(c == '%' ? 2 : 1, c);
    java.remove_prefix(1);
  }
  return pattern;
}

class ArffReader : public RecordReader {
 public:
  explicit ArffReader(Lines source) : RecordReader(std::move(source)) {
    Header header;
    header.format = Format::arff;
    while (header.names.size() <= limits::columns) {
      const std::string_view line = lines().next();
      if (line.empty()) lines().fail(lines().number(), "the file ends before its @data line");
      Words words(line, lines());
      if (words.at_end()) continue;
      const std::string_view keyword = words.next("a keyword");
      if (spells(keyword, "@data")) break;
      if (spells(keyword, "@attribute")) {
        read_attribute(words, header);
      } else if (spells(keyword, "@inputs") || spells(keyword, "@input")) {
        const std::vector<std::size_t> inputs = read_columns(words, header);
        for (std::size_t column = 0; column < header.names.size(); ++column) {
          if (!std::ranges::contains(inputs, column)) header.roles[column] = Role::ignored;
        }
      } else if (spells(keyword, "@outputs") || spells(keyword, "@output")) {
        for (const std::size_t column : read_columns(words, header)) header.decision = column;
      } else if (!spells(keyword, "@relation")) {
        words.fail(aq::format("{} is not @relation, @attribute or @data", cited(keyword)));
      }
    }
    header.line = lines().number();
    set_header(std::move(header));
  }

 private:
  std::vector<std::size_t> read_columns(Words& words, const Header& header) {
    is_keel_ = true;
    const NameIndex index(header.names);
    std::vector<std::size_t> columns;
    while (!words.at_end()) {
      const std::string_view name = words.next("a name");
      const std::optional<std::size_t> column = index.find(name);
      if (!column) words.fail(aq::format("{} is not an @attribute above", cited(name)));
      columns.push_back(*column);
    }
    return columns;
  }

  void read_attribute(Words& words, Header& header) {
    header.names.emplace_back(trimmed(words.next("the attribute's name")));
    std::vector<std::string>& domain = header.domains.emplace_back();
    std::string& pattern = date_patterns_.emplace_back();
    if (words.take_brace('{')) {
      while (!words.take_brace('}')) domain.emplace_back(trimmed(words.next("the closing '}'")));
      header.roles.push_back(Role::nominal);
      return;
    }
    std::string_view type = words.next("the attribute's type");
    type = type.substr(0, type.find('['));  // KEEL gives a range.
    if (spells(type, "numeric") || spells(type, "real") || spells(type, "integer")) {
      header.roles.push_back(Role::number);
    } else if (spells(type, "string")) {
      header.roles.push_back(Role::text);
    } else if (spells(type, "date")) {
      header.roles.push_back(Role::date);
      if (words.at_end()) return;
      const std::string_view java = words.next("the date format");
      const std::optional<std::string> translated = date_pattern(java);
      if (!translated) {
        words.fail(
            aq::format("the date format {} has a field that cannot be read: write the dates "
                       "as yyyy-MM-dd HH:mm:ss",
                       cited(java)));
      }
      pattern = *translated;
    } else {
      words.fail(aq::format("the type {} cannot be read: use numeric, string, date or {{values}}",
                            cited(type)));
    }
  }

  void add_records(Records& records, std::size_t bytes) override {
    for (std::string_view line;
         records.cells.bytes() < bytes && !(line = lines().next()).empty();) {
      Words words(line, lines());
      if (words.at_end()) continue;
      if (words.take_brace('{')) {
        add_sparse(words, records);
      } else {
        add_dense(words, records);
      }
      if (words.take_brace('{') &&
          (plain_number(words.next("the weight")) != 1.0 || !words.take_brace('}'))) {
        words.fail("the row has a weight, which cannot be used: remove it, or repeat the row");
      }
      if (!words.at_end()) {
        words.fail(aq::format("the row has more than {}: quote the values that hold spaces",
                              counted(records.width, "value")));
      }
      records.lines.push_back(lines().number());
    }
  }

  void add_dense(Words& words, Records& records) {
    for (std::size_t column = 0; column < records.width; ++column) {
      if (words.at_end()) {
        words.fail(aq::format("the row has {} but there are {}: write ? for a missing one",
                              counted(column, "value"), counted(records.width, "attribute")));
      }
      add_value(words.next("a value"), column, records);
    }
  }

  /// An attribute that is not listed has the value numbered 0.
  void add_sparse(Words& words, Records& records) {
    std::size_t column = 0;
    const auto add_zeros_before = [&](std::size_t end) {
      for (; column < end; ++column) {
        const Role role = header().roles[column];
        const std::vector<std::string>& domain = header().domains[column];
        if (role == Role::number || role == Role::date) {
          records.cells.add(role == Role::number ? "0" : "1970-01-01");
        } else {
          records.cells.add(domain.empty() ? std::string_view("?") : domain.front());
        }
      }
      if (records.cells.bytes() > 4 * limits::line_bytes) words.fail("the row is too long");
    };
    while (!words.take_brace('}')) {
      const std::string_view text = words.next("the closing '}'");
      std::size_t index = records.width;
      if (all_digits(text)) std::from_chars(text.data(), text.data() + text.size(), index);
      if (index < column || index >= records.width) {
        words.fail(aq::format("the index {} is out of order, or not from 0 to {}", cited(text),
                              records.width - 1));
      }
      add_zeros_before(index);
      add_value(words.next("a value"), column++, records);
    }
    add_zeros_before(records.width);
  }

  void add_value(std::string_view value, std::size_t column, Records& records) {
    const std::string& pattern = date_patterns_[column];
    if (is_keel_ && value == "<null>") value = "?";
    if (pattern.empty() || value.empty() || value == "?") return records.cells.add(value);
    std::optional<double> date = read_date(value, pattern, recent_first_year);
    // Java takes a full year under `yy` too.
    if (const std::size_t year = pattern.find("%y"); !date && year != std::string::npos) {
      date = read_date(value, std::string(pattern).replace(year, 2, "%Y"));
    }
    if (!date) {
      throw DataError(aq::format(
          "{}: {} does not fit the date format that @attribute declares",
          cell_place(input().name(), lines().number(), header().names[column]), cited(value)));
    }
    records.cells.add(format_date(*date));
  }

  std::vector<std::string> date_patterns_;
  bool is_keel_ = false;
};

}  // namespace

bool starts_like_arff(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = trimmed(take_line(text));
    if (line.empty() || line.front() == '%') continue;
    const std::string_view keyword = take_while(line, [](char c) { return !is_space(c); });
    return spells(keyword, "@relation") || spells(keyword, "@attribute");
  }
  return false;
}

std::unique_ptr<RecordReader> open_arff(Lines lines) {
  return std::make_unique<ArffReader>(std::move(lines));
}

}  // namespace aq
