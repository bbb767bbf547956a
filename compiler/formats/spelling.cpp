#include "compiler/formats/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "runtime/network/renaming.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// Hands out plain names, each once.
class PlainNames {
 public:
  std::string take(std::string_view wanted) {
    const std::string base = plain_name(wanted);
    std::string name = base;
    int& copies = copies_[lower_case(base)];
    while (!taken_.insert(lower_case(name)).second) name = fmt::format("{}_{}", base, ++copies + 1);
    return name;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> copies_;
};

}  // namespace

std::string plain_name(std::string_view name) {
  // With a prefix and a suffix this stays within MATLAB's 63 characters.
  constexpr std::size_t longest = 40;
  std::string plain(name.substr(0, longest));
  for (char& letter : plain) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
  }
  return plain.empty() || std::isalpha(static_cast<unsigned char>(plain.front())) == 0 ? "n" + plain : plain;
}

Network with_plain_names(Network network) {
  PlainNames planes;
  std::map<std::string, std::string> renamed;
  for (const NetworkInput& input : network.inputs) renamed[input.name] = planes.take(input.name);
  for (const Layer& layer : network.layers) renamed[layer.name] = planes.take(layer.name);
  rename_planes(network, [&](const std::string& name) { return renamed.at(name); });
  PlainNames outputs;
  for (NetworkOutput& output : network.outputs) output.name = outputs.take(output.name);
  return network;
}

std::filesystem::path file_beside(const std::filesystem::path& main, std::string_view rest) {
  return main.parent_path() / (plain_name(main.stem().string()) + std::string(rest));
}

std::filesystem::path script_beside(const std::filesystem::path& main, std::string_view ending) {
  // A prefix also keeps a Python script from hiding a module of the same name.
  return main.parent_path() / fmt::format("run_{}{}", plain_name(main.stem().string()), ending);
}

std::string shell_word(const std::filesystem::path& path) {
  std::string text = path.string();
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-./").contains(static_cast<char>(letter));
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  return fmt::format("'{}'", fmt::join(split(text, '\''), R"('\'')"));
}

std::string number_text(double value) {
  return fmt::format("{}", value + 0.0);  // Adding zero turns -0 into 0.
}

std::vector<std::string> row_texts(const Matrix& matrix, int radius, std::string_view separator) {
  std::size_t width = 1;
  for (const Weight& weight : matrix.weights()) width = std::max(width, number_text(weight.value).size());
  std::vector<std::string> lines;
  for (const std::vector<double>& row : matrix.rows(radius)) {
    std::vector<std::string> entries;
    entries.reserve(row.size());
    for (const double value : row) entries.push_back(fmt::format("{:>{}}", number_text(value), width));
    lines.push_back(join(entries, separator));
  }
  return lines;
}

std::string picture_arguments(const Network& network) {
  std::vector<std::string> names = names_of(network.inputs);
  for (const NetworkOutput& output : network.outputs) {
    names.push_back(network.find_input(output.name) ? output.name + "_out" : output.name);
  }
  return join(names, ".png ") + ".png";
}

}  // namespace cellc
