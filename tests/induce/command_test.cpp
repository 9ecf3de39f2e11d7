#include <filesystem>
#include <sstream>

#include "aq/core/format.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

using namespace aq;
using namespace aq::test;

namespace {

using Lines = std::vector<std::string>;

/// The chapter's table with all three kinds of missing value.
constexpr std::string_view incomplete_flu = R"(< a a a d >
[ Temperature Headache Nausea Flu ]
high - no yes
very_high yes yes yes
? no no no
high yes yes yes
high ? yes no
normal yes no no
normal no yes no
- yes * yes
)";

Lines rule_lines(const std::string& file) {
  const RuleSet rules = parse_rules(file);
  Lines lines;
  for (const Rule& rule : rules.rules) {
    lines.push_back(aq::format("{} [{} of {}]", rule_text(rules.schema, rule), rule.coverage.right,
                               rule.coverage.matched));
  }
  return lines;
}

void check_in_order(const std::string& text, const Lines& expected) {
  std::size_t from = 0;
  for (const std::string& line : expected) {
    INFO(line << " in\n" << text);
    from = text.find(line + "\n", from);
    REQUIRE(from != std::string::npos);
  }
}

}  // namespace

TEST_CASE("the Flu table gives the chapter's rules") {
  const Scratch scratch;
  CHECK(rule_lines(scratch.output("aq-induce flu.csv")) ==
        Lines{"IF Headache = yes THEN Flu = yes [3 of 3]",
              "IF Temperature != normal AND Weakness = yes THEN Flu = yes [2 of 2]",
              "IF Temperature != high AND Headache = no THEN Flu = no [2 of 2]",
              "IF Headache = no AND Weakness = no THEN Flu = no [2 of 2]"});
  CHECK(rule_lines(scratch.output("aq-induce flu.csv --negation always")).at(0) ==
        "IF Headache != no THEN Flu = yes [3 of 3]");
  CHECK(rule_lines(scratch.output("aq-induce flu.csv --negation never")).at(1) ==
        "IF Temperature in {very_high, high} AND Weakness = yes THEN Flu = yes [2 of 2]");
  CHECK(rule_lines(scratch.output("aq-induce flu.csv --learner lem2")) ==
        Lines{"IF Headache = yes THEN Flu = yes [3 of 3]",
              "IF Temperature = high AND Weakness = yes THEN Flu = yes [1 of 1]",
              "IF Temperature = normal AND Headache = no THEN Flu = no [2 of 2]",
              "IF Headache = no AND Weakness = no THEN Flu = no [2 of 2]"});
}

TEST_CASE("the trace shows the chapter's stars, and changes no rule") {
  const Scratch scratch;
  const Outcome traced = scratch.run("aq-induce flu.csv --trace");
  CHECK(traced.out == scratch.output("aq-induce flu.csv"));
  const std::string both = "Temperature != normal AND Weakness != no";
  check_in_order(traced.err,
                 {"Seed 1", "G(1 | 3) = Temperature != normal; Headache != no; Weakness != no",
                  "G(1 | 6) = Temperature != high; Headache != no; Weakness != no",
                  "G(1 | 3) x G(1 | 6) = Temperature = very_high; "
                  "Temperature != normal AND Headache != no; " +
                      both +
                      "; Temperature != high AND Headache != no; Headache != no; "
                      "Headache != no AND Weakness != no; Temperature != high AND Weakness != no; "
                      "Headache != no AND Weakness != no; Weakness != no",
                  "G(1 | 3,6) = Temperature = very_high; Headache != no; Weakness != no",
                  "G(1 | 7) = Temperature != normal; Headache != no",
                  "G(1 | 3,6,7) = Temperature = very_high; Headache != no; " + both,
                  "Chosen: Headache != no, covering {1, 2, 4}", "Seed 5",
                  "G(5 | 3) = Temperature != normal; Weakness != no", "G(5 | 3,6) = Weakness != no",
                  "G(5 | 3,6,7) = " + both, "Chosen: " + both + ", covering {1, 5}"});
}

TEST_CASE("a star is trimmed only when it is too large, and the trace tells what went") {
  const Scratch scratch;
  scratch.write("nine.csv", "a,b,c,e,d\nq,r,q,q,Y\nq,q,r,p,X\nq,p,p,r,Y\nr,r,r,p,Y\np,r,p,r,Y\n");
  const auto trace = [&scratch](std::string_view arguments) {
    return scratch.run(aq::format("aq-induce --trace {}", arguments)).err;
  };
  CHECK(trace("nine.csv --maxstar 9") == trace("nine.csv --maxstar 0"));
  CHECK(trace("flu.csv --maxstar 5") == trace("flu.csv --maxstar 0"));
  check_in_order(trace("flu.csv --maxstar 3"),
                 {"G(1 | 3,6,7) = Temperature = very_high; Headache != no; "
                  "Temperature != normal AND Weakness != no\n"
                  "  Chosen: Headache != no, covering {1, 2, 4}"});
  check_in_order(trace("flu.csv --maxstar 2"),
                 {"G(1 | 3) = Temperature != normal; Headache != no; Weakness != no",
                  "Trimming drops Weakness != no",
                  "G(1 | 3), trimmed = Temperature != normal; Headache != no"});
}

