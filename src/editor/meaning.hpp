// What a name stands for.
#pragma once

#include <string>

#include "syntax/source.hpp"

namespace nupi::editor {

struct Meaning {
  Span name;         // Where it was asked about.
  Span declared;     // Has no file for a built-in.
  std::string code;  // .pi text
  std::string remark;
};

inline bool covers(Span outer, Span inner) {
  return outer.file == inner.file && outer.begin <= inner.begin && inner.end <= outer.end;
}

}  // namespace nupi::editor
