#include "aq/core/format.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq {

TEST_CASE("docs/commands.md is current") {
  const test::Outcome diff = test::Scratch().run(
      aq::format("aq manual --markdown | diff '{}' -", test::source_path("docs/commands.md")));
  INFO("run: build/bin/aq manual --markdown -o docs/commands.md\n" << diff.out);
  CHECK(diff.status == 0);
}

TEST_CASE("each man page has every option of its command's help") {
  const test::Scratch scratch;
  CHECK_THAT(scratch.output("aq manual --list"), ContainsSubstring("classify lers-classify\n"));
  const std::string faults = scratch.output(R"sh(aq manual --list | while read -r command page; do
    aq manual --man "$command" | sed 's/\\-/-/g' > page
    aq manual --man | sed 's/\\-/-/g' | grep -cF "$page(1)" > /dev/null || echo "aq lacks $page"
    aq "$command" --help | grep -oE '^  (-., )?--[a-z-]+' | while read -r option; do
      grep -qF -e "\\&$option" page || echo "$page lacks $option"
    done
  done)sh");
  INFO(faults);
  CHECK(faults.empty());
}

TEST_CASE("bash completes commands, options and choices") {
  const test::Scratch scratch;
  const auto completions = [&](std::string_view words) {
    return scratch.output(aq::format(R"(source <(aq manual --bash)
      COMP_WORDS=({}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _aq; echo -n "${{COMPREPLY[*]}}")",
                                     words));
  };
  CHECK(completions("aq com") == "compare");
  CHECK(completions("aq validate t.csv --folds") == "--folds --folds-file");
  CHECK(completions("/usr/bin/aq-validate --method ''") == "auto loo kfold holdout");
  CHECK(completions("aq-induce --mode = e") == "exact ensemble");
  CHECK(completions("aq validate --folds-file ''").empty());
}

}  // namespace aq
