#include "notations/tables/containers/xml_archive.hpp"

#include <fmt/format.h>
#include <zip.h>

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

}  // namespace

XmlArchive::XmlArchive(const std::filesystem::path& file, const Budget& budget)
    : file_(file), budget_(budget), archive_(nullptr, zip_discard) {
  int code = 0;
  archive_.reset(zip_open(file.c_str(), ZIP_RDONLY, &code));
  if (archive_) return;
  if (std::error_code ignored; std::filesystem::is_empty(file, ignored)) throw InputError({file_}, "the file is empty");
  if (code == ZIP_ER_NOENT || code == ZIP_ER_OPEN) throw InputError({file_}, "cannot read the file");
  throw InputError({file_}, "this is not a readable .xlsx workbook: it is damaged, password-protected or an old .xls",
                   "open it in Excel and save it as .xlsx without a password");
}

void XmlArchive::damaged(const std::string& detail) const {
  throw InputError({file_}, "the workbook is damaged: " + detail, "open it in Excel and save it again");
}

std::string XmlArchive::unpack(const std::string& part) {
  constexpr std::uint64_t memory_per_byte = 12;  // for the parsed tree, and the cells made from it
  zip_stat_t status;
  if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &status) != 0) damaged(part + " is missing");
  if (status.size > most_unpacked - unpacked_) {
    throw InputError({file_},
                     fmt::format("the workbook unpacks to more than the limit of {} MiB", most_unpacked / mebibyte),
                     "copy the design's sheets to a workbook of their own");
  }
  unpacked_ += status.size;
  budget_.require(status.size * memory_per_byte);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream(zip_fopen_index(archive_.get(), status.index, 0),
                                                                  zip_fclose);
  // The stated size may be a lie, so no more than that is ever read. Reading on to the end checks the checksum.
  std::string bytes(status.size, '\0');
  char surplus = 0;
  if (!stream || zip_fread(stream.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(stream.get(), &surplus, 1) != 0) {
    damaged(part + " cannot be unpacked");
  }
  return bytes;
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
