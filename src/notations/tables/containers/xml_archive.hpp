#pragma once

#include <filesystem>
#include <pugixml.hpp>
#include <string>

#include "support/archive.hpp"
#include "support/budget.hpp"

namespace hanrei::tables {

// The zip file of XML parts that a workbook is. Every failure is an InputError.
class XmlArchive {
 public:
  static constexpr std::uint64_t most_unpacked = 128 * mebibyte;

  XmlArchive(const std::filesystem::path& file, const Budget& budget);

  // Element and attribute names lose their namespace prefixes, which differ between writers.
  pugi::xml_document parse(const std::string& part);
  [[noreturn]] void damaged(const std::string& detail) const;

 private:
  std::string unpack(const std::string& part);

  std::string file_;
  const Budget& budget_;
  Archive archive_;
  std::uint64_t unpacked_ = 0;
};

}  // namespace hanrei::tables
