#include "induce/weighted/search/bins.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "aq/core/parallel.hpp"
#include "induce/weighted/search/change_points.hpp"

namespace aq::weighted {
namespace {

/// Enough to see whether a third of the cells share a bin.
constexpr std::size_t cases_glanced_at = 64;
constexpr std::size_t words_a_batch = 32;
constexpr std::size_t batch_size = words_a_batch * word_bits;
constexpr std::size_t bins_a_stripe = 4096;
/// Counting fewer cells is over before a second thread could help.
constexpr std::size_t cells_for_threads = 100'000;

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
                  .is_plain = !blocks.has_lers_cells(),
                  .has_wild_cells = blocks.has_wild_cells()};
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

/// Adds the cases at these places in a batch, whose errors are `errors`, to one side of the bins.
/// Returns their sum.
template <class Bin>
std::uint32_t add_cases(std::span<const std::uint16_t> places, const std::uint32_t* errors,
                        const std::uint32_t* starts, const Bin* cells, std::uint32_t Pull::* side,
                        Pull* bins) {
  constexpr std::size_t lookahead = 6;
  std::uint32_t total = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    __builtin_prefetch(cells + starts[places[std::min(i + lookahead, places.size() - 1)]]);
    const std::uint32_t error = errors[places[i]];
    total += error;
    const Bin* cell = cells + starts[places[i]];
    const Bin* const end = cells + starts[places[i] + 1];
    for (; end - cell >= 4; cell += 4) {
      bins[cell[0]].*side += error;
      bins[cell[1]].*side += error;
      bins[cell[2]].*side += error;
      bins[cell[3]].*side += error;
    }
    for (; cell < end; ++cell) bins[*cell].*side += error;
  }
  return total;
}

/// Turns columns into rows, a few cases at a time so that these stay in the cache.
template <class Bin>
void store_tile(const TrainingSet& cases, std::span<const Bins::Axis> axes,
                std::span<const std::vector<std::uint32_t>> bins, std::span<const Row> rows,
                std::vector<Bin>& tile, std::span<Bin*> ends) {
  for (std::size_t i = 0; i < rows.size(); ++i) ends[i] = tile.data() + i * axes.size();
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const Bins::Axis& axis = axes[index];
    cases.attribute(axis.attribute)
        .column()
        .with_codes([&, of_code = bins[index].data(), offset = axis.first - axes.front().first,
                     usual = axis.usual.value_or(~0U)](const auto* codes) {
          for (std::size_t i = 0; i < rows.size(); ++i) {
            const std::uint32_t bin = of_code[codes[rows[i]]];
            *ends[i] = static_cast<Bin>(offset + bin);
            ends[i] += bin != usual ? 1 : 0;
          }
        });
  }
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

void Histogram::add(const Histogram& other) {
  for (std::size_t i = 0; i < bins.size(); ++i) bins[i] += other.bins[i];
  total += other.total;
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
  // Even without axes there is a stripe, since it is there that the total is found.
  stripes_.emplace_back(axes_.data(), 0);
  for (Axis& axis : axes_) {
    if (!axis.is_ordered) most_values_ = std::max(most_values_, axis.codes.size());
    axis.first = size_;
    size_ += static_cast<std::uint32_t>(axis.codes.size()) + 1;
    Stripe& last = stripes_.back();
    if (last.empty() || size_ - last.front().first <= bins_a_stripe) {
      last = {last.data(), last.size() + 1};
    } else {
      stripes_.emplace_back(&axis, 1);
    }
    if (axis.codes.size() > std::numeric_limits<std::uint16_t>::max()) batches_.emplace<1>();
  }
  std::visit([this](auto& batches) { store_cells(batches); }, batches_);
}

/// `bins` has each of the stripe's axes' bins by code.
template <class Bin>
Bins::Batch<Bin> Bins::batch_of(Stripe stripe, std::span<const std::vector<std::uint32_t>> bins,
                                RowSpan rows) const {
  constexpr std::size_t tile_size = 128;
  const std::size_t width = stripe.size();
  std::vector<Bin> tile(std::min(tile_size, rows.size()) * width);
  std::array<Bin*, tile_size> ends{};
  Batch<Bin> batch;
  auto& [cells, starts] = batch;
  cells.reserve(rows.size() * width);
  starts.reserve(rows.size() + 1);
  starts.push_back(0);
  for (std::size_t first = 0; first < rows.size(); first += tile_size) {
    const std::size_t count = std::min(tile_size, rows.size() - first);
    store_tile<Bin>(cases_, stripe, bins, rows.subspan(first, count), tile, ends);
    for (std::size_t i = 0; i < count; ++i) {
      cells.insert(cells.end(), tile.data() + i * width, ends[i]);
      starts.push_back(static_cast<std::uint32_t>(cells.size()));
    }
  }
  cells.shrink_to_fit();
  return batch;
}

