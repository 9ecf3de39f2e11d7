#include <algorithm>
#include <set>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/table/case_reader.hpp"
#include "export/database.hpp"
#include "support/catch.hpp"

namespace aq::test {
namespace {

using Texts = std::vector<std::string>;

Schema schema_of(Type type, Texts values = {}) {
  return {.attributes = {{"x", type, std::move(values)}}, .decision = {"class"}};
}

Cases read_column(const Schema& schema, const Texts& texts) {
  std::string file = "n,x\n";
  for (const std::string& text : texts) file += "1,\"" + replaced(text, {{'"', "\"\""}}) + "\"\n";
  CaseReader reader = CaseReader::of_text(file, schema);
  reader.next();
  return reader.cases();
}

/// A decision list that gives each different cell a class of its own.
RuleSet rules_that_tell_apart(const Schema& schema, const Cases& cases) {
  RuleSet rules{.schema = schema, .voting = {Scheme::first}};
  std::vector<Condition> conditions = {{0, Test::missing}};
  for (Code code = 0; code < schema.attributes[0].values.size(); ++code) {
    conditions.push_back({0, Test::values, false, {code}});
  }
  for (std::size_t row = 0; row < cases.size(); ++row) {
    if (!cases.at(0, row).is_number()) continue;
    const double number = cases.at(0, row).number();
    // The reader makes an infinity the largest number.
    conditions.push_back({0, Test::interval, false, {}, {number, number, true, true}});
    if (number > 1e300) conditions.back().interval = {.low = 1e300};
    if (number < -1e300) conditions.back().interval = {.high = -1e300};
  }
  rules.schema.decision.values = {"other"};
  for (const Condition& condition : conditions) {
    rules.rules.push_back({.conditions = {condition}, .decision = Code(rules.rules.size() + 1)});
    rules.schema.decision.values.push_back(aq::format("c{}", rules.rules.size()));
  }
  rules.class_sizes.assign(rules.schema.decision.values.size(), 1);
  return rules;
}

/// One engine, held against the reader.
class Reading {
 public:
  explicit Reading(Dialect dialect) : database_(dialect) {}

  /// Each of `stored`, in a column of this type, is read as the reader reads its like in `texts`.
  void same(const Schema& schema, const Texts& texts, const std::string& column,
            const Texts& stored, const std::string& before = "") const {
    const Cases cases = read_column(schema, texts);
    const RuleSet rules = rules_that_tell_apart(schema, cases);
    const Texts found = database_.predict(before + table(column, stored), rules);
    const auto expected = RuleClassifier(rules, rules.schema).classify(cases);
    REQUIRE(found.size() == texts.size());
    for (std::size_t row = 0; row < texts.size(); ++row) {
      CAPTURE(column, texts[row]);
      CHECK(found[row] == rules.schema.decision.values[expected[row].decision]);
    }
  }

  void same(const Schema& schema, const Texts& texts) const {
    same(schema, texts, "x TEXT", as_text(texts));
  }

  /// The reader refuses each of `texts` below `good`, and the query gives it no class.
  void refused(const Schema& schema, const Texts& good, const Texts& texts) const {
    const RuleSet rules = rules_that_tell_apart(schema, read_column(schema, good));
    for (const std::string& text : texts) {
      CAPTURE(text);
      Texts column = good;
      column.push_back(text);
      CHECK_THROWS_AS(read_column(schema, column), DataError);
      CHECK(database_.predict(table("x TEXT", as_text(column)), rules).back().empty());
    }
  }

  static std::string table(const std::string& column, const Texts& stored) {
    std::string script = aq::format("CREATE TEMPORARY TABLE cases (place INTEGER, {});\n", column);
    for (std::size_t row = 0; row < stored.size(); ++row) {
      script += aq::format("INSERT INTO cases VALUES ({}, {});\n", row, stored[row]);
    }
    return script;
  }

  const Database& database() const { return database_; }

 private:
  Texts as_text(Texts texts) const {
    for (std::string& text : texts) text = database_.text(text);
    return texts;
  }

