#include "report/html.hpp"

#include <algorithm>
#include <kainjow/mustache.hpp>

#include "aq/core/format.hpp"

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

/// With every file as a partial.
std::string render(mustache::mustache& parsed, mustache::data data) {
  for (const PageFile& file : page_files) {
    data.set(file.first, mustache::partial([&file] { return std::string(file.second); }));
  }
  std::string markup = parsed.render(data);
  if (!parsed.is_valid()) throw std::logic_error(parsed.error_message());
  return markup;
}

mustache::data data_of(const View& view) {
  mustache::data data;
  for (const auto& [name, text] : view.texts) {
    data.set(std::string(name), text.empty() ? mustache::data(false) : printable(text));
  }
  for (const auto& [name, items] : view.lists) {
    mustache::data list(mustache::data::type::list);
    for (const View& item : items) list.push_back(data_of(item));
    data.set(std::string(name), list);
  }
  return data;
}

}  // namespace

View& View::add(std::string_view list, View item) & {
  auto found = std::ranges::find(lists, list, &decltype(lists)::value_type::first);
  if (found == lists.end()) found = lists.insert(found, {list, {}});
  found->second.push_back(std::move(item));
  return *this;
}

std::string render_page(std::string_view body, const View& view, const std::string& rows) {
  mustache::data data = data_of(view);
  data.set("body", mustache::partial([body] { return page_file(body); }));
  if (!rows.empty()) data.set("rows", rows);
  mustache::mustache frame(page_file("frame.html"));
  return render(frame, std::move(data));
}

std::string render_rows(std::string_view row, std::size_t count,
                        const std::function<View(std::size_t)>& view_of) {
  mustache::mustache parsed(page_file(row));
  std::string rows;
  for (std::size_t i = 0; i < count; ++i) rows += render(parsed, data_of(view_of(i)));
  return rows;
}

std::string file_title(std::string_view path) {
  return std::string(path == "-" ? "standard input" : path.substr(path.rfind('/') + 1));
}

std::string percent(Rate share) { return share ? aq::format("{:.1f}%", 100 * *share) : "–"; }

std::string percent_range(double low, double high) {
  return aq::format("{:.1f}–{:.1f}%", 100 * low, 100 * high);
}

View tile(std::string name, std::string figure, std::string remark) {
  return {{"name", std::move(name)}, {"figure", std::move(figure)}, {"remark", std::move(remark)}};
}

View bar(Rate value, double full, std::string figure, std::string remark) {
  const double share = value && full > 0 ? std::clamp(*value / full, 0.0, 1.0) : 0;
  return {{"key", value ? aq::format("{:.7g}", *value) : ""},
          {"share", aq::format("{:.3f}", share)},
          {"figure", std::move(figure)},
          {"remark", std::move(remark)}};
}

std::string colour_style(std::size_t index) {
  return index < palette_size ? aq::format("c{}", index) : "other";
}

}  // namespace aq
