#include "aq/classify/rule_classifier.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/reasons.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "export/database.hpp"
#include "rules/flu_rules.hpp"
#include "support/catch.hpp"
#include "support/random_rules.hpp"

namespace aq::test {
namespace {

/// One engine, held against the classifier on random cases.
class Trial {
 public:
  explicit Trial(Dialect dialect) : database_(dialect) {}

  void votings() {
    for (const Voting& voting : every_voting()) {
      for (const Missing missing : {Missing::plain, Missing::any}) {
        RuleSet rules = random_rules(random_);
        rules.voting = voting;
        rules.schema.missing = missing;
        if (random_.below(2) == 0) rules.costs = {1, 2.5, 0.1};
        if (random_.below(2) == 0) rules.calibration = {{1.5, -0.25, 0.5}, {0.5, 1, 0}, {1, 2, 4}};
        check(rules, 200);
      }
    }
  }

  void weights() {
    for (const Voting& voting :
         {Voting{Scheme::odds}, Voting{Scheme::precision}, Voting{}, Voting{.support = false}}) {
      for (const std::size_t least : {0, 1, 2, 3}) {
        RuleSet rules = random_rules(
            random_, {.rules = 8, .classes = 5, .least_conditions = least, .weighted = true});
        rules.voting = voting;
        rules.bases = {0.5, -1.25, 0, 0.1, -0.5};
        rules.otherwise = least % 2;
        check(rules, 200);
      }
    }
  }

  void thresholds() {
    for (const auto& [name, scheme] : scheme_names) {
      for (const std::size_t classes : {2, 4}) {
        RuleSet rules = random_rules(random_, {.classes = classes});
        rules.voting.scheme = scheme;
        rules.positive = 1;
        rules.threshold = 0.2345;
        check(rules, 100);
      }
    }
  }

  void scorecard() {
    RuleSet rules = random_rules(random_, {.classes = 2});
    rules.voting.scheme = Scheme::odds;
    rules.point_worth = 0.35;
    rules.bases = {0, -0.7};
    for (Rule& rule : rules.rules) {
      rule.decision = 1;
      rule.weight = static_cast<double>(random_.below(9)) - 4;
    }
    check(rules, 200);
  }

  void edges() {
    check(random_rules(random_, {.rules = 0}), 5);
    check(random_rules(random_, {.rules = 1, .classes = 1}), 20);
    check(
        parse_rules("1,900000000,900000000 (x,-0.2..0) & (x,not -0.1..0) -> (d,a)\n"
                    "1,900000001,900000001 (x,0..0.3) & (k,not ?) -> (d,b) 1,7,7 (x,0.5) -> (d,c)"),
        100);
  }

  void names() {
    std::vector<std::string> names = awkward_names();
    std::erase(names, "?");  // No cell can hold it: it is missing.
    names.insert(names.end(), {"true", "t", "_best", "cell", "value", "Mixed Case"});
    for (std::size_t round = 0; round < 12; ++round) {
      RuleSet rules = random_rules(
          random_, {.rules = 60, .attributes = 12, .classes = 12, .least_conditions = 3});
      rename(rules.schema, names, random_);
      check(rules, 60, "my \"table\"; --");
    }
  }

  void sizes() {
    for (const Scheme scheme : {Scheme::lers, Scheme::aq, Scheme::first}) {
      RuleSet rules = random_rules(random_, {.rules = 2200,
                                             .attributes = 30,
                                             .classes = 2,
                                             .least_conditions = 7,
                                             .most_conditions = 8});
      rules.voting.scheme = scheme;
      check(rules, 5);
    }
    for (const std::size_t classes : {2, 60}) {
      RuleSet rules = random_rules(random_, {.rules = 4000, .attributes = 12, .classes = classes});
      rules.voting.scheme = Scheme::odds;
      for (Rule& rule : rules.rules) {
        rule.weight = (static_cast<double>(random_.below(2001)) - 1000) / 1000;
      }
      check(rules, 20);
    }
    check(random_rules(random_, {.rules = 2500, .classes = 2100}), 20);
    check(random_rules(
              random_,
              {.rules = 3, .attributes = 1200, .least_conditions = 1200, .most_conditions = 1200}),
          1);
  }

