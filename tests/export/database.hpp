#pragma once

#include <string>
#include <vector>

#include "aq/export/sql.hpp"
#include "aq/table/cases.hpp"
#include "support/scratch.hpp"

namespace aq::test {

/// A real SQLite, or a PostgreSQL server of its own in a temporary folder with no network port.
class Database {
 public:
  explicit Database(Dialect dialect);
  ~Database();

  /// Loads the cases into a table with this name and runs the exported rules on it.
  std::vector<std::string> predict(const RuleSet& rules, const Cases& cases,
                                   const std::string& table = "cases") const;

  /// The rows that a script prints.
  std::string run(const std::string& script) const;

 private:
  std::string literal(const Attribute& attribute, Cell cell) const;

  Dialect dialect_;
  Scratch scratch_;
};

}  // namespace aq::test
