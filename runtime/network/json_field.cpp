#include "runtime/network/json_field.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// A first pass over the text, for the faults that the library lets through or reports without a key.
class JsonChecker : public nlohmann::json_sax<Json> {
 public:
  explicit JsonChecker(std::string_view text) : text_(text) {}

  bool null() override { return pass_value(); }
  bool boolean(bool /*value*/) override { return pass_value(); }
  bool number_integer(number_integer_t /*value*/) override { return pass_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return pass_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return pass_value(); }
  bool string(string_t& /*value*/) override { return pass_value(); }
  bool binary(binary_t& /*value*/) override { return pass_value(); }
  bool start_object(std::size_t /*size*/) override { return open({}); }
  bool start_array(std::size_t /*size*/) override { return open({.index = 0}); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    levels_.back().key = name;
    if (!levels_.back().seen.insert(name).second) throw InputError(path() + "this key stands twice");
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();
    const std::string_view rest = text_.substr(std::min(position - 1, text_.size()));
    const bool not_finite = rest.starts_with("NaN") || rest.starts_with("Infinity");
    throw InputError(fmt::format("{}{}{}", path(), not_finite ? "NaN and Infinity are not allowed: " : "",
                                 message.substr(message.find(']') + 2, 240)));
  }

 private:
  /// An array has an index, and an object a key while that key's value is being read.
  struct Level {
    std::optional<std::size_t> index;
    std::string key;
    std::set<std::string> seen;
  };

  bool open(Level level) {
    if (std::ssize(levels_) > 2 * limits::nesting + 8) {  // A loop takes two levels.
      throw InputError(fmt::format("nesting is over the limit of {}", limits::nesting));
    }
    levels_.push_back(std::move(level));
    return true;
  }

  bool close() {
    levels_.pop_back();
    return pass_value();
  }

  bool pass_value() {
    if (levels_.empty()) return true;
    Level& level = levels_.back();
    if (level.index) ++*level.index;
    level.key.clear();
    return true;
  }

  std::string path() const {
    std::string path;
    for (const Level& level : levels_) {
      if (level.index) path += fmt::format("[{}]", *level.index);
      if (!level.key.empty()) path += (path.empty() ? "" : ".") + level.key;
    }
    return path.empty() ? "" : path + ": ";
  }

  std::string_view text_;
  std::vector<Level> levels_;
};

}  // namespace

Json parse_json(std::string_view text) {
  JsonChecker checker(text);
  Json::sax_parse(text, &checker);
  return Json::parse(text);
}

void JsonField::reject(const std::string& fault) const {
  throw InputError(path_.empty() ? fault : fmt::format("{}: {}", path_, fault));
}

void JsonField::require_format(std::string_view format, int newest_version) const {
  const JsonField found = (*this)["format"];
  if (found.text() != format) found.reject(fmt::format("must be \"{}\", not \"{}\"", format, found.text()));
  const JsonField version = (*this)["version"];
  if (version.integer() < 1) version.reject("must be at least 1");
  if (version.integer() > newest_version) {
    version.reject(fmt::format("{} is from a later cellc; this one reads up to version {}", version.integer(),
                               newest_version));
  }
}

void JsonField::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, field] : members()) {
    if (std::ranges::contains(keys, key)) continue;
    const std::vector<std::string> known(keys.begin(), keys.end());
    const std::optional<std::string> meant = closest_name(key, known);
    field.reject(meant ? fmt::format("unknown key; did you mean \"{}\"?", *meant)
                       : "unknown key; the keys here are " + join(known, ", "));
  }
}

JsonField JsonField::member(const std::string& key, const Json& value) const {
  return JsonField(value, path_.empty() ? key : path_ + "." + key);
}

JsonField JsonField::operator[](const std::string& key) const {
  std::optional<JsonField> found = find(key);
  if (!found) reject(fmt::format("the key \"{}\" is missing", key));
  return std::move(*found);
}

std::optional<JsonField> JsonField::find(const std::string& key) const {
  if (!value_->is_object()) reject("must be an object, in { }");
  const auto found = value_->find(key);
  return found == value_->end() ? std::nullopt : std::optional(member(key, *found));
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
  if (!value_->is_object()) reject("must be an object, in { }");
  std::vector<std::pair<std::string, JsonField>> found;
  for (const auto& item : value_->items()) found.emplace_back(item.key(), member(item.key(), item.value()));
  return found;
}

std::vector<JsonField> JsonField::elements() const {
  if (!value_->is_array()) reject("must be a list, in [ ]");
  std::vector<JsonField> found;
  for (const Json& element : *value_) found.emplace_back(element, fmt::format("{}[{}]", path_, found.size()));
  return found;
}

bool JsonField::is_text() const {
  return value_->is_string();
}

std::string JsonField::text() const {
  if (!is_text()) reject("must be text, in quotes");
  return value_->get<std::string>();
}

double JsonField::number() const {
  if (!value_->is_number()) reject("must be a number");
  return value_->get<double>();
}

std::int64_t JsonField::integer() const {
  const double value = number();
  if (value != std::floor(value) || std::abs(value) >= 0x1p63) reject("must be a whole number below 2^63");
  return value_->get<std::int64_t>();
}

}  // namespace cellc
