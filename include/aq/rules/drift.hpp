#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "aq/rules/rule_set.hpp"
#include "aq/table/cases.hpp"

// Telling a broken feed, such as a column left blank or given in other units, from honest new rows.

namespace aq {

/// What `rows` hold in the columns that `schema` names. Too few rows show nothing, and give none.
std::vector<Usual> usual_values(const Schema& schema, const Table& table, RowSpan rows);

/// Compares new rows with the training rows, in constant memory.
class DriftWatch {
 public:
  /// `coding` is the schema that cases will be coded by. An attribute is watched once.
  void watch(std::span<const Usual> usual, std::size_t training_rows, const Schema& coding);

  void add(const Cases& cases);

  /// A warning for each column that is plainly unlike the training rows: the difference is both
  /// large and beyond chance, so a small batch seldom has one and a tiny batch never.
  std::vector<std::string> warnings() const;

 private:
  struct Watched {
    Usual usual;
    std::size_t attribute = 0;
    std::size_t training_rows = 0;
    std::size_t missing = 0;
    std::size_t outside = 0;
    /// The numbers that reach a tenth of the size of the range's far end.
    std::size_t sizeable = 0;
  };

  std::optional<std::string> difference(const Watched& column) const;

  std::vector<Watched> columns_;
  std::size_t rows_ = 0;
};

}  // namespace aq
