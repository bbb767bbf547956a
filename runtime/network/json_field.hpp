#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cellc {

using Json = nlohmann::ordered_json;

/// Throws an `InputError` for bad syntax, a repeated key or nesting past the limit.
Json parse_json(std::string_view text);

/// A value in a file, with the path of keys that leads to it. Every fault is an `InputError` with that path.
class JsonField {
 public:
  explicit JsonField(const Json& value, std::string path = {}) : value_(&value), path_(std::move(path)) {}

  const Json& json() const { return *value_; }
  [[noreturn]] void reject(const std::string& fault) const;

  /// Checks "format" and "version".
  void require_format(std::string_view format, int newest_version) const;
  void allow_only(std::initializer_list<std::string_view> keys) const;

  JsonField operator[](const std::string& key) const;
  std::optional<JsonField> find(const std::string& key) const;
  std::vector<std::pair<std::string, JsonField>> members() const;
  std::vector<JsonField> elements() const;

  bool is_text() const;
  std::string text() const;
  double number() const;
  std::int64_t integer() const;

 private:
  JsonField member(const std::string& key, const Json& value) const;

  const Json* value_;
  std::string path_;
};

}  // namespace cellc
