#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace aq {

/// HTML that can be made only from text, which is escaped on the way, so it may be users'.
class Html {
 public:
  Html() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  // NOLINTEND(google-explicit-constructor)

  const std::string& html() const { return html_; }

  Html& operator+=(const Html& more) {
    html_ += more.html_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return std::move(first += second); }

  friend Html isolated(std::string_view name);

 private:
  std::string html_;
};

/// A name within a phrase, which cannot reorder the phrase if it reads from right to left. It holds
/// an element, so it is not for an attribute or a title.
Html isolated(std::string_view name);

/// Text of a rule file, with each name and value isolated.
Html rule_html(std::string_view text);

/// The parts with commas between them.
Html comma_separated(const std::vector<Html>& parts);

}  // namespace aq
