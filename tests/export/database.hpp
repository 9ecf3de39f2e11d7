#pragma once

#include <string>
#include <vector>

#include "aq/export/sql.hpp"
#include "aq/table/cases.hpp"
#include "support/scratch.hpp"

namespace aq::test {

/// The new columns of one row, without those that are NULL.
struct Score {
  std::string predicted;
  std::vector<double> probabilities;
  std::vector<std::string> reasons;
};

/// A real SQLite, or a PostgreSQL server of its own in a temporary folder with no network port.
class Database {
 public:
  explicit Database(Dialect dialect);
  ~Database();

  /// A script that makes a table of the cases, with each row's number in `place`.
  std::string table_of(const Schema& schema, const Cases& cases,
                       const std::string& table = "cases") const;
  /// An expression for a text.
  std::string text(const std::string& value) const;

  /// Runs the script that makes a table and then the exported rules, in the order of `place`.
  std::vector<Score> score(const std::string& table, const RuleSet& rules,
                           SqlOptions options = {}) const;
  std::vector<std::string> predict(const std::string& table, const RuleSet& rules) const;

  Outcome attempt(const std::string& script) const;
  /// The rows that a script prints.
  std::string run(const std::string& script) const;

 private:
  std::string literal(const Attribute& attribute, Cell cell) const;

  Dialect dialect_;
  Scratch scratch_;
};

}  // namespace aq::test