 private:
  void check(const RuleSet& rules, std::size_t rows, const std::string& table = "cases") {
    CAPTURE(voting_text(rules.voting), rules.rules.size());
    const Cases cases = random_cases(random_, rules.schema, rows);
    const std::string script = database_.table_of(rules.schema, cases, table);
    const bool has_room = rules.class_sizes.size() <= 400;
    const Verdicts verdicts = RuleClassifier(rules, rules.schema)
                                  .judge(cases, 0, rows, {.probabilities = true, .reasons = 3});
    for (const bool is_full : {false, true}) {
      // The plain query has a form of its own, but not one that a large model strains more.
      if (is_full ? !has_room : has_room && rules.condition_count() > 1000) continue;
      const std::vector<Score> scores = database_.score(
          script, rules, {.table = table, .probabilities = is_full, .reasons = is_full ? 3U : 0U});
      REQUIRE(scores.size() == rows);
      for (std::size_t row = 0; row < rows; ++row) {
        CAPTURE(is_full, row);
        REQUIRE(scores[row].predicted ==
                rules.schema.decision.values[verdicts.predictions[row].decision]);
        if (is_full) check_grounds(rules, verdicts, row, scores[row]);
      }
    }
  }

  static void check_grounds(const RuleSet& rules, const Verdicts& verdicts, std::size_t row,
                            const Score& score) {
    const std::vector<double> expected(verdicts.of(row).begin(), verdicts.of(row).end());
    REQUIRE_THAT(score.probabilities, Catch::Matchers::Approx(expected).epsilon(0).margin(1e-9));
    std::vector<std::string> reasons;
    for (const Reason& reason : verdicts.reasons_for(row)) {
      reasons.push_back(reason_text(rules, reason.fired.rule));
      if (reason.is_partial) reasons.back() += partial_reason_mark;
    }
    REQUIRE(score.reasons == reasons);
  }

