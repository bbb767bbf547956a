#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace cellc {

/// Declares one command's options. Each is stored in a variable that must outlive the command.
class Options {
 public:
  using Handler = std::function<void(const std::string&)>;

  explicit Options(CLI::App& app, std::string group = "Options") : app_(&app), group_(std::move(group)) {}

  /// The same command, under another heading of its help.
  Options group(const std::string& heading) const { return Options(*app_, heading); }

  /// All the arguments that are not options.
  void positionals(const std::string& usage, std::vector<std::string>& values, const std::string& help);
  void flag(const std::string& names, bool& value, const std::string& help);
  /// An `InputError` from `handle` is reported with the option's name.
  void value(const std::string& names, const std::string& placeholder, const std::string& help,
             const Handler& handle);
  void repeated(const std::string& names, const std::string& placeholder, const std::string& help,
                const Handler& handle);

  template <typename Target>
  void text(const std::string& names, const std::string& placeholder, Target& target,
            const std::string& help) {
    value(names, placeholder, help, [&target](const std::string& text) { target = not_empty(text); });
  }

  template <typename Target, typename Integer>
  void integer(const std::string& names, Target& target, Integer low, Integer high, const std::string& help) {
    value(names, "N", help, [=, &target](const std::string& text) {
      target = static_cast<Integer>(integer_within(text, low, high));
    });
  }

  template <typename Target>
  void number(const std::string& names, Target& target, double low, double high, const std::string& help) {
    value(names, "X", help,
          [=, &target](const std::string& text) { target = number_within(text, low, high); });
  }

  template <typename Target, typename Choice = Target>
  void choice(const std::string& names, Target& target,
              const std::vector<std::pair<std::string, Choice>>& choices, const std::string& help) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& each : choices) words.push_back(each.first);
    word(names, words, help, [choices, &target](std::size_t index) { target = choices[index].second; });
  }

 private:
  static std::string not_empty(const std::string& text);
  static std::int64_t integer_within(const std::string& text, std::int64_t low, std::int64_t high);
  static double number_within(const std::string& text, double low, double high);
  void word(const std::string& names, const std::vector<std::string>& words, const std::string& help,
            const std::function<void(std::size_t)>& choose);

  CLI::App* app_;
  std::string group_;
};

class Console;

/// Does the command's work, and returns its exit status.
using Action = std::function<int(const Console&)>;

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::function<Action(Options&)> declare;
};

Command compile_command();
Command run_command();
Command verify_command();
Command explain_command();
Command train_command();
Command export_command();
Command report_command();

/// Parses the command line and runs the command that it names.
int run_command_line(const std::vector<Command>& commands, int count, const char* const* arguments,
                     Console& console);

}  // namespace cellc