TEST_CASE("the star is the textbook's with --maxstar or on a tiny table, and else the beam") {
  const Scratch scratch;
  const auto rules = [&scratch](std::string_view arguments) {
    return rule_lines(scratch.output(aq::format("aq-induce {}", arguments)));
  };
  CHECK(rules("vote.csv --maxstar 1") == rules("vote.csv --maxstar 1 --star textbook --seed 7"));
  CHECK(rules("vote.csv --maxstar 1") != rules("vote.csv --maxstar 1 --star beam"));
  CHECK(rules("vote.csv") == rules("vote.csv --maxstar 1 --star beam"));
  scratch.output("head -51 vote.csv > tiny.csv");
  CHECK(rules("tiny.csv") == rules("tiny.csv --maxstar 10"));
  CHECK(scratch.run("aq-induce flu.csv --star beam --learner lem2").status == 2);
}

TEST_CASE(
    "an attribute-concept cell on a number stands for its concept's values, not their range") {
  const Scratch scratch;
  scratch.write("t.d", "[ a d ]\n- Y\n1 Y\n2 X\n3 Y\n3 X\n");
  const std::string method = GENERATE("--learner lem2", "--star textbook", "--star beam");
  const Outcome outcome = scratch.run("aq-induce t.d --conflicts certain --trace " + method);
  check_in_order(outcome.err, {"K(3) = {3}", "Concept d = X: {3, 5}", "Lower approximation: {3}"});
  const RuleSet rules = parse_rules(outcome.out);
  REQUIRE(rules.rules.size() == 2);
  const Interval interval = rules.rules[1].conditions.at(0).interval;
  CHECK((interval.contains(2) && !interval.contains(1) && !interval.contains(3)));
}

TEST_CASE("LEM2 gives a rule a condition even where its concept may hold every case") {
  const Scratch scratch;
  scratch.write("t.csv",
                "a0,a1,a2,d\np,p,p,X\np,p,q,X\nq,p,q,Y\nq,p,q,X\np,q,q,Y\np,q,q,X\nq,p,q,X\n");
  const Lines rules =
      rule_lines(scratch.output("aq-induce t.csv --learner lem2 --conflicts possible"));
  CHECK(rules.at(0) == "IF a2 = q THEN d = X [4 of 6]");
  CHECK(rules.at(1) == "IF a2 = p THEN d = X [1 of 1]");
}

TEST_CASE("LERS files with each kind of missing value give rules that fit them") {
  const Scratch scratch;
  const char mark = GENERATE('?', '*', '-');
  const std::string method = GENERATE("--learner lem2", "--star textbook", "--star beam");
  std::string file = R"(< a a a d >
[ size ink weight quality ]  ! numbers, symbols and intervals
1.5 blue 1..2 good
2.5 # 1..2 good
# red 2..3 good
7.5 red # poor
8.5 black 3..4 poor
9.5 black 2..3 poor
)";
  std::ranges::replace(file, '#', mark);
  scratch.write("t.d", file);
  const Outcome outcome = scratch.run("aq-induce t.d --conflicts possible " + method);
  REQUIRE(outcome.status == 0);
  const RuleSet rules = parse_rules(outcome.out);
  std::size_t right = 0;
  for (const Rule& rule : rules.rules) right += rule.coverage.right;
  CHECK(right >= 6);
  scratch.write("rules.txt", outcome.out);
  CHECK(scratch.output("lers-classify t.d --rules rules.txt | grep -c ',complete,'") == "6\n");
  CHECK(scratch.output("lers-classify t.d --rules rules.txt | cut -d, -f2 | sed -n '2p;6,7p'") ==
        "good\npoor\npoor\n");
}

TEST_CASE("the trace shows each of LEM2's choices") {
  check_in_order(
      Scratch().run("aq-induce flu.csv --learner lem2 --trace").err,
      {"Concept Flu = yes: {1, 2, 4, 5}", "Lower approximation: {1, 2, 4, 5}",
       "Add Headache = yes, a block of 3: goal {1, 2, 4}", "Goal {5}",
       "Add Temperature = high, a block of 3: goal {5}",
       "Add Headache = no, a block of 4: goal {5}", "Add Weakness = yes, a block of 4: goal {5}",
       "Drop Headache = no", "Chosen: Temperature = high AND Weakness = yes, covering {5}"});
}

