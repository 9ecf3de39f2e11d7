#include "table/records/lines.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/limits.hpp"

namespace aq {
namespace {

constexpr std::size_t first_read = 1U << 13U;
constexpr std::size_t usual_read = 1U << 16U;
constexpr std::size_t longest_peek = limits::megabyte / 2;

using namespace std::string_view_literals;

/// How each starts, what it is, and how to get CSV from it.
constexpr auto other_formats = [] {
  constexpr auto workbook = "a workbook or a zip archive"sv;
  constexpr auto save = "save the sheet as CSV"sv;
  constexpr auto spss = "convert it with pandas.read_spss(FILE).to_csv(NEW, index=False)"sv;
  constexpr auto sas = "convert it with pandas.read_sas(FILE).to_csv(NEW, index=False)"sv;
  constexpr auto stata = "convert it with pandas.read_stata(FILE).to_csv(NEW, index=False)"sv;
  constexpr auto in_r = "load it in R, and save it with write.csv"sv;
  constexpr auto unpack = "unpack it first, as only gzip is read"sv;
  return std::to_array<std::array<std::string_view, 3>>({
      {"PK\x03\x04", workbook, save},
      {"\xd0\xcf\x11\xe0", workbook, save},
      {"PAR1", "a Parquet file",
       "convert it with pandas.read_parquet(FILE).to_csv(NEW, index=False)"},
      {"ARROW1\0"sv, "an Arrow or Feather file",
       "convert it with pandas.read_feather(FILE).to_csv(NEW, index=False)"},
      {"$FL2", "an SPSS file", spss},
      {"$FL3", "an SPSS file", spss},
      {"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60"sv, "a SAS file", sas},
      {"HEADER RECORD*******LIB", "a SAS transport file", sas},
      {"<stata_dta>", "a Stata file", stata},
      {"\x71\x02\x01\0"sv, "a Stata file", stata},
      {"\x72\x02\x01\0"sv, "a Stata file", stata},
      {"\x73\x02\x01\0"sv, "a Stata file", stata},
      {"X\n\0\0\0"sv, "an R data file", in_r},
      {"RDX2\nX\n", "an R data file", in_r},
      {"RDX3\nX\n", "an R data file", in_r},
      {"SQLite format 3\0"sv, "an SQLite database", "export a table with sqlite3 -csv -header"},
      {"\xfd"
       "7zXZ",
       "an xz file", unpack},
      {"\x28\xb5\x2f\xfd", "a zstd file", unpack},
      {"BZh91AY&SY", "a bzip2 file", unpack},
  });
}();

/// Turns each CRLF and lone CR into '\n', and returns the new end.
char* unify_line_ends(char* from, const char* end) {
  char* to = from;
  while (from < end) {
    const std::string_view rest(from, end - from);
    const std::size_t length = std::min(rest.find('\r'), rest.size());
    if (to != from) std::memmove(to, from, length);
    to += length;
    if (length == rest.size()) break;
    from += length + 1;
    if (from == end || *from != '\n') *to++ = '\n';
  }
  return to;
}

}  // namespace

std::string_view Lines::peek(std::size_t count, std::size_t most,
                             bool (*is_preamble)(std::string_view)) {
  std::size_t bytes = 0;
  for (std::size_t left = count; left > 0 && most > 0 && bytes < longest_peek; --most) {
    const std::string_view line = line_from(bytes);
    if (line.empty()) break;
    bytes += line.size();
    left = is_preamble(line) ? count : left - 1;
  }
  return {buffer_.data() + begin_, bytes};
}

void Lines::fail(std::size_t line, std::string_view problem) const {
  throw DataError(aq::format("{}: line {}: {}", input_.name(), line, problem));
}

bool Lines::refill() {
  if (has_ended_) return false;
  buffer_.erase(0, begin_);
  checked_ -= std::exchange(begin_, 0);
  for (;;) {
    const bool is_start = input_.position() == 0;
    // Little at first, to touch few pages; more as the buffer grows, lest a long line take long.
    const std::size_t usual = input_.position() < 4 * usual_read ? first_read : usual_read;
    if (is_start) buffer_.reserve(usual_read / 2);
    has_ended_ = !input_.read(buffer_, std::clamp(buffer_.size() / 2, usual, limits::megabyte));
    if (is_start) check_start();
    std::string_view raw = std::string_view(buffer_).substr(checked_);
    if (has_ended_) {
      if (raw.empty()) return false;
      if (!raw.ends_with('\n')) buffer_ += '\n';
      accept(buffer_.size());
      return true;
    }
    if (raw.ends_with('\r')) raw.remove_suffix(1);  // Its '\n' may be yet to come.
    const auto is_line_end = [](char c) { return c == '\n' || c == '\r'; };
    const std::size_t whole = raw.rend() - std::find_if(raw.rbegin(), raw.rend(), is_line_end);
    if (whole > 0) {
      accept(checked_ + whole);
      return true;
    }
    if (raw.size() > limits::line_bytes) {
      fail(line_at(checked_), aq::format("it is longer than the limit of {} MB: is this a table?",
                                         limits::line_bytes / limits::megabyte));
    }
  }
}

void Lines::check_start() {
  if (buffer_.starts_with("\xef\xbb\xbf")) buffer_.erase(0, 3);
  for (const auto& [start, format, advice] : other_formats) {
    // A column may be named PAR1.
    if (!buffer_.starts_with(start) ||
        (start == "PAR1" && (buffer_[4] >= ' ' || buffer_[4] == '\t')))
      continue;
    fail(1, aq::format("this is {}, not text: {}", format, advice));
  }
}

void Lines::accept(std::size_t end) {
  const std::size_t shortened =
      unify_line_ends(buffer_.data() + checked_, buffer_.data() + end) - buffer_.data();
  buffer_.erase(shortened, end - shortened);
  const std::size_t valid =
      checked_ + valid_length(std::string_view(buffer_).substr(checked_, shortened - checked_));
  if (valid < shortened) {
    fail(line_at(valid),
         aq::format("byte 0x{:02x} is not UTF-8 text: name the file's encoding with --encoding, "
                    "such as --encoding windows-1252 or --encoding UTF-16",
                    static_cast<unsigned>(buffer_[valid]) & 0xffU));
  }
  checked_ = shortened;
}

std::size_t Lines::line_at(std::size_t offset) const {
  return number_ + 1 + std::count(buffer_.data() + begin_, buffer_.data() + offset, '\n');
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

}  // namespace aq
