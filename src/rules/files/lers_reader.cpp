#include <algorithm>
#include <charconv>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/lers_file.hpp"
#include "aq/table/text.hpp"
#include "rules/files/lers_marks.hpp"
#include "rules/files/name_codes.hpp"
#include "rules/files/rule_scanner.hpp"
#include "table/text/characters.hpp"

namespace aq {
namespace {

/// The first place from `position` on that is neither white space nor in a comment.
std::size_t skip_blanks(std::string_view text, std::size_t position) {
  while (position < text.size() && (is_space(text[position]) || text[position] == '!')) {
    position = text[position] == '!' ? text.find_first_of("\r\n", position) : position + 1;
  }
  return std::min(position, text.size());
}

/// `(attribute, value)`.
struct Pair {
  std::string attribute;
  std::string value;
  std::size_t offset = 0;
};

class LersReader {
 public:
  LersReader(std::string_view text, std::string_view source) : text_(text), source_(source) {}

  RuleSet read(const Monitor& monitor) {
    std::size_t uncounted = 0;
    while (skip() < text_.size()) {
      Rule& rule = rules_.rules.emplace_back();
      rule.number = rules_.rules.size();
      if (is_digit(text_[position_])) {
        read_triple(rule);
      } else {
        ++uncounted;
      }
      read_conditions(rule);
      rule.decision = read_conclusion();
      if (rule.specificity == rule.conditions.size()) rule.specificity.reset();
    }
    if (rules_.rules.empty()) throw DataError(printable(source_) + " holds no rules");
    check_whole();
    rules_.exact_cover = uncounted == 0;
    if (uncounted > 0) {
      monitor.warn(
          aq::format("{} has {} without specificity, strength and matches: count with aq "
                     "export --recount TABLE",
                     printable(source_), counted(uncounted, "rule")));
    }
    settle_numbers();
    settle_classes();
    return std::move(rules_);
  }

 private:
  std::size_t skip() { return position_ = skip_blanks(text_, position_); }

  bool accept(char symbol) {
    if (skip() == text_.size() || text_[position_] != symbol) return false;
    ++position_;
    return true;
  }

  bool accept(std::string_view sign) {
    if (!text_.substr(skip()).starts_with(sign)) return false;
    position_ += sign.size();
    return true;
  }

  /// A file of ours counts its rules. One that has fewer was edited if its end is still there.
  void check_whole() const {
    if (!text_.starts_with(lers_count_comment)) return;
    std::size_t stated = 0;
    std::from_chars(text_.data() + lers_count_comment.size(), text_.data() + text_.size(), stated);
    if (rules_.rules.size() >= stated || text_.contains(lers_end_comment)) return;
    throw DataError(aq::format("{} has {} of its {}: it was cut short, so make or copy it again",
                               printable(source_), rules_.rules.size(), counted(stated, "rule")));
  }

  [[noreturn]] void expected(std::string_view what) const {
    const std::string_view rest = text_.substr(position_);
    fail_in_rules(source_, text_, position_,
                  aq::format("expected {} in a LERS rule, found {}", what,
                             rest.empty() ? "the end of the file: was it cut short?"
                                          : cited(rest.substr(0, rest.find_first_of("\r\n")))));
  }

  std::size_t read_count() {
    std::size_t count = 0;
    const char* const first = text_.data() + skip();
    const auto [end, error] = std::from_chars(first, text_.data() + text_.size(), count);
    if (error != std::errc{} || static_cast<double>(count) > largest_rule_figure) {
      expected("'specificity, strength, matched'");
    }
    position_ += end - first;
    accept(',');
    return count;
  }

  void read_triple(Rule& rule) {
    const std::size_t start = position_;
    rule.specificity = read_count();
    rule.coverage.right = read_count();
    rule.coverage.matched = read_count();
    if (rule.coverage.right > rule.coverage.matched) {
      fail_in_rules(source_, text_, start, "a rule's strength cannot exceed the cases it matches");
    }
  }

