#include "compiler/presentation/markup.hpp"

#include <fmt/core.h>

#include "runtime/support/text.hpp"

namespace cellc {

std::string markup_text(std::string_view text) {
  std::string escaped;
  for (const char byte : printable(text)) {
    const bool is_special = std::string_view("<>&\"'").contains(byte);
    escaped += is_special ? fmt::format("&#{};", int{byte}) : std::string(1, byte);
  }
  return escaped;
}

std::string markup_label(std::string_view text, std::size_t most) {
  std::size_t characters = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool starts_character = (text[i] & 0xC0) != 0x80;
    if (starts_character && ++characters > most) return markup_text(text.substr(0, i)) + "…";
  }
  return markup_text(text);
}

}  // namespace cellc