  Database database_;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw fails the tests, as it should.
const Schema numbers = schema_of(Type::number);
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw fails the tests, as it should.
const Schema dates = schema_of(Type::date);

TEST_CASE("SQL reads numbers as people write them") {
  const Reading reading(GENERATE(Dialect::sqlite, Dialect::postgres));
  reading.same(
      numbers,
      {"12",    " 12.5 ", "-3",      "+4",      ".5",        "6.",      "1e3",          "2.5E-2",
       "1.234", "007",    "1,234.5", "1,234",   "12,34,567", "1 234",   "1\u00a0234.5", "1'234.25",
       "(12)",  "12.50-", "\u22127", "=\"12\"", "",          "?",       "NA",           "n/a",
       "NaN",   "-",      "None",    "#DIV/0!", "\\N",       "unknown", "\u2013",       "  "});
  reading.same(numbers, {"1.234", "16,8", "1.234,5", "-0,25", "1 234,5", "1,234", "950", ",5"});
  reading.same(numbers, {"1.234", "2.500", "950", "0.125"});
  reading.same(numbers, {"1.234e-5", "2.500E+2"});
  reading.same(numbers, {"1,234e-5", "2,500E+2"});
  reading.same(numbers, {"1.234", "1.234.567"});
  reading.same(numbers, {"7%", "40 %", "-2.5%", "(3%)", "0"});
  reading.same(numbers, {"$1,200.50", "-$3", "$-4", "($5.25)", "$(6)", "$ 7", "$1,000"});
  reading.same(numbers, {"1.200,50 €", "3 €", "-4,5\u00a0€", "1.000 €"});
  for (const char* unit : {"USD", "US$", "kr.", "zł", "Kč", "円", "£", "₹", "lei", "EUR"}) {
    reading.same(numbers, {aq::format("{} 12.5", unit), aq::format("13{}", unit)});
  }
  Schema marked = numbers;
  marked.missing_marks = {"-9.9", "refused"};
  reading.same(marked, {"1,5", "-9,9", "-9.9", "refused", "2"});
  Schema german = numbers;
  german.notation.decimal = ',';
  reading.same(german, {"1.234", "1,234", "12"});
  reading.same(german, {"1.234", "1.5"});

  reading.refused(numbers, {"1.5"},
                  {"about 12", "12 kg", "12k", "1,5", "1.2.3", "40-", "1 2345", "2024-01-31", "$",
                   "--5", "0x10", "12e", "1,234e5", "1 234.5e2"});
  reading.refused(numbers, {"$5"}, {"€5"});
  reading.refused(numbers, {"12"}, {"1,234"});
}

TEST_CASE("SQL gives no class where a column that it cannot see might change a number") {
  const Database database(GENERATE(Dialect::sqlite, Dialect::postgres));
  struct Trial {
    std::string line, x, tested, idle;
    std::string by_reader, by_query;
  };
  for (const Trial& trial :
       std::vector<Trial>{{"", "1.234", "1", "16,8", "high", ""},
                          {"", "1.234", "1", "word", "low", ""},
                          {"", "$1.234", "1", "16,8", "high", ""},
                          {"", "1.234", "1,5", "word", "high", ""},
                          {"", "1.234", "1,5", "2.5", "low", ""},
                          {"", "1.234", "1.5", "16,8", "low", "low"},
                          {"", "1,234", "1,5", "word", "low", "low"},
                          {"", "1.234e1", "1", "16,8", "low", "low"},
                          {"", "950", "1", "16,8", "high", "high"},
                          {"decimal comma", "1.234", "1", "16,8", "high", "high"},
                          {"decimal point", "1.234", "1", "word", "low", "low"}}) {
    CAPTURE(trial.line, trial.x, trial.tested, trial.idle);
    const RuleSet rules = parse_rules(
        aq::format("decision d: low, high\nattribute x: number\nattribute y: number\n{}\n"
                   "voting first\nIF x > 500 AND y > 0 THEN d = high [1 of 1]\nOTHERWISE d = low\n",
                   trial.line));
    const std::string file =
        aq::format("x,y,z\n\"{}\",\"{}\",\"{}\"\n", trial.x, trial.tested, trial.idle);
    CaseReader reader = CaseReader::of_text(file, rules.schema);
    reader.next();
    const Code read = RuleClassifier(rules, rules.schema).classify(reader.cases()).at(0).decision;
    CHECK(rules.schema.decision.values[read] == trial.by_reader);
    const std::string row = aq::format("'{}', '{}', '{}'", trial.x, trial.tested, trial.idle);
    CHECK(database.predict(Reading::table("x TEXT, y TEXT, z TEXT", {row}), rules) ==
          Texts{trial.by_query});
  }
}

TEST_CASE("SQL gives no class to percentages on another scale") {
  const Reading reading(GENERATE(Dialect::sqlite, Dialect::postgres));
  const auto predicted = [&](const std::string& line, const std::string& threshold,
                             const std::string& column, const Texts& stored) {
    return reading.database().predict(
        Reading::table(column, stored),
        parse_rules(aq::format("decision d: low, high\nattribute x: number\n{}\n"
                               "IF x > {} THEN d = high [1 of 1]\nOTHERWISE d = low\n",
                               line, threshold)));
  };
  const std::string line = "percent x up to 60";
  CHECK(predicted(line, "20", "x REAL", {"12", "40", "0.5"}) == Texts{"low", "high", "low"});
  CHECK(predicted(line, "20", "x REAL", {"0.12", "0.4"}) == Texts{"", ""});
  CHECK(predicted("", "20", "x TEXT", {"'12%'", "'40%'"}) == Texts{"low", "high"});
  CHECK(predicted("", "0.2", "x TEXT", {"'12%'", "'40%'"}) == Texts{"", ""});
}

TEST_CASE("SQL reads dates as people write them") {
  const Reading reading(GENERATE(Dialect::sqlite, Dialect::postgres));
  reading.same(dates, {"2024-01-31",
                       "2024-02-29 09:30:00",
                       "2024-01-31T09:30",
                       "2024/1/5",
                       "2023-01-02 17:28:29+02",
                       "2023-01-02T17:28:29.1239-05:30",
                       "20240131",
                       "2023-01-02T00:00:00Z",
                       "2023-01-02 01:02:03 +0530",
                       "31-Jan-2024",
                       "2023-01-02 01:02:03 UTC",
                       "January 31st, 2024",
                       "1 August 1950",
                       "Sept 2 21",
                       "Tue, 02 Jan 2024 10:00:00 GMT",
                       "Mar 3, 2024 at 12:05 AM",
                       "22nd May 99",
                       "3 Mar 2024 9:05:07 pm",
                       "31JAN2024",
                       " 1899-12-31 ",
                       "",
                       "NaT",
                       "-"});
  reading.same(dates, {"01/02/2024", "10/20/2024", "1/2/24 3:04 PM", "12/31/68", "12/31/69"});
  reading.same(dates, {"01.02.2024", "20.10.2024 18:00", "5.5.2024.", "2024-01-02"});
  for (const auto& [format, texts] : std::vector<std::pair<std::string, Texts>>{
           {"mdy", {"01/02/2024"}},
           {"mdy", {"01/02/2024", "13/02/2024"}},
           {"ymd", {"24/01/02", "99-12-31"}},
           {"%d/%m/%Y %H:%M", {"01/02/2024 10:30", "1/2/2024 10:30"}},
           {"%d%m%Y", {"01022024", "31121999"}},
           {"%y%m%d", {"240102", "991231"}},
           {"%Y-%m", {"2024-03"}},
           {"%b-%y", {"Mar-24"}},
           {"%Y-%d-%m", {"2024-01-02", "2024-31-01"}}}) {
    Schema schema = dates;
    schema.notation.date_format = format;
    reading.same(schema, texts);
  }
  reading.refused(dates, {"2024-01-31"},
                  {"01/02/2024", "2024-13-01", "31/04/2024", "45322", "soon", "0000-00-00",
                   "31 Foo 2024", "2024-01-31 25:00", "2024-01-31 10:00 EST", "3-5", "now"});
  reading.refused(dates, {"13/01/2024"}, {"01/13/2024"});
}

TEST_CASE("SQL matches values as the reader does") {
  const Reading reading(GENERATE(Dialect::sqlite, Dialect::postgres));
  const auto check = [&](const Texts& values, Texts texts,
                         LetterCase letter_case = LetterCase::automatic) {
    Schema schema = schema_of(Type::nominal, values);
    schema.notation.letter_case = letter_case;
    schema.missing_marks = {"-99", "no answer"};
    texts.append_range(values);
    texts.append_range(Texts{"", " ", "?", "NA", "na", "None", "null", "#N/A", "\\N", ".", "-99.0",
                             "no answer", "something else", "1", "0", "TRUE", "f"});
    reading.same(schema, texts);
  };
  const Texts colours = {"green", "Dark Red", "it's", "a-b", "McDonald", "=1", "Inc."};
  const Texts respelt = {" green ",    "GREEN",      "gReen",    "green\u00a0",
                         "dark  red",  "DARK\tRed",  "it’s",     "a\u2013b",
                         "ｇｒｅｅｎ", "=\"green\"", "mcdonald", " McDonald",
                         "'=1",        "green.",     "inc",      "darkred"};
  for (const LetterCase letter_case : {LetterCase::automatic, LetterCase::keep, LetterCase::fold}) {
    check(colours, respelt, letter_case);
  }
  check({"AA", "Aa", "aa", "Bb"}, {" Aa", "aA", "bb", "BB"});
  check(
      {"Zürich", "Москва", "Straße", "Οδός", "東京"},
      {"ZÜRICH", "Zu\u0308rich", "zÜrich", "МОСКВА", "москва", "STRASSE", "ΟΔΌΣ", " 東京", "Köln"});
  check({"True", "False"}, {"true", "t", "F", "1.0", "yes", "2"});
  check({"02134", "10001", "7"}, {"2134", "002134", "010001", "7.0", "7.5", "2134.0"});
  check({"02134", "2134"}, {" 2134", " 02134", "002134"});
  check({"250", "250.0", "V45"}, {" 250.0", " 250", "250.00", "v45"});
  check({"NA", "DE"}, {"de"});
  check({"common", std::string(rare_value)}, {"COMMON", "rare"});
}

TEST_CASE("SQL reads the types that SQLite stores") {
  const Reading reading(Dialect::sqlite);
  reading.same(schema_of(Type::nominal, {"True", "False"}), {"True", "False"}, "x BOOLEAN",
               {"1", "0"});
  reading.same(schema_of(Type::nominal, {"1", "2", "02134", "1.50"}),
               {"1", "2", "02134", "1.50", "9"}, "x", {"1", "2.0", "2134", "1.5", "9"});
  reading.same(schema_of(Type::nominal, {"AA", "Aa"}), {"Aa", "aa"}, "x TEXT COLLATE NOCASE",
               {"'Aa'", "'aa'"});
  reading.same(
      dates,
      {"2024-01-31 09:30:00", "1950-01-01", "1970-01-02", "2024-01-31 12:00:00", "2024-01-31"}, "x",
      {"1706693400", "-631152000", "86400", "julianday('2024-01-31 12:00')", "20240131"});
  reading.same(numbers, {"1.234", "1234.5", "inf", "-inf", ""}, "x REAL",
               {"1.234", "'1,234.5'", "9e999", "'-Inf'", "NULL"});
  const RuleSet rules = rules_that_tell_apart(dates, read_column(dates, {"2024-01-31"}));
  CHECK(reading.database().predict(Reading::table("x", {"45322", "1706693400000"}), rules) ==
        Texts{"", ""});
}

TEST_CASE("SQL reads the types that PostgreSQL stores, under either case of a name") {
  const Reading reading(Dialect::postgres);
  for (const std::string name : {"x", "X", "\"X\""}) {
    const auto same = [&](Schema schema, const Texts& texts, const std::string& type,
                          const Texts& stored) {
      schema.attributes[0].name = name == "x" ? "x" : "X";
      reading.same(schema, texts, aq::format("{} {}", name, type), stored,
                   "SET TIME ZONE 'Asia/Kolkata'; SET DateStyle = 'SQL, DMY';");
    };
    for (const char* type : {"REAL", "FLOAT8", "NUMERIC"}) {
      same(numbers, {"0.1", "1.234", "NaN", "", "inf"}, type,
           {"0.1", "1.234", "'NaN'", "NULL", "'Infinity'"});
    }
    same(numbers, {"1234.5", "-2"}, "MONEY", {"1234.5", "-2"});
    same(numbers, {"1", "0"}, "BOOLEAN", {"true", "false"});
    same(dates, {"2024-01-02 10:00:00.123+02", "1900-01-02"}, "TIMESTAMPTZ",
         {"'2024-01-02 10:00:00.1239+02'", "'1900-01-02 00:00Z'"});
    same(dates, {"2024-01-02 10:00:00"}, "TIMESTAMP", {"'2024-01-02 10:00:00'"});
    same(dates, {"2024-01-02", "", "inf"}, "DATE", {"'2024-01-02'", "NULL", "'infinity'"});
    same(schema_of(Type::nominal, {"yes", "no"}), {"yes", "no"}, "BOOLEAN", {"'yes'", "'no'"});
    same(schema_of(Type::nominal, {"a", "b"}), {"a", "", ""}, "CHAR(5)", {"'a'", "''", "NULL"});
    same(schema_of(Type::nominal, {"02134", "7"}), {"02134", "7", "NaN"}, "FLOAT8",
         {"2134", "7", "'NaN'"});
  }
}

TEST_CASE("SQL fails on names that the database would confuse") {
  const Dialect dialect = GENERATE(Dialect::sqlite, Dialect::postgres);
  const Database database(dialect);
  const auto rules_on = [](const std::string& first, const std::string& second) {
    return parse_rules(
        aq::format("decision d: a, b\nattribute {0}: number\nattribute {1}: number\n"
                   "IF {0} > 1 AND {1} > 1 THEN d = b [1 of 1]\nOTHERWISE d = a\n",
                   first, second));
  };
  const auto attempt = [&](const std::string& columns, const SqlOptions& options) {
    return database.attempt(
        aq::format("CREATE TEMPORARY TABLE cases AS SELECT {}; CREATE TEMPORARY TABLE scored AS {}"
                   "SELECT {}predicted FROM scored;",
                   columns, rules_as_sql(rules_on("x", "Y"), options), options.prefix));
  };
  const std::string scored_before = "2 AS x, 2 AS y, 'old' AS predicted";
  CHECK_THAT(attempt(scored_before, {dialect}).err, ContainsSubstring("ambiguous"));
  CHECK(attempt(scored_before, {.dialect = dialect, .prefix = "new_"}).out == "b\n");
  CHECK_THAT(attempt("2 AS x, 2 AS y, 0 AS p_b", {.dialect = dialect, .probabilities = true}).err,
             ContainsSubstring("ambiguous"));
  CHECK_THAT(attempt("2 AS x", {dialect}).err,
             ContainsSubstring("column") && ContainsSubstring("Y"));

  const std::string question(70, 'Q');
  const RuleSet clashing =
      dialect == Dialect::postgres ? rules_on(question + "1", question + "2") : rules_on("x", "X");
  CHECK_THROWS_WITH(rules_as_sql(clashing, {dialect}), ContainsSubstring("would be one"));
  CHECK(database.predict(Reading::table(aq::format("x INT, \"{}\" INT", question), {"2, 2"}),
                         rules_on("x", question)) == Texts{"b"});
}

}  // namespace
}  // namespace aq::test
