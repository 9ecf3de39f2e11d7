#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "cells.hpp"

// Arrow's C data and stream interfaces, whose layout its specification fixes.

namespace aq::python {

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

/// A run of an array's cells. `first` includes the array's offset.
struct Chunk {
  const ArrowArray* array;
  std::size_t first;
  std::size_t size;
};

/// The cells of the chunks, one after another. They may borrow from the chunks. A type that is no
/// number, date, text or boolean is a DataError, which calls the column `name`.
Cells arrow_cells(const ArrowSchema& type, std::span<const Chunk> chunks, std::string_view name);

/// All the batches of a stream: a table's columns, or one column without a table round it.
class Batches {
 public:
  explicit Batches(ArrowArrayStream& stream);

  bool is_table() const { return std::string_view(schema_.value.format) == "+s"; }
  std::size_t row_count() const { return rows_; }
  std::size_t column_count() const { return is_table() ? schema_.value.n_children : 1; }
  const ArrowSchema& type(std::size_t column) const {
    return is_table() ? *schema_.value.children[column] : schema_.value;
  }
  std::vector<Chunk> chunks(std::size_t column) const;

 private:
  template <class T>
  struct Held {
    T value{};

    Held() = default;
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held() {
      if (value.release != nullptr) value.release(&value);
    }
  };

  Held<ArrowSchema> schema_;
  std::deque<Held<ArrowArray>> batches_;
  std::size_t rows_ = 0;
};

}  // namespace aq::python
