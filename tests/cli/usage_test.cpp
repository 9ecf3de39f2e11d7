// What a newcomer's mistakes on the command line are answered with.

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq::test {
namespace {

TEST_CASE("a usage error says what to do") {
  const auto [command, advice] = GENERATE(table<std::string, std::string>({
      {"aq", "a command is required: one of induce, classify, validate,"},
      {"aq indcue flu.csv", "'indcue' is not a command: use one of induce,"},
      {"aq help nothing", "'nothing' is not a command"},
      {"aq-induce <flu.csv", "TABLE is required: name a file, or - for standard input"},
      {"aq predict flu.csv", "--train is required"},
      {"aq-induce flu.csv --maxstar", "--maxstar needs a value after it"},
      {"aq-induce flu.csv -o", "-o needs a value after it"},
      {"aq-induce flu.csv --trace=yes", "--trace takes no value"},
      {"aq-induce flu.csv --maxstar 3 --maxstar 4", "--maxstar is given more than once"},
      {"aq-induce flu.csv --cost yes=3 --cost yes=4", "--cost names 'yes' twice"},
      {"aq-induce flu.csv --max-star 3", "did you mean --maxstar?"},
      {"aq-induce flu.csv -maxstar 3", "did you mean --maxstar?"},
      {"aq-validate flu.csv --html -", "--html and --output cannot both be standard output"},
      {"aq-validate flu.csv --html page >page", "--html 'page' would replace the file given for"},
      {"aq edit flu.csv --neighbours 3", "did you mean --edit-neighbours?"},
      {"aq predict --train flu.csv flu.csv --learner knn --positive yes",
       "--positive applies only with --recall"},
      {"aq-induce flu.csv | aq export --to sql --table ''", "--table must name a table"},
  }));
  INFO(command);
  const Outcome outcome = Scratch().run(command);
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, ContainsSubstring(advice));
}

TEST_CASE("an ignored option is answered with the choice that would put it to use") {
  const auto [options, need] = GENERATE(table<std::string, std::string>({
      {"--learner knn --mode compact", "--mode applies only with --learner aq"},
      {"--learner lem2 --mode compact", "--mode applies only with --learner aq"},
      {"--learner knn --simplicity 3", "--simplicity applies only with --learner aq"},
      {"--simplicity 3", "--simplicity applies only with --mode compact"},
      {"--learner bayes --balance", "--balance applies only with --learner aq or lem2"},
      {"--mode scorecard --decompose cluster",
       "--decompose applies only without --mode scorecard, --increasing and --decreasing"},
      {"--mode compact --decreasing Temperature --decompose per-class",
       "--decompose applies only without --mode scorecard, --increasing and --decreasing"},
      {"--label a --print error-rate", "--label applies only without --print, or with --html"},
      {"--no-support --mode compact",
       "--no-support applies only with --voting lers, and the voting here is odds"},
  }));
  const Outcome outcome = Scratch().run("aq-validate flu.csv " + options);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, ContainsSubstring(need + "\n"));
}

TEST_CASE("the order of the options does not matter, and short ones may be joined") {
  const Scratch scratch;
  const std::string rules =
      scratch.output("aq-induce iris.csv --mode compact --voting lers --no-support");
  CHECK_THAT(rules, ContainsSubstring("voting lers no-support\n"));
  CHECK(scratch.output(
            "aq-induce --no-support --voting=lers -qo r iris.csv --mode compact; cat r") == rules);
  CHECK(scratch.output("aq-induce flu.csv --learner lem2 --mode exact") ==
        scratch.output("aq-induce flu.csv --learner lem2"));
}

TEST_CASE("every command tells the version") {
  const Scratch scratch;
  const std::string version = scratch.output("aq --version");
  CHECK(version.starts_with("aqlers "));
  CHECK(scratch.output("aq-induce --version") == version);
  CHECK(scratch.output("aq cluster --version") == version);
}

TEST_CASE("an absent table is found before the others are read") {
  const Outcome outcome = Scratch().run("tr , ';' <iris.csv >t.csv; aq-validate t.csv absent.csv");
  CHECK(outcome.status == 1);
  CHECK(outcome.err == "aq-validate: error: cannot read absent.csv: No such file or directory\n");
}

TEST_CASE("JSON holds no character that a terminal would act on") {
  const Scratch scratch;
  scratch.write("t.csv", "x,class\n1,a\u009bb\n2,a\u009bb\n8,c\n9,c\n");
  for (const std::string command :
       {"aq-validate t.csv --format json", "aq cluster t.csv --format json",
        "aq-induce t.csv | aq export --to json"}) {
    CHECK_THAT(scratch.output(command), ContainsSubstring("a\\u009bb"));
  }
}

}  // namespace
}  // namespace aq::test
