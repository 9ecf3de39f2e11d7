#include "export/database.hpp"

#include <sstream>

#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"
#include "support/catch.hpp"

// Values go in and come out as hexadecimal, so that nothing here relies on the quoting under test.

namespace aq::test {
namespace {

/// Debian keeps the server's programs off the PATH, and they refuse to run as root.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw fails the tests, as it should.
const std::string postgres_shell = R"sh(
for folder in /usr/lib/postgresql/*/bin; do PATH=$folder:$PATH; done
server() { if [ "$(id -u)" = 0 ]; then runuser -u postgres -- "$@"; else "$@"; fi; }
)sh";

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw fails the tests, as it should.
const std::string start_postgres = postgres_shell + R"sh(
set -e
mkdir -m 700 pg
if [ "$(id -u)" = 0 ]; then chmod 711 .; chown postgres pg; fi
server initdb -D "$PWD/pg/data" -U aq -A trust -E UTF8 --locale C --no-sync
server pg_ctl -D "$PWD/pg/data" -l "$PWD/pg/log" -w start \
  -o "-c listen_addresses= -c fsync=off -p 5432 -k $PWD/pg"
)sh";

std::string to_hex(const std::string& text) {
  std::string hex;
  for (const char c : text) hex += aq::format("{:02x}", static_cast<unsigned>(c) & 0xffU);
  return hex;
}

std::string from_hex(const std::string& hex) {
  std::string text;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    text += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
  return text;
}

std::string in_quotes(const std::string& name) {
  return '"' + replaced(name, {{'"', "\"\""}}) + '"';
}

}  // namespace

Database::Database(Dialect dialect) : dialect_(dialect) {
  if (dialect_ == Dialect::postgres) scratch_.output(start_postgres);
}

Database::~Database() {
  if (dialect_ != Dialect::postgres) return;
  scratch_.run(postgres_shell + R"(server pg_ctl -D "$PWD/pg/data" -m immediate stop)");
}

std::string Database::text(const std::string& value) const {
  return dialect_ == Dialect::sqlite
             ? "CAST(x'" + to_hex(value) + "' AS TEXT)"
             : "convert_from(decode('" + to_hex(value) + "', 'hex'), 'UTF8')";
}

std::string Database::literal(const Attribute& attribute, Cell cell) const {
  if (cell.is_missing()) return "NULL";
  if (attribute.type == Type::date) return "'" + format_date(cell.number()) + "'";
  if (cell.is_number()) return shortest_decimal(cell.number());
  return text(cell.value() == Cell::unseen ? "unseen" : attribute.values[cell.value()]);
}

Outcome Database::attempt(const std::string& script) const {
  scratch_.write("script.sql", script);
  if (dialect_ == Dialect::sqlite) {
    return scratch_.run("sqlite3 -bail -init /dev/null :memory: < script.sql");
  }
  return scratch_.run(postgres_shell + R"(
env -i PATH="$PATH" PGCLIENTENCODING=UTF8 psql -h "$PWD/pg" -p 5432 -U aq -d postgres \
  -XqAt -v ON_ERROR_STOP=1 -f script.sql)");
}

std::string Database::run(const std::string& script) const {
  const Outcome outcome = attempt(script);
  INFO(outcome.err.substr(0, 2000));
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

std::string Database::table_of(const Schema& schema, const Cases& cases,
                               const std::string& table) const {
  const std::vector<Attribute>& attributes = schema.attributes;
  std::string script = "CREATE TEMPORARY TABLE " + in_quotes(table) + " (place INTEGER";
  for (const Attribute& attribute : attributes) {
    script += aq::format(", {} {}", in_quotes(attribute.name),
                         attribute.type == Type::date ? "TIMESTAMP"
                         : attribute.is_numeric()     ? "DOUBLE PRECISION"
                                                      : "TEXT");
  }
  script += ");\n";
  for (std::size_t row = 0; row < cases.size(); ++row) {
    script += aq::format("INSERT INTO {} VALUES ({}", in_quotes(table), row);
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      script += ", " + literal(attributes[i], cases.at(i, row));
    }
    script += ");\n";
  }
  return script;
}

std::vector<Score> Database::score(const std::string& table, const RuleSet& rules,
                                   SqlOptions options) const {
  options.dialect = dialect_;
  const auto in_hex = [&](const std::string& column) {
    return dialect_ == Dialect::sqlite ? "hex(" + column + ")"
                                       : "encode(convert_to(" + column + ", 'UTF8'), 'hex')";
  };
  std::vector<std::string> columns = {in_hex("predicted")};
  for (const std::string& name : rules.schema.decision.values) {
    if (options.probabilities) columns.push_back(in_quotes("p_" + name));
  }
  const std::size_t first_reason = columns.size();
  for (std::size_t i = 1; i <= options.reasons; ++i) {
    columns.push_back(in_hex(aq::format("reason_{}", i)));
  }
  std::istringstream lines(run(
      aq::format("{}\nCREATE TEMPORARY TABLE scored AS\n{}SELECT {} FROM scored ORDER BY place;",
                 table, rules_as_sql(rules, options), joined(columns, ", "))));
  std::vector<Score> scores;
  for (std::string line; std::getline(lines, line);) {
    Score& score = scores.emplace_back();
    std::istringstream cells(line);
    std::string cell;
    for (std::size_t i = 0; std::getline(cells, cell, '|'); ++i) {
      if (cell.empty()) continue;
      if (i == 0) score.predicted = from_hex(cell);
      if (i > 0 && i < first_reason) score.probabilities.push_back(std::stod(cell));
      if (i >= first_reason) score.reasons.push_back(from_hex(cell));
    }
  }
  return scores;
}

std::vector<std::string> Database::predict(const std::string& table, const RuleSet& rules) const {
  std::vector<std::string> predicted;
  for (const Score& row : score(table, rules)) predicted.push_back(row.predicted);
  return predicted;
}

}  // namespace aq::test