TEST_CASE("characteristic sets and approximations are those of the worked example") {
  const Scratch scratch;
  scratch.write("flu.d", incomplete_flu);
  for (const char* learner : {"aq", "lem2"}) {
    check_in_order(scratch.run(aq::format("aq-induce flu.d --learner {} --trace", learner)).err,
                   {"K(1) = {1, 8}", "K(2) = {2, 8}", "K(3) = {3}", "K(4) = {4, 8}",
                    "K(5) = {4, 5, 8}", "K(6) = {6}", "K(7) = {7}", "K(8) = {1, 2, 4, 8}",
                    "Lower approximation: {1, 2, 4, 8}", "Upper approximation: {1, 2, 4, 8}",
                    "Lower approximation: {3, 6, 7}", "Upper approximation: {3, 4, 5, 6, 7, 8}"});
  }
}

TEST_CASE("conflicting cases are counted and follow the policy") {
  const Scratch scratch;
  scratch.write("t.csv", "a,c\nu,yes\nv,yes\nv,no\nv,no\nw,no\n");
  const auto rules = [&scratch](std::string_view policy) {
    return rule_lines(scratch.output(aq::format("aq-induce t.csv --conflicts {}", policy)));
  };
  CHECK_THAT(scratch.run("aq-induce t.csv").err, ContainsSubstring("3 cases"));
  CHECK(rules("majority") ==
        Lines{"IF a = u THEN c = yes [1 of 1]", "IF a != u THEN c = no [3 of 4]"});
  CHECK(rules("certain") ==
        Lines{"IF a = u THEN c = yes [1 of 1]", "IF a = w THEN c = no [1 of 1]"});
  CHECK(rules("possible") ==
        Lines{"IF a != w THEN c = yes [2 of 4]", "IF a != u THEN c = no [3 of 4]"});
  CHECK(rules("1") == rules("certain"));
  CHECK(rules("0.67") == rules("certain"));
  CHECK(rules("0.66") == rules("majority"));
  CHECK(rules("0.33") == rules("possible"));
  CHECK(rules("0.66 --learner lem2") == rules("majority --learner lem2"));
  for (const char* policy : {"0", "1.5", "70%", "likely"})
    CHECK(scratch.run(aq::format("aq-induce t.csv --conflicts {}", policy)).status == 2);
}

TEST_CASE("an unlimited star that outgrows memory stops with advice") {
  const Scratch scratch;
  scratch.write("wide.csv", random_csv(1, {.rows = 200, .nominal = 0, .numeric = 60}));
  const Outcome outcome = scratch.run("aq-induce wide.csv --maxstar 0 --threads 1");
  CHECK(outcome.status == 1);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, ContainsSubstring("--maxstar"));
}

TEST_CASE("both learners take the options that shape an exact cover") {
  const Scratch scratch;
  const std::string learner = GENERATE("aq", "lem2");
  const auto output = [&](std::string_view arguments) {
    return scratch.output(aq::format("aq-induce --learner {} {}", learner, arguments));
  };
  const RuleSet whole = parse_rules(output("vote.csv"));

  const RuleSet truncated = parse_rules(output("vote.csv --truncate 3"));
  CHECK(truncated.rules.size() < whole.rules.size());
  const Lines all = rule_lines(output("vote.csv"));
  for (const std::string& line : rule_lines(output("vote.csv --truncate 3"))) {
    CHECK(std::ranges::count(all, line) == 1);
  }
  for (const Rule& rule : truncated.rules) CHECK(rule.coverage.matched > 3);

  const RuleSet targeted = parse_rules(output("iris.csv --target Iris-virginica"));
  const std::vector<std::string>& classes = targeted.schema.decision.values;
  for (const Rule& rule : targeted.rules) CHECK(classes.at(rule.decision) == "Iris-virginica");
  CHECK(classes.at(targeted.otherwise) == "not Iris-virginica");
  CHECK(output("iris.csv --target Iris-virginica | lers-classify iris.csv | "
               "grep -c '^[0-9]*,Iris-virginica,.*,Iris-virginica$'") == "50\n");

  const std::string held = output("iris.csv --holdout 0.2");
  CHECK_THAT(held, ContainsSubstring("120 rows; 30 more held out"));
  CHECK(parse_rules(held).class_sizes == std::vector<std::size_t>{40, 40, 40});

  for (const char* table : {"flu.csv", "iris.csv"}) {
    const std::string classify = aq::format(" | lers-classify {} | cut -d, -f1,2", table);
    CHECK(output(table + (" --format lers" + classify)) == output(table + classify));
  }
  CHECK_THAT(output("flu.csv --format lers"), ContainsSubstring("(Headache,yes) -> (Flu,yes)"));
}

TEST_CASE("an AQ and a LEM2 rule set vote together") {
  const Scratch scratch;
  scratch.output("aq-induce iris.csv -o aq.txt && aq-induce iris.csv --learner lem2 -o lem2.txt");
  std::istringstream lines(
      scratch.output("lers-classify iris.csv --rules aq.txt --rules lem2.txt | tail -n +2"));
  std::size_t rows = 0;
  for (std::string line; std::getline(lines, line); ++rows) {
    const std::string actual = line.substr(line.rfind(','));
    CHECK_THAT(line, ContainsSubstring(actual + ","));
    CHECK_THAT(line, ContainsSubstring(",complete,"));
  }
  CHECK(rows == 150);
}
