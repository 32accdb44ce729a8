// A server of the Language Server Protocol, version 3.17.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

namespace nupi::editor {

// Serves until `exit` or the end of the input, and returns whether `shutdown` came first. `write` gets each
// message whole. Throws std::runtime_error if the input is not framed as the protocol says.
bool serve(std::istream& input, const std::function<void(std::string_view)>& write,
           const std::filesystem::path& library);

}  // namespace nupi::editor
