// Inputs past the limits, and large ones within them.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <exception>

#include "aq/core/parallel.hpp"
#include "manners/commands.hpp"
#include "support/tables.hpp"

namespace aq::test {
namespace {

// The sanitizers reserve more address space than any cap allows.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool can_cap_memory = false;
#else
constexpr bool can_cap_memory = true;
#endif

/// The command under caps on its memory and its processor time.
std::string capped(const std::string& command, int megabytes) {
  if (!can_cap_memory) return command;
  return aq::format("(ulimit -v {} -t 20; {} --threads 1)", megabytes * 1024, command);
}

/// The error from reading what a script prints, in a process with 100 MB and 10 seconds.
std::string capped_refusal(const std::string& script, const TableLimits& limits) {
  const Scratch scratch;
  if (fork() == 0) {
    const rlimit memory{100U << 20U, 100U << 20U};
    const rlimit time{10, 10};
    if (can_cap_memory) setrlimit(RLIMIT_AS, &memory);
    setrlimit(RLIMIT_CPU, &time);
    set_thread_limit(1);
    try {
      // NOLINTNEXTLINE(bugprone-command-processor): the script is the endless input.
      read_table(aq::format("/dev/fd/{}", fileno(popen(script.c_str(), "r"))), {.limits = limits});
    } catch (const std::exception& error) {
      scratch.write("error", error.what());
    }
    _exit(0);
  }
  wait(nullptr);
  return scratch.read("error");
}

// At their full size these take gigabytes to reach, so they are lowered.
TEST_CASE("a table without end is refused at its first limit") {
  const std::string rows = "echo a,b; yes x,y";
  const std::string values = "echo a,b; seq -f x%.0f,y inf";
  CHECK_THAT(capped_refusal(rows, {.rows = 500'000}), ContainsSubstring("limit of 500000 rows"));
  CHECK_THAT(capped_refusal(rows, {.cells = 500'000}), ContainsSubstring("limit of 500000 cells"));
  CHECK_THAT(capped_refusal(values, {.values = 50'000}),
             ContainsSubstring("column 'a': the column is past the limit of 50000 different"));
  CHECK_THAT(capped_refusal(values, {.column_bytes = 1U << 20U}),
             ContainsSubstring("column 'a': the column is past the limit of 1 MB"));
  CHECK_THAT(capped_refusal("echo a,b; seq -f %.0f,y inf", {.rows = 200'000, .values = 50'000}),
             ContainsSubstring("limit of 200000 rows"));
}

TEST_CASE("past a limit the refusal is clear, within caps on memory and time") {
  const Scratch scratch;
  const auto [make, cause] = GENERATE(table<std::string, std::string>({
      {"seq -s, -f c%g 100001; seq -s, 100001", "100001 columns"},
      {"echo a,b; head -c 1100000 /dev/zero | tr '\\0' x; echo ,y", "cell is longer"},
      {"echo a,b; tr '\\0' x </dev/zero", "line 2: it is longer"},
      {"echo a,b; echo '\"x,y'; yes 'a long line of text,y'", "line 2: cell 1 has an unclosed"},
      {"echo a,b; seq -f x,c%g 20001; seq -f y,c%g 20001", "20001 classes"},
      {"echo '[ a'; yes b", "limit of 100000 columns"},
      {"echo @relation r; yes '@attribute a real'", "limit of 100000"},
  }));
  CAPTURE(make);
  const Outcome outcome =
      scratch.run(aq::format("set +o pipefail; {{ {}; }} | {}", make, capped("aq-induce -", 200)));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, ContainsSubstring(cause));
}

TEST_CASE("a little gzip data may not unpack without end, from a file or a pipe") {
  const Scratch scratch;
  scratch.output(R"(echo a,b | gzip >t.gz; printf '%01000d,y\n' $(seq 1000 | tr 0-9 0) | gzip >part
                    cat $(yes part | head -300) >>t.gz; printf 'a,b\n0,x\n1,y\n' | aq-induce - -o r)");
  for (const std::string& script :
       {capped("aq-induce t.gz", 100), "cat t.gz | " + capped("aq-induce -", 100),
        "cat t.gz | " + capped("lers-classify - --rules r -o out", 100)}) {
    CAPTURE(script);
    const Outcome outcome = scratch.run(script);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, ContainsSubstring("unpack it first"));
  }
}

TEST_CASE("a rule file without end is refused") {
  const Scratch scratch;
  const Outcome outcome = scratch.run("yes '# comment' | " + capped("lers-classify flu.csv", 1000));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, ContainsSubstring("limit of 256 MB"));
}

TEST_CASE("an unlimited star is stopped before it takes all the memory") {
  const Scratch scratch;
  scratch.write("t.csv", random_csv(1, {.rows = 200, .nominal = 0, .numeric = 60}));
  const Outcome outcome = scratch.run(capped("aq-induce t.csv --maxstar 0", 400));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, ContainsSubstring("a star has grown past"));
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_CASE("running out of memory is a message") {
  const Workplace place;
  for (const std::string& command : commands_reading("-")) {
    // The others stream.
    if (command.find("iris.rules") != std::string::npos || command.ends_with("iris.csv -"))
      continue;
    CAPTURE(command);
    const Outcome outcome =
        failure(place, "set +o pipefail; { echo a,b; seq -f %0200.0f,y 9999999; } | " +
                           capped(command + " -o out", 40));
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, ContainsSubstring("out of memory"));
  }
}
#endif

TEST_CASE("classification's memory does not grow with the rows") {
  const Workplace place;
  CHECK(place.output("{ echo $(head -1 iris.csv); seq -f 1,1,1,0.%.0f,x 1500000; } | " +
                     capped("lers-classify - --rules iris.rules", 40) + " | wc -l") == "1500001\n");
}

TEST_CASE("many values, columns or classes fit a modest cap on memory and time") {
  const Scratch scratch;
  const TableShape shape = GENERATE(
      TableShape{.rows = 200'000, .nominal = 1, .numeric = 1, .values = 130'000, .noise = 0},
      TableShape{.rows = 60, .nominal = 5000, .numeric = 5000},
      TableShape{.rows = 4000, .values = 1000, .classes = 1000, .noise = 0});
  scratch.write("t.csv", random_csv(1, shape));
  CAPTURE(shape.rows);
  CHECK(scratch.output(capped("aq-induce t.csv --mode compact --nominal n1", 400) + " | " +
                       capped("lers-classify t.csv", 400) + " | wc -l") ==
        aq::format("{}\n", shape.rows + 1));
}

}  // namespace
}  // namespace aq::test
