#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/ranks.hpp"
#include "notations/eventb/proof/solver.hpp"
#include "notations/java/input/jdk.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace hanrei::cli {
namespace {

struct FoundProgram {
  std::string version;
  std::filesystem::path path;
};

struct OptionalProgram {
  std::string name;
  std::string purpose;
  std::function<FoundProgram()> find;  // throws InputError, with the way to get it
};

FoundProgram found_jdk() {
  const java::input::Jdk jdk = java::input::find_jdk();
  if (std::error_code absent; !exists(jdk.home / "bin/javac", absent))
    throw InputError({},
                     fmt::format("the Java at {} has no compiler, so only classes can be checked", jdk.home.string()),
                     "install the whole JDK (on Debian, openjdk-17-jdk-headless)");
  return {std::to_string(jdk.version), jdk.home};
}

// It is started too, since a program that is there but cannot run is of no more use.
FoundProgram found_on_path(std::string_view name, std::string_view package, const Budget& budget) {
  const std::string way_out = fmt::format("install it (on Debian, {})", package);
  const auto path = find_program(name);
  if (!path) throw InputError({}, fmt::format("{} was not found on the PATH", name), way_out);
  const std::vector<std::string> command{path->string(), "--version"};
  const auto outcome = Subprocess(command, budget).finish(Seconds(10));
  if (!outcome || outcome->status != 0) throw InputError({}, path->string() + " does not run", way_out);
  for (const std::string_view word :
       split(std::string_view(outcome->output).substr(0, outcome->output.find('\n')), ' ')) {
    if (contains(word, ".") && word.find_first_of("0123456789") == 0) return {std::string(word), *path};
  }
  return {"", *path};
}

std::vector<OptionalProgram> optional_programs(const Budget& budget) {
  std::vector<OptionalProgram> programs{{"JDK", "Java, conform, --via-java", found_jdk}};
  for (const eventb::SolverKind kind : {eventb::SolverKind::z3, eventb::SolverKind::cvc5}) {
    const std::string name(name_of(kind));
    programs.push_back(
        {name, "prove, mutate, strengthen", [name, &budget] { return found_on_path(name, name, budget); }});
  }
  programs.push_back({"MPI module", "a search on several machines", [] { return FoundProgram{"", load_mpi().file}; }});
  programs.push_back(
      {"mpirun", "starting that search", [&budget] { return found_on_path("mpirun", "openmpi-bin", budget); }});
  return programs;
}

}  // namespace

void run_doctor(Job& job) {
  engine::Exhibit exhibit{"programs", "Optional programs", {"program", "found", "needed for", "version", "path"}};
  int count = 0;
  for (const OptionalProgram& program : optional_programs(job.budget)) {
    try {
      const FoundProgram found = program.find();
      exhibit.rows.push_back({{program.name, "yes", program.purpose, found.version, found.path.string()}});
      ++count;
    } catch (const InputError& error) {
      exhibit.rows.push_back({{program.name, "no", program.purpose, "", ""}});
      job.result.diagnostics.push_back({Severity::warning, {}, error.what(), "missing-program"});
    }
  }
  job.result.summary = {"found",
                        fmt::format("{} of {} optional programs of hanrei " HANREI_VERSION, count, exhibit.rows.size()),
                        {{"found", count}}};
  job.result.exhibits.push_back(std::move(exhibit));
}

}  // namespace hanrei::cli
