#include "cli/ranks.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <thread>

#include "engine/state_hash.hpp"
#include "support/host.hpp"
#include "support/text.hpp"

namespace hanrei::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* way_to_launch = "use Open MPI's mpirun, or srun --mpi=pmix";

std::optional<std::int64_t> first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets a variable
    if (value != nullptr) return parse_integer(value);
  }
  return std::nullopt;
}

class Digest {
 public:
  void add(std::string_view text) {
    std::vector<engine::Word> words(2 + ((text.size() + 7) / 8));
    words[0] = value;
    words[1] = text.size();
    if (!text.empty()) std::memcpy(&words[2], text.data(), text.size());
    value = engine::hash_state(words);
  }

  void add_all(std::span<const std::string> texts) {
    for (const std::string& text : texts) add(text);
    add({});
  }

  void add_file(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string block(mebibyte, '\0');
    while (stream) add({block.data(), static_cast<std::size_t>(stream.read(block.data(), mebibyte).gcount())});
  }

  engine::Word value = 0;
};

}  // namespace

MpiModule load_mpi() {
  const fs::path file = installed_file("hanrei-mpi.so");
  if (std::error_code absent; !exists(file, absent))
    throw InputError({}, "this hanrei has no MPI module, so it cannot run as several ranks",
                     "install Open MPI's headers (on Debian, libopenmpi-dev) and build it again");
  // Open MPI's own plugins need its symbols.
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const opener = library == nullptr ? nullptr : dlsym(library, "hanrei_open_transport");
  if (opener == nullptr)
    throw InputError({},
                     fmt::format("the MPI module cannot be loaded ({})", dlerror()),  // NOLINT(concurrency-mt-unsafe)
                     "install Open MPI (on Debian, openmpi-bin)");
  return {file, reinterpret_cast<engine::Transport* (*)()>(opener)};
}

std::unique_ptr<engine::Cluster> join_ranks() {
  // A batch script of Slurm's has none of these; only what a launcher starts does. PMIx alone does not tell the size.
  const auto started = first_variable({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
  const auto rank = first_variable({"PMIX_RANK"});
  if (started ? *started <= 1 : !rank) return nullptr;
  // Open MPI would end the process itself, and with the status of a violation.
  if (!rank)
    throw InputError({},
                     fmt::format("hanrei was started as {} ranks, but without PMIx, so they cannot find each other",
                                 started.value_or(0)),
                     way_to_launch);
  auto cluster = std::make_unique<engine::Cluster>(std::unique_ptr<engine::Transport>(load_mpi().open_transport()));
  if (started ? cluster->size() != *started : cluster->size() <= *rank)
    throw InputError({}, fmt::format("hanrei was started as one of several ranks, but MPI sees {}", cluster->size()),
                     way_to_launch);
  return cluster->size() == 1 ? nullptr : std::move(cluster);
}

bool ranks_share_search(const Options& options) { return options.command == Command::check && !options.search.hunt; }

void fit_to_rank(Options& options, const engine::Cluster& cluster) {
  if (!ranks_share_search(options)) return;
  const unsigned sharing = cluster.ranks_on_this_host();
  if (!options.has_thread_count)
    options.search.threads = std::clamp(std::thread::hardware_concurrency() / sharing, 1U, options.search.threads);
  if (!options.limits.memory && sharing > 1) options.limits.memory = available_memory() / sharing;
  if (!cluster.leads()) options.report = options.junit = options.trace = {};
}

void part_from_ranks(engine::Cluster& cluster, engine::Result& result) {
  const auto error = std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity);
  if (error != result.diagnostics.end()) {
    cluster.fail({{}, (error->place.file.empty() ? "" : error->place.file + ": ") + error->message});
  } else if (result.limit) {
    cluster.fail({result.limit});
  }
  const auto [bytes, memory] = cluster.part();
  if (!result.statistics) return;
  result.statistics->memory = memory;
  const double for_a_state =
      static_cast<double>(bytes) / static_cast<double>(std::max<std::uint64_t>(1, result.statistics->states));
  result.diagnostics.push_back(
      {Severity::note,
       {},
       fmt::format("{} ranks sent {}, {:.1f} bytes for each state; the memory given is that of the largest",
                   cluster.size(), report::show_bytes(bytes), for_a_state),
       "ranks"});
}

engine::Word identity_of(const Job& job) {
  const Options& options = job.options;
  const engine::Request& request = options.request;
  Digest digest;
  digest.add_file("/proc/self/exe");
  for (const fs::path& file : job.notation->files(request)) digest.add_file(file);
  for (const auto* texts :
       {&request.definitions, &request.properties, &request.arguments, &options.avoided, &options.passed})
    digest.add_all(*texts);
  for (const auto& [name, value] : request.settings) digest.add_all({{name, value}});
  digest.add_all({{std::string(job.notation->name()), request.encoding, request.expression.value_or("")}});
  digest.add(fmt::format("{} {} {} {}", request.reduce, options.search.keep_going, options.search.fair,
                         job.console.cluster == nullptr ? 1 : job.console.cluster->size()));
  return digest.value;
}

}  // namespace hanrei::cli
