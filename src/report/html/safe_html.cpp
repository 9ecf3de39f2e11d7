#include "report/html/safe_html.hpp"

#include <algorithm>

#include "aq/core/format.hpp"

namespace aq {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

/// Of a quoted string, a bare word, or else one character.
std::size_t first_word_length(std::string_view text) {
  if (!text.starts_with('"')) {
    return std::clamp<std::size_t>(text.find_first_of(" ,{}"), 1, text.size());
  }
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

}  // namespace

Html::Html(std::string_view text)
    : html_(replaced(
          printable(text),
          {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&apos;"}})) {}

Html isolated(std::string_view name) {
  Html markup(name);
  if (!is_ascii(markup.html_)) markup.html_ = "<bdi>" + markup.html_ + "</bdi>";
  return markup;
}

Html rule_html(std::string_view text) {
  if (is_ascii(text)) return text;
  Html markup;
  while (!text.empty()) {
    const std::size_t length = first_word_length(text);
    markup += isolated(text.substr(0, length));
    text.remove_prefix(length);
  }
  return markup;
}

Html comma_separated(const std::vector<Html>& parts) {
  Html markup;
  for (const Html& part : parts) markup += &part == parts.data() ? part : ", " + part;
  return markup;
}

}  // namespace aq
