#include "notations/java/model/narrator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/java/model/naming.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t most_episodes_in_step = 50;
constexpr std::size_t most_notes = 8;
constexpr std::size_t most_output_lines = 40;
constexpr std::size_t most_output_bytes = 8000;

std::string source_line(const Program& program, const Place& place) {
  const auto source = std::ranges::find(program.sources, place.file, &SourceFile::path);
  if (source == program.sources.end() || place.line <= 0) return {};
  std::string_view rest = source->text;
  for (int line = 1; line < place.line && !rest.empty(); ++line)
    rest.remove_prefix(std::min(rest.size() - 1, rest.find('\n')) + 1);
  std::string_view text = trim(rest.substr(0, rest.find('\n')));
  remove_suffix(text, {"{"});
  return single_line(text);
}

bool is_in_jdk(const Site& site) { return site.code == nullptr || site.code->method->owner->is_jdk(); }

}  // namespace

Narrator::Narrator(StoredMachine& machine, unsigned thread, bool splits)
    : machine_(machine),
      thread_(thread),
      most_episodes_(splits ? most_episodes_in_step : 1),
      actor_(machine.vm.name_of(machine.vm.threads[thread])) {
  Machine& vm = machine.vm;
  const auto is_namesake = [&](const Thread& other) {
    return other.life == Life::alive && vm.name_of(other) == actor_;
  };
  if (std::ranges::any_of(std::span(vm.threads).first(thread), is_namesake)) actor_ += fmt::format("#{}", thread);
  if (vm.threads[thread].wait != Wait::start) begin_episode(vm.site_of(vm.threads[thread]));
  vm.observer = this;
}

void Narrator::begin_episode(const Site& site) {
  flush_output();
  site_ = site;
  const Runtime& runtime = machine_.vm.runtime;
  engine::StepDescription& description = episodes_.emplace_back().description;
  description.actor = actor_;
  if (!is_in_jdk(site)) description.place = runtime.place_of(site.code, site.line);
  description.event = source_line(*runtime.program, description.place);
  if (!description.event.empty()) return;
  description.event =
      site.code == nullptr
          ? "runs"
          : fmt::format("in {}.{}", source_name(site.code->method->owner->descriptor()), site.code->method->name);
}

bool Narrator::arrive() {
  const Site site = machine_.vm.site();
  if (episodes_.empty()) begin_episode(site);
  if (site == site_ || is_in_jdk(site)) return !is_cut_short_;
  if (episodes_.size() == most_episodes_) {
    is_cut_short_ = true;
    return false;
  }
  machine_.vm.pack();
  episodes_.back().state = machine_.save();
  begin_episode(site);
  return true;
}

void Narrator::add_note(std::string note) {
  std::vector<std::string>& notes = episodes_.back().description.notes;
  if (notes.size() <= most_notes) notes.push_back(notes.size() == most_notes ? "..." : std::move(note));
}

void Narrator::flush_output() {
  if (output_.empty()) return;
  engine::StepDescription& description = episodes_.back().description;
  if (output_.ends_with('\n')) output_.pop_back();
  const std::string text = hanrei::decode(std::exchange(output_, {}), "utf-8");
  for (const std::string_view line : split(text, '\n')) {
    if (description.outputs.size() == most_output_lines) break;
    description.notes.push_back(description.outputs.emplace_back("prints " + printable(line)));
  }
}

void Narrator::on_output(std::string_view text, bool /*is_error*/) {
  arrive();
  output_ += text.substr(0, most_output_bytes - output_.size());
}

void Narrator::on_write(Ref object, const Field& field, std::uint32_t offset, Slot value) {
  Machine& vm = machine_.vm;
  const Method& writer = *vm.frames().back().code->method;
  const bool is_own =
      !writer.owner->is_jdk() && writer.member != nullptr && !field.is(flag::is_synthetic | flag::is_enum);
  // What a constructor or an array's initialiser sets up is no change to anything that the reader knows.
  const bool is_setting_up = writer.name.starts_with('<') || field.owner->element != 0;
  if (!vm.object(object).is_shared() && (!is_own || is_setting_up)) return;
  if (!is_own && (writer.owner->package() == "java/lang" || field.is(flag::is_synthetic | flag::is_enum))) return;
  if ((writer.name == "<clinit>" && !is_own) || !arrive() || !is_own || field.is(flag::is_static)) return;
  if (episodes_.back().description.notes.size() > most_notes || Names(vm).shows(object)) return;
  const Class& owner = *field.owner;
  const std::string name =
      owner.element != 0 ? fmt::format("[{}]", offset / owner.element_size) : std::string(field.name);
  add_note(fmt::format("{} = {}", name, value_text(vm, value, field.kind)));
}

void Narrator::on_action(std::string_view verb, Ref subject) {
  if (!arrive() || episodes_.back().description.notes.size() > most_notes) return;
  add_note(subject == 0 ? std::string(verb) : fmt::format("{} {}", verb, Names(machine_.vm).of(subject)));
}

void Narrator::on_choice(const std::string& name, const std::string& value) {
  arrive();
  std::vector<engine::NamedValue>& inputs = episodes_.back().description.inputs;
  if (inputs.size() < most_notes)
    inputs.push_back({inputs.empty() ? name : fmt::format("{}#{}", name, inputs.size() + 1), value});
}

std::vector<Episode> Narrator::finish(Outcome outcome) {
  Machine& vm = machine_.vm;
  const Thread& thread = vm.threads[thread_];
  if (is_cut_short_) episodes_.back().description.notes.emplace_back("and goes on through more lines");
  if (outcome == Outcome::moved) {
    if (episodes_.empty()) {
      begin_episode(vm.site_of(thread));
      if (thread.life == Life::alive) episodes_.back().description.event = "begins";
    }
    flush_output();
    if (thread.life != Life::alive) episodes_.back().description.notes.emplace_back("ends");
    episodes_.back().state = machine_.save_result();
    return std::move(episodes_);
  }
  const Place& place = vm.failure.place;
  const bool is_elsewhere = episodes_.empty() || (!place.file.empty() && episodes_.back().description.place != place);
  if (is_elsewhere && (episodes_.empty() || most_episodes_ > 1)) {
    if (!episodes_.empty()) {
      vm.pack();
      episodes_.back().state = machine_.save();
    }
    begin_episode({});
    engine::StepDescription& description = episodes_.back().description;
    description.place = place;
    if (std::string text = source_line(*vm.runtime.program, place); !text.empty()) description.event = std::move(text);
  }
  flush_output();
  return std::move(episodes_);
}

}  // namespace hanrei::java
