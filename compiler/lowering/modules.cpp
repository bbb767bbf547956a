#include "compiler/lowering/modules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/syntax/parser.hpp"
#include "compiler/syntax/rule_text.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/limits.hpp"

namespace cellc {
namespace {

std::filesystem::path identity_of_file(const std::filesystem::path& path) {
  std::error_code missing;
  const std::filesystem::path canonical = std::filesystem::canonical(path, missing);
  return missing ? path : canonical;
}

template <typename Declaration>
void import_declarations(Declarations<Declaration>& into, const Declarations<Declaration>& from) {
  for (const auto& [name, offered] : from) {
    std::vector<Declared<Declaration>>& known = into[name];
    for (const Declared<Declaration>& one : offered) {
      if (!std::ranges::contains(known, one)) known.push_back(one);
    }
  }
}

class ModuleLoader {
 public:
  ModuleLoader(const std::vector<std::filesystem::path>& library, Diagnostics& diagnostics)
      : library_(library), diagnostics_(diagnostics) {}

  const Module& load(SourceFile source) {
    Module loading{.source = accept_rule_text(std::move(source))};
    loading.file = syntax::parse(loading.source, diagnostics_);

    open_.push_back(identity_of_file(loading.source->name));
    std::set<const Module*> imported;
    for (const syntax::Statement& statement : loading.file.statements) {
      const auto* import = std::get_if<syntax::Import>(&statement.form);
      if (import == nullptr) continue;
      const Module* other = import_module(import->path);
      loading.lacks_import |= other == nullptr || other->lacks_import || !other->file.is_whole;
      if (other == nullptr || !imported.insert(other).second) continue;
      import_declarations(loading.functions, other->functions);
      import_declarations(loading.params, other->params);
    }

    Module& module = modules_.emplace_back(std::move(loading));
    declare_own(module, module.functions);
    declare_own(module, module.params);
    loaded_[open_.back()] = &module;
    open_.pop_back();
    return module;
  }

  std::deque<Module> finish() { return std::move(modules_); }

 private:
  template <typename Declaration>
  void declare_own(const Module& module, Declarations<Declaration>& declarations) {
    for (const syntax::Statement& statement : module.file.statements) {
      const auto* own = std::get_if<Declaration>(&statement.form);
      if (own == nullptr) continue;
      std::vector<Declared<Declaration>>& known = declarations[own->name.text];
      if (known.empty() || known[0].module != &module) {
        known = {{own, &module}};
      } else {
        diagnostics_.error(own->name.span, fmt::format("'{}' is already defined, on line {}", own->name.text,
                                                       known[0].declaration->name.span.line()));
      }
    }
  }

  std::optional<std::filesystem::path> find(const syntax::Word& name) {
    std::vector<std::filesystem::path> places{path_beside(name.span, name.text)};
    for (const std::filesystem::path& folder : library_) places.push_back(folder / name.text);
    std::error_code ignored;
    for (const std::filesystem::path& place : places) {
      if (std::filesystem::is_regular_file(place, ignored)) return place;
    }
    std::vector<std::string> known;
    for (const std::filesystem::path& place : places) {
      for (const auto& entry : std::filesystem::directory_iterator(("." / place).parent_path(), ignored)) {
        if (entry.path().extension() == ".ca") known.push_back(entry.path().filename().string());
      }
    }
    std::ranges::sort(known);
    diagnostics_.error(name.span,
                       fmt::format("cannot find '{}' beside this file or in the library", name.text),
                       suggest_name(name.text.ends_with(".ca") ? name.text : name.text + ".ca", known));
    return std::nullopt;
  }

  const Module* import_module(const syntax::Word& name) {
    const std::optional<std::filesystem::path> path = find(name);
    if (!path) return nullptr;
    const std::filesystem::path identity = identity_of_file(*path);
    if (loaded_.contains(identity)) return loaded_[identity];
    if (auto first = std::ranges::find(open_, identity); first != open_.end()) {
      std::string cycle;
      for (; first != open_.end(); ++first) cycle += first->filename().string() + " imports ";
      diagnostics_.error(name.span, "the imports form a cycle: " + cycle + identity.filename().string());
      return nullptr;
    }
    if (std::ssize(open_) > limits::nesting) {
      diagnostics_.stop(name.span, fmt::format("imports are nested more than {} deep", limits::nesting));
    }
    std::string text;
    try {
      text = read_text_file(*path, limits::rule_file_bytes);
    } catch (const InputError& error) {
      diagnostics_.error(name.span, error.what());
      return nullptr;
    }
    return &load({path->string(), std::move(text)});
  }

  const std::vector<std::filesystem::path>& library_;
  Diagnostics& diagnostics_;
  std::deque<Module> modules_;
  std::map<std::filesystem::path, const Module*> loaded_;
  std::vector<std::filesystem::path> open_;
};

}  // namespace

std::deque<Module> load_modules(SourceFile source, const std::vector<std::filesystem::path>& library,
                                Diagnostics& diagnostics) {
  ModuleLoader loader(library, diagnostics);
  loader.load(std::move(source));
  return loader.finish();
}

std::filesystem::path path_beside(const SourceSpan& mention, const std::string& name) {
  return std::filesystem::path(mention.file->name).parent_path() / name;
}

}  // namespace cellc
