#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "aq/core/rows.hpp"
#include "aq/table/column.hpp"
#include "aq/table/schema.hpp"

namespace aq {

/// What is known of a table's rows beside their attributes and classes. Each list is empty, or has
/// an entry for each row; each name is that of the column that it came from.
struct Design {
  std::string group_name;
  /// Rows with one code belong together. Codes run from 0 without gaps, in order of first
  /// appearance; a row whose cell is missing is a group of its own.
  std::vector<Code> groups;
  /// Whether the user named no group, and these are the values of an ID that was left out.
  bool are_groups_inferred = false;

  std::string time_name;
  /// Numbers, dates, or places in an ordinal column's order.
  std::vector<double> times;

  std::string weights_name;
  /// Finite and above 0: the readers leave out rows of weight 0, like those without a decision.
  std::vector<double> row_weights;
};

/// `weights` are Design::row_weights; without any, each row weighs 1.
inline double weight_of(std::span<const double> weights, Row row) {
  return weights.empty() ? 1 : weights[row];
}
double total_weight(std::span<const double> weights, RowSpan rows);

/// An immutable, column-major table in which every row has a class. Copies share the columns.
class Table {
 public:
  /// `records` gives each row's place among the file's data records, from 0; leave it empty when
  /// no record was left out.
  Table(Schema schema, std::vector<Column> columns, std::vector<Code> classes, RowList records = {},
        std::size_t records_left_out = 0, Design design = {});

  const Schema& schema() const { return schema_; }
  std::size_t row_count() const { return classes_.size(); }
  std::size_t attribute_count() const { return columns_->size(); }
  std::size_t class_count() const { return schema_.decision.values.size(); }

  const Attribute& attribute(std::size_t index) const { return schema_.attributes[index]; }
  const Column& column(std::size_t index) const { return (*columns_)[index]; }
  std::span<const Code> classes() const { return classes_; }
  Code class_of(Row row) const { return classes_[row]; }

  const Design& design() const { return *design_; }
  std::span<const Code> groups() const { return design_->groups; }
  std::span<const double> times() const { return design_->times; }
  std::span<const double> row_weights() const { return design_->row_weights; }

  /// The row's number as users count: data records from 1, those without a decision included.
  std::size_t row_number(Row row) const { return (records_.empty() ? row : records_[row]) + 1; }

  /// The file's data records, those without a decision included.
  std::size_t record_count() const { return row_count() + records_left_out_; }

  RowList all_rows() const { return first_rows(row_count()); }

  /// How many of `rows` each class has.
  std::vector<std::size_t> class_sizes(RowSpan rows) const;

  /// The same attributes and design under another decision.
  Table relabelled(Attribute decision, std::vector<Code> classes) const;

 private:
  Schema schema_;
  std::shared_ptr<const std::vector<Column>> columns_;
  std::vector<Code> classes_;
  RowList records_;
  std::size_t records_left_out_;
  std::shared_ptr<const Design> design_;
};

}  // namespace aq
