#include <algorithm>
#include <cmath>
#include <span>

#include "aq/core/format.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/voting.hpp"
#include "rules/files/rule_parser.hpp"
#include "table/text/dates.hpp"
#include "table/text/numbers.hpp"

namespace aq {
namespace {

/// Reads one of the names of a list of (name, meaning).
template <class Named>
auto read_choice(RuleScanner& scanner, const Named& choices) {
  std::vector<std::string> names;
  for (const auto& [name, meaning] : choices) {
    if (scanner.accept(name)) return meaning;
    names.emplace_back(name);
  }
  scanner.expected("one of " + joined(names, ", "));
}

void read_new_value(RuleScanner& scanner, Attribute& attribute, NameCodes& index) {
  const Token value = scanner.name("a value");
  if (!index.add(value.text)) scanner.fail(value, cited(value.text) + " is listed twice");
  attribute.values.push_back(value.text);
}

void read_decision(RuleScanner& scanner, Declarations& declared) {
  Attribute& decision = declared.rules.schema.decision;
  if (!decision.values.empty()) scanner.fail(scanner.peek(), "there is already a decision line");
  decision.name = scanner.name("the decision's name").text;
  scanner.expect(":");
  do {
    read_new_value(scanner, decision, declared.classes);
    std::size_t& size = declared.rules.class_sizes.emplace_back();
    if (scanner.accept("(")) {
      size = scanner.count("the class's number of rows");
      scanner.expect(")");
    }
  } while (scanner.accept(","));
}

void read_attribute(RuleScanner& scanner, Declarations& declared) {
  const Token name = scanner.name("an attribute's name");
  if (!declared.attributes.add(name.text)) {
    scanner.fail(name, cited(name.text) + " already has an attribute line");
  }
  scanner.expect(":");
  Attribute& attribute = declared.rules.schema.attributes.emplace_back();
  NameCodes& values = declared.values.emplace_back();
  attribute.name = name.text;
  if (scanner.accept("date")) {
    attribute.type = Type::date;
    return;
  }
  if (scanner.accept("number")) {
    attribute.type = Type::number;
  } else if (!scanner.at_line_end()) {
    read_new_value(scanner, attribute, values);
  }
  while (scanner.accept(",")) read_new_value(scanner, attribute, values);
}

/// Reads `NAME up to NUMBER, ...`.
void read_percents(RuleScanner& scanner, Declarations& declared) {
  std::vector<Attribute>& attributes = declared.rules.schema.attributes;
  do {
    const Token name = scanner.name("an attribute's name");
    const std::optional<Code> code = declared.attributes.find(name.text);
    if (!code || attributes[*code].type != Type::number) {
      scanner.fail(name, cited(name.text) + " needs a line 'attribute NAME: number' above this");
    }
    scanner.expect("up");
    scanner.expect("to");
    const Token largest = scanner.peek();
    attributes[*code].scale.percent = scanner.number("the largest percentage in training");
    if (attributes[*code].scale.percent <= 0) scanner.fail(largest, "this must be above 0");
  } while (scanner.accept(","));
}

/// Reads `NAME from YEAR`.
void read_years(RuleScanner& scanner, Declarations& declared) {
  const Token name = scanner.name("an attribute's name");
  const std::optional<Code> code = declared.attributes.find(name.text);
  if (!code || declared.rules.schema.attributes[*code].type != Type::date) {
    scanner.fail(name, cited(name.text) + " needs a line 'attribute NAME: date' above this");
  }
  scanner.expect("from");
  const Token first = scanner.peek();
  const double year = scanner.number("the first year that two digits can stand for");
  if (std::abs(year) > 9999 || year != std::round(year)) scanner.fail(first, "this is not a year");
  declared.rules.schema.attributes[*code].first_year = static_cast<int>(year);
}

Voting read_voting(RuleScanner& scanner) {
  Voting voting{read_choice(scanner, scheme_names)};
  while (voting.scheme == Scheme::lers && !scanner.at_line_end()) {
    const auto setting = read_choice(scanner, lers_switches);
    voting.*setting = !(Voting{}.*setting);
  }
  return voting;
}

/// Reads one of `names`, which are in the order of the enumeration.
template <class Kind>
Kind read_kind(RuleScanner& scanner, std::span<const std::string_view> names) {
  for (std::size_t kind = 0; kind < names.size(); ++kind) {
    if (scanner.accept(names[kind])) return static_cast<Kind>(kind);
  }
  scanner.expected("one of " + joined({names.begin(), names.end()}, ", "));
}

/// The lines that say how cells are read.
bool read_cell_line(RuleScanner& scanner, Schema& schema) {
  if (scanner.accept("missing")) {
    schema.missing = read_kind<Missing>(scanner, missing_names);
  } else if (scanner.accept("missing-marks")) {
    do {
      schema.missing_marks.push_back(scanner.name("a mark of missing cells").text);
    } while (scanner.accept(","));
  } else if (scanner.accept("case")) {
    schema.notation.letter_case = read_kind<LetterCase>(scanner, letter_case_names);
  } else if (scanner.accept("decimal")) {
    schema.notation.decimal =
        read_choice(scanner, std::array{std::pair("point", '.'), std::pair("comma", ',')});
  } else if (scanner.accept("date-format")) {
    if (!is_date_format(scanner.peek().text)) scanner.expected("dmy, mdy, ymd or a pattern");
    schema.notation.date_format = scanner.take().text;
  } else {
    return false;
  }
  return true;
}

/// Reads `CLASS = NUMBER, ...` into `figures`; other classes have the `usual` one.
void read_class_figures(RuleScanner& scanner, const Declarations& declared,
                        std::vector<double>& figures, double usual) {
  figures.resize(declared.rules.class_sizes.size(), usual);
  do {
    const Code decision = declared.read_class(scanner);
    scanner.expect("=");
    figures[decision] = scanner.number("a number");
  } while (scanner.accept(","));
}

double read_share(RuleScanner& scanner, std::string_view what) {
  const Token token = scanner.peek();
  const double share = scanner.number(what);
  if (share < 0 || share > 1) scanner.fail(token, "this must be from 0 to 1");
  return share;
}

/// Reads `NAME [LOW to HIGH] [missing SHARE]`.
void read_usual(RuleScanner& scanner, Declarations& declared) {
  const Token name = scanner.name("an attribute's name");
  Usual& usual = declared.rules.usual.emplace_back(name.text);
  const auto end = [&] {
    const std::optional<double> number = parse_number(scanner.peek().text);
    if (!number) scanner.expected("a range such as '18 to 77', or 'missing'");
    scanner.take();
    return *number;
  };
  if (!scanner.at_line_end() && !scanner.peek().is("missing")) {
    const double low = end();
    scanner.expect("to");
    usual.range = {low, end()};
    if (low > usual.range->second) scanner.fail(name, "nothing lies in this range: swap its ends");
  }
  if (scanner.accept("missing")) usual.missing = read_share(scanner, "the share of missing cells");
}

/// Figures that name no kind of match hold for both.
void read_calibration(RuleScanner& scanner, Declarations& declared) {
  Calibration& calibration = declared.rules.calibration;
  if (scanner.accept("default")) {
    const Token first = scanner.peek();
    read_class_figures(scanner, declared, calibration.unmatched, 0);
    const auto [least, most] = std::ranges::minmax(calibration.unmatched);
    if (least < 0 || most == 0) scanner.fail(first, "these must be probabilities, and not all 0");
    return;
  }
  const bool is_complete = scanner.accept("complete");
  const bool is_partial = !is_complete && scanner.accept("partial");
  while (!scanner.at_line_end()) {
    const auto field = read_choice(scanner, correction_fields);
    const double figure = scanner.number("a number");
    if (!is_partial) calibration.complete.*field = figure;
    if (!is_complete) calibration.partial.*field = figure;
  }
}

/// The lines that say which class matters, and how likely it must be.
bool read_risk_line(RuleScanner& scanner, Declarations& declared) {
  RuleSet& rules = declared.rules;
  const Token keyword = scanner.peek();
  if (scanner.accept("target")) {
    rules.target = declared.read_class(scanner);
    if (rules.class_sizes.size() != 2) {
      scanner.fail(keyword, "a target needs two classes: itself, and one for all the rest");
    }
  } else if (scanner.accept("positive")) {
    rules.positive = declared.read_class(scanner);
  } else if (scanner.accept("threshold")) {
    rules.threshold = read_share(scanner, "a probability");
    if (!positive_class(rules)) {
      scanner.fail(keyword, "a threshold needs a line 'positive CLASS' above it");
    }
  } else if (scanner.accept("point-worth")) {
    rules.point_worth = scanner.number("the log-odds of one point");
    if (rules.voting.scheme != Scheme::odds) {
      scanner.fail(keyword, "points need the line 'voting odds' above them");
    }
  } else {
    return false;
  }
  return true;
}

}  // namespace

Code Declarations::read_class(RuleScanner& scanner) const {
  const Token name = scanner.name("a class");
  const std::optional<Code> code = classes.find(name.text);
  if (!code) {
    scanner.fail(name, cited(name.text) +
                           " is not a class: spell it as the decision line does, or add it there");
  }
  return *code;
}

bool read_header_line(RuleScanner& scanner, Declarations& declared) {
  RuleSet& rules = declared.rules;
  if (scanner.accept("decision")) {
    read_decision(scanner, declared);
  } else if (scanner.accept("attribute")) {
    read_attribute(scanner, declared);
  } else if (scanner.accept("percent")) {
    read_percents(scanner, declared);
  } else if (scanner.accept("years")) {
    read_years(scanner, declared);
  } else if (scanner.accept("voting")) {
    rules.voting = read_voting(scanner);
  } else if (scanner.accept("cost")) {
    const Token first = scanner.peek();
    read_class_figures(scanner, declared, rules.costs, 1);
    if (std::ranges::min(rules.costs) < 1 / largest_rule_figure)
      scanner.fail(first, "a cost must be above 0");
  } else if (scanner.accept("base")) {
    read_class_figures(scanner, declared, rules.bases, 0);
  } else if (scanner.accept("calibration")) {
    read_calibration(scanner, declared);
  } else if (scanner.accept("usual")) {
    read_usual(scanner, declared);
  } else if (scanner.accept("cover")) {
    scanner.expect("exact");
    rules.exact_cover = true;
  } else {
    return read_risk_line(scanner, declared) || read_cell_line(scanner, rules.schema);
  }
  return true;
}

}  // namespace aq
