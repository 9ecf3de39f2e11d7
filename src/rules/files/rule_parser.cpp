#include "rules/files/rule_parser.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/lers_file.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "aq/table/classes.hpp"
#include "aq/table/input.hpp"
#include "aq/table/text.hpp"
#include "table/conversion/scale.hpp"

namespace aq {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

class RuleParser {
 public:
  RuleParser(std::string_view text, std::string_view source)
      : text_(text), source_(source), scanner_(text, source) {}

  RuleSet read(const Monitor& monitor) {
    check_version();
    while (scanner_.next_line()) {
      if (read_header_line(scanner_, declared_)) continue;
      if (rules().class_sizes.empty()) {
        scanner_.expected("a rule file, with a line 'decision NAME: CLASS, CLASS' above the rules");
      }
      if (!scanner_.accept("OTHERWISE")) {
        read_rule();
        continue;
      }
      read_otherwise();
      number_new_rules();
      if (!is_current_) infer_what_version_1_left_out();
      if (uncounted_ > 0 && rules().voting.scheme != Scheme::first) {
        monitor.warn(
            aq::format("{} has {} without [right of matched], which other rules may outvote: "
                       "count with aq export --recount TABLE",
                       printable(source_), counted(uncounted_, "rule")));
      }
      return std::move(rules());
    }
    throw DataError(
        aq::format("{} ends without its OTHERWISE line: it was cut short, so make or copy it again",
                   printable(source_)));
  }

 private:
  RuleSet& rules() { return declared_.rules; }

  void check_version() {
    if (!text_.starts_with(rule_file_signature)) return;
    const std::string_view rest = text_.substr(rule_file_signature.size());
    const std::string_view version = rest.substr(0, rest.find_first_of(" \t\r\n"));
    is_current_ = version == rule_file_version;
    if (is_current_ || version == "1") return;
    fail_in_rules(
        source_, text_, rule_file_signature.size(),
        aq::format("this is version {} of the rule file, and only up to {} can be read: use a "
                   "newer aq",
                   cited(version), rule_file_version));
  }

  /// Only exact covers had no weights, and a target's had no rules for the rest.
  void infer_what_version_1_left_out() {
    const std::vector<Rule>& all = rules().rules;
    const auto is_counted = [](const Rule& rule) { return !rule.weight; };
    rules().has_version_1_votes = rules().voting.scheme == Scheme::odds;
    rules().exact_cover |= uncounted_ == 0 && std::ranges::all_of(all, is_counted);
    const std::optional<Code> rest = rest_class(rules().schema.decision);
    const auto covers_rest = [&](const Rule& rule) {
      return !rule.weight && rule.decision == rest;
    };
    if (rest && !rules().target && std::ranges::none_of(all, covers_rest))
      rules().target = 1 - *rest;
  }

  void read_rule() {
    Rule rule;
    if (!scanner_.peek().is("IF")) rule.number = read_label();
    scanner_.expect("IF");
    if (!scanner_.accept("TRUE")) {
      do {
        rule.conditions.push_back(read_condition(scanner_, declared_));
      } while (scanner_.accept("AND"));
    }
    if (!scanner_.accept("THEN")) scanner_.expected("AND or THEN");
    rule.decision = read_conclusion();
    read_figures(rule);
    rules().rules.push_back(std::move(rule));
  }

  std::size_t read_label() {
    const std::string& label = scanner_.peek().text;
    const char* const last = label.data() + label.size();
    std::uint32_t number = 0;
    if (!label.starts_with('R') || std::from_chars(label.data() + 1, last, number).ptr != last ||
        number == 0) {
      scanner_.expected("a rule such as 'R1: IF ...', a header line or OTHERWISE");
    }
    if (!numbers_.insert(number).second) {
      scanner_.fail(scanner_.peek(), "there is already a rule " + label + ": renumber this one");
    }
    scanner_.take();
    scanner_.expect(":");
    return number;
  }

  Code read_conclusion() {
    const std::string& decision = rules().schema.decision.name;
    if (scanner_.peek().text != decision) scanner_.expected("the decision, " + cited(decision));
    scanner_.name("the decision");
    scanner_.expect("=");
    return declared_.read_class(scanner_);
  }

