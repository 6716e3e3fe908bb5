#include "cli/own_run.hpp"

#include "cli/line_reader.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {
namespace {

class ConsoleTerminal : public engine::Terminal {
 public:
  explicit ConsoleTerminal(Job& job) : job_(job) {}

  void print(std::string_view text) override {
    if (job_.options.json) {
      job_.result.output += text;
    } else {
      job_.console.out << text;
      if (job_.console.out_is_terminal) job_.console.out.flush();
      if (!job_.console.out) throw InputError({}, "the run was stopped, since its output would be lost");
    }
  }

  void show(const engine::Result& result) override {
    std::ostream& out = job_.console.out;
    const report::TerminalStyle style{job_.console.allows_colour && job_.console.out_is_terminal, job_.options.verbose};
    report::write_diagnostics(result.diagnostics, style, out);
    for (const engine::Check& check : result.checks) report::write_violations(check, style, out);
    report::write_exhibits(result, style, out);
    if (result.value) out << printable(*result.value) << '\n';
  }

  std::optional<std::string> ask(const std::string& prompt) override {
    if (job_.options.json) refuse_prompt_in_json();
    if (!reader_) reader_.emplace(job_.console, [](const std::string&) { return std::vector<std::string>(); });
    return reader_->read(prompt);
  }

 private:
  Job& job_;
  std::optional<LineReader> reader_;
};

}  // namespace

void refuse_prompt_in_json() { throw InputError({}, "a prompt cannot answer in JSON", "give an expression with -e"); }

bool runs_in_its_own_way(Job& job) {
  ConsoleTerminal terminal(job);
  auto found =
      job.notation->run(job.options.request, job.budget, terminal, job.problem.original, job.result.diagnostics);
  job.console.out.flush();
  if (!found) return false;
  found->output = std::move(job.result.output);
  job.adopt(std::move(*found));
  return true;
}

}  // namespace hanrei::cli
