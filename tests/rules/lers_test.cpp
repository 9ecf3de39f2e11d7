#include "aq/core/error.hpp"
#include "aq/rules/lers_file.hpp"
#include "aq/rules/rule_file.hpp"
#include "rules/flu_rules.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq::test {
namespace {

constexpr std::string_view uncounted = R"((Headache, not no) -> (Flu, yes)
(Temperature, not normal) & (Weakness, not no) -> (Flu, yes)
(Temperature, not high) & (Headache, not yes) -> (Flu, no)
(Headache, not yes) & (Weakness, not yes) -> (Flu, no)
)";

TEST_CASE_METHOD(Scratch, "a symbol matches only itself") {
  write("t.d", "< a d >\n[ x d ]\n0..1 no\n0..1 no\n1..1 yes\n1..2 no\n");
  CHECK_THAT(run("aq-induce t.d --learner lem2 --format lers | lers-classify t.d").err,
             ContainsSubstring("(0 of 4 rows)"));
}

TEST_CASE_METHOD(Scratch, "LERS rules keep their triples under --recount") {
  write("t.d",
        "< a a a d >\n[ x size k d ]\n1 0..1 u low\n2 0..1 v low\n2 1..1 * high\n"
        "3 1..2 v high\n? 1..1 u high\n2.5 1..2 u low\n");
  const std::string rules =
      "1, 2, 3\n(x,1..2) -> (d,low)\n"
      "1, 2, 2\n(size,0..1) -> (d,low)\n"
      "1, 2, 2\n(size,1..1) -> (d,high)\n"
      "2, 2, 3\n(x,2..3) & (k,not u) -> (d,high)\n"
      "2, 1, 1\n(size,1..2) & (k,u) -> (d,low)\n";
  write("r.rul", rules);
  const std::string bare = " -q | grep -v -e '^!' -e '^$'";
  CHECK(output("aq export r.rul --recount t.d --to lers" + bare) == rules);
  CHECK(output("grep -e '->' r.rul | aq export --recount t.d --to lers" + bare) == rules);

  output("aq-induce iris.csv --learner lem2 --format lers -o iris.rul");
  CHECK(output("aq export iris.rul --recount iris.csv --to lers" + bare) ==
        output("grep -v -e '^!' -e '^$' iris.rul"));
}

TEST_CASE("the chapter's signs are negation, conjunction and an arrow") {
  CHECK(parse_rules("(a,¬no) ∧ (b, ¬ x) → (d,yes)") ==
        parse_rules("(a,not no) & (b,not x) -> (d,yes)"));
  const RuleSet signed_value = parse_rules(
      "decision d: y\nattribute a: \"¬x\"\nIF a = \"¬x\" THEN d = y\nOTHERWISE d = y\n");
  const RuleSet again = parse_rules(lers_file_text(signed_value, Negation::automatic));
  CHECK_FALSE(again.rules[0].conditions[0].negated);
}

TEST_CASE_METHOD(Scratch, "rules without strength vote 0, and the tie-break is named") {
  write("r.rul", uncounted);
  CHECK_THAT(output("lers-classify flu.csv --rules r.rul --explain 3"),
             ContainsSubstring("strength 0 x specificity 2 = 0\n") &&
                 ContainsSubstring("rules without strength break it") &&
                 !ContainsSubstring("e-09"));
}

TEST_CASE_METHOD(Scratch, "a recount teaches LERS rules the table's values and classes") {
  write("r.rul", uncounted);
  CHECK(run("aq export r.rul --recount flu.csv -o counted.txt").err.empty());
  CHECK(run("lers-classify flu.csv --rules counted.txt").err ==
        "error rate 0.0000 (0 of 7 rows)\n");
  CHECK_THAT(output("head -n 2 r.rul | aq export --recount flu.csv"),
             ContainsSubstring("decision Flu: yes (4), no (3)\n"));
}

TEST_CASE_METHOD(Scratch, "rules for another voting go to LERS only when that is asked for") {
  output("aq-induce diabetes.csv --mode compact -o compact.txt");
  const Outcome refused = run("aq export compact.txt --to lers");
  CHECK(refused.status == 2);
  CHECK(refused.out.empty());
  CHECK_THAT(refused.err, ContainsSubstring("--voting lers"));
  CHECK(run("aq export compact.txt --to lers --voting lers | lers-classify diabetes.csv").status ==
        0);
}

TEST_CASE("our LERS file is refused if cut short, but may be edited") {
  std::string text = lers_file_text(parse_rules(flu_rules), Negation::automatic);
  const std::size_t last_rule_end = text.rfind(')');
  for (std::size_t length = 1; length <= last_rule_end; ++length) {
    CHECK_THROWS_AS(parse_rules(text.substr(0, length)), DataError);
  }
  const std::size_t last_rule = text.rfind("\n2, 2, 2");
  CHECK(parse_rules(text.erase(last_rule, last_rule_end + 1 - last_rule)).rules.size() == 3);
}

}  // namespace
}  // namespace aq::test
