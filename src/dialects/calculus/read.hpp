// The frame of a reader: parse with a grammar, then translate the tree. Include it only beside a grammar.
#pragma once

#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/parse.hpp>

#include "dialects/calculus/term_writer.hpp"

namespace nupi::calculus {

// After a Fault it declares nothing, so that no second error follows from the first.
template <class Grammar>
Declarations read(const Sources& sources, FileId file, Terms& terms, Diagnostics& diagnostics,
                  void (*translate)(TermWriter&)) {
  try {
    const std::string_view text = sources.text(file);
    tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> in(text.data(), text.size(), "");
    TreeBuilder builder(sources, file, terms.symbols);
    tao::pegtl::parse<Grammar>(in, builder);
    const Tree tree = builder.finish();
    TermWriter writer(tree, terms, diagnostics);
    translate(writer);
    return std::move(writer.declarations());
  } catch (const Fault& fault) {
    diagnostics.push_back(fault.diagnostic);
    return {};
  }
}

}  // namespace nupi::calculus
