#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compiler/syntax/diagnostics.hpp"
#include "compiler/syntax/tree.hpp"

namespace cellc {

struct Module;

/// A `def` or `param`, and the file in which the names that it uses are looked up.
template <typename Declaration>
struct Declared {
  const Declaration* declaration = nullptr;
  const Module* module = nullptr;

  bool operator==(const Declared&) const = default;
};

/// A file's own declaration hides those that it imports. Where imports disagree, a name has several.
template <typename Declaration>
using Declarations = std::map<std::string, std::vector<Declared<Declaration>>>;

/// A rule file, with the functions and params that it can see.
struct Module {
  std::shared_ptr<const SourceFile> source;
  syntax::File file;
  Declarations<syntax::Definition> functions;
  Declarations<syntax::Param> params;
  bool lacks_import = false;  ///< So any unknown name might have come from there.
};

/// `source` and all that it imports, each file once and after its own imports. So `source` comes last.
std::deque<Module> load_modules(SourceFile source, const std::vector<std::filesystem::path>& library,
                                Diagnostics& diagnostics);

/// `name`, taken from the folder of the file that mentions it.
std::filesystem::path path_beside(const SourceSpan& mention, const std::string& name);

}  // namespace cellc
