#include "aq/classify/rule_classifier.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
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

  void edges() {
    check(random_rules(random_, {.rules = 0}), 5);
    check(random_rules(random_, {.rules = 1, .classes = 1}), 20);
    check(
        parse_rules("1,900000000,900000000 (x,-0.2..0) & (x,not -0.1..0) -> (d,a)\n"
                    "1,900000001,900000001 (x,0..0.3) & (k,not ?) -> (d,b) 1,7,7 (x,0.5) -> (d,c)"),
        100);
  }

  void names() {
    for (std::size_t round = 0; round < 12; ++round) {
      RuleSet rules = random_rules(
          random_, {.rules = 60, .attributes = 12, .classes = 12, .least_conditions = 3});
      rename(rules.schema, awkward_names(), random_);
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
    std::vector<std::string> expected;
    for (const Prediction& prediction : RuleClassifier(rules, rules.schema).classify(cases)) {
      expected.push_back(rules.schema.decision.values[prediction.decision]);
    }
    CHECK(database_.predict(rules, cases, table) == expected);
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
  trial.edges();
  trial.names();
  trial.sizes();
}

TEST_CASE("PostgreSQL does not set about compiling a large rule set") {
  Random random(2);
  const RuleSet rules =
      random_rules(random, {.rules = 1000, .attributes = 2, .most_conditions = 2});
  const std::string plan = Database(Dialect::postgres)
                               .run(
                                   "CREATE TABLE cases AS SELECT 'p'::text a0, n::float8 a1 FROM "
                                   "generate_series(1, 50000) n;"
                                   "ANALYZE; EXPLAIN " +
                                   rules_as_sql(rules, Dialect::postgres, "cases"));
  CHECK_THAT(plan, ContainsSubstring("Seq Scan") && !ContainsSubstring("JIT"));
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
  for (const char* part : {R"(t.`x``y` = '\u0024{v}')", R"(IDENTIFIER('t.`\u0024{n}`') > 1)",
                           R"('it\'s')", R"('a\\b')", "FROM `db`.`rows` AS t"}) {
    CHECK_THAT(sql, ContainsSubstring(part));
  }
  CHECK_THROWS_AS(rules_as_sql(parse_rules("decision d: \"\\u0000\"\nOTHERWISE d = \"\\u0000\"\n"),
                               Dialect::postgres, "t"),
                  DataError);
}

TEST_CASE("the JSON holds the whole model") {
  const Scratch scratch;
  scratch.write("r.txt", R"(decision d: a (6), "é\u001b" (2)
attribute x: number
attribute on: date
attribute k: p, q
voting precision
cost a = 2
R4: IF 1 < x <= 2.5 AND on > 2024-01-31 AND k != p THEN d = a [3 of 4]
R9: IF x is missing THEN d = "é\u001b" [0 of 0] weight -0.5
OTHERWISE d = a
)");
  scratch.write("check.py", R"(
import json, sys
model = json.load(sys.stdin)
assert (model["format"], model["version"], model["otherwise"]) == ("aq-rules", 1, "a")
assert (model["case"], model["decimal"], model["date_format"]) == ("auto", None, None)
assert model["decision"]["classes"] == [
    {"name": "a", "rows": 6, "cost": 2, "base": 0},
    {"name": "\u00e9\x1b", "rows": 2, "cost": 1, "base": 0}]
assert [a["type"] for a in model["attributes"]] == ["number", "date", "nominal"]
first, second = model["rules"]
x, on, k = first["conditions"]
assert x == {"attribute": "x", "test": "interval", "low": 1, "low_closed": False,
             "high": 2.5, "high_closed": True}
assert (on["low"], on["high"]) == ("2024-01-31", None)
assert k == {"attribute": "k", "test": "not in", "values": ["p"]}
assert (first["id"], first["right"], first["matched"], first["lift"]) == ("R4", 3, 4, 1)
assert first["vote"] * 3 == model["voting"]["unit"] * 4
assert (second["weight"], second["precision"], second["precision_interval"]) == (-0.5, None, None)
print("whole")
)");
  CHECK(scratch.output("aq export r.txt --to json | python3 check.py") == "whole\n");
}

}  // namespace
}  // namespace aq::test
