#include "report/html/html.hpp"

#include <algorithm>
#include <cmath>
#include <kainjow/mustache.hpp>

#include "aq/core/format.hpp"
#include "aq/core/order.hpp"
#include "aq/core/rows.hpp"

namespace aq {
namespace {

namespace mustache = kainjow::mustache;

/// Name and content.
using PageFile = std::pair<const char*, const char*>;
constexpr PageFile page_files[] = {
#include "page_files.inc"
};

std::string page_file(std::string_view name) {
  return std::ranges::find(page_files, name, &PageFile::first)->second;
}

/// The file with each `{{> NAME}}` replaced by that file, and `{{> body}}` by `body`. Mustache
/// would parse a partial again at every use, which is most of the work on a long list.
std::string with_partials(std::string_view name, std::string_view body) {
  constexpr std::string_view opening = "{{> ";
  constexpr std::string_view closing = "}}";
  std::string text = page_file(name == "body" ? body : name);
  for (std::size_t at = 0; (at = text.find(opening, at)) != std::string::npos;) {
    const std::size_t first = at + opening.size();
    const std::size_t last = text.find(closing, first);
    text.replace(at, last + closing.size() - at,
                 with_partials(text.substr(first, last - first), body));
  }
  return text;
}

mustache::data data_of(const View& view) {
  if (view.texts.size() == 1 && view.texts[0].first == ".") return view.texts[0].second.html();
  mustache::data data;
  // Assigning moves a value, where set() would copy it twice.
  for (const auto& [name, text] : view.texts) {
    data[std::string(name)] = text.html().empty() ? mustache::data(false) : text.html();
  }
  for (const auto& [name, items] : view.lists) {
    mustache::list list;
    list.reserve(items.size());
    for (const View& item : items) list.push_back(data_of(item));
    data[std::string(name)] = list;
  }
  return data;
}

void render(mustache::mustache& parsed, const mustache::data& data, std::string& markup) {
  parsed.set_custom_escape(std::identity());  // The texts are escaped already.
  parsed.render(
      data, mustache::mustache::render_handler([&](const std::string& part) { markup += part; }));
  if (!parsed.is_valid()) throw std::logic_error(parsed.error_message());
}

}  // namespace

View& View::add(std::string_view list, View item) & {
  auto found = std::ranges::find(lists, list, &decltype(lists)::value_type::first);
  if (found == lists.end()) found = lists.insert(found, {list, {}});
  found->second.push_back(std::move(item));
  return *this;
}

std::string render_page(std::string_view body, const View& view,
                        std::span<const std::string> lists) {
  // Mustache would copy a list three times, so it sees only a mark that no printable text holds.
  constexpr char list_mark = '\x01';
  mustache::data data = data_of(view);
  data["next_list"] = std::string(1, list_mark);
  // Parsing the styles and scripts would take longer than all else on a small page, so they are
  // texts: page.css is `{{page_css}}`.
  for (const auto& [file, content] : page_files) {
    std::string name = file;
    if (name.ends_with(".html")) continue;
    std::ranges::replace(name, '.', '_');
    data[name] = content;
  }
  mustache::mustache frame(with_partials("frame.html", body));
  std::string page;
  render(frame, data, page);
  std::size_t at = 0;
  for (const std::string& list : lists) {
    at = page.find(list_mark, at);
    if (at == std::string::npos) break;
    page.replace(at, 1, list);
  }
  return page;
}

std::string render_rows(std::string_view row, std::size_t count,
                        const std::function<View(std::size_t)>& view_of) {
  mustache::mustache parsed(with_partials(row, ""));
  std::string rows;
  for (std::size_t i = 0; i < count; ++i) render(parsed, data_of(view_of(i)), rows);
  return rows;
}

std::string file_title(std::string_view path) {
  return std::string(path == "-" ? "standard input" : path.substr(path.rfind('/') + 1));
}

std::vector<std::string> file_titles(const std::vector<std::string>& paths) {
  std::vector<std::string> titles;
  for (const std::string& path : paths) {
    std::size_t start = path.rfind('/') + 1;
    const auto ends_alike = [&](const std::string& other) {
      return other != path && ("/" + other).ends_with(path.substr(start - 1));
    };
    while (start > 1 && std::ranges::any_of(paths, ends_alike)) {
      start = path.rfind('/', start - 2) + 1;
    }
    titles.push_back(path == "-" ? file_title(path) : path.substr(start));
  }
  return titles;
}

std::string percent(Rate share) { return share ? aq::format("{:.1f}%", 100 * *share) : "–"; }

std::string percent_range(double low, double high) {
  return aq::format("{:.1f}–{:.1f}%", 100 * low, 100 * high);
}

std::string odds_factor(double log_odds) {
  const double factor = std::exp(log_odds);
  if (factor >= 10 && factor < 1e6) return aq::format("×{:.0f}", factor);
  return factor >= 0.1 && factor < 10 ? aq::format("×{:.2f}", factor)
                                      : aq::format("×{:.2g}", factor);
}

View tile(Html name, Html figure, Html remark) {
  return {{"name", std::move(name)}, {"figure", std::move(figure)}, {"remark", std::move(remark)}};
}

View bar(Rate value, double full, Html figure, Html remark) {
  const double share = value && full > 0 ? std::clamp(*value / full, 0.0, 1.0) : 0;
  return {{"key", value ? aq::format("{:.7g}", *value) : ""},
          {"share", aq::format("{:.3f}", share)},
          {"figure", std::move(figure)},
          {"remark", std::move(remark)}};
}

std::string colour_style(std::size_t index) {
  return index < palette_size ? aq::format("c{}", index) : "other";
}

std::vector<std::string> class_styles(const std::vector<double>& sizes) {
  RowList coloured = first_rows(sizes.size());
  sort_descending(coloured, [&](Row code) { return sizes[code]; });
  coloured.resize(std::min(coloured.size(), palette_size));
  std::ranges::sort(coloured);
  std::vector<std::string> styles(sizes.size(), colour_style(palette_size));
  for (std::size_t i = 0; i < coloured.size(); ++i) styles[coloured[i]] = colour_style(i);
  return styles;
}

}  // namespace aq
