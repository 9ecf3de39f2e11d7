#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/rules/rule_text.hpp"
#include "aq/table/dates.hpp"
#include "rules/files/rule_parser.hpp"
#include "table/text/numbers.hpp"

namespace aq {
namespace {

bool is_comparison(const Token& token) {
  return token.is("<") || token.is("<=") || token.is(">") || token.is(">=");
}

std::optional<double> parse_threshold(const Attribute& attribute, std::string_view text) {
  return attribute.type == Type::date ? parse_date(text) : parse_number(text);
}

class ConditionParser {
 public:
  ConditionParser(RuleScanner& scanner, Declarations& declared)
      : scanner_(scanner), declared_(declared) {}

  Condition read() {
    const Token first = scanner_.name("a condition");
    if (is_comparison(scanner_.peek())) {
      read_interval(first);
      return condition_;
    }
    choose_attribute(first);
    if (scanner_.accept("is")) {
      condition_.test = scanner_.peek().is("known") ? Test::known : Test::missing;
      if (!scanner_.accept("known") && !scanner_.accept("missing")) {
        scanner_.expected("'missing' or 'known'");
      }
    } else if (scanner_.accept("=")) {
      read_equality();
    } else if (scanner_.accept("!=")) {
      condition_.negated = true;
      add_value(scanner_.name("a value"));
    } else {
      condition_.negated = scanner_.accept("not");
      if (!scanner_.accept("in")) scanner_.expected("=, !=, <, <=, >, >=, in, not in or is");
      read_set();
    }
    return condition_;
  }

 private:
  Attribute& attribute() { return declared_.rules.schema.attributes[condition_.attribute]; }

  void choose_attribute(const Token& name) {
    const std::optional<Code> index = declared_.attributes.find(name.text);
    if (!index) {
      scanner_.fail(name, aq::format("{0} is not an attribute: check its spelling, or add a line "
                                     "above such as 'attribute {1}: number' or "
                                     "'attribute {1}: VALUE, VALUE'",
                                     cited(name.text), name_text(name.text)));
    }
    condition_.attribute = *index;
  }

  void read_equality() {
    const Token value = scanner_.name("a value");
    if (!attribute().is_numeric() || !parse_threshold(attribute(), value.text)) {
      return add_value(value);
    }
    const double number = threshold(value);
    condition_.test = Test::interval;
    condition_.interval = {number, number, true, true};
  }

  void read_set() {
    scanner_.expect("{");
    if (scanner_.accept("}")) return;
    do {
      add_value(scanner_.name("a value"));
    } while (scanner_.accept(","));
    scanner_.expect("}");
    std::vector<Code>& values = condition_.values;
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
  }

  void add_value(const Token& value) {
    NameCodes& index = declared_.values[condition_.attribute];
    if (attribute().type == Type::number && parse_number(value.text)) {
      index.intern(value.text, attribute());
    }
    const std::optional<Code> code = index.find(value.text);
    if (code) return condition_.values.push_back(*code);
    if (attribute().is_numeric()) {
      scanner_.fail(value,
                    aq::format("{} cannot be tested against {} in this way: use <, <=, > or >=",
                               cited(attribute().name), cited(value.text)));
    }
    scanner_.fail(value, aq::format("{} is not a value of {}: spell it as the attribute's line "
                                    "does, quotes too, or add it there",
                                    cited(value.text), cited(attribute().name)));
  }

  /// `x <= 2`, or `1 < x <= 2`.
  void read_interval(const Token& first) {
    condition_.test = Test::interval;
    const Token comparison = scanner_.take();
    const Token second = scanner_.name("a threshold");
    const bool two_sided = is_comparison(scanner_.peek());
    const Token& name = two_sided ? second : first;
    choose_attribute(name);
    if (!attribute().is_numeric()) {
      scanner_.fail(name, cited(name.text) + " is not a number or a date: test it with = or in");
    }
    const bool less = comparison.text[0] == '<';
    if (!two_sided) return set_end(less, comparison, second);
    set_end(!less, comparison, first);
    if (scanner_.peek().text[0] != comparison.text[0]) {
      scanner_.expected(less ? "< or <=" : "> or >=");
    }
    const Token other = scanner_.take();
    set_end(less, other, scanner_.name("a threshold"));
    if (condition_.interval.low > condition_.interval.high) {
      scanner_.fail(first, "nothing lies in this interval: swap its ends");
    }
  }

  void set_end(bool is_high, const Token& comparison, const Token& value) {
    Interval& interval = condition_.interval;
    (is_high ? interval.high : interval.low) = threshold(value);
    (is_high ? interval.high_closed : interval.low_closed) = comparison.text.ends_with('=');
  }

  double threshold(const Token& token) {
    const std::optional<double> number = parse_threshold(attribute(), token.text);
    if (!number) {
      const bool is_date = attribute().type == Type::date;
      scanner_.fail(token,
                    aq::format("{} is not {}", cited(token.text),
                               is_date ? "a date such as 2024-01-31" : "a number such as 2.5"));
    }
    return *number;
  }

  RuleScanner& scanner_;
  Declarations& declared_;
  Condition condition_;
};

}  // namespace

Condition read_condition(RuleScanner& scanner, Declarations& declared) {
  return ConditionParser(scanner, declared).read();
}

}  // namespace aq
