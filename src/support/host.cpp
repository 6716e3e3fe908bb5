#include "support/host.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace hanrei {
namespace {

namespace fs = std::filesystem;

// The number after the word `key`, or the first word if there is no key. Words such as "max" are no number.
std::optional<std::uint64_t> read_number(const fs::path& file, std::string_view key = {}) {
  std::ifstream stream(file);
  std::string word;
  while (!key.empty() && stream >> word && word != key) {
  }
  if (!(stream >> word)) return std::nullopt;
  const auto number = parse_integer(word);
  if (!number || *number < 0) return std::nullopt;
  return *number;
}

std::uint64_t status_bytes(std::string_view key) { return read_number("/proc/self/status", key).value_or(0) * 1024; }

std::uint64_t remaining(std::uint64_t limit, std::uint64_t used) { return limit - std::min(limit, used); }

// This process's control groups with their ancestors, in both versions: a limit on any of them binds.
std::vector<fs::path> control_groups(const fs::path& root, std::string_view controller) {
  std::vector<fs::path> folders;
  std::ifstream stream(root / "proc/self/cgroup");
  for (std::string line; std::getline(stream, line);) {
    const auto fields = split(line, ':');
    if (fields.size() < 3) continue;
    const bool unified = fields[1].empty();
    if (!unified && std::ranges::count(split(fields[1], ','), controller) == 0) continue;
    folders.push_back(root / "sys/fs/cgroup" / (unified ? "" : controller));
    for (const fs::path& part : fs::path(fields[2]).relative_path()) folders.push_back(folders.back() / part);
  }
  return folders;
}

}  // namespace

std::uint64_t available_memory(const fs::path& root) {
  std::uint64_t available = std::numeric_limits<std::uint64_t>::max();
  if (const auto kilobytes = read_number(root / "proc/meminfo", "MemAvailable:")) available = *kilobytes * 1024;
  for (const fs::path& group : control_groups(root, "memory")) {
    const auto bind = [&](const char* limit_file, const char* usage_file, const char* reclaimable_key) {
      const auto limit = read_number(group / limit_file);
      constexpr std::uint64_t unlimited = std::uint64_t{1} << 60U;
      if (!limit || *limit >= unlimited) return;
      const std::uint64_t used = remaining(read_number(group / usage_file).value_or(0),
                                           read_number(group / "memory.stat", reclaimable_key).value_or(0));
      available = std::min(available, remaining(*limit, used));
    };
    bind("memory.max", "memory.current", "inactive_file");
    bind("memory.high", "memory.current", "inactive_file");
    bind("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file");
  }
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, std::pair{RLIMIT_DATA, "VmData:"}}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      available = std::min(available, remaining(limit.rlim_cur, status_bytes(key)));
    }
  }
  return available;
}

unsigned usable_cores(const fs::path& root) {
  cpu_set_t allowed;
  std::uint64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  for (const fs::path& group : control_groups(root, "cpu")) {
    const auto bind = [&](std::optional<std::uint64_t> quota, std::optional<std::uint64_t> period) {
      if (quota && period && *period > 0) cores = std::min(cores, (*quota + *period - 1) / *period);
    };
    if (const auto quota = read_number(group / "cpu.max")) {
      bind(quota, read_number(group / "cpu.max", std::to_string(*quota)));
    }
    bind(read_number(group / "cpu.cfs_quota_us"), read_number(group / "cpu.cfs_period_us"));
  }
  return std::max(1U, static_cast<unsigned>(cores));
}

std::filesystem::path installed_file(const std::filesystem::path& name) {
  std::error_code absent;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", absent).parent_path();
  return std::filesystem::exists(folder / name, absent) ? folder / name : folder.parent_path() / "lib/hanrei" / name;
}

std::uint64_t resident_memory() { return status_bytes("VmRSS:"); }
std::uint64_t peak_resident_memory() { return status_bytes("VmHWM:"); }

}  // namespace hanrei
