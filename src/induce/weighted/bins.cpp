#include "induce/weighted/bins.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "aq/core/parallel.hpp"
#include "induce/weighted/change_points.hpp"

namespace aq::weighted {
namespace {

/// Enough to see whether a third of the cells share a bin.
constexpr std::size_t cases_glanced_at = 64;

/// For each of the column's codes, its bin within the axis.
std::vector<std::uint32_t> bins_by_code(const Bins::Axis& axis, const Column& column) {
  std::vector<std::uint32_t> bins(column.levels() + missing_kinds,
                                  static_cast<std::uint32_t>(axis.codes.size()));
  for (std::uint32_t bin = 0; bin < axis.codes.size(); ++bin) {
    const Code end = bin + 1 < axis.codes.size() ? axis.codes[bin + 1] : column.levels();
    std::fill(bins.begin() + axis.codes[bin], bins.begin() + end, bin);
  }
  return bins;
}

std::optional<std::uint32_t> usual_bin(const TrainingSet& cases, const Bins::Axis& axis) {
  const AttributeBlocks& blocks = cases.attribute(axis.attribute);
  std::array<Code, cases_glanced_at> codes{};
  for (std::size_t i = 0; i < codes.size(); ++i)
    codes[i] = blocks.code(static_cast<Row>(i * cases.size() / codes.size()));
  // A value with a third of the cells is likely to be one of the first few.
  const auto count_of = [&codes](Code code) { return std::ranges::count(codes, code); };
  const Code usual = std::ranges::max({codes[0], codes[21], codes[42], codes[63]}, {}, count_of);
  if (3 * static_cast<std::size_t>(count_of(usual)) < codes.size()) return std::nullopt;
  if (!blocks.is_known(usual)) return axis.codes.size();
  return std::ranges::upper_bound(axis.codes, usual) - axis.codes.begin() - 1;
}

Bins::Axis make_axis(const TrainingSet& cases, std::uint32_t attribute) {
  const AttributeBlocks& blocks = cases.attribute(attribute);
  Bins::Axis axis{.attribute = attribute,
                  .is_ordered = blocks.is_ordered(),
                  .is_plain = !blocks.has_lers_cells()};
  if (axis.is_ordered) {
    axis.codes = bin_edges(cases, attribute);
    axis.is_rough = axis.codes.size() > blocks.bin_count();
  } else {
    axis.codes.reserve(blocks.value_count());
    for (Code code = 0; code < blocks.column().levels(); ++code) {
      if (blocks.occurs(code)) axis.codes.push_back(code);
    }
  }
  if (blocks.column().has_missing()) {
    RowSet missing = cases.all();
    cases.narrow(missing, {attribute, Relation::missing});
    axis.has_missing = !axis.is_plain || missing.count() > 0;
  }
  axis.usual = usual_bin(cases, axis);
  return axis;
}

template <class Bin>
void add_cases(const ErrorSample& sample, std::span<const Word> rows, const std::size_t* starts,
               const Bin* cells, Histogram& histogram) {
  const Word* const drawn = sample.rows.words().data();
  Pull* const bins = histogram.bins.data();
  Pull total;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    for_each_bit(rows[index] & drawn[index], index, [&](Row position) {
      const bool is_member = sample.is_member(position);
      const std::uint32_t error = sample.errors[position];
      const auto side = is_member ? &Pull::up : &Pull::down;
      total += is_member ? Pull{error, 0} : Pull{0, error};
      const Bin* const end = cells + starts[position + 1];
#pragma GCC unroll 4
      for (const Bin* cell = cells + starts[position]; cell < end; ++cell)
        bins[*cell].*side += error;
    });
  }
  histogram.total = total;
}

}  // namespace

Pull pull_of(const ErrorSample& sample, const RowSet& rows) {
  Pull total;
  for (std::size_t index = 0; index < rows.words().size(); ++index) {
    for_each_bit(rows.words()[index] & sample.rows.words()[index], index,
                 [&](Row position) { total += pull_of(sample, position); });
  }
  return total;
}

void Histogram::subtract(const Histogram& part) {
  for (std::size_t i = 0; i < bins.size(); ++i) bins[i] = bins[i] - part.bins[i];
  total = total - part.total;
}

Bins::Bins(const TrainingSet& cases) : cases_(cases), axes_(cases.attribute_count()) {
  parallel_for(
      axes_.size(),
      [&](std::size_t index) {
        axes_[index] = make_axis(cases, static_cast<std::uint32_t>(index));
      },
      cases.is_large());
  std::erase_if(axes_, [](const Axis& axis) {
    return axis.codes.size() + (axis.has_missing && axis.is_plain ? 1 : 0) < 2;
  });
  for (Axis& axis : axes_) {
    if (!axis.is_ordered) most_values_ = std::max(most_values_, axis.codes.size());
    axis.first = size_;
    size_ += static_cast<std::uint32_t>(axis.codes.size()) + 1;
  }
  if (size_ > std::numeric_limits<std::uint16_t>::max()) cells_.emplace<1>();
  std::visit([this](auto& cells) { store_cells(cells); }, cells_);
}

/// Turns columns into rows, a few cases at a time so that these stay in the cache.
template <class Bin>
void Bins::store_cells(std::vector<Bin>& cells) {
  constexpr std::size_t tile_size = 128;
  std::vector<std::vector<std::uint32_t>> bins;
  bins.reserve(axes_.size());
  for (const Axis& axis : axes_)
    bins.push_back(bins_by_code(axis, cases_.attribute(axis.attribute).column()));
  const std::size_t width = axes_.size();
  std::vector<Bin> tile(tile_size * width);
  cells.reserve(cases_.size() * width);
  starts_.reserve(cases_.size() + 1);
  starts_.push_back(0);
  for (std::size_t first = 0; first < cases_.size(); first += tile_size) {
    const std::size_t count = std::min(tile_size, cases_.size() - first);
    std::array<Row, tile_size> rows{};
    std::array<Bin*, tile_size> ends{};
    for (std::size_t i = 0; i < count; ++i) {
      rows[i] = cases_.table_row(static_cast<Row>(first + i));
      ends[i] = tile.data() + i * width;
    }
    for (std::size_t index = 0; index < width; ++index) {
      const Axis& axis = axes_[index];
      cases_.attribute(axis.attribute)
          .column()
          .with_codes([&, of_code = bins[index].data(), offset = axis.first,
                       usual = axis.usual.value_or(size_)](const auto* codes) {
            for (std::size_t i = 0; i < count; ++i) {
              const std::uint32_t bin = of_code[codes[rows[i]]];
              *ends[i] = static_cast<Bin>(offset + bin);
              ends[i] += bin != usual ? 1 : 0;
            }
          });
    }
    for (std::size_t i = 0; i < count; ++i) {
      cells.insert(cells.end(), tile.data() + i * width, ends[i]);
      starts_.push_back(cells.size());
    }
  }
}

void Bins::count(const ErrorSample& sample, const RowSet& rows, Histogram& histogram) const {
  histogram.bins.assign(size_, {});
  std::visit(
      [&](const auto& cells) {
        add_cases(sample, rows.words(), starts_.data(), cells.data(), histogram);
      },
      cells_);
  for (const Axis& axis : axes_) {
    if (!axis.usual) continue;
    const std::span own(histogram.bins.data() + axis.first, axis.codes.size() + 1);
    Pull counted;
    for (const Pull bin : own) counted += bin;
    own[axis.usual.value()] = histogram.total - counted;
  }
}

}  // namespace aq::weighted
