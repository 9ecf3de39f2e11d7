#include "table/lines.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/limits.hpp"

namespace aq {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t read_size = 1U << 15U;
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

Lines::Lines(Input input) : input_(std::move(input)) {}

std::string_view Lines::peek(std::size_t count) {
  for (;;) {
    const std::string_view text(buffer_.data() + begin_, checked_ - begin_);
    std::string_view rest = text;
    std::size_t found = 0;
    for (; found < count && !rest.empty(); ++found) take_line(rest);
    if (found == count || text.size() > longest_peek || !refill()) {
      return {buffer_.data() + begin_, checked_ - begin_};
    }
  }
}

void Lines::fail(std::size_t line, std::string_view problem) const {
  throw DataError(aq::format("{}: line {}: {}", input_.name(), line, problem));
}

bool Lines::refill() {
  if (has_ended_) return false;
  buffer_.erase(0, begin_);
  checked_ -= std::exchange(begin_, 0);
  for (;;) {
    read_more();
    if (!has_started_) check_start();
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

/// Reads more as the buffer grows, so that a long line costs linear time.
void Lines::read_more() {
  const std::size_t held = buffer_.size();
  std::size_t room = std::clamp(held, read_size, limits::megabyte);
  if (input_.size() > 0 && input_.position() < input_.size()) {
    room = std::min(room, input_.size() - input_.position() + 16);
  } else if (input_.size() > 0 && input_.size() < read_size) {
    room = std::max<std::size_t>(held, 256);  // Only the end of a small file is left to find.
  }
  buffer_.resize(held + room);
  buffer_.resize(held + input_.read(buffer_.data() + held, room));
  has_ended_ = buffer_.size() == held;
}

void Lines::check_start() {
  has_started_ = true;
  if (buffer_.starts_with("\xef\xbb\xbf")) buffer_.erase(0, 3);
  if (buffer_.starts_with("PK\x03\x04") || buffer_.starts_with("\xd0\xcf\x11\xe0")) {
    fail(1, "this is a workbook or a zip archive, not text: save the sheet as CSV");
  }
  if (buffer_.starts_with("\xff\xfe") || buffer_.starts_with("\xfe\xff")) {
    fail(1, "the text is not UTF-8; it starts like UTF-16: use --encoding UTF-16");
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
                    "such as --encoding {}",
                    static_cast<unsigned>(buffer_[valid]) & 0xffU,
                    buffer_[valid] == '\0' ? "UTF-16LE"sv : "windows-1252"sv));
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
