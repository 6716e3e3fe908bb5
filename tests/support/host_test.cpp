#include "support/host.hpp"

#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

class Host : public ::testing::Test {
 protected:
  void SetUp() override { root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n"); }

  Scratch root;
};

TEST_F(Host, HasWhatTheMachineHasFree) { EXPECT_EQ(available_memory(root.path()), 8000 * 1024); }

TEST_F(Host, IsBoundByAnOuterControlGroupLessWhatItCanReclaim) {
  root.write("proc/self/cgroup", "0::/outer/inner\n");
  root.write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  root.write("sys/fs/cgroup/outer/memory.max", "5000\n");
  root.write("sys/fs/cgroup/outer/memory.current", "3000\n");
  root.write("sys/fs/cgroup/outer/memory.stat", "anon 2500\ninactive_file 500\n");
  EXPECT_EQ(available_memory(root.path()), 2500);
}

TEST_F(Host, IsBoundInAContainerThatHidesItsGroupsPath) {
  root.write("proc/self/cgroup", "4:memory:/docker/abc\n1:cpu,cpuacct:/docker/abc\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  root.write("sys/fs/cgroup/memory/memory.usage_in_bytes", "1000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(available_memory(root.path()), 6000);
  EXPECT_EQ(usable_cores(root.path()), 1);
}

TEST_F(Host, KeepsToAProcessorQuota) {
  root.write("proc/self/cgroup", "0::/\n");
  root.write("sys/fs/cgroup/cpu.max", "100000 100000\n");
  EXPECT_EQ(usable_cores(root.path()), 1);
}

}  // namespace
}  // namespace hanrei::testing
