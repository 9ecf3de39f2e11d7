#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "aq/validate/scorecard.hpp"
#include "report/html/safe_html.hpp"

// What all pages are made of. Their markup is in the Mustache templates of pages/.

namespace aq {

/// The texts and lists that fill a template. An empty text or list counts as false.
struct View {
  using Text = std::pair<std::string_view, Html>;

  View() = default;
  View(std::initializer_list<Text> fields) : texts(fields) {}

  void set(std::string_view name, Html text) { texts.emplace_back(name, std::move(text)); }

  /// Appends to the list of that name.
  View& add(std::string_view list, View item) &;
  View&& add(std::string_view list, View item) && { return std::move(add(list, std::move(item))); }

  std::vector<Text> texts;
  std::vector<std::pair<std::string_view, std::vector<View>>> lists;
};

/// An item of a list of bare texts, which the template calls `{{.}}`.
inline View text_item(Html text) { return {{".", std::move(text)}}; }

/// A text that a template takes for true or false.
inline Html flag(bool holds) { return holds ? "yes" : ""; }

/// The template `body` in the frame that all pages share. `view` has a title and a subtitle.
/// Each of `lists`, from render_rows, stands for the next `{{next_list}}`.
std::string render_page(std::string_view body, const View& view,
                        std::span<const std::string> lists = {});

/// The template `row` for each of `count` views. A view takes many times the memory of its markup,
/// so those of a long list are made one at a time.
std::string render_rows(std::string_view row, std::size_t count,
                        const std::function<View(std::size_t)>& view_of);

/// A path without its folders, which a page that gets passed on should not tell.
std::string file_title(std::string_view path);

/// The same, but with as many of their last folders as tell the paths apart.
std::vector<std::string> file_titles(const std::vector<std::string>& paths);

/// "93.3%", or a dash.
std::string percent(Rate share);
/// "88.1–96.3%".
std::string percent_range(double low, double high);

/// "×2.5" or "×0.031": what a step in log-odds does to the odds.
std::string odds_factor(double log_odds);

/// For the list "tiles": a headline figure.
View tile(Html name, Html figure, Html remark);

/// For the list "bars": a cell that sorts by `value`, with a bar that is full at `full`.
View bar(Rate value, double full, Html figure, Html remark = {});

inline constexpr std::size_t palette_size = 10;
/// The CSS class of a series' colour; past the palette all are grey.
std::string colour_style(std::size_t index);

/// By class, its colour_style. If there are more classes than colours, the largest get them.
std::vector<std::string> class_styles(const std::vector<double>& sizes);

}  // namespace aq
