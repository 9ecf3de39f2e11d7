#include "arrow.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"

namespace aq::python {
namespace {

using Chunks = std::span<const Chunk>;

std::size_t rows_in(Chunks chunks) {
  std::size_t rows = 0;
  for (const Chunk& chunk : chunks) rows += chunk.size;
  return rows;
}

bool bit(const void* bits, std::size_t index) {
  return ((static_cast<const std::uint8_t*>(bits)[index / 8] >> (index % 8)) & 1U) != 0;
}

/// Buffers need not be aligned.
template <class T>
T item(const void* buffer, std::size_t index) {
  T value;
  std::memcpy(&value, static_cast<const char*>(buffer) + index * sizeof(T), sizeof(T));
  return value;
}

/// Calls `cell(array, index)` or `null()` for each row.
void for_cells(Chunks chunks, const auto& cell, const auto& null) {
  for (const auto& [array, first, size] : chunks) {
    const void* const valid = array->null_count == 0 || size == 0 ? nullptr : array->buffers[0];
    for (std::size_t index = first; index < first + size; ++index) {
      valid == nullptr || bit(valid, index) ? cell(*array, index) : null();
    }
  }
}

template <class T>
Cells quantities(Chunks chunks, const auto& convert, Cells::Kind kind = Cells::Kind::numbers) {
  Cells cells{.kind = kind};
  cells.owned.reserve(rows_in(chunks));
  for_cells(
      chunks,
      [&](const ArrowArray& array, std::size_t index) {
        cells.owned.push_back(convert(item<T>(array.buffers[1], index)));
      },
      [&] { cells.owned.push_back(no_number); });
  return cells;
}

Cells texts(Chunks chunks, const auto& text_at) {
  TextCells cells(rows_in(chunks));
  for_cells(
      chunks, [&](const ArrowArray& array, std::size_t index) { cells.add(text_at(array, index)); },
      [&] { cells.add_code(no_text); });
  return std::move(cells).finish();
}

Cells doubles(Chunks chunks) {
  if (chunks.size() == 1 && chunks[0].array->null_count == 0 && chunks[0].size > 0) {
    const void* const start = chunks[0].array->buffers[1];
    if (reinterpret_cast<std::uintptr_t>(start) % alignof(double) == 0) {
      return {.borrowed = {static_cast<const double*>(start) + chunks[0].first, chunks[0].size}};
    }
  }
  return quantities<double>(chunks, std::identity{});
}

template <class T>
Cells integers(Chunks chunks) {
  bool too_long = false;
  Cells cells = quantities<T>(chunks, [&too_long](T number) {
    too_long |= is_too_long(number);
    return static_cast<double>(number);
  });
  if (!too_long) return cells;
  return texts(chunks, [](const ArrowArray& array, std::size_t index) {
    return std::to_string(item<T>(array.buffers[1], index));
  });
}

/// Nothing unless `format` is that of an integer.
std::optional<Cells> with_integer(std::string_view format, const auto& use) {
  if (format == "c") return use(std::int8_t{});
  if (format == "C") return use(std::uint8_t{});
  if (format == "s") return use(std::int16_t{});
  if (format == "S") return use(std::uint16_t{});
  if (format == "i") return use(std::int32_t{});
  if (format == "I") return use(std::uint32_t{});
  if (format == "l") return use(std::int64_t{});
  if (format == "L") return use(std::uint64_t{});
  return std::nullopt;
}

template <class Offset>
std::string_view string_at(const ArrowArray& array, std::size_t index) {
  const auto* const bytes = static_cast<const char*>(array.buffers[2]);
  return {bytes + item<Offset>(array.buffers[1], index),
          bytes + item<Offset>(array.buffers[1], index + 1)};
}

/// A view is a length, and then up to 12 bytes of text or else a prefix, a buffer and an offset.
std::string_view view_at(const ArrowArray& array, std::size_t index) {
  const char* const view = static_cast<const char*>(array.buffers[1]) + 16 * index;
  const std::size_t length = item<std::uint32_t>(view, 0);
  if (length <= 12) return {view + 4, length};
  const void* const bytes = array.buffers[2 + item<std::int32_t>(view, 2)];
  return {static_cast<const char*>(bytes) + item<std::int32_t>(view, 3), length};
}

Cells booleans(Chunks chunks) {
  Cells cells{.kind = Cells::Kind::texts, .texts = {"False", "True"}};
  cells.codes.reserve(rows_in(chunks));
  for_cells(
      chunks,
      [&](const ArrowArray& array, std::size_t index) {
        cells.codes.push_back(bit(array.buffers[1], index) ? 1 : 0);
      },
      [&] { cells.codes.push_back(no_text); });
  return cells;
}

/// `format` is `d:PRECISION,SCALE`, and perhaps `,BITS`.
std::optional<Cells> decimals(std::string_view format, Chunks chunks) {
  int scale = 0;
  const std::string_view bits(
      std::from_chars(format.begin() + format.find(',') + 1, format.end(), scale).ptr,
      format.end());
  const auto convert = [power = std::pow(10.0, scale)](auto digits) {
    return static_cast<double>(digits) / power;
  };
  __extension__ using Wide = __int128;
  if (bits.empty() || bits == ",128") return quantities<Wide>(chunks, convert);
  if (bits == ",64") return quantities<std::int64_t>(chunks, convert);
  if (bits == ",32") return quantities<std::int32_t>(chunks, convert);
  return std::nullopt;
}

/// `format` is `t`, a letter for dates, timestamps, times of day or durations, and one for the
/// unit. Timestamps are in UTC whatever their zone. The last two kinds are numbers of seconds.
std::optional<Cells> times(std::string_view format, Chunks chunks) {
  const char what = format[1];
  const char unit = format[2];
  if (what == 'i') return std::nullopt;
  if (unit == 'D') {
    return quantities<std::int32_t>(
        chunks, [](std::int32_t days) { return days * 86'400.0; }, Cells::Kind::dates);
  }
  const std::int64_t ticks = unit == 's' ? 1 : unit == 'm' ? 1'000 : unit == 'u' ? 1e6 : 1e9;
  const auto seconds = [ticks](std::int64_t time) { return static_cast<double>(time) / ticks; };
  if (what == 't' && ticks <= 1'000) return quantities<std::int32_t>(chunks, seconds);
  if (what == 't' || what == 'D') return quantities<std::int64_t>(chunks, seconds);
  const auto to_milliseconds = [ticks](std::int64_t time) {
    if (ticks == 1) return static_cast<double>(time);
    const std::int64_t step = ticks / 1'000;
    const std::int64_t milliseconds = time / step - (time % step < 0 ? 1 : 0);
    return static_cast<double>(milliseconds) / 1'000;
  };
  return quantities<std::int64_t>(chunks, to_milliseconds, Cells::Kind::dates);
}

/// Each chunk has a dictionary of its own.
template <class Index>
Cells categories(const ArrowSchema& type, Chunks chunks, std::string_view name) {
  TextCells cells(rows_in(chunks));
  for (const Chunk& chunk : chunks) {
    const ArrowArray* const entries = chunk.array->dictionary;
    const Chunk all(entries, entries->offset, entries->length);
    const auto codes = cells.codes_of(arrow_cells(*type.dictionary, {&all, 1}, name));
    for_cells(
        {&chunk, 1},
        [&](const ArrowArray& array, std::size_t index) {
          const auto entry =
              static_cast<std::make_unsigned_t<Index>>(item<Index>(array.buffers[1], index));
          cells.add_code(codes.at(entry));
        },
        [&] { cells.add_code(no_text); });
  }
  constexpr std::int64_t ordered_flag = 1;
  return std::move(cells).finish((type.flags & ordered_flag) != 0 ? Cells::Declared::ordered
                                                                  : Cells::Declared::categories);
}

std::optional<Cells> cells_if_known(const ArrowSchema& type, Chunks chunks, std::string_view name) {
  const std::string_view format = type.format;
  if (format == "n") return Cells{.owned = std::vector(rows_in(chunks), no_number)};
  if (format == "b") return booleans(chunks);
  if (format == "e") return quantities<_Float16>(chunks, [](_Float16 x) { return double(x); });
  if (format == "f") return quantities<float>(chunks, widened);
  if (format == "g") return doubles(chunks);
  if (format == "u") return texts(chunks, string_at<std::int32_t>);
  if (format == "U") return texts(chunks, string_at<std::int64_t>);
  if (format == "vu") return texts(chunks, view_at);
  if (format.starts_with("d:")) return decimals(format, chunks);
  if (format.starts_with('t')) return times(format, chunks);
  return with_integer(format, [&]<class T>(T) {
    return type.dictionary == nullptr ? integers<T>(chunks) : categories<T>(type, chunks, name);
  });
}

}  // namespace

Cells arrow_cells(const ArrowSchema& type, Chunks chunks, std::string_view name) {
  if (std::optional<Cells> cells = cells_if_known(type, chunks, name)) return std::move(*cells);
  const std::string_view format = type.format;
  throw DataError(aq::format(
      "column {} holds {}, not numbers, dates, text or booleans: convert it, or leave it out with "
      "--ignore",
      cited(name),
      format.starts_with('+') ? "nested values" : aq::format("Arrow's type {}", cited(format))));
}

Batches::Batches(ArrowArrayStream& stream) {
  const auto check = [&stream](int status) {
    if (status == 0) return;
    const char* const cause = stream.get_last_error(&stream);
    throw DataError(aq::format("the table cannot be read: {}",
                               printable(cause == nullptr ? std::strerror(status) : cause)));
  };
  check(stream.get_schema(&stream, &schema_.value));
  for (;;) {
    ArrowArray& batch = batches_.emplace_back().value;
    check(stream.get_next(&stream, &batch));
    if (batch.release == nullptr) break;
    rows_ += batch.length;
  }
  batches_.pop_back();
}

std::vector<Chunk> Batches::chunks(std::size_t column) const {
  std::vector<Chunk> chunks;
  for (const Held<ArrowArray>& held : batches_) {
    const ArrowArray& batch = held.value;
    const ArrowArray* const array = is_table() ? batch.children[column] : &batch;
    chunks.emplace_back(array, batch.offset + (is_table() ? array->offset : 0), batch.length);
  }
  return chunks;
}

}  // namespace aq::python
