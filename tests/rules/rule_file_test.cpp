#include "aq/rules/rule_file.hpp"

#include <rapidcheck.h>
#include <utf8proc.h>

#include <array>
#include <cmath>
#include <map>
#include <set>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/lers_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "rules/flu_rules.hpp"
#include "support/catch.hpp"
#include "support/random_rules.hpp"
#include "support/tables.hpp"

namespace aq::test {
namespace {

std::string with_rule(const std::string& rule) {
  return flu_header + "attribute age: number\nattribute seen: date\n" + rule +
         "\nOTHERWISE Flu = no\n";
}

std::string reprinted(const std::string& conditions) {
  const RuleSet rules = parse_rules(with_rule("R1: IF " + conditions + " THEN Flu = yes [1 of 1]"));
  return conditions_text(rules.schema, rules.rules[0].conditions);
}

std::string utf8(const std::vector<std::uint16_t>& points) {
  std::string text;
  for (const std::uint16_t point : points) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto length = utf8proc_encode_char(
        utf8proc_codepoint_valid(point) ? point : point + 0x10000, bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
  }
  return text;
}

bool survives(RuleSet rules) {
  drop_unused_attributes(rules);
  const std::string text = rule_file_text(rules);
  const std::string one_line = replaced(text, {{'\n', " "}});
  return parse_rules(text) == rules && printable(one_line) == one_line;
}

TEST_CASE("a rule's share of its class is never rounded up to 1%") {
  RuleSet rules = parse_rules(flu_rules);
  rules.class_sizes[0] = 3000;
  CHECK_THAT(rule_file_text(rules), ContainsSubstring("[3 of 3]  # covers under 1%\n"));
}

TEST_CASE(
    "the Flu rules are written as they were read, with no precision that is true by construction") {
  const RuleSet rules = parse_rules(flu_rules);
  const std::string text = rule_file_text(rules, {.held_out = {{1, 2}, {}, {}, {}}});
  CHECK(text.starts_with("# aq-rules 2\ndecision Flu: yes (4), no (3)\n"));
  CHECK_THAT(text, ContainsSubstring("\nR1: IF Headache = yes THEN Flu = yes  [3 of 3]"
                                     "  # covers 75%, held out 1 of 2 (50%)\n"));
  CHECK(text.ends_with("\nOTHERWISE Flu = yes\n"));
  const Table flu = sample_table("flu");
  RuleSet counted_again = rules;
  recount(counted_again, flu, flu.all_rows());
  CHECK(counted_again == rules);
}

TEST_CASE("all that changes a prediction survives the file") {
  Random random(1);
  for (const Voting& voting : every_voting()) {
    RuleSet rules = random_rules(random, {.least_conditions = 0, .weighted = random.below(2) == 0});
    rules.voting = voting;
    rules.costs = {1, 0.1, 10};
    rules.bases = {-0.85, 0, 2};
    rules.calibration.complete.slope = 1.0 / 3;
    rules.calibration.partial = {0.5, -1, 2};
    rules.calibration.unmatched = {0.25, 0, 0.75};
    rules.positive = 2;
    rules.threshold = 0.125;
    rules.exact_cover = random.below(2) == 0;
    if (voting.scheme == Scheme::odds) rules.point_worth = 0.35;
    if (voting.scheme == Scheme::first) rules.rules[1].decided = {1, 2};
    rules.schema.attributes[2].first_year = 1915;
    rules.rules[0].specificity = 7;
    rules.schema.missing = static_cast<Missing>(random.below(missing_kinds));
    rules.schema.missing_marks = {"-999", "n/a"};
    rules.schema.notation = {static_cast<LetterCase>(random.below(3)), ".,"[random.below(2)],
                             random.below(2) == 0 ? "mdy" : "%d \"%b\" %Y"};
    rename(rules.schema, awkward_names(), random);
    rules.usual = {{rules.schema.attributes[0].name, {}, 0},
                   {rules.schema.attributes[1].name, {{-1e300, 2.5}}, 0.125}};
    CAPTURE(rule_file_text(rules));
    CHECK(survives(rules));
  }
}

TEST_CASE("no file is written that would be refused") {
  RuleSet rules = parse_rules(flu_rules);
  rules.costs = {1e20, 1};
  CHECK_THROWS_WITH(rule_file_text(rules), ContainsSubstring("would not be read back"));
}

TEST_CASE("any names, values and thresholds survive the file") {
  CHECK(rc::check([](const std::set<std::vector<std::uint16_t>>& texts, std::uint64_t bits) {
    std::set<std::string> names = {"a", "b", "c", "d", "e", "f", "g"};
    for (const auto& text : texts) names.insert(utf8(text));
    Random random(bits);
    RuleSet rules = random_rules(random);
    rename(rules.schema, {names.begin(), names.end()}, random);
    const double threshold = std::bit_cast<double>(random.next());
    RC_PRE(std::isfinite(threshold));
    rules.rules[0].conditions = {{1, Test::interval, false, {}, {.high = threshold}}};
    RC_ASSERT(survives(rules));
  }));
}

TEST_CASE("a name is bare only if it is plain and not a keyword") {
  for (const char* name : {"a", "_x.y-z", "3-5", "größe", "年齢", "if", "Number"})
    CHECK(name_text(name) == name);
  for (const char* name : {"", "-1", ".5", "a b", "<5", "IF", "TRUE", "missing", "date", "m²"}) {
    CHECK(name_text(name) == aq::format("\"{}\"", name));
  }
  CHECK(name_text("a\"\\\x1b") == R"("a\"\\\u001b")");
}

TEST_CASE("conditions can be written by hand") {
  for (const char* same :
       {"age <= -2.5", "age < 1e-07", "age >= 3", "1 < age <= 2.5", "1 <= age < 2", "age = 4",
        "age not in {4, 5}", "seen > 2024-01-31", "seen <= 2024-01-31T09:30:00",
        "Temperature not in {very_high, normal}", "age is missing AND Headache is known",
        "age > 1 AND age <= 2", "TRUE"}) {
    CHECK(reprinted(same) == same);
  }
  CHECK(reprinted("5>=age>1") == "1 < age <= 5");
  CHECK(reprinted("\"Temperature\" in {normal,high,normal}") == "Temperature in {high, normal}");
}

TEST_CASE("edited files keep their rule numbers and need only the attributes still in use") {
  std::string warning;
  const RuleSet rules = parse_rules(
      "\xef\xbb\xbf" +
          replaced(
              with_rule("IF age > 3 THEN Flu = no # mine\nR7: IF age < 1 THEN Flu = no [1 of 2]"),
              {{'\n', "\r\n"}}),
      "mine.txt", {.on_warning = [&](std::string_view text) { warning = text; }});
  CHECK(rules.label(0) == "R8");
  CHECK(rules.label(1) == "R7");
  CHECK(rules.schema.attributes.size() == 1);
  CHECK_THAT(warning, ContainsSubstring("--recount"));
}

TEST_CASE("a mistake in a rule is named with its place") {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"R1: IF Cough = yes THEN Flu = yes", "column 8: 'Cough' is not an attribute"},
      {"R1: IF Headache = yse THEN Flu = yes", "column 19: 'yse' is not a value of 'Headache'"},
      {"R1: IF Headache = yes THEN Flu = maybe", "'maybe' is not a class"},
      {"R1: IF Headache = yes THEN Cold = yes", "expected the decision, 'Flu', found 'Cold'"},
      {"R1: IF Headache > 2 THEN Flu = yes", "'Headache' is not a number"},
      {"R1: IF age > old THEN Flu = yes", "'old' is not a number"},
      {"R1: IF age > nan THEN Flu = yes", "'nan' is not a number"},
      {"R1: IF age > 2,5 THEN Flu = yes", "expected AND or THEN, found ','"},
      {"R1: IF seen > 2024-02-30 THEN Flu = yes", "is not a date"},
      {"R1: IF 5 < age <= 1 THEN Flu = yes", "swap its ends"},
      {"R1: IF 1 < age > 0 THEN Flu = yes", "expected < or <="},
      {"R1: IF age > 1 OR age < 0 THEN Flu = yes", "expected AND or THEN, found 'OR'"},
      {"R1: IF Headache = \"yes THEN Flu = yes", "never closed"},
      {"R1: IF Headache = \"\\q\" THEN Flu = yes", "not a JSON string"},
      {"R1: IF age > 1 THEN Flu = yes [3 of 2]", "more rows than it matches"},
      {"R1: IF age > 1 THEN Flu = yes [1 of 99999999999999999999]", "past the limit"},
      {"voting loudest", "one of lers, precision, aq, first"},
      {"cost yes = 0", "above 0"},
      {"attribute age: date", "already has"},
      {"attribute k: a, a", "listed twice"},
      {"attribute k: \xff", "column 14: this is not text in UTF-8"},
      {"hello", "expected a rule"}};
  for (const auto& [line, message] : mistakes) {
    CAPTURE(line);
    CHECK_THROWS_WITH(parse_rules(with_rule(line), "r.txt"),
                      ContainsSubstring("r.txt: line 9, ") && ContainsSubstring(message));
  }
  CHECK_THROWS_WITH(parse_rules(flu_rules + flu_rules), ContainsSubstring("must be the last line"));
  CHECK_THROWS_WITH(parse_rules(with_rule("R1: IF TRUE THEN Flu = no\nR1: IF TRUE THEN Flu = no")),
                    ContainsSubstring("already a rule R1"));
  CHECK_THROWS_WITH(parse_rules("# aq-rules 3\n"), ContainsSubstring("version '3'"));
  CHECK_THROWS_WITH(parse_rules("a,b\n1,2\n"), ContainsSubstring("expected a rule file"));
}