template <class Bin>
void Bins::store_cells(std::vector<Batch<Bin>>& batches) {
  std::vector<std::vector<std::uint32_t>> bins;
  bins.reserve(axes_.size());
  for (const Axis& axis : axes_)
    bins.push_back(bins_by_code(axis, cases_.attribute(axis.attribute).column()));
  batches.resize((cases_.size() + batch_size - 1) / batch_size * stripes_.size());
  const auto store = [&](std::size_t start, std::size_t end) {
    for (std::size_t i = 0; i < stripes_.size(); ++i) {
      batches[start / batch_size * stripes_.size() + i] =
          batch_of<Bin>(stripes_[i], std::span(bins).subspan(stripes_[i].data() - axes_.data()),
                        cases_.case_rows().subspan(start, end - start));
    }
  };
  parallel_for_runs(cases_.size(), batch_size, cases_.is_large(), store);
  for (const Batch<Bin>& batch : batches) cell_count_ += batch.cells.size();
}

/// Counts every `stride`th batch from the `first`.
void Bins::add_batches(const ErrorSample& sample, const RowSet& rows, std::size_t first,
                       std::size_t stride, Histogram& histogram) const {
  histogram.bins.assign(size_, {});
  histogram.total = {};
  const auto add = [&](const auto& batches) {
    std::array<std::uint16_t, batch_size> places;
    for (std::size_t number = first; number * batch_size < cases_.size(); number += stride) {
      const std::size_t word = number * words_a_batch;
      std::uint16_t* end = places.data();
      for (std::size_t i = 0; i < std::min(words_a_batch, rows.words().size() - word); ++i) {
        for_each_bit(rows.words()[word + i] & sample.rows.words()[word + i], i,
                     [&end](Row place) { *end++ = static_cast<std::uint16_t>(place); });
      }
      const std::size_t start = word * word_bits;
      // The members of the concept in focus are one run of cases.
      const auto until = [&](Row position) {
        return std::lower_bound(places.data(), end, std::max<std::size_t>(position, start) - start);
      };
      const std::array bounds = {places.data(), until(sample.first), until(sample.last), end};
      for (std::size_t i = 0; i < stripes_.size(); ++i) {
        const auto& [cells, starts] = batches[number * stripes_.size() + i];
        for (std::size_t part = 0; part < 3; ++part) {
          const auto side = part == 1 ? &Pull::up : &Pull::down;
          const std::uint32_t total = add_cases(
              {bounds[part], bounds[part + 1]}, sample.errors.data() + start, starts.data(),
              cells.data(), side, histogram.bins.data() + (i == 0 ? 0 : stripes_[i].front().first));
          if (i == 0) histogram.total.*side += total;
        }
      }
    }
  };
  std::visit(add, batches_);
}

void Bins::count(const ErrorSample& sample, const RowSet& rows, Histogram& histogram) const {
  // Sums of whole units do not depend on how threads share them.
  std::size_t shares = 1;
  if (cell_count_ > cells_for_threads && has_idle_thread()) {
    const std::size_t cells = rows.count_common(sample.rows) * (cell_count_ / cases_.size());
    shares = std::clamp<std::size_t>(cells / (cells_for_threads / 2 + size_), 1, thread_limit());
  }
  if (shares == 1) {
    add_batches(sample, rows, 0, 1, histogram);
  } else {
    std::vector<Histogram> others(shares - 1);
    parallel_for(shares, [&](std::size_t i) {
      add_batches(sample, rows, i, shares, i == 0 ? histogram : others[i - 1]);
    });
    for (const Histogram& other : others) histogram.add(other);
  }
  for (const Axis& axis : axes_) {
    if (!axis.usual) continue;
    const std::span own(histogram.bins.data() + axis.first, axis.codes.size() + 1);
    Pull counted;
    for (const Pull bin : own) counted += bin;
    own[axis.usual.value()] = histogram.total - counted;
  }
}

}  // namespace aq::weighted
