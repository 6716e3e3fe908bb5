#include <fmt/format.h>

#include <algorithm>

#include "bridges/conformance/code/flow.hpp"
#include "support/graphviz.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

class GraphWriter {
 public:
  GraphWriter(const CodeBase& code, const Method& method, std::size_t number,
              const std::map<const Method*, std::string>& marks)
      : code_(code), method_(method), number_(number), marks_(marks), starts_{0, method.instructions.size()} {
    for (std::size_t i = 0; i < method.instructions.size(); ++i) {
      const std::vector<std::size_t> next = successors_of(method, i);
      if (next == std::vector{i + 1}) continue;
      starts_.insert(next.begin(), next.end());
      starts_.insert(i + 1);
    }
    for (const auto& handler : method.code.handlers)
      starts_.insert({method.index_of(handler.begin), method.index_of(handler.target)});
  }

  std::string write() && {
    const auto mark = marks_.find(&method_);
    out_ = fmt::format(
        "  subgraph cluster_m{0} {{\n    label=\"{1}{2}\";\n    m{0}_start [shape=point];\n    m{0}_start -> m{0}_0;\n",
        number_, dot_text(method_.signature()), mark == marks_.end() ? "" : dot_text(" = " + mark->second));
    for (auto start = starts_.begin(); std::next(start) != starts_.end(); ++start)
      write_block(*start, *std::next(start));
    for (const auto& handler : method_.code.handlers) {
      const std::string caught =
          handler.type == 0 ? "finally" : "catch " + java::dotted(method_.owner->file->class_name(handler.type));
      if (handler.begin != handler.target)
        edge(method_.index_of(handler.begin), method_.index_of(handler.target), caught, ", style=dashed");
    }
    return out_ + "  }\n";
  }

 private:
  void write_block(std::size_t first, std::size_t end) {
    std::string label;
    bool calls_action = false;
    for (std::size_t i = first; i < end; ++i) {
      const int line = method_.place(i).line;
      if (i == first || line != method_.place(i - 1).line)
        label += fmt::format("{}: {}\\l", line, dot_text(source_line(method_, i)));
      const Method* called = is_call(method_.instructions[i].op) ? code_.method(method_.operand_of(i)) : nullptr;
      if (called == nullptr || !called->owner->is_own()) continue;
      label += fmt::format("    calls {}\\l", dot_text(called->title()));
      calls_action |= marks_.contains(called);
    }
    const Instruction& last = method_.instructions[end - 1];
    const std::vector<std::size_t> next = successors_of(method_, end - 1);
    out_ += fmt::format("    m{}_{} [label=\"{}\"{}{}];\n", number_, first, label,
                        next.empty() ? ", peripheries=2" : "", calls_action ? ", style=filled" : "");
    for (const std::size_t target : next) edge(first, target, caption(last, target, end), "");
  }

  // A compiler jumps where a condition decides the matter, and which way that is cannot be told from here.
  [[nodiscard]] std::string caption(const Instruction& last, std::size_t target, std::size_t next) const {
    if (last.is_conditional()) return target == next ? "goes on" : "skips";
    std::vector<std::string> keys;
    for (const auto& [key, pc] : last.cases) {
      if (method_.index_of(pc) == target && pc != last.operand) keys.push_back(std::to_string(key));
    }
    return last.op != Op::lookupswitch ? "" : keys.empty() ? "default" : listed(keys);
  }

  void edge(std::size_t from, std::size_t to, const std::string& label, std::string_view style) {
    out_ += fmt::format("    m{0}_{1} -> m{0}_{2} [label=\"{3}\"{4}];\n", number_, from, to, dot_text(label), style);
  }

  const CodeBase& code_;
  const Method& method_;
  std::size_t number_;
  const std::map<const Method*, std::string>& marks_;
  std::set<std::size_t> starts_;
  std::string out_;
};

}  // namespace

std::string control_flow_graphs(const CodeBase& code, const std::map<const Method*, std::string>& marks) {
  std::string out =
      "// A filled block calls an action; a double border ends the method.\ndigraph code {\n  node [shape=box, "
      "fontname=monospace];\n";
  std::size_t number = 0;
  for (const Class* type : code.own()) {
    for (const Method& method : type->methods) {
      const bool is_made_up = ((method.member.access | type->access) & java::flag::is_synthetic) != 0 &&
                              !method.member.name.starts_with("lambda$");
      if (!method.instructions.empty() && !is_made_up) out += GraphWriter(code, method, number++, marks).write();
    }
  }
  return out + "}\n";
}

}  // namespace hanrei::conformance
