#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "notations/csp/evaluation/evaluator.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {
namespace {

class ValueWriter {
 public:
  ValueWriter(Evaluator& evaluator, std::size_t most) : evaluator_(evaluator), store_(evaluator.store), most_(most) {}

  void write(Value value) {
    constexpr std::size_t deepest = 2000;
    if (++depth_ > deepest) {
      text += "...";
    } else if (value.is_stored()) {
      write_stored(value);
    } else if (value.is(Kind::character)) {
      text += "'" + escaped(value) + "'";
    } else {
      text += value.is(Kind::integer)  ? std::to_string(value.number())
              : value.is(Kind::symbol) ? name_of(value.number())
              : value.number() != 0    ? "true"
                                       : "false";
    }
    --depth_;
  }

  std::string text;

 private:
  static std::string escaped(Value letter) {
    const std::string plain = to_utf8(letter.number());
    return plain == "\n" ? "\\n" : plain == "\t" ? "\\t" : is_one_of(plain, {"\\", "'", "\""}) ? "\\" + plain : plain;
  }

  [[nodiscard]] std::string name_of(std::int64_t definition) const {
    const Definition& defined = evaluator_.program.definitions[definition];
    if (defined.name.empty()) return single_line(evaluator_.program.sources.text(defined.span)).substr(0, most_);
    return is_in_prelude(defined.span) ? defined.name.substr(defined.name.rfind(':') + 1) : defined.name;
  }

  void join(std::string_view open, Values items, std::string_view between, std::string_view close) {
    text += open;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i > 0) text += between != " => " || i % 2 == 1 ? between : ", ";
      if (text.size() > most_) {
        text += "...";
        break;
      }
      write(items[i]);
    }
    text += close;
  }

  void write_call(std::int64_t definition, Values items) {
    text += name_of(definition);
    items = items.subspan(1 + evaluator_.program.definitions[definition].captured.size());
    if (!items.empty()) join("(", items, ", ", ")");
  }

  void write_stored(Value value) {
    const Values items = store_.items(value);
    if (value.is(Kind::sequence) && !items.empty() &&
        std::ranges::all_of(items, [](Value item) { return item.is(Kind::character); })) {
      text += '"';
      for (const Value letter : items.first(std::min(items.size(), most_)))
        text += letter.number() == '\'' ? "'" : escaped(letter);
      text += '"';
      return;
    }
    switch (value.kind()) {
      case Kind::compound: join("", items, ".", ""); return;
      case Kind::tuple: join("(", items, ", ", ")"); return;
      case Kind::sequence: join("<", items, ", ", ">"); return;
      case Kind::set: join("{", items, ", ", "}"); return;
      case Kind::map: join(items.empty() ? "(|" : "(| ", items, " => ", " |)"); return;
      default: break;
    }
    if (value.is(own::function)) {
      write_call(store_.tag(value), items);
      return;
    }
    if (value.is(own::process)) {
      write_process(evaluator_.form_of(value), items);
      return;
    }
    if (value.is(own::described)) {
      write_described(static_cast<Sets::Form>(store_.tag(value)), items);
      return;
    }
    if (value.is(own::stream)) {
      join("<", store_.items(items[0]).subspan(store_.tag(value)), ", ", ", ...>");
      return;
    }
    text += "...";
  }

  void write_described(Sets::Form form, Values items) {
    using enum Sets::Form;
    if (form == range && items[0].number() == -Value::largest_integer) {
      text += "Int";
    } else if (form == range) {
      items[1].number() == Value::largest_integer ? join("{", items.first(1), "", "..}") : join("{", items, "..", "}");
    } else if (form == everything) {
      text += name_of(items[0].number());
    } else if (form == starting) {
      join("{| ", items.first(1), "", " |}");
    } else if (form == dotted) {
      join("", items, ".", "");
    } else {
      constexpr std::array openings{"(", "Set(", "Seq(", "Map(", "Union({", "inter(", "diff("};
      join(openings[static_cast<int>(form) - static_cast<int>(tuples)], items, ", ", form == either ? "})" : ")");
    }
  }

  void write_process(Term form, Values items) {
    constexpr std::array marks{" [] ", " |~| ", " || ", " || ", " [<->] ", " ; ", " /\\ ", " [> ", " [|..|> "};
    if (form == Term::call || form == Term::applied) {
      write_call(items[0].number(), items);
      return;
    }
    if (form == Term::prefix || form == Term::chosen) {
      const Expr& prefix = *evaluator_.program.expressions[items[0].number()];
      const std::uint32_t end = prefix[1].parts.empty() ? prefix[0].span.end : prefix[1].parts.back().span.end;
      text += single_line(evaluator_.program.sources.text({prefix.span.source, prefix[0].span.begin, end})) + " -> ...";
    } else if (form < Term::hide) {
      join("(", items.subspan(1),
           form == Term::parallel && items[0] == Value() ? " ||| " : marks[static_cast<int>(form)], ")");
    } else if (form <= Term::rename) {
      write(items[1]);
      form == Term::rename ? join("[[..", {}, "", "]]")
                           : join(form == Term::hide ? " \\ " : " |\\ ", items.first(1), "", "");
    } else {
      text += form == Term::stop ? "STOP" : form == Term::skip ? "SKIP" : form == Term::finished ? "finished" : "...";
    }
  }

  Evaluator& evaluator_;
  values::Store& store_;
  std::size_t most_;
  std::size_t depth_ = 0;
};

}  // namespace

std::string Evaluator::show(Value value, std::size_t most) {
  ValueWriter writer(*this, most);
  writer.write(value);
  return std::move(writer.text);
}

}  // namespace hanrei::csp
