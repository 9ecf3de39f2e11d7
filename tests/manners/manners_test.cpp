// How every command behaves, whatever its job.

#include <algorithm>

#include "manners/commands.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

namespace aq::test {
namespace {

/// Runs a command with a terminal for all three streams.
Outcome on_terminal(const Scratch& scratch, const std::string& command) {
  scratch.write("job", command);
  return scratch.run("script -qec 'bash job' /dev/null");
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

TEST_CASE("results go to standard output; a guess goes once to standard error, unless quiet") {
  const Workplace place;
  place.output("tr , ';' <iris.csv >semi.csv");
  for (const std::string& command : commands_reading("semi.csv")) {
    CAPTURE(command);
    const Outcome outcome = place.run(command);
    CHECK(outcome.status == 0);
    CHECK(occurrences(outcome.err, "--delimiter") == 1);
    CHECK(!outcome.out.empty());
    CHECK(occurrences(outcome.out, "--delimiter") == 0);
    const Outcome quiet = place.run(command + " -q");
    CHECK(quiet.out == outcome.out);
    CHECK(occurrences(quiet.err, "note:") == 0);
    const Outcome verbose = place.run(command + " -v");
    CHECK(verbose.out == outcome.out);
    CHECK(verbose.err.size() > outcome.err.size());
  }
  const Outcome traced = place.run("aq-induce flu.csv --trace");
  CHECK(traced.out == place.output("aq-induce flu.csv"));
  CHECK(occurrences(traced.err, "\n") > 4);
}

TEST_CASE("a command does not wait on a terminal for piped input") {
  const Workplace place;
  std::vector<std::string> commands = commands_reading("-");
  commands.insert(commands.end(), {"lers-classify iris.csv", "aq export --to sql", "aq compare -"});
  for (const std::string& command : commands) {
    CAPTURE(command);
    const Outcome outcome = on_terminal(place, command);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.out, ContainsSubstring("nothing is piped in"));
  }
}

TEST_CASE("bad data exits 1, and the error names the file, line, column, value and remedy") {
  const Workplace place;
  place.output(R"(sed '7s/,0\.4,/,about \x1b[1m,/' iris.csv >bad.csv)");
  for (const std::string& command : commands_reading("bad.csv")) {
    CAPTURE(command);
    const Outcome outcome = place.run(command);
    CHECK(outcome.status == 1);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err,
               ContainsSubstring("bad.csv: line 7, column 'petalwidth': 'about \\u001b[1m'") &&
                   ContainsSubstring("--na"));
  }
  for (const std::string& command : commands_reading("absent.csv")) {
    CAPTURE(command);
    const Outcome outcome = place.run(command);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, ContainsSubstring("absent.csv"));
  }
  CHECK(place.run("aq-induce bad.csv | lers-classify iris.csv").out.empty());
}

TEST_CASE("bad usage exits 2") {
  const Workplace place;
  for (const std::string& command : every_command()) {
    for (const char* mistake : {" --no-such-option", " --threads many", " --decision nothing"}) {
      CAPTURE(command, mistake);
      const Outcome outcome = place.run(command + mistake);
      CHECK(outcome.status == 2);
      CHECK(outcome.out.empty());
      CHECK_THAT(outcome.err, ContainsSubstring("--help"));
    }
  }
  CHECK(place.run("aq").status == 2);
  CHECK(place.run("aq nothing").status == 2);
}

TEST_CASE("a usage error names the argument at fault") {
  const Workplace place;
  const auto complaint = [&](const char* command) { return place.run(command).err; };
  CHECK_THAT(complaint("aq-induce iris.csv --mod compact"),
             ContainsSubstring("'--mod' is not an option of this command: did you mean --mode?"));
  CHECK_THAT(complaint("aq-validate iris.csv --neighbors=3"), ContainsSubstring("--neighbours?"));
  CHECK_THAT(complaint("aq-induce iris.csv --max-depth 3"), !ContainsSubstring("did you mean"));
  CHECK_THAT(complaint("aq-induce -- iris.csv vote.csv"),
             ContainsSubstring("'vote.csv' is one argument too many"));
}

TEST_CASE("aq help takes a command") {
  const Workplace place;
  CHECK(place.output("aq help cluster") == place.output("aq cluster --help"));
}

TEST_CASE("a rule file without rules comes with a note") {
  const Workplace place;
  place.write("alike.csv", "a,y\n1,p\n1,q\n");
  CHECK_THAT(place.run("aq-induce alike.csv --mode compact").err,
             ContainsSubstring("OTHERWISE decides every row"));
}

TEST_CASE("an option that the chosen method would ignore is a usage error") {
  const Workplace place;
  for (const char* command :
       {"aq-induce iris.csv --learner lem2 --maxstar 3",
        "aq-validate iris.csv --learner knn --maxstar 3", "aq-validate iris.csv --neighbours 3",
        "aq-validate iris.csv --method loo --folds 3",
        "aq predict --train iris.csv iris.csv --beta 1",
        "lers-classify iris.csv --rules iris.rules --nominal class",
        "aq export iris.rules --to json --dialect sqlite",
        "aq export iris.rules --to json --delimiter ,",
        "aq edit iris.csv --method wilson --beta 1"}) {
    CAPTURE(command);
    CHECK(place.run(command).status == 2);
  }
}

TEST_CASE("the option -o replaces the file whole, and only after success") {
  const Workplace place;
  for (const std::string& command : every_command()) {
    CAPTURE(command);
    place.output("echo old >out && chmod 640 out");
    // A reader that has the file open still sees all of the old one.
    CHECK(place.output("exec 3<out; " + command + " -o out 2>&-; cat <&3") == "old\n");
    CHECK(place.read("out") == place.output(command));
    CHECK(place.output("stat -c %a out") == "640\n");
  }
  place.output("{ cat iris.csv; echo 1,2; } >bad.csv; echo old >out");
  const std::string files = place.output("ls -A");
  for (const std::string& command : commands_reading("bad.csv")) {
    CAPTURE(command);
    CHECK(place.run(command + " -o out").status == 1);
    CHECK(place.run(command + " -o new").status == 1);
    CHECK(place.read("out") == "old\n");
    CHECK(place.output("ls -A") == files);
  }
}

TEST_CASE("work that lasts over a second shows progress, on a terminal only") {
  const Scratch scratch;
  scratch.write("t.csv", random_csv(1, {.rows = 9000, .noise = 0}));
  const std::string slowly =
      "{ cat t.csv; sleep 1.3; tail -n +2 t.csv; } | aq-validate - --learner bayes -o out";
  const Outcome outcome = on_terminal(scratch, slowly + " & " + slowly + " 2>log; wait $!");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, ContainsSubstring("\rreading"));
  CHECK(occurrences(scratch.read("log"), "\r") == 0);
}

TEST_CASE("every help has examples") {
  const Scratch scratch;
  for (const std::string command :
       {"aq", "aq-induce", "lers-classify", "aq-validate", "aq compare", "aq export", "aq report",
        "aq cluster", "aq edit", "aq weights", "aq decompose", "aq predict"}) {
    CAPTURE(command);
    CHECK_THAT(scratch.output(command + " --help"), ContainsSubstring("Examples:\n  # "));
  }
}

}  // namespace
}  // namespace aq::test
