// The files of tools/web, which the build copies into the command.
#pragma once

#include <span>
#include <string_view>

namespace nupi::cli {

struct PageFile {
  std::string_view name;
  std::string_view text;
};

std::span<const PageFile> page_files();

}  // namespace nupi::cli
