#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "aq/table/input.hpp"

namespace aq {

/// The lines of an input: valid UTF-8 without a byte-order mark, each ended by '\n' however the
/// file ends them. A view lasts until the next call of peek() or next().
class Lines {
 public:
  explicit Lines(Input input) : input_(std::move(input)) {}

  const Input& input() const { return input_; }
  /// Of the line that next() gave last, from 1.
  std::size_t number() const { return number_; }

  /// The coming line, which stays to come.
  std::string_view peek() { return line_from(0); }
  /// The coming lines, as far as `count` after the last that `is_preamble`; but no more than
  /// `most`, and fewer if they are very long.
  std::string_view peek(std::size_t count, std::size_t most, bool (*is_preamble)(std::string_view));

  /// With its '\n'. Empty at the end.
  std::string_view next() {
    const std::string_view line = peek();
    begin_ += line.size();
    number_ += static_cast<std::size_t>(!line.empty());
    return line;
  }

  /// Throws a DataError that names the file and line.
  [[noreturn]] void fail(std::size_t line, std::string_view problem) const;

 private:
  std::string_view line_from(std::size_t ahead) {
    if (begin_ + ahead == checked_ && !refill()) return {};
    const std::string_view rest(buffer_.data() + begin_ + ahead, checked_ - begin_ - ahead);
    return rest.substr(0, rest.find('\n') + 1);
  }

  /// Adds at least one whole line, or returns false.
  bool refill();
  void check_start();
  void accept(std::size_t end);
  std::size_t line_at(std::size_t offset) const;

  Input input_;
  /// Lines given out, then from `begin_` checked lines, then from `checked_` raw text.
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t checked_ = 0;
  std::size_t number_ = 0;
  bool has_ended_ = false;
};

/// Removes the first line from `text`, and returns it with its '\n'.
std::string_view take_line(std::string_view& text);

}  // namespace aq
