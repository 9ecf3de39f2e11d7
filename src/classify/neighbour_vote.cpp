#include "classify/neighbour_vote.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/random.hpp"

namespace aq {
namespace {

/// Depends on the cells as users see them, not on how a table happens to code them.
Random lot_of(const Schema& schema, const std::function<Cell(std::size_t)>& cell_of) {
  std::uint64_t hash = 0;
  for (std::size_t a = 0; a < schema.attributes.size(); ++a) {
    const Cell cell = cell_of(a);
    const std::vector<std::string>& values = schema.attributes[a].values;
    std::uint64_t part = cell.is_number() ? std::bit_cast<std::uint64_t>(cell.number() + 0.0) : 1;
    if (cell.is_value() && cell.value() < values.size()) {
      for (const unsigned char letter : values[cell.value()]) part = part * 257 + letter;
    }
    hash = Random(hash, part).next();
  }
  return Random(hash);
}

}  // namespace

NeighbourVote::NeighbourVote(const Table& table, RowSpan rows, const Metric& metric,
                             const Points& points, std::size_t k)
    : table_(table),
      rows_(rows.begin(), rows.end()),
      k_(std::min(k, rows.size())),
      search_(metric, points) {
  if (k_ == 0) throw UsageError("a vote of neighbours needs at least 1 row and 1 neighbour");
  counts_.reserve(rows.size());
  starts_.reserve(search_.twins().group_count() + 1);
  std::vector<std::uint32_t> tally(table.class_count());
  for (std::size_t group = 0; group < search_.twins().group_count(); ++group) {
    starts_.push_back(counts_.size());
    for (const std::uint32_t point : search_.twins().members(group)) {
      const Code decision = table.class_of(rows[point]);
      if (tally[decision]++ == 0) counts_.push_back({decision});
    }
    for (ClassCount& count : std::span(counts_).subspan(starts_.back())) {
      count.rows = std::exchange(tally[count.decision], 0);
    }
  }
  starts_.push_back(counts_.size());
}

std::vector<NeighbourVote::Ballot> NeighbourVote::collect(std::span<Neighbour> groups,
                                                          std::size_t own) const {
  const Twins& twins = search_.twins();
  const auto is_own = [&](Neighbour group) {
    return own < rows_.size() && group.point == twins.group_of(own);
  };
  const auto size = [&](Neighbour group) {
    return twins.members(group.point).size() - (is_own(group) ? 1 : 0);
  };

  std::ranges::sort(groups, {}, &Neighbour::distance);
  std::size_t places = 0;
  float last = 0;
  for (auto group = groups.begin(); group != groups.end() && places < k_; ++group) {
    if (size(*group) > 0) last = group->distance;
    places = std::min(k_, places + size(*group));
  }
  const auto is_clear = [&](Neighbour group) { return group.distance * tie_ratio < last; };
  const auto voters =
      groups.first(std::ranges::upper_bound(groups, last * tie_ratio, {}, &Neighbour::distance) -
                   groups.begin());
  std::size_t clear = 0;
  std::size_t tied = 0;
  for (const Neighbour group : voters) (is_clear(group) ? clear : tied) += size(group);

  // A whole vote is worth `tied`, so that shares of one are whole numbers too.
  std::vector<Ballot> ballots;
  thread_local std::vector<std::uint32_t> slots;  // By class. Stale entries fail the check below.
  slots.resize(table_.class_count());
  for (const Neighbour group : voters) {
    const auto worth = static_cast<double>(is_clear(group) ? tied : places - clear);
    for (std::size_t i = starts_[group.point]; i < starts_[group.point + 1]; ++i) {
      auto [decision, rows] = counts_[i];
      if (is_own(group) && decision == table_.class_of(rows_[own])) --rows;
      std::uint32_t& slot = slots[decision];
      if (slot >= ballots.size() || ballots[slot].decision != decision) {
        slot = ballots.size();
        ballots.push_back({decision});
      }
      ballots[slot].votes += worth * rows;
      ballots[slot].distance += worth * rows * (is_clear(group) ? group.distance : last);
    }
  }
  return ballots;
}

Prediction NeighbourVote::decide(std::vector<Ballot> ballots, const CellOf& cell_of) const {
  double total = 0;
  for (const Ballot& ballot : ballots) total += ballot.votes;
  const double most = std::ranges::max(ballots, {}, &Ballot::votes).votes;
  std::erase_if(ballots, [&](const Ballot& ballot) { return ballot.votes < most; });
  const double least = std::ranges::min(ballots, {}, &Ballot::distance).distance;
  std::erase_if(ballots, [&](const Ballot& ballot) { return ballot.distance > least * tie_ratio; });
  if (ballots.size() == 1) return {ballots.front().decision, most / total};

  const Schema& schema = table_.schema();
  std::ranges::sort(ballots, {}, [&](const Ballot& ballot) -> const std::string& {
    return schema.decision.values[ballot.decision];
  });
  return {ballots[lot_of(schema, cell_of).below(ballots.size())].decision, most / total};
}

std::vector<Prediction> NeighbourVote::predict(const Cases& cases, const Observer& observer) const {
  std::vector<Prediction> predictions(cases.size());
  const auto vote = [&](std::size_t query, std::span<Neighbour> groups) {
    std::vector<Ballot> ballots = collect(groups, rows_.size());
    if (observer) observer(query, ballots);
    predictions[query] = decide(std::move(ballots),
                                [&](std::size_t attribute) { return cases.at(attribute, query); });
  };
  search_.search(search_.metric().embed(cases), k_, vote);
  return predictions;
}

std::vector<Prediction> NeighbourVote::predict_rows(RowSpan rows, const Monitor& monitor,
                                                    const Observer& observer) const {
  std::vector<Prediction> predictions(rows.size());
  const auto vote = [&](std::size_t query, std::span<Neighbour> groups) {
    const Row row = rows[query];
    const auto place = std::ranges::lower_bound(rows_, row);
    const bool is_voter = place != rows_.end() && *place == row;
    std::vector<Ballot> ballots = collect(groups, is_voter ? place - rows_.begin() : rows_.size());
    if (observer) observer(query, ballots);
    predictions[query] = decide(std::move(ballots), [&](std::size_t attribute) {
      return table_.column(attribute).cell(row);
    });
  };
  const Points queries = search_.metric().embed(table_, rows);
  if (std::ranges::equal(rows, rows_)) {
    search_.search_own(queries, k_ + 1, vote, monitor);
  } else {
    search_.search(queries, k_ + 1, vote, monitor);
  }
  return predictions;
}

std::size_t count_right(const Table& table, RowSpan rows, std::span<const Prediction> predictions) {
  std::size_t right = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (predictions[i].decision == table.class_of(rows[i])) ++right;
  }
  return right;
}

void check_neighbours(std::string_view option, std::size_t neighbours, std::size_t voters) {
  if (voters == 0 || neighbours <= voters) return;
  throw OptionError(option, aq::format("{} is more than the {} that can vote: give {} or fewer",
                                       neighbours, counted(voters, "row"), voters));
}

}  // namespace aq
