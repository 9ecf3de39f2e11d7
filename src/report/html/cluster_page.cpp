#include "aq/report/cluster_page.hpp"

#include <algorithm>
#include <ranges>

#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "report/html/chart.hpp"
#include "report/html/projection.hpp"
#include "report/phrases.hpp"

namespace aq {
namespace {

constexpr std::size_t most_rows_drawn = 3000;
/// The representatives of smaller clusters are drawn without their numbers.
constexpr std::size_t most_rings_numbered = 60;
constexpr std::size_t most_other_classes = 4;

/// The representatives, in the clusters' order, and then a sample of all rows.
RowList rows_to_draw(const Table& table, const Clustering& clustering) {
  RowList rows = table.all_rows();
  Random(1).shuffle(rows);
  rows.resize(std::min(rows.size(), most_rows_drawn));
  RowList drawn;
  for (const Cluster& cluster : clustering.clusters) drawn.push_back(cluster.representative);
  drawn.insert(drawn.end(), rows.begin(), rows.end());
  return drawn;
}

Axis bare_axis(const std::vector<Spot>& spots, double Spot::* coordinate) {
  const auto [least, most] = std::ranges::minmax(spots, {}, coordinate);
  return {"", least.*coordinate - 1e-3, most.*coordinate + 1e-3, Ticks::none};
}

void add_legend(Chart& chart, const std::vector<std::string>& classes,
                const std::vector<std::string>& styles) {
  const std::string grey = colour_style(palette_size);
  for (Code decision = 0; decision < classes.size(); ++decision) {
    if (styles[decision] != grey) chart.add_to_legend(classes[decision], styles[decision]);
  }
  if (classes.size() > palette_size) chart.add_to_legend("smaller classes", grey);
}

View map_view(const Table& table, const DistanceOptions& distance, const Clustering& clustering,
              const std::vector<std::string>& styles) {
  const Metric metric(table, table.all_rows(), distance);
  const RowList rows = rows_to_draw(table, clustering);
  std::vector<Spot> spots;
  for (const auto [x, y] : project(metric, metric.embed(table, rows))) spots.push_back({x, y});
  Chart chart(bare_axis(spots, &Spot::x), bare_axis(spots, &Spot::y), 1160, 560);
  chart.equalise_scales();

  const std::vector<std::string>& names = table.schema().decision.values;
  const std::size_t count = clustering.clusters.size();
  const auto mark = [&](std::size_t i, Code decision, std::string_view role) {
    const std::size_t number = clustering.cluster_of[rows[i]] + 1;
    return Mark{styles[decision],
                aq::format("Row {}, {} cluster {}: {}", table.row_number(rows[i]), role, number,
                           names[table.class_of(rows[i])]),
                std::to_string(number)};
  };
  const auto hub_mark = [&](std::size_t i) {
    return mark(i, clustering.clusters[i].majority, "representative of");
  };
  std::vector<std::vector<Spot>> members(count);
  for (std::size_t i = count; i < rows.size(); ++i) {
    members[clustering.cluster_of[rows[i]]].push_back(spots[i]);
  }
  for (std::size_t i = 0; i < count; ++i) chart.spokes(spots[i], members[i], hub_mark(i));
  for (std::size_t i = count; i < rows.size(); ++i) {
    chart.dot(spots[i], rows.size() < 1000 ? 4 : 2.5, mark(i, table.class_of(rows[i]), "in"));
  }
  for (std::size_t i = 0; i < count; ++i) {
    chart.ring(spots[i], i < most_rings_numbered ? std::to_string(i + 1) : "", hub_mark(i));
  }
  add_legend(chart, names, styles);
  return std::move(chart).finish();
}

/// "b (12), c (3) and 2 more".
Html other_classes(const Cluster& cluster, const std::vector<std::string>& names) {
  const std::vector<Code> codes = classes_in(cluster);
  std::vector<Html> parts;
  for (const Code code : codes | std::views::drop(1) | std::views::take(most_other_classes)) {
    parts.push_back(isolated(names[code]) + aq::format(" ({})", cluster.class_sizes[code]));
  }
  const std::size_t more = codes.size() - 1 - parts.size();
  return comma_separated(parts) + (more > 0 ? aq::format(" and {} more", more) : "");
}

View cluster_view(const Table& table, const Clustering& clustering, std::size_t index,
                  const std::vector<std::string>& styles) {
  const std::vector<std::string>& names = table.schema().decision.values;
  const Cluster& cluster = clustering.clusters[index];
  return View{{"number", std::to_string(index + 1)},
              {"majority", names[cluster.majority]},
              {"style", styles[cluster.majority]},
              {"others", other_classes(cluster, names)},
              {"representative", std::to_string(table.row_number(cluster.representative))}}
      .add("bars",
           bar(cluster.size, static_cast<double>(clustering.clusters.front().size),
               std::to_string(cluster.size), percent(rate(cluster.size, table.row_count()))))
      .add("bars", bar(purity(cluster), 1, percent(purity(cluster))));
}

}  // namespace

std::string cluster_page(const Table& table, std::string_view table_name,
                         const DistanceOptions& distance, const Clustering& clustering) {
  View page{{"title", "Clusters of " + file_title(table_name)},
            {"subtitle", aq::format("{} on {} and {}", algorithm_name(clustering.algorithm),
                                    counted(table.row_count(), "row"),
                                    counted(table.attribute_count(), "attribute"))},
            {"shown", table.row_count() > most_rows_drawn
                          ? aq::format("Each dot is one of {} sampled rows", most_rows_drawn)
                          : "Each dot is a row"}};
  page.add("tiles", tile("Clusters", std::to_string(clustering.clusters.size()),
                         "for " + counted(clustering.classes, "class", "classes")));
  page.add("tiles", tile("Impurity", percent(clustering.impurity),
                         "rows outside their cluster's majority class"));
  page.add("tiles", tile("q", aq::format("{:.4f}", clustering.q),
                         aq::format("impurity + {} × a penalty of {:.4f}; lower is better",
                                    clustering.beta, clustering.penalty)));
  const std::vector<std::size_t> sizes = table.class_sizes(table.all_rows());
  const std::vector<std::string> styles = class_styles({sizes.begin(), sizes.end()});
  page.add("map", map_view(table, distance, clustering, styles));
  for (std::size_t i = 0; i < clustering.clusters.size(); ++i) {
    page.add("clusters", cluster_view(table, clustering, i, styles));
  }
  return render_page("clusters.html", page);
}

}  // namespace aq
