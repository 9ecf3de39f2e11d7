#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "aq/validate/scorecard.hpp"

// What all pages are made of. Their markup is in the Mustache templates of pages/.

namespace aq {

/// The texts and lists that fill a template. An empty text or list counts as false. Texts are
/// escaped on the way, so they may be users'.
struct View {
  using Text = std::pair<std::string_view, std::string>;

  View() = default;
  View(std::initializer_list<Text> fields) : texts(fields) {}

  /// Appends to the list of that name.
  View& add(std::string_view list, View item) &;
  View&& add(std::string_view list, View item) && { return std::move(add(list, std::move(item))); }

  std::vector<Text> texts;
  std::vector<std::pair<std::string_view, std::vector<View>>> lists;
};

/// An item of a list of bare texts, which the template calls `{{.}}`.
inline View text_item(std::string text) { return {{".", std::move(text)}}; }

/// The template `body` in the frame that all pages share. `view` has a title and a subtitle.
/// `rows`, from render_rows, stands for `{{{rows_markup}}}`.
std::string render_page(std::string_view body, const View& view, std::string rows = "");

/// The template `row` for each of `count` views. A view takes many times the memory of its markup,
/// so those of a long list are made one at a time.
std::string render_rows(std::string_view row, std::size_t count,
                        const std::function<View(std::size_t)>& view_of);

/// A path without its folders, which a page that gets passed on should not tell.
std::string file_title(std::string_view path);

/// "93.3%", or a dash.
std::string percent(Rate share);
/// "88.1–96.3%".
std::string percent_range(double low, double high);

/// For the list "tiles": a headline figure.
View tile(std::string name, std::string figure, std::string remark);

/// For the list "bars": a cell that sorts by `value`, with a bar that is full at `full`.
View bar(Rate value, double full, std::string figure, std::string remark = "");

inline constexpr std::size_t palette_size = 10;
/// The CSS class of a series' colour; past the palette all are grey.
std::string colour_style(std::size_t index);

/// For scorecard.html: the confusion matrix and each class's recall and precision.
View scorecard_view(const Scorecard& scores, const std::vector<std::string>& names);

}  // namespace aq