TEST_CASE("a file that was cut short is refused") {
  for (std::size_t length = 0; length + 1 < flu_rules.size(); ++length) {
    CHECK_THROWS_AS(parse_rules(flu_rules.substr(0, length)), DataError);
  }
  CHECK_THROWS_AS(parse_rules("decision y: 1, 10\nOTHERWISE y = 1"), DataError);
  CHECK(parse_rules("decision y: 1, 10\nOTHERWISE y = 10").otherwise == 1);
}

TEST_CASE("LERS rule files are read in all their spellings") {
  const RuleSet rules = parse_rules(R"(! a comment
2, 45, 46
( width , 1..1.7 )&(colour,
   not red)! glued
     ---> (class, big one)
3,2,3 (width,-2..1) ^ (width,0..5) ^ (size(cm),a,b)->(class,small)
1, 2, 2
(width,7) & (colour,blue) -> (class,small))");
  REQUIRE(rules.rules.size() == 3);
  CHECK(rule_text(rules.schema, rules.rules[0]) ==
        "IF 1 <= width <= 1.7 AND colour != red THEN class = \"big one\"");
  CHECK(conditions_text(rules.schema, rules.rules[1].conditions) ==
        "-2 <= width <= 1 AND 0 <= width <= 5 AND \"size(cm)\" = \"a,b\"");
  CHECK(rules.rules[0].coverage == Coverage{45, 46});
  CHECK(rules.rules[2].specificity == 1);
  CHECK(survives(rules));

  for (const char* broken :
       {"1, 2\n(a,b) -> (d,x)", "1,1,1 (a,b) (d,x)", "1,1,1 (a,b) -> (d,x", "(a) -> (d,x)",
        "(a,b) -> (d,x) (a,c) -> (e,x)", "1,3,2 (a,b) -> (d,x)", "(a,\xff) -> (d,x)"}) {
    CAPTURE(broken);
    CHECK_THROWS_WITH(parse_rules(broken), ContainsSubstring(": line "));
  }
}

