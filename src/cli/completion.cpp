#include <fmt/format.h>

#include "cli/commands.hpp"
#include "support/text.hpp"

namespace hanrei::cli {
namespace {

// What may follow the words so far, of which the last is being typed. Nothing means the names of files.
std::vector<std::string> candidates_after(std::span<const std::string> words) {
  const std::vector<CommandHelp> commands = describe_commands();
  const auto earlier = words.first(words.size() - 1);
  const auto command = std::ranges::find_first_of(commands, earlier, {}, &CommandHelp::name);
  std::vector<std::string> candidates;
  if (command == commands.end()) {
    for (const CommandHelp& known : commands) candidates.push_back(known.name);
    if (words.back().starts_with('-')) candidates = {"--help", "--version"};
    return candidates;
  }
  for (const OptionHelp& option : command->options) {
    const bool is_positional = option.names.empty();
    if (is_positional ? earlier.back() == command->name && !option.choices.empty()
                      : !option.value.empty() && std::ranges::count(option.names, earlier.back()) > 0)
      return option.choices;
    if (words.back().starts_with('-')) std::ranges::copy(option.names, std::back_inserter(candidates));
  }
  return candidates;
}

}  // namespace

// Each shell only hands the words to hanrei, so that what can be completed is known in one place.
void run_completion(Job& job) {
  const Options& options = job.options;
  std::ostream& out = job.console.out;
  if (!options.words.empty()) {
    // bash splits "--to=do" into three words, and the others leave it as one.
    std::vector<std::string> words = options.words;
    const std::string option = words.back().starts_with("--") ? words.back().substr(0, words.back().find('=') + 1) : "";
    if (!option.empty()) words.insert(words.end() - 1, option.substr(0, option.size() - 1));
    words.back().erase(0, words.back() == "=" ? 1 : option.size());
    std::erase(words, "=");
    for (const std::string& candidate : candidates_after(words)) {
      if (candidate.starts_with(words.back())) out << option << candidate << '\n';
    }
  } else if (options.format == "bash") {
    out << R"(_hanrei() { mapfile -t COMPREPLY < <("$1" completion bash -- "${COMP_WORDS[@]:1:COMP_CWORD}"); }
complete -o default -F _hanrei hanrei
)";
  } else if (options.format == "zsh") {
    out << R"zsh(_hanrei() { compadd -- ${(f)"$($words[1] completion zsh -- "${(@)words[2,CURRENT]}")"} || _files; }
compdef _hanrei hanrei
)zsh";
  } else {
    out << R"fish(function __hanrei_candidates
  set -l words (commandline -opc) "$(commandline -ct)"
  $words[1] completion fish -- $words[2..] | string match -r '.+'
end
complete -c hanrei -f -n '__hanrei_candidates >/dev/null' -a '(__hanrei_candidates)'
)fish";
  }
}

}  // namespace hanrei::cli
