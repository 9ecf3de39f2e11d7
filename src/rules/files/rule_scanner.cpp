#include "rules/files/rule_scanner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "rules/files/json_string.hpp"
#include "table/text/characters.hpp"
#include "table/text/numbers.hpp"

namespace aq {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }

bool is_symbol(char c) {
  return c == ',' || c == ':' || c == '=' || c == '!' || c == '<' || c == '>' || c == '{' ||
         c == '}' || c == '[' || c == ']' || c == '(' || c == ')';
}

/// A colon between digits belongs to a time of day.
bool continues_word(std::string_view text, std::size_t i) {
  const char c = text[i];
  if (c == ':') return is_digit(text[i - 1]) && i + 1 < text.size() && is_digit(text[i + 1]);
  return !is_blank(c) && !is_line_end(c) && !is_symbol(c) && c != '"' && c != '#';
}

}  // namespace

void fail_in_rules(std::string_view source, std::string_view text, std::size_t offset,
                   std::string_view message) {
  const std::string_view before = text.substr(0, offset);
  const auto starts_character = [](char c) { return (static_cast<unsigned>(c) & 0xc0U) != 0x80U; };
  const auto line =
      1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
  const auto column =
      1 + std::ranges::count_if(before.substr(before.find_last_of("\r\n") + 1), starts_character);
  throw DataError(
      aq::format("{}: line {}, column {}: {}", printable(source), line, column, message));
}

bool RuleScanner::next_line() {
  if (!at_line_end()) expected("the end of the line");
  while (position_ < text_.size()) {
    if (is_line_end(text_[position_])) ++position_;
    scan();
    if (!at_line_end()) return true;
  }
  return false;
}

Token RuleScanner::take() {
  Token taken = std::move(token_);
  scan();
  return taken;
}

bool RuleScanner::accept(std::string_view keyword) {
  if (!token_.is(keyword)) return false;
  scan();
  return true;
}

void RuleScanner::expect(std::string_view keyword) {
  if (!accept(keyword)) expected(cited(keyword));
}

Token RuleScanner::name(std::string_view what) {
  if (token_.kind != Token::word && token_.kind != Token::quoted) expected(what);
  return take();
}

double RuleScanner::number(std::string_view what) {
  const std::optional<double> number = parse_number(token_.text);
  if (!number) expected(what);
  if (std::abs(*number) > largest_rule_figure) {
    fail(token_,
         aq::format("{} is past the limit of {:g}", cited(token_.text), largest_rule_figure));
  }
  scan();
  return *number;
}

std::size_t RuleScanner::count(std::string_view what) {
  if (!std::ranges::all_of(token_.text, is_digit)) expected(what);
  return static_cast<std::size_t>(number(what));
}

void RuleScanner::fail(const Token& token, std::string_view message) const {
  fail_in_rules(source_, text_, token.offset, message);
}

void RuleScanner::expected(std::string_view what) const {
  const std::string found = !at_line_end()             ? cited(token_.text)
                            : position_ < text_.size() ? "the end of the line"
                                                       : "the end of the file: was it cut short?";
  fail(token_, aq::format("expected {}, found {}", what, found));
}

void RuleScanner::scan() {
  while (position_ < text_.size() && is_blank(text_[position_])) ++position_;
  const std::size_t start = token_.offset = position_;
  token_.text.clear();
  if (start == text_.size() || is_line_end(text_[start]) || text_[start] == '#') {
    token_.kind = Token::line_end;
    while (position_ < text_.size() && !is_line_end(text_[position_])) ++position_;
    return;
  }
  if (text_[start] == '"') return scan_quoted();
  const char first = text_[position_++];
  if (is_symbol(first)) {
    token_.kind = Token::symbol;
    const bool compares = first == '!' || first == '<' || first == '>';
    if (compares && text_.substr(position_).starts_with('=')) ++position_;
  } else {
    token_.kind = Token::word;
    while (position_ < text_.size() && continues_word(text_, position_)) ++position_;
  }
  token_.text = text_.substr(start, position_ - start);
}

void RuleScanner::scan_quoted() {
  const std::size_t start = position_++;
  while (position_ < text_.size() && text_[position_] != '"' && !is_line_end(text_[position_])) {
    position_ += text_[position_] == '\\' ? 2 : 1;
  }
  if (position_ >= text_.size() || text_[position_] != '"') {
    fail(token_, "this double quote is never closed");
  }
  const std::string_view literal = text_.substr(start, ++position_ - start);
  std::optional<std::string> value = json_string_value(literal);
  if (!value) {
    fail(token_, cited(literal) + " is not a JSON string: write a backslash as \\\\");
  }
  token_.kind = Token::quoted;
  token_.text = std::move(*value);
}

}  // namespace aq
