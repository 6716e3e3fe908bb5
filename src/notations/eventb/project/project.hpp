#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "support/diagnostic.hpp"
#include "support/files.hpp"

// A development as it is written: formulas are text, and nothing is inherited. To make one in memory, fill in the names
// and texts; all else may stay empty.
namespace hanrei::eventb {

struct Element {
  std::string name;  // an identifier, a label, or what is referred to
  std::string text;  // the formula, if it has one
  bool is_theorem = false;
  std::string comment;
  Place place;
  Place text_place;  // where the formula begins, in a text file
  int node = -1;     // its position in the Rodin file, by which what we do not read is kept
};

enum class Convergence : std::uint8_t { ordinary, convergent, anticipated };

inline constexpr std::string_view initialisation = "INITIALISATION";

struct WrittenEvent {
  Element head;
  Convergence convergence = Convergence::ordinary;
  bool is_extended = false;
  std::vector<Element> refines;
  std::vector<Element> parameters;
  std::vector<Element> guards;
  std::vector<Element> witnesses;
  std::vector<Element> actions;
};

// A machine or a context.
struct Component {
  bool is_machine = true;
  Element head;
  std::vector<Element> refines;   // at most one
  std::vector<Element> contexts;  // seen or extended
  std::vector<Element> sets;
  std::vector<Element> identifiers;  // variables or constants
  std::vector<Element> predicates;   // invariants or axioms
  std::vector<Element> variants;
  std::vector<WrittenEvent> events;
  std::string xml;  // the Rodin file that it was read from
};

struct Project {
  std::string name;
  std::vector<Component> components;
  std::vector<std::string> named;  // the components in the files that the user named; all, for a folder or a zip
  std::vector<std::pair<std::string, std::string>> texts;  // the name and content of each text file that was read
  std::vector<TextFile> proofs;                            // Rodin's .bpr files, if the whole project was read
  bool uses_theories = false;

  [[nodiscard]] const Component* find(std::string_view component) const;
  [[nodiscard]] Component* find(std::string_view component);
};

enum class Reach : std::uint8_t { needed, whole_project };

bool is_eventb_path(const std::filesystem::path& path);
// Every file that read_project() may read.
std::vector<std::filesystem::path> project_files(std::span<const std::filesystem::path> paths);
// Reads files, folders and zips, and from beside a file what it sees and refines, or all that is there. Throws
// InputError.
Project read_project(std::span<const std::filesystem::path> paths, const std::string& encoding,
                     Reach reach = Reach::needed);
// Camille-style text. `file` is for places.
std::vector<Component> read_text(std::string_view text, const std::string& file);

bool is_text_keyword(std::string_view word);
// The content of a .bum or .buc file.
Component read_xml(std::string content, const std::string& file);

// Every element of the component and of its events.
void for_each_element(Component& component, const std::function<void(Element&)>& visit);

std::string to_xml(const Component& component);
// These two throw InputError for a name that is a keyword of the text.
std::string to_text(const Component& component);
std::string to_text(const Project& project);
// The files of a folder that Rodin imports.
std::vector<TextFile> to_rodin_files(const Project& project);
bool is_text_path(const std::filesystem::path& path);
// One text file if `output` ends in .eventb, and otherwise a folder. Throws InputError, and
// overwrites none of `inputs`.
void write_project(const Project& project, const std::filesystem::path& output,
                   std::span<const std::filesystem::path> inputs);

}  // namespace hanrei::eventb