  Coverage read_coverage() {
    const Token right = scanner_.peek();
    Coverage coverage;
    coverage.right = scanner_.count("the number of rows that the rule gets right");
    scanner_.expect("of");
    coverage.matched = scanner_.count("the number of rows that the rule matches");
    if (coverage.right > coverage.matched) {
      scanner_.fail(right, "a rule cannot be right on more rows than it matches");
    }
    return coverage;
  }

  void read_figures(Rule& rule) {
    const bool has_counts = scanner_.accept("[");
    if (has_counts) {
      rule.coverage = read_coverage();
      scanner_.expect("]");
    }
    while (!scanner_.at_line_end()) {
      if (scanner_.accept("weight")) {
        rule.weight = scanner_.number("a weight");
      } else if (scanner_.accept("specificity")) {
        rule.specificity = scanner_.count("a whole number");
      } else if (scanner_.accept("first")) {
        const Coverage decided = read_coverage();
        if (rules().voting.scheme == Scheme::first) rule.decided = decided;
      } else {
        scanner_.expected("[right of matched], weight, specificity, first or the end of the line");
      }
    }
    if (!has_counts && !rule.weight) ++uncounted_;
  }

  void read_otherwise() {
    rules().otherwise = read_conclusion();
    // Cut inside its last word, the file could name another class.
    const std::vector<std::string>& classes = rules().schema.decision.values;
    const std::string& named = classes[rules().otherwise];
    const auto begins_so = [&](const std::string& other) { return other.starts_with(named); };
    const bool ends_bare = !text_.ends_with('"') && text_.ends_with(name_text(named));
    if (ends_bare && std::ranges::count_if(classes, begins_so) > 1) {
      scanner_.expected("a line end");
    }
    if (scanner_.next_line()) {
      scanner_.fail(scanner_.peek(), "OTHERWISE must be the last line: move this one above it");
    }
  }

  void number_new_rules() {
    std::size_t last = numbers_.empty() ? 0 : *std::ranges::max_element(numbers_);
    for (Rule& rule : rules().rules) {
      if (rule.number == 0) rule.number = ++last;
    }
  }

  std::string_view text_;
  std::string_view source_;
  RuleScanner scanner_;
  Declarations declared_;
  std::unordered_set<std::uint32_t> numbers_;
  std::size_t uncounted_ = 0;
  bool is_current_ = false;
};

/// The thresholds show how large the numbers without per cent signs were in training.
void infer_scales(RuleSet& rules) {
  std::vector<Attribute>& attributes = rules.schema.attributes;
  std::vector<std::vector<double>> thresholds(attributes.size());
  for (const Rule& rule : rules.rules) {
    for (const Condition& condition : rule.conditions) {
      if (condition.test != Test::interval) continue;
      for (const double end : {condition.interval.low, condition.interval.high}) {
        // In a LERS file, the far end of an open interval is a huge number.
        if (std::abs(end) < largest_rule_figure) thresholds[condition.attribute].push_back(end);
      }
    }
  }
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    if (attributes[i].type != Type::number || attributes[i].scale.percent > 0) continue;
    attributes[i].scale.bare = bare_size(std::move(thresholds[i]));
  }
}

}  // namespace

RuleSet parse_rules(std::string_view text, std::string_view source, const Monitor& monitor) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw DataError(aq::format("{} holds no rules: see whether the command that wrote it failed",
                               printable(source)));
  }
  if (const std::size_t valid = valid_length(text); valid < text.size()) {
    fail_in_rules(source, text, valid, "this is not text in UTF-8: save the rule file as that");
  }
  RuleSet rules = is_lers_rule_file(text) ? parse_lers_rules(text, source, monitor)
                                          : RuleParser(text, source).read(monitor);
  drop_unused_attributes(rules);
  infer_scales(rules);
  rules.schema.lists_all_values = rules.training_rows() > 0;
  return rules;
}

RuleSet read_rules(const std::string& path, const Monitor& monitor) {
  Input input = Input::of_file(path);
  return parse_rules(input.read_all(largest_rule_file), input.name(), monitor);
}

}  // namespace aq
