#include "bridges/conformance/weaving/weave.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridges/conformance/code/flow.hpp"
#include "bridges/conformance/code/relevance.hpp"
#include "bridges/conformance/weaving/glue.hpp"
#include "bridges/conformance/weaving/idioms.hpp"
#include "notations/java/input/overlay.hpp"
#include "support/text.hpp"

namespace hanrei::conformance {
namespace {

// The Order of a method that is declared to give a List<Order>.
std::string declared_element(const Method& method) {
  const std::string_view signature =
      method.owner->file ? method.owner->file->text_attribute(method.member.attributes, "Signature") : "";
  const std::size_t open = signature.find("<L", signature.find(')'));
  if (open == std::string_view::npos) return {};
  return std::string(signature.substr(open + 1, signature.find_first_of(";<", open + 1) - open - 1)) + ";";
}

class MethodWeaver {
 public:
  MethodWeaver(const Binding& binding, const Irrelevance& irrelevance, Glue& glue, Weave& weave, const Method& method,
               ClassWriter& owner)
      : code_(*binding.code),
        irrelevance_(irrelevance),
        glue_(glue),
        weave_(weave),
        method_(method),
        action_(binding.action_of(method)),
        out_(owner) {}

  // Without `sites` it is shorter, and tells nothing of its lines and branches.
  std::string woven(bool sites) && {
    has_sites_ = sites;
    out_.line(method_.place().line);
    if (const std::string_view reason = weave_.outside.reason(method_, *method_.owner); !reason.empty())
      return std::move(*this).replaced(reason);
    if (action_) glue_.enter(out_, *action_, *method_.owner);
    for (std::size_t i = 0; i <= method_.instructions.size(); ++i) labels_.push_back(out_.label());
    pass({Site::Form::entry, &method_});
    for (std::size_t i = 0; i < method_.instructions.size(); ++i) {
      out_.bind(labels_[i]);
      if (i > 0 && method_.place(i).line != method_.place(i - 1).line) out_.line(method_.place(i).line);
      write(i);
    }
    out_.bind(labels_.back());
    for (const auto& [begin, end, target, type] : method_.code.handlers)
      out_.handle(label_at(begin), label_at(end), label_at(target), type);
    if (action_) {
      out_.handle(labels_.front(), labels_.back(), labels_.back());
      Glue::leave(out_, "Ljava/lang/Throwable;", true);
      out_.op(Op::athrow);
    }
    for (const auto& [label, site] : detours_) {
      out_.bind(label);
      out_.line(method_.place(site.instruction).line);
      pass(site);
      out_.jump(Op::jump, labels_[site.target]);
    }
    return std::move(out_).finish(method_.code.max_locals);
  }

 private:
  std::string replaced(std::string_view reason) && {
    load_arguments(out_, method_);
    glue_.call_stub(out_, {&method_, reason, method_.place()}, method_.result(), declared_element(method_));
    out_.leave(method_.result());
    return std::move(out_).finish(method_.slot_of(method_.parameters().size()));
  }

  [[nodiscard]] CodeWriter::Label label_at(std::int32_t pc) const { return labels_[method_.index_of(pc)]; }

  void pass(const Site& site) {
    if (!has_sites_) return;
    Glue::pass_site(out_, weave_.sites.size());
    weave_.sites.push_back(site);
  }

  void copy(std::size_t i) {
    out_.copy(method_.code, method_.instructions, method_.instructions[i],
              [&](std::int32_t pc) { return label_at(pc); });
  }

  void write(std::size_t i) {
    const Op op = method_.instructions[i].op;
    if (is_branch(method_.instructions[i]) && has_sites_) {
      write_branch(i);
    } else if (irrelevance_.writes.contains({&method_, i})) {
      leave_out(i);
    } else if (is_between(op, Op::getstatic, Op::putfield)) {
      write_access(i);
    } else if (is_call(op)) {
      write_call(i);
    } else {
      if (is_return(op) || op == Op::athrow || is_between(op, Op::iastore, Op::sastore))
        pass({Site::Form::statement, &method_, i});
      if (is_return(op) && method_.is_constructor()) glue_.watch_this(out_, *method_.owner);
      if (is_return(op) && action_) Glue::leave(out_, method_.result(), false);
      copy(i);
    }
  }

