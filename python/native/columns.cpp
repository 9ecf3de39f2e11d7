#include "columns.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <optional>

#include "arrow.hpp"
#include "calls.hpp"

namespace aq::python {
namespace {

using namespace nb::literals;

using AnyVector = nb::ndarray<nb::ro, nb::ndim<1>, nb::device::cpu>;
template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// The items of a strided array, side by side.
template <std::size_t Size>
void gather(const AnyVector& values, std::byte* out) {
  const auto* const first = static_cast<const std::byte*>(values.data());
  const auto stride = values.stride(0) * static_cast<std::ptrdiff_t>(Size);
  for (std::ptrdiff_t i = 0, count = values.size(); i < count; ++i) {
    std::memcpy(out + i * Size, first + i * stride, Size);
  }
}

/// A NumPy array is an Arrow array of this `format`, once its items are side by side.
Source of_array(const AnyVector& values, const std::string& format, std::size_t rows,
                const std::optional<Vector<std::uint8_t>>& known) {
  const auto read = [=](std::string_view name) {
    std::array<const void*, 2> buffers = {known ? known->data() : nullptr, values.data()};
    std::vector<double> packed;
    if (values.stride(0) != 1 && values.size() > 1) {
      packed.resize((values.nbytes() + sizeof(double) - 1) / sizeof(double));
      const std::size_t size = values.itemsize();
      const auto pack = size == 8   ? gather<8>
                        : size == 4 ? gather<4>
                        : size == 2 ? gather<2>
                                    : gather<1>;
      pack(values, reinterpret_cast<std::byte*>(packed.data()));
      buffers[1] = packed.data();
    }
    const ArrowArray array{.null_count = known ? -1 : 0, .buffers = buffers.data()};
    const Chunk all{&array, 0, rows};
    Cells cells = arrow_cells({.format = format.c_str()}, {&all, 1}, name);
    if (!cells.borrowed.empty() && !packed.empty()) return Cells{.owned = std::move(packed)};
    return cells;
  };
  return {rows, read};
}

Source of_categories(const Vector<std::int32_t>& entries, const Source& dictionary, bool ordered) {
  const auto read = [=](std::string_view name) {
    TextCells cells(entries.size());
    const auto codes = cells.codes_of(dictionary.read(name));
    for (const std::int32_t entry : std::span(entries.data(), entries.size())) {
      cells.add_code(entry < 0 ? no_text : codes.at(entry));
    }
    return std::move(cells).finish(ordered ? Cells::Declared::ordered
                                           : Cells::Declared::categories);
  };
  return {entries.size(), read};
}

/// None, and whatever does not equal itself: NaN, NaT and pandas' NA.
bool is_missing(nb::handle item) {
  if (item.is_none()) return true;
  const nb::object differs = nb::steal(PyObject_RichCompare(item.ptr(), item.ptr(), Py_NE));
  const int truth = differs.is_valid() ? PyObject_IsTrue(differs.ptr()) : 0;
  PyErr_Clear();
  // NA answers with itself, which has no truth. Nor has the answer of an array in a cell.
  return truth < 0 ? differs.is(item) : truth == 1;
}

/// Nothing if any item is neither a number nor missing.
std::optional<Cells> object_numbers(const nb::list& items) {
  Cells cells;
  for (const nb::handle item : items) {
    std::int64_t whole = 0;
    if (PyFloat_Check(item.ptr())) {
      cells.owned.push_back(PyFloat_AsDouble(item.ptr()));
    } else if (PyLong_CheckExact(item.ptr()) && nb::try_cast(item, whole) && !is_too_long(whole)) {
      cells.owned.push_back(static_cast<double>(whole));
    } else if (is_missing(item)) {
      cells.owned.push_back(no_number);
    } else {
      return std::nullopt;
    }
  }
  return cells;
}

Cells object_texts(const nb::list& items) {
  TextCells cells(items.size());
  for (const nb::handle item : items) {
    const bool is_text = PyUnicode_CheckExact(item.ptr());
    if (!is_text && is_missing(item)) {
      cells.add_code(no_text);
      continue;
    }
    const nb::str text = is_text ? nb::borrow<nb::str>(item) : nb::str(item);
    Py_ssize_t size = 0;
    const char* const bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
    if (bytes == nullptr) throw nb::python_error();
    cells.add({bytes, bytes + size});
  }
  return std::move(cells).finish();
}

/// Unless all are numbers, each is the text that it prints as, which the library reads as a file's.
Source of_objects(const nb::list& items) {
  std::optional<Cells> numbers = object_numbers(items);
  const auto cells = std::make_shared<Cells>(numbers ? std::move(*numbers) : object_texts(items));
  return {items.size(), [cells](std::string_view) { return *cells; }};
}

/// The names are there if the stream is of a table, and not of one column.
std::pair<std::optional<std::vector<std::string>>, std::vector<Source>> arrow_columns(
    const nb::capsule& capsule) {
  auto* const stream = static_cast<ArrowArrayStream*>(capsule.data("arrow_array_stream"));
  if (stream->release == nullptr) throw nb::value_error("the table's stream is used up");
  std::shared_ptr<const Batches> batches;
  {
    const nb::gil_scoped_release released;  // The producer's own threads may need it.
    batches = std::make_shared<Batches>(*stream);
  }
  std::vector<std::string> names;
  std::vector<Source> columns;
  for (std::size_t i = 0; i < batches->column_count(); ++i) {
    const char* const label = batches->type(i).name;
    names.emplace_back(label == nullptr ? "" : label);
    columns.emplace_back(batches->row_count(), [batches, i](std::string_view name) {
      return arrow_cells(batches->type(i), batches->chunks(i), name);
    });
  }
  if (!batches->is_table()) return {std::nullopt, std::move(columns)};
  return {std::move(names), std::move(columns)};
}

}  // namespace

void bind_columns(nb::module_& module) {
  nb::class_<Source>(module, "Column")
      .def_static("of_array", of_array, "values"_a, "format"_a, "rows"_a, "known"_a.none())
      .def_static("of_categories", of_categories)
      .def_static("of_objects", of_objects)
      .def("__len__", [](const Source& source) { return source.rows; })
      .def("levels", [](const Source& source) {
        Levels levels = levels_of(source.read("y"));
        return std::pair(to_numpy(std::move(levels.codes)), std::move(levels.first_rows));
      });
  module.def("arrow_columns", arrow_columns);
}

}  // namespace aq::python
