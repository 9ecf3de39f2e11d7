#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace aq {

/// A bound on counts, weights and costs that keeps every sum of them finite and exact.
inline constexpr double largest_rule_figure = 1e15;

/// Throws a DataError that gives the line and column of `offset` in `text`.
[[noreturn]] void fail_in_rules(std::string_view source, std::string_view text, std::size_t offset,
                                std::string_view message);

struct Token {
  enum Kind : char { word, quoted, symbol, line_end };

  Kind kind = line_end;
  /// Without its quotes and escapes.
  std::string text;
  std::size_t offset = 0;

  bool is(std::string_view keyword) const { return kind != quoted && text == keyword; }
};

/// The tokens of our rule file, a line at a time.
class RuleScanner {
 public:
  RuleScanner(std::string_view text, std::string_view source) : text_(text), source_(source) {}

  /// Goes to the next line that holds more than a comment; the last must have been used up.
  bool next_line();

  const Token& peek() const { return token_; }
  bool at_line_end() const { return token_.kind == Token::line_end; }
  Token take();

  /// Takes the next token if it is this keyword or symbol.
  bool accept(std::string_view keyword);
  void expect(std::string_view keyword);

  /// `what` completes "expected ...".
  Token name(std::string_view what);
  double number(std::string_view what);
  std::size_t count(std::string_view what);

  [[noreturn]] void fail(const Token& token, std::string_view message) const;
  [[noreturn]] void expected(std::string_view what) const;

 private:
  void scan();
  void scan_quoted();

  std::string_view text_;
  std::string_view source_;
  std::size_t position_ = 0;
  Token token_;
};

}  // namespace aq
