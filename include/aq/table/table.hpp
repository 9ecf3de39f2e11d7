#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "aq/core/rows.hpp"
#include "aq/table/column.hpp"
#include "aq/table/schema.hpp"

namespace aq {

/// An immutable, column-major table in which every row has a class. Copies share the columns.
class Table {
 public:
  /// `records` gives each row's place among the file's data records, from 0; leave it empty when
  /// no record was left out.
  Table(Schema schema, std::vector<Column> columns, std::vector<Code> classes, RowList records = {},
        std::size_t records_left_out = 0);

  const Schema& schema() const { return schema_; }
  std::size_t row_count() const { return classes_.size(); }
  std::size_t attribute_count() const { return columns_->size(); }
  std::size_t class_count() const { return schema_.decision.values.size(); }

  const Attribute& attribute(std::size_t index) const { return schema_.attributes[index]; }
  const Column& column(std::size_t index) const { return (*columns_)[index]; }
  std::span<const Code> classes() const { return classes_; }
  Code class_of(Row row) const { return classes_[row]; }

  /// The row's number as users count: data records from 1, those without a decision included.
  std::size_t row_number(Row row) const { return (records_.empty() ? row : records_[row]) + 1; }

  /// The file's data records, those without a decision included.
  std::size_t record_count() const { return row_count() + records_left_out_; }

  RowList all_rows() const { return first_rows(row_count()); }

  /// How many of `rows` each class has.
  std::vector<std::size_t> class_sizes(RowSpan rows) const;

  /// The same attributes under another decision.
  Table relabelled(Attribute decision, std::vector<Code> classes) const;

 private:
  Schema schema_;
  std::shared_ptr<const std::vector<Column>> columns_;
  std::vector<Code> classes_;
  RowList records_;
  std::size_t records_left_out_;
};

}  // namespace aq
