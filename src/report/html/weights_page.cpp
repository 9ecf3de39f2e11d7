#include "aq/report/weights_page.hpp"

#include <algorithm>
#include <cctype>
#include <functional>

#include "aq/core/format.hpp"
#include "aq/core/order.hpp"
#include "report/html/chart.hpp"

namespace aq {
namespace {

constexpr std::size_t most_curves = 60;

std::string shell_word(const std::string& file) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
  };
  const std::string path = file.starts_with('-') ? "./" + file : file;
  return std::ranges::all_of(file, is_plain) ? path
                                             : "'" + replaced(path, {{'\'', R"('\'')"}}) + "'";
}

Axis round_axis(const LearntWeights& learnt) {
  return {"Round", 0, static_cast<double>(learnt.rounds.size() - 1), Ticks::whole};
}

template <class Measure>
std::vector<Spot> by_round(const LearntWeights& learnt, Measure measure) {
  std::vector<Spot> spots;
  spots.reserve(learnt.rounds.size());
  for (const WeightRound& round : learnt.rounds) {
    spots.push_back({static_cast<double>(spots.size()), std::invoke(measure, round)});
  }
  return spots;
}

/// `heaviest` are the attributes to draw, in the order of their colours.
View weight_chart(const Schema& schema, const LearntWeights& learnt, RowSpan heaviest) {
  double highest = 0;
  for (const WeightRound& round : learnt.rounds) {
    for (const Row attribute : heaviest) highest = std::max(highest, round.weights[attribute]);
  }
  Chart chart(round_axis(learnt), {"Weight", 0, 1.05 * highest}, 460, 290);
  for (std::size_t rank = heaviest.size(); rank-- > 0;) {
    const auto weight = [&](const WeightRound& round) { return round.weights[heaviest[rank]]; };
    chart.curve(
        by_round(learnt, weight),
        {colour_style(rank), schema.attributes[heaviest[rank]].name, std::to_string(rank + 1)});
  }
  for (std::size_t rank = 0; rank < std::min(heaviest.size(), palette_size); ++rank) {
    chart.add_to_legend(schema.attributes[heaviest[rank]].name, colour_style(rank));
  }
  const auto kept = static_cast<double>(learnt.chosen_round);
  chart.guide({kept, 0}, {kept, 1.05 * highest});
  return std::move(chart).finish();
}

View score_chart(const LearntWeights& learnt, Evaluator evaluator) {
  const std::vector<Spot> scores = by_round(learnt, &WeightRound::score);
  const auto [least, most] = std::ranges::minmax(scores, {}, &Spot::y);
  const double room = std::max(0.1 * (most.y - least.y), 0.005);
  Chart chart(round_axis(learnt),
              {std::string(score_name(evaluator)), least.y - room, most.y + room}, 460, 290);
  chart.curve(scores, {});
  const Spot kept = scores[learnt.chosen_round];
  chart.ring(kept, "", {.tip = aq::format("Round {}, kept: {:.4f}", learnt.chosen_round, kept.y)});
  return std::move(chart).finish();
}

}  // namespace

std::string weights_page(const Schema& schema, std::string_view table_name, Evaluator evaluator,
                         const LearntWeights& learnt, std::string_view search) {
  RowList heaviest = first_rows(learnt.weights.size());
  sort_descending(heaviest, [&](Row one) { return learnt.weights[one]; });
  const std::size_t drawn = std::min(heaviest.size(), most_curves);

  View page{{"title", "Attribute weights for " + file_title(table_name)},
            {"subtitle", aq::format("Scored by {}; {} is better", score_name(evaluator),
                                    evaluator == Evaluator::q ? "lower" : "higher")},
            {"table", shell_word(table_name == "-" ? "table.csv" : file_title(table_name))},
            {"search", search},
            {"shown", drawn < heaviest.size()
                          ? aq::format("The weight of each of the {} heaviest attributes", drawn)
                          : "Each attribute's weight"}};
  page.add("tiles",
           tile("Score before", aq::format("{:.4f}", learnt.score_before), "at the start"));
  page.add("tiles", tile("Score after", aq::format("{:.4f}", learnt.score_after),
                         aq::format("{:+.4f}", learnt.score_after - learnt.score_before)));
  page.add("tiles", tile("Round kept", std::to_string(learnt.chosen_round),
                         aq::format("of {}", learnt.rounds.size() - 1)));
  page.add("weight_chart", weight_chart(schema, learnt, RowSpan(heaviest).first(drawn)));
  page.add("score_chart", score_chart(learnt, evaluator));
  for (std::size_t rank = 0; rank < heaviest.size(); ++rank) {
    const double weight = learnt.weights[heaviest[rank]];
    page.add("attributes", View{{"number", std::to_string(rank + 1)},
                                {"name", schema.attributes[heaviest[rank]].name},
                                {"style", colour_style(rank)}}
                               .add("bars", bar(weight, learnt.weights[heaviest.front()],
                                                aq::format("{:.3f}", weight))));
  }
  return render_page("weights.html", page);
}

}  // namespace aq
