#include "cli/line_reader.hpp"

#include <histedit.h>

#include <clocale>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::cli {

struct LineReader::Editor {
  std::ostream& out;
  Completer completer;
  std::unique_ptr<History, void (*)(History*)> past{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> line{el_init("hanrei", stdin, stdout, stderr), el_end};
  std::string prompt;

  static Editor& of(EditLine* line) {
    void* editor = nullptr;
    el_get(line, EL_CLIENTDATA, &editor);
    return *static_cast<Editor*>(editor);
  }

  static char* prompt_of(EditLine* line) { return of(line).prompt.data(); }

  static unsigned char complete(EditLine* line, int /*key*/) {
    const LineInfo* info = el_line(line);
    const std::string typed(info->buffer, info->cursor);
    const std::vector<std::string> candidates = of(line).completer(typed);
    if (candidates.empty()) return CC_REFRESH_BEEP;
    std::u32string common = code_points(candidates.front());
    for (const std::string& candidate : candidates) {
      const std::u32string other = code_points(candidate);
      common.erase(std::ranges::mismatch(common, other).in1, common.end());
    }
    const std::wstring added(common.begin() + std::ssize(code_points(typed)), common.end());
    if (!added.empty()) return el_winsertstr(line, added.c_str()) == 0 ? CC_REFRESH : CC_ERROR;
    of(line).out << '\n' << printable(listed(candidates, 40)) << '\n' << std::flush;
    return CC_REDISPLAY;
  }
};

LineReader::LineReader(const Console& console, Completer completer) : console_(console) {
  if (!console.in_is_terminal || !console.out_is_terminal) return;
  // All of hanrei's text is UTF-8, and libedit goes by the locale.
  std::setlocale(LC_CTYPE, "C.UTF-8");  // NOLINT(concurrency-mt-unsafe): no other thread is running
  editor_ = std::make_unique<Editor>(Editor{console.out, std::move(completer)});
  EditLine* line = editor_->line.get();
  HistEvent event{};
  history(editor_->past.get(), &event, H_SETSIZE, 1000);
  history(editor_->past.get(), &event, H_SETUNIQUE, 1);
  el_set(line, EL_CLIENTDATA, editor_.get());
  el_set(line, EL_EDITOR, "emacs");
  el_set(line, EL_SIGNAL, 1);
  el_set(line, EL_PROMPT, Editor::prompt_of);
  el_set(line, EL_HIST, history, editor_->past.get());
  el_set(line, EL_ADDFN, "complete", "Complete the line", Editor::complete);
  el_set(line, EL_BIND, "^I", "complete", nullptr);
}

LineReader::~LineReader() = default;

std::optional<std::string> LineReader::read(std::string prompt) {
  if (!console_.out.flush()) return std::nullopt;
  if (!editor_) {
    std::string text;
    return std::getline(console_.in, text) ? std::optional(decode(text, "utf-8")) : std::nullopt;
  }
  editor_->prompt = std::move(prompt);
  int length = 0;
  const char* text = el_gets(editor_->line.get(), &length);
  if (text == nullptr) {
    console_.out << '\n';
    return std::nullopt;
  }
  std::string line(trim(text));
  if (HistEvent event{}; !line.empty()) history(editor_->past.get(), &event, H_ENTER, line.c_str());
  return line;
}

}  // namespace hanrei::cli
