#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

namespace hanrei {

// Where something stands in the user's input. Parts that do not apply are empty or zero.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
  std::string cell;  // "Heater!C4"

  friend bool operator==(const Place&, const Place&) = default;
};

enum class Severity : std::uint8_t { error, warning, note };

struct Diagnostic {
  Severity severity = Severity::error;
  Place place;
  std::string message;
  std::string code;              // a stable name for the kind of finding, such as "hole"
  std::vector<Place> unreached;  // the cells or lines of which it says that no run comes there
};

using Diagnostics = std::vector<Diagnostic>;

// Bad input or usage. It may carry several faults, so that one run shows them all.
class InputError : public std::exception {
 public:
  InputError(Place place, const std::string& fault, const std::string& way_out = {});
  explicit InputError(Diagnostics faults);

  [[nodiscard]] const char* what() const noexcept override { return faults_.front().message.c_str(); }
  [[nodiscard]] const Diagnostics& faults() const { return faults_; }

 private:
  Diagnostics faults_;
};

// Runs independent pieces of reading and reports their errors together.
class ErrorCollector {
 public:
  template <typename Work>
  void attempt(const Work& work) {
    try {
      work();
    } catch (const InputError& error) {
      add(error);
    }
  }

  void throw_if_any() const;

 private:
  void add(const InputError& error);

  Diagnostics faults_;
};

}  // namespace hanrei
