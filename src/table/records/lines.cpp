#include "table/records/lines.hpp"

#include <algorithm>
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
  if (buffer_.starts_with("PK\x03\x04") || buffer_.starts_with("\xd0\xcf\x11\xe0")) {
    fail(1, "this is a workbook or a zip archive, not text: save the sheet as CSV");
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