  /// Up to and over `end`, outside inner brackets, with each run of white space as one space.
  std::string read_name(char end) {
    std::string name;
    const std::size_t start = skip();
    for (int depth = 0; depth > 0 || !accept(end);) {
      if (position_ == text_.size() || (depth == 0 && text_[position_] == ')')) {
        position_ = start;
        expected(aq::format("a name or value and then '{}'", end));
      }
      if (!name.empty() && is_space(text_[position_ - 1])) name += ' ';
      name += text_[position_++];
      depth += name.back() == '(' ? 1 : name.back() == ')' ? -1 : 0;
      skip();
    }
    if (name.empty() || printable(name) != name) {
      position_ = start;
      expected("a name or value without control codes");
    }
    return name;
  }

  Pair read_pair() {
    const std::size_t offset = skip();
    if (!accept('(')) expected("'(attribute, value)'");
    std::string attribute = read_name(',');
    return {std::move(attribute), read_name(')'), offset};
  }

  bool accept_arrow() {
    if (accept("→") || accept("⟶") || accept("⇒")) return true;
    if (!accept('-')) return false;
    while (accept('-')) continue;
    if (!accept('>')) expected("the '>' of an arrow");
    return true;
  }

  void read_conditions(Rule& rule) {
    if (accept_arrow()) return;
    do {
      rule.conditions.push_back(condition(read_pair()));
    } while (accept('&') || accept('^') || accept("∧"));
    if (!accept_arrow()) expected("'&' or '->'");
  }

  Condition condition(Pair pair) {
    std::vector<Attribute>& attributes = rules_.schema.attributes;
    if (attributes_.add(pair.attribute)) {
      attributes.push_back({pair.attribute});
      values_.emplace_back();
    }
    const Code index = attributes_.find(pair.attribute).value_or(0);
    if (pair.value.starts_with(lers_negation_sign) && pair.value != lers_negation_sign) {
      pair.value = "not " + std::string(trimmed(pair.value.substr(lers_negation_sign.size())));
    }
    if (pair.value == "?") return {index, Test::missing};
    if (pair.value == "not ?") return {index, Test::known};
    const bool negated = pair.value.starts_with("not ");
    if (negated) pair.value.erase(0, 4);
    if (pair.value.find("..") != std::string::npos && spelt_interval(pair.value)) {
      attributes[index].type = Type::number;
    }
    return {index, Test::values, negated, {values_[index].intern(pair.value, attributes[index])}};
  }

  Code read_conclusion() {
    const Pair pair = read_pair();
    Attribute& decision = rules_.schema.decision;
    if (decision.values.empty()) decision.name = pair.attribute;
    if (pair.attribute != decision.name) {
      fail_in_rules(source_, text_, pair.offset,
                    aq::format("this rule decides {}, and those above {}: keep one decision a file",
                               cited(pair.attribute), cited(decision.name)));
    }
    return classes_.intern(pair.value, decision);
  }

  /// Only at the end is it known which attributes are numbers.
  void settle_numbers() {
    for (Rule& rule : rules_.rules) {
      for (Condition& condition : rule.conditions) {
        const Attribute& attribute = rules_.schema.attributes[condition.attribute];
        if (!attribute.is_numeric() || condition.negated || condition.values.empty()) continue;
        if (const auto interval = spelt_interval(attribute.values[condition.values[0]])) {
          condition = {condition.attribute, Test::interval, false, {}, *interval};
        }
      }
    }
  }

  void settle_classes() {
    rules_.class_sizes.resize(rules_.schema.decision.values.size());
    std::vector<double> strengths(rules_.class_sizes.size());
    for (const Rule& rule : rules_.rules) {
      strengths[rule.decision] += static_cast<double>(rule.coverage.right);
    }
    rules_.otherwise = std::ranges::max_element(strengths) - strengths.begin();
  }

  std::string_view text_;
  std::string_view source_;
  std::size_t position_ = 0;
  RuleSet rules_;
  NameCodes classes_;
  NameCodes attributes_;
  std::vector<NameCodes> values_;
};

}  // namespace

bool is_lers_rule_file(std::string_view text) {
  const std::size_t first = skip_blanks(text, 0);
  return first == text.size() || is_digit(text[first]) || text[first] == '(';
}

RuleSet parse_lers_rules(std::string_view text, std::string_view source, const Monitor& monitor) {
  return LersReader(text, source).read(monitor);
}

}  // namespace aq
