#pragma once

#include <memory>

#include "cli/commands.hpp"
#include "engine/large/cluster.hpp"

namespace hanrei::cli {

struct MpiModule {
  std::filesystem::path file;
  engine::Transport* (*open_transport)() = nullptr;
};

// It does not start MPI. Throws InputError if the module, or a library that it needs, is missing.
MpiModule load_mpi();

// Null unless mpirun or srun started this process as one of several. Throws InputError if it cannot join them.
std::unique_ptr<engine::Cluster> join_ranks();

// Otherwise the first does all, and the others nothing.
bool ranks_share_search(const Options& options);
// Ranks on one host divide its cores and memory, and only the first writes anything.
void fit_to_rank(Options& options, const engine::Cluster& cluster);
// Tells the others how this rank has ended, waits for them, and adds what they did together to the result.
void part_from_ranks(engine::Cluster& cluster, engine::Result& result);

// Stands for all that decides the searches of a command: this program, the model's files and the options.
engine::Word identity_of(const Job& job);

}  // namespace hanrei::cli
