#include "notations/tables/containers/xml_archive.hpp"

#include <fmt/format.h>

#include <cstring>

#include "support/diagnostic.hpp"

namespace hanrei::tables {
namespace {

struct PrefixRemover : pugi::xml_tree_walker {
  static constexpr int deepest = 64;

  bool for_each(pugi::xml_node& node) override {
    remove_prefix(node);
    for (pugi::xml_attribute attribute : node.attributes()) remove_prefix(attribute);
    return depth() < deepest;
  }

  static void remove_prefix(auto& named) {
    if (const char* colon = std::strchr(named.name(), ':')) named.set_name(std::string(colon + 1).c_str());
  }
};

Archive open_workbook(const std::filesystem::path& file) {
  if (auto archive = Archive::open(file)) return std::move(*archive);
  throw InputError({file}, "this is not a readable .xlsx workbook: it is damaged, password-protected or an old .xls",
                   "open it in Excel and save it as .xlsx without a password");
}

}  // namespace

XmlArchive::XmlArchive(const std::filesystem::path& file, const Budget& budget)
    : file_(file), budget_(budget), archive_(open_workbook(file)) {}

void XmlArchive::damaged(const std::string& detail) const {
  throw InputError({file_}, "the workbook is damaged: " + detail, "open it in Excel and save it again");
}

std::string XmlArchive::unpack(const std::string& part) {
  constexpr std::uint64_t memory_per_byte = 12;  // for the parsed tree, and the cells made from it
  const auto entry = archive_.find(part, true);
  if (!entry) damaged(part + " is missing");
  if (entry->size > most_unpacked - unpacked_) {
    throw InputError({file_},
                     fmt::format("the workbook unpacks to more than the limit of {} MiB", most_unpacked / mebibyte),
                     "copy the design's sheets to a workbook of their own");
  }
  unpacked_ += entry->size;
  budget_.require(entry->size * memory_per_byte);
  auto bytes = archive_.read(*entry);
  if (!bytes) damaged(part + " cannot be unpacked");
  return std::move(*bytes);
}

pugi::xml_document XmlArchive::parse(const std::string& part) {
  const std::string bytes = unpack(part);
  pugi::xml_document document;
  const auto result =
      document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
  if (!result) damaged(fmt::format("{} is not well-formed XML ({})", part, result.description()));
  if (PrefixRemover remover; !document.traverse(remover)) damaged(part + " is nested too deeply");
  return document;
}

}  // namespace hanrei::tables
