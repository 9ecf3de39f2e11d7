#include "export/database.hpp"

#include <sstream>

#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"

// Values go in and come out as hexadecimal, so that nothing here relies on the quoting under test.

namespace aq::test {
namespace {

/// Debian keeps the server's programs off the PATH, and they refuse to run as root.
const std::string postgres_shell = R"sh(
for folder in /usr/lib/postgresql/*/bin; do PATH=$folder:$PATH; done
server() { if [ "$(id -u)" = 0 ]; then runuser -u postgres -- "$@"; else "$@"; fi; }
)sh";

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

std::string Database::literal(const Attribute& attribute, Cell cell) const {
  if (cell.is_missing()) return "NULL";
  if (attribute.type == Type::date) return "'" + format_date(cell.number()) + "'";
  if (cell.is_number()) return shortest_decimal(cell.number());
  const std::string hex =
      to_hex(cell.value() == Cell::unseen ? "unseen" : attribute.values[cell.value()]);
  return dialect_ == Dialect::sqlite ? "CAST(x'" + hex + "' AS TEXT)"
                                     : "convert_from(decode('" + hex + "', 'hex'), 'UTF8')";
}

std::string Database::run(const std::string& script) const {
  scratch_.write("script.sql", script);
  if (dialect_ == Dialect::sqlite) {
    return scratch_.output("sqlite3 -bail -init /dev/null :memory: < script.sql");
  }
  return scratch_.output(postgres_shell + R"(
env -i PATH="$PATH" psql -h "$PWD/pg" -p 5432 -U aq -d postgres \
  -XqAt -v ON_ERROR_STOP=1 -f script.sql)");
}

std::vector<std::string> Database::predict(const RuleSet& rules, const Cases& cases,
                                           const std::string& table) const {
  const std::vector<Attribute>& attributes = rules.schema.attributes;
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
  const bool is_sqlite = dialect_ == Dialect::sqlite;
  script +=
      aq::format("CREATE TEMPORARY TABLE scored AS\n{}SELECT {} FROM scored ORDER BY place;\n",
                 rules_as_sql(rules, dialect_, table),
                 is_sqlite ? "hex(predicted)" : "encode(convert_to(predicted, 'UTF8'), 'hex')");

  std::istringstream lines(run(script));
  std::vector<std::string> predicted;
  for (std::string line; std::getline(lines, line);) predicted.push_back(from_hex(line));
  return predicted;
}

}  // namespace aq::test