  void write_branch(std::size_t i) {
    std::map<std::int32_t, CodeWriter::Label> detours;
    out_.copy(method_.code, method_.instructions, method_.instructions[i], [&](std::int32_t pc) {
      const auto [entry, is_new] = detours.try_emplace(pc);
      if (is_new)
        detours_.emplace_back(entry->second = out_.label(), Site{Site::Form::edge, &method_, i, method_.index_of(pc)});
      return entry->second;
    });
    if (method_.instructions[i].is_conditional()) pass({Site::Form::edge, &method_, i, i + 1});
  }

  void leave_out(std::size_t i) {
    const Op op = method_.instructions[i].op;
    if (op == Op::iinc) {
      out_.op(Op::nop);
    } else if (is_call(op)) {
      const MemberName name = method_.operand_of(i);
      const bool is_chained = name.name == "append";
      out_.drop(java::parameter_slots(name.descriptor) + (is_chained ? 0 : 1));
      if (!is_chained) out_.zero(java::result_of(name.descriptor));
    } else if (op >= Op::getstatic && method_.operand_of(i).descriptor.size() > 1) {
      // A text is emptied, but null stays null: reading it may throw.
      const auto store = out_.label();
      out_.op(Op::dup);
      out_.jump(Op::ifnull, store);
      out_.op(Op::pop);
      out_.string("");
      out_.bind(store);
      copy(i);
    } else {
      const std::string_view type =
          op >= Op::getstatic ? method_.operand_of(i).descriptor : std::string_view("IJFD").substr(op - Op::istore, 1);
      out_.drop(java::slots_of(java::kind_of(type)));
      if (op >= Op::getstatic) {
        out_.drop(op == Op::putfield ? 1 : 0);
        return;
      }
      out_.zero(type);
      copy(i);
    }
  }

  void write_access(std::size_t i) {
    const Op op = method_.instructions[i].op;
    const MemberName name = method_.operand_of(i);
    const Field* field = code_.field(name);
    const bool reads = op == Op::getstatic || op == Op::getfield;
    if (field == nullptr || !weave_.outside.is_hollow(*field->owner)) {
      if (!reads) pass({Site::Form::statement, &method_, i});
      copy(i);
      return;
    }
    out_.drop((op >= Op::getfield ? 1 : 0) + (reads ? 0 : java::slots_of(java::kind_of(name.descriptor))));
    const Class* type = code_.of_type(name.descriptor);
    if (reads && type != nullptr && weave_.outside.is_hollow(*type)) {
      glue_.push(out_, {Recipe::Form::stand_in, type->descriptor()});
    } else if (reads) {
      out_.zero(name.descriptor);
    }
  }

  void write_call(std::size_t i) {
    const MemberName name = method_.operand_of(i);
    const Method* called = code_.method(name);
    if (!name.owner.starts_with("java/lang/")) pass({Site::Form::statement, &method_, i});
    const std::string_view reason = called == nullptr ? "" : weave_.outside.reason(*called, *code_.find(name.owner));
    if (reason.empty()) {
      copy(i);
      return;
    }
    // Where a type was erased, the cast that follows tells it.
    std::string cast;
    std::size_t at = i + 1;
    while (at < method_.instructions.size() && method_.instructions[at].op != Op::checkcast) ++at;
    if (at < method_.instructions.size()) cast = method_.owner->file->class_name(method_.instructions[at].operand);
    if (!cast.empty() && !cast.starts_with('[')) cast = "L" + cast + ";";
    const std::string element = declared_element(*called);
    glue_.call_stub(out_, {called, reason, method_.place(i)}, at == i + 1 && !cast.empty() ? cast : called->result(),
                    called->result().starts_with("Ljava/util/") && element.empty() ? cast : element);
  }

