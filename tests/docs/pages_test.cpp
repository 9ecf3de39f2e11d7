// Holds the README and the pages under docs/ to the real programs and files.
//
// In a ```console block, a line that starts with `$ ` is a command, and the lines under it are its
// standard output and error. A line `...` stands for any lines. A page's commands run in order, in
// one folder. With AQLERS_REFRESH_DOCS set, outputs without `...` are rewritten, not checked.

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <regex>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq::test {
namespace {

namespace fs = std::filesystem;

using Lines = std::vector<std::string>;
using LineSpan = std::span<const std::string>;

Lines lines_of(const std::string& text) {
  std::istringstream stream(text);
  Lines lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string joined(LineSpan lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::string text_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

std::vector<fs::path> pages() {
  std::vector<fs::path> found{source_path("README.md")};
  for (const auto& file : fs::directory_iterator(source_path("docs"))) {
    if (file.path().extension() == ".md") found.push_back(file);
  }
  return found;
}

struct Example {
  std::string command;
  /// The page's line at which the output starts, from 0.
  std::size_t line = 0;
  Lines output;
};

std::vector<Example> examples_in(const Lines& page) {
  std::vector<Example> examples;
  bool in_console = false;
  for (std::size_t i = 0; i < page.size(); ++i) {
    if (page[i].starts_with("```")) {
      in_console = page[i] == "```console";
      if (in_console) REQUIRE(page.at(i + 1).starts_with("$ "));
    } else if (in_console && page[i].starts_with("$ ")) {
      std::string command = page[i].substr(2);
      while (command.ends_with('\\')) command += '\n' + page.at(++i);
      examples.push_back({command, i + 1, {}});
    } else if (in_console) {
      examples.back().output.push_back(page[i]);
    }
  }
  return examples;
}

std::string without_timings(const std::string& line) {
  static const std::regex timing(R"(\b[0-9.]+ m?s\b)");
  return std::regex_replace(line, timing, "TIME");
}

bool shows(LineSpan shown, LineSpan actual) {
  if (shown.empty()) return actual.empty();
  if (shown.front() != "...") {
    return !actual.empty() && without_timings(shown.front()) == without_timings(actual.front()) &&
           shows(shown.subspan(1), actual.subspan(1));
  }
  for (std::size_t omitted = 0; omitted <= actual.size(); ++omitted) {
    if (shows(shown.subspan(1), actual.subspan(omitted))) return true;
  }
  return false;
}

/// Runs a page's examples, and returns the page with their whole outputs as they are now.
Lines replay(const Lines& page, bool refreshing) {
  const Scratch scratch;
  // Like the top of a checkout that is already built.
  scratch.output("mkdir data scripts && mv ./*.csv data && ln -s \"$(type -P aq)\" scripts/run");

  Lines fresh;
  std::size_t copied = 0;
  const auto copy = [&](LineSpan lines) { fresh.insert(fresh.end(), lines.begin(), lines.end()); };
  for (const Example& example : examples_in(page)) {
    const Outcome outcome = scratch.run("exec 2>&1\n" + example.command);
    INFO("line " << example.line << ": $ " << example.command << '\n' << outcome.out);
    CHECK(outcome.status == 0);
    const Lines actual = lines_of(outcome.out);
    if (refreshing && outcome.status == 0 && std::ranges::count(example.output, "...") == 0) {
      copy(LineSpan(page).subspan(copied, example.line - copied));
      copy(actual);
      copied = example.line + example.output.size();
    } else {
      INFO("The page shows this (AQLERS_REFRESH_DOCS=1 rewrites it):\n" << joined(example.output));
      CHECK(shows(example.output, actual));
    }
  }
  copy(LineSpan(page).subspan(copied));
  return fresh;
}

/// The names by which links reach a page's headings.
Lines anchors_of(const fs::path& page) {
  Lines anchors;
  for (const std::string& line : lines_of(text_of(page))) {
    if (!line.starts_with('#')) continue;
    std::string& anchor = anchors.emplace_back();
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ' || letter == '-') anchor += '-';
      if (std::isalnum(letter) != 0) anchor += static_cast<char>(std::tolower(letter));
    }
  }
  return anchors;
}

TEST_CASE("shown output may omit lines and differ in timings, and nothing else") {
  const Lines actual{"read in 12 ms", "2 rules", "done"};
  CHECK(shows(Lines{"read in 1.5 s", "2 rules", "done"}, actual));
  CHECK(shows(Lines{"...", "2 rules", "..."}, actual));
  CHECK_FALSE(shows(Lines{"...", "3 rules", "..."}, actual));
  CHECK_FALSE(shows(Lines{"...", "2 rules"}, actual));
  CHECK_FALSE(shows(Lines{"...", "done", "...", "2 rules"}, actual));
  CHECK_FALSE(shows(Lines{}, actual));
}

TEST_CASE("commands print what the pages show") {
  for (const char* const name : {"README.md", "docs/tutorial.md"}) {
    CHECK_FALSE(examples_in(lines_of(text_of(source_path(name)))).empty());
  }
  const bool refreshing = std::getenv("AQLERS_REFRESH_DOCS") != nullptr;
  for (const fs::path& path : pages()) {
    INFO(path.string());
    const Lines page = lines_of(text_of(path));
    const Lines fresh = replay(page, refreshing);
    if (fresh != page) std::ofstream(path) << joined(fresh);
  }
}

TEST_CASE("the library's page shows only C++ that is compiled and run") {
  const auto unindented = [](const std::string& path) {
    return std::regex_replace(text_of(source_path(path)), std::regex("\n +"), "\n");
  };
  const std::string page = unindented("docs/library.md");
  const std::string tested = unindented("tests/docs/library_test.cpp");
  const std::string fence = "```cpp\n";
  REQUIRE_THAT(page, ContainsSubstring(fence));
  for (auto at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    CHECK_THAT(tested, ContainsSubstring(page.substr(at, page.find("```", at) - at)));
  }
}

TEST_CASE("links lead to files and headings that exist") {
  const std::regex link(R"(\]\(([^):#]*)(#([^)]*))?\))");
  for (const fs::path& page : pages()) {
    const std::string text = text_of(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end; ++found) {
      INFO(page.string() << ": " << found->str());
      const fs::path target = found->length(1) == 0 ? page : page.parent_path() / found->str(1);
      CHECK(fs::exists(target));
      if (found->length(3) > 0) CHECK(std::ranges::count(anchors_of(target), found->str(3)) > 0);
    }
  }
}

TEST_CASE("the README lists every page") {
  const std::string readme = text_of(source_path("README.md"));
  for (const fs::path& page : pages()) {
    INFO(page.string());
    const std::string name = page.filename();
    CHECK((name == "README.md" || readme.find("(docs/" + name + ") |") != std::string::npos));
  }
}

}  // namespace
}  // namespace aq::test