TEST_CASE("rules written for LERS match the same known cases with the same votes") {
  Random random(2);
  for (std::size_t round = 0; round < 30; ++round) {
    RuleSet rules = random_rules(random, {.rules = 8});
    for (Attribute& attribute : rules.schema.attributes) {
      if (attribute.type == Type::date) attribute.type = Type::number;
    }
    Cases cases = random_cases(random, rules.schema, 200);
    for (std::size_t row = 0; row < cases.size(); ++row) {
      for (const std::size_t nominal : {0, 3})
        cases.at(nominal, row) = Cell::of_value(random.below(4));
    }
    const auto supports = [&](const RuleSet& set) {
      std::vector<std::map<std::string, Vote>> by_row(cases.size());
      Voter(set, rules.schema)
          .tally(cases, 0, cases.size(), [&](std::size_t row, const Tally& tally) {
            for (Code code = 0; tally.match == Match::complete && code < tally.supports.size();
                 ++code) {
              if (tally.supports[code] > 0)
                by_row[row][set.schema.decision.values[code]] = tally.supports[code];
            }
          });
      return by_row;
    };
    const Negation negation = negation_names[round % 3].second;
    const std::string text = lers_file_text(rules, negation);
    CAPTURE(text);
    CHECK((supports(parse_rules(text)) == supports(rules)));
    if (negation == Negation::never) CHECK(text.find(",not ") == std::string::npos);
  }
}

TEST_CASE("the LERS export says what it cannot state") {
  const auto differences = [](const std::string& rules, Negation negation = Negation::automatic) {
    std::string said;
    lers_file_text(parse_rules(rules), negation,
                   {.on_warning = [&](std::string_view text) { said += text; }});
    return said;
  };
  const std::string rule = "\nIF Headache = yes THEN Flu = yes";
  CHECK(differences(flu_rules).empty());
  CHECK_THAT(
      lers_file_text(parse_rules(flu_rules), Negation::automatic),
      ContainsSubstring("2, 2, 2\n(Temperature,not normal) & (Weakness,yes) -> (Flu,yes)\n"));
  CHECK_THAT(differences(flu_rules, Negation::never),
             ContainsSubstring("split") && ContainsSubstring("not seen"));
  CHECK_THAT(differences(with_rule("IF age is missing THEN Flu = no" + rule)),
             ContainsSubstring("(attribute,?)") && ContainsSubstring("--missing lost"));
  CHECK_THAT(differences(with_rule("voting lers no-support\ncost no = 2" + rule)),
             ContainsSubstring("'voting lers no-support' are lost") && ContainsSubstring("costs"));
  CHECK_THAT(differences(with_rule("attribute k: \"hi!\"\nIF k = \"hi!\" THEN Flu = no")),
             ContainsSubstring("'hi!' is written 'hi_'"));

  Random random(3);
  for (std::size_t round = 0; round < 20; ++round) {
    RuleSet rules = random_rules(random);
    rename(rules.schema, awkward_names(), random);
    CHECK_NOTHROW(parse_rules(lers_file_text(rules, Negation::automatic)));
  }
}

}  // namespace
}  // namespace aq::test