  const CodeBase& code_;
  const Irrelevance& irrelevance_;
  Glue& glue_;
  Weave& weave_;
  const Method& method_;
  std::optional<std::size_t> action_;
  CodeWriter out_;
  bool has_sites_ = true;
  std::vector<CodeWriter::Label> labels_;  // by instruction, and one for the end
  std::vector<std::pair<CodeWriter::Label, Site>> detours_;
};

void plan_driver(const Binding& binding, Maker& maker, Weave& weave) {
  for (const Action& action : binding.actions) {
    DriverCall& call = weave.calls.emplace_back();
    if (!action.method->is_static())
      call.receiver = maker.share(action.receiver != nullptr ? *action.receiver : *action.method->owner);
    if (weave.callers > 0 && call.receiver && maker.shared()[call.receiver->shared].form == Recipe::Form::literal) {
      throw InputError(action.place,
                       fmt::format("the driver cannot make a {}: it has no constructor or factory that is not private",
                                   action.method->owner->title()),
                       "write a main method that calls the actions, and name its class with --main");
    }
  }
  for (std::size_t i = 0; i < binding.actions.size(); ++i) {
    for (const std::string_view type : binding.actions[i].method->parameters())
      weave.calls[i].arguments.push_back(maker.argument(type));
  }
  weave.shared = maker.shared();
}

Interest interest_of(const Binding& binding, const Maker& maker, const Outside& outside) {
  Interest interest{.is_replaced = [&](const Method& called, const Class& receiver) {
    return !outside.reason(called, receiver).empty();
  }};
  for (const Method* method : maker.methods()) {
    if (!method->is_constructor()) interest.methods.push_back(method);
  }
  for (const Action& action : binding.actions) {
    interest.methods.push_back(action.method);
    for (const Slot& slot : action.slots) interest.fields.push_back(slot.field);
  }
  for (const Observer& observer : binding.observers) {
    for (const Path::Access& access : observer.path.accesses) {
      interest.fields.push_back(access.field);
      if (access.getter != nullptr) interest.methods.push_back(access.getter);
    }
  }
  return interest;
}

bool may_start_threads(const Class* type) {
  return type->origin == java::Origin::library ||
         contains_any(type->name, {"java/lang/Thread", "Executor", "ForkJoin", "Future", "java/util/Timer"});
}

std::string woven_class(const Binding& binding, const Irrelevance& irrelevance, Glue& glue, Weave& weave,
                        const Class& type) {
  ClassWriter writer(*type.file);
  for (const Method& method : type.methods) {
    if (method.instructions.empty()) continue;
    const std::size_t sites = weave.sites.size();
    try {
      writer.replace_code(method.member, MethodWeaver(binding, irrelevance, glue, weave, method, writer).woven(true));
    } catch (const java::TooLong&) {
      weave.sites.resize(sites);
      writer.replace_code(method.member, MethodWeaver(binding, irrelevance, glue, weave, method, writer).woven(false));
    }
  }
  return std::move(writer).finish();
}

}  // namespace

Weave::Weave(const Binding& binding, const WeaveOptions& options, const Budget& budget)
    : callers(options.callers),
      has_threads(callers > 1 || std::ranges::any_of(binding.code->mentioned(), may_start_threads)),
      outside(binding, options.opaque) {
  const CodeBase& code = *binding.code;
  const auto woven = std::make_shared<java::Overlay>(code.program());
  try {
    Maker maker(binding, outside);
    plan_driver(binding, maker, *this);
    const Irrelevance irrelevance =
        options.leaves_out ? find_irrelevance(code, interest_of(binding, maker, outside), budget) : Irrelevance{};
    left_out = irrelevance.fields;
    Glue glue(binding, maker, *this);
    for (const Class* type : code.own()) {
      budget.check();
      woven->add(type->name, woven_class(binding, irrelevance, glue, *this, *type), java::Origin::user);
    }
    for (auto& [name, bytes] : std::move(glue).finish())
      woven->add(name, std::move(bytes), name == "hanrei/Monitor" ? java::Origin::jdk : java::Origin::library);
  } catch (const java::TooLong& limit) {
    throw InputError({}, fmt::format("the code cannot be joined to the specification: {}", limit.what()),
                     "split the longest method, or try fewer values");
  } catch (const java::DamagedClass& damage) {
    throw InputError({}, fmt::format("a class is damaged: {}", damage.what()), "compile it again");
  }
  for (const Class* mentioned : code.mentioned()) {
    for (const Class* type : code.lineage(*mentioned)) {
      if (!outside.is_hollow(*type)) continue;
      const std::uint16_t access = type->is_interface() ? java::flag::is_interface | java::flag::is_abstract : 0;
      woven->add(type->name,
                 ClassWriter(type->name, type->super_name, type->interfaces, access | java::flag::is_public).finish(),
                 java::Origin::library);
    }
  }
  if (callers > 0) woven->main_class = Glue::driver_name;
  program = woven;
}

}  // namespace hanrei::conformance