  Database database_;
  Random random_{1};
};

TEST_CASE("the SQL agrees with the classifier on every row") {
  const Dialect dialect = GENERATE(Dialect::sqlite, Dialect::postgres);
  CAPTURE(dialect);
  Trial trial(dialect);
  trial.votings();
  trial.weights();
  trial.thresholds();
  trial.scorecard();
  trial.edges();
  trial.names();
}

TEST_CASE("the SQL of a large model stays within the engines' limits") {
  Trial(GENERATE(Dialect::sqlite, Dialect::postgres)).sizes();
}

TEST_CASE("the SQL of an additive model shows the rule file's weights") {
  const std::string sql = rules_as_sql(parse_rules(R"(# aq-rules 2
decision d: no (8), yes (2)
attribute age: number
voting odds
base yes = -1.5
R7: IF age > 50 THEN d = yes [2 of 3] weight -0.123
OTHERWISE d = no
)"),
                                       {.probabilities = true});
  CHECK_THAT(sql, ContainsSubstring("-1.5 /* base */") &&
                      ContainsSubstring(R"(WHEN "age" > 50 THEN -0.123 ELSE 0 END /* R7 */)"));
}

TEST_CASE("PostgreSQL does not set about compiling a large rule set") {
  Random random(2);
  const RuleSet rules =
      random_rules(random, {.rules = 1000, .attributes = 2, .most_conditions = 2});
  const std::string plan = Database(Dialect::postgres)
                               .run(
                                   "CREATE TABLE cases AS SELECT 'p'::text a0, n::float8 a1 FROM "
                                   "generate_series(1, 200000) n;"
                                   "ANALYZE; EXPLAIN " +
                                   rules_as_sql(rules, Dialect::postgres, "cases"));
  CHECK_THAT(plan, ContainsSubstring("Seq Scan") && !ContainsSubstring("JIT") &&
                       !ContainsSubstring("Memoize"));
}

TEST_CASE("the exported SELECT returns the table's columns and the prediction") {
  const Scratch scratch;
  scratch.write("flu.txt", flu_rules);
  const std::string sqlite =
      "sqlite3 -init /dev/null -bail -csv -header -cmd '.import flu.csv flu' :memory:";
  CHECK(
      scratch.output("aq export flu.txt --to sql --table main.flu | " + sqlite + " | tr -d '\r'") ==
      scratch.output("lers-classify flu.csv --rules flu.txt --append | cut -d, -f1-6"));
  // A column that the table lacks must not pass for a string.
  CHECK(scratch.run("sed s/Weakness/Cough/ flu.txt | aq export --to sql --table flu | " + sqlite)
            .status != 0);
}

TEST_CASE("missing cells stay missing after SQLite's .import") {
  const Scratch scratch;
  scratch.output(R"(sed 's/,0,/,,/; s/,0,/,NA,/' diabetes.csv > numbers.csv
                    sed 's/?//' vote.csv > words.csv)");
  for (const char* table : {"numbers.csv", "words.csv"}) {
    for (const char* options : {"", "--negation always", "--missing any"}) {
      CAPTURE(table, options);
      scratch.output(aq::format("aq-induce {} --holdout 0.5 {} -o r.txt", table, options));
      CHECK(scratch.output(aq::format("aq export r.txt --to sql | sqlite3 -init /dev/null -bail "
                                      "-cmd '.import --csv {} cases' :memory: | sed 's/.*|//'",
                                      table)) ==
            scratch.output(
                aq::format("lers-classify {} --rules r.txt | tail -n +2 | cut -d, -f2", table)));
    }
  }
}

TEST_CASE("a cell that holds a mark given with --na is missing in SQL too") {
  const Dialect dialect = GENERATE(Dialect::sqlite, Dialect::postgres);
  const Database database(dialect);
  const auto predicted = [&](const std::string& missing_line) {
    const RuleSet rules = parse_rules(R"(decision d: low, early, other, none, gap
attribute x: number
attribute day: date
attribute k: 1, 2
voting first
missing-marks "-999", "n/a", 1900-01-01
)" + missing_line + R"(
IF x <= 0 THEN d = low [1 of 1]
IF day <= 2000-01-01 THEN d = early [1 of 1]
IF k != 1 THEN d = other [1 of 1]
IF x is missing THEN d = gap [1 of 1]
OTHERWISE d = none
)");
    return database.run(R"(CREATE TEMPORARY TABLE cases (n INTEGER, x REAL, day DATE, k INTEGER);
      INSERT INTO cases VALUES (1, -5, '2020-01-01', 1), (2, -999, '2020-01-01', 1),
        (3, 5, '1900-01-01', 1), (4, 5, '2020-01-01', -999), (5, 5, '2020-01-01', 2);
      CREATE TEMPORARY TABLE scored AS )" +
                        rules_as_sql(rules, dialect, "cases") +
                        "SELECT predicted FROM scored ORDER BY n;");
  };
  CHECK(predicted("") == "low\ngap\nnone\nnone\nother\n");
  CHECK(predicted("missing any") == "low\nlow\nearly\nother\nother\n");
}

TEST_CASE("Spark's SQL quotes names and hides them from variable substitution") {
  const RuleSet rules = parse_rules(R"(decision d: "it's", "a\\b"
attribute "x`y": "${v}"
attribute "${n}": number
IF "x`y" = "${v}" AND "${n}" > 1 THEN d = "it's" [1 of 1]
OTHERWISE d = "a\\b"
)");
  const std::string sql = rules_as_sql(rules, Dialect::spark, "db.rows");
  for (const char* part : {R"(`x``y` = '\u0024{v}')", R"(IDENTIFIER('t.`\u0024{n}`'))",
                           R"('it\'s')", R"('a\\b')", "FROM `db`.`rows` AS t"}) {
    CHECK_THAT(sql, ContainsSubstring(part));
  }
  CHECK_THAT(sql, !ContainsSubstring("${"));
  CHECK_THROWS_AS(rules_as_sql(parse_rules("decision d: \"\\u0000\"\nOTHERWISE d = \"\\u0000\"\n"),
                               Dialect::postgres, "t"),
                  DataError);
}

}  // namespace
}  // namespace aq::test
