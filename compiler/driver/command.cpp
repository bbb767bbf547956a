#include "compiler/driver/command.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <CLI/CLI.hpp>

#include "build_settings.hpp"
#include "compiler/driver/console.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr std::string_view about =
    "cellc compiles cellular-automaton rules into cellular neural networks,\n"
    "proves them right, simulates them and exports them.\n";

void handle_option(const std::string& names, const Options::Handler& handle, const std::string& text) {
  try {
    handle(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", split(names, ',').back(), error.what()));
  }
}

std::string suggestion(const std::string& word, const std::vector<std::string>& known) {
  const std::optional<std::string> meant = closest_name(word, known);
  return meant ? fmt::format("; did you mean '{}'?", *meant) : "";
}

/// The arguments from the last to the first, as CLI11 takes them. "help run" means "run --help".
std::vector<std::string> words_to_parse(int count, const char* const* arguments) {
  std::vector<std::string> words(arguments + std::min(count, 1), arguments + count);
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  std::ranges::reverse(words);
  return words;
}

void refuse_unknown_words(const CLI::App& app) {
  const std::vector<std::string> unknown = app.remaining();
  if (unknown.empty() || unknown.back() == "--") return;
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  const std::string word(split(unknown.front(), '=').front());
  throw InputError(fmt::format("unknown {} '{}'{}", word.starts_with('-') ? "option" : "command", word,
                               suggestion(word, known)));
}

}  // namespace

void Options::positionals(const std::string& usage, std::vector<std::string>& values,
                          const std::string& help) {
  app_->add_option(usage, values, help)->type_name("");
}

void Options::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help)->group(group_);
}

void Options::value(const std::string& names, const std::string& placeholder, const std::string& help,
                    const Handler& handle) {
  app_->add_option_function<std::string>(
          names, [=](const std::string& text) { handle_option(names, handle, text); }, help)
      ->type_name(placeholder)
      ->group(group_);
}

void Options::repeated(const std::string& names, const std::string& placeholder, const std::string& help,
                       const Handler& handle) {
  const auto handle_all = [=](const CLI::results_t& texts) {
    for (const std::string& text : texts) handle_option(names, handle, text);
    return true;
  };
  app_->add_option(names, handle_all, help)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->type_name(placeholder)
      ->group(group_);
}

void Options::word(const std::string& names, const std::vector<std::string>& words, const std::string& help,
                   const std::function<void(std::size_t)>& choose) {
  const std::string listed = join(words, "|");
  const bool fits = listed.size() <= 40;
  value(names, fits ? listed : "NAME", fits ? help : help + ":\n" + join(words, ", "),
        [=](const std::string& text) {
          const auto found = std::ranges::find(words, text);
          if (found == words.end())
            throw InputError(fmt::format("'{}' is not one of {}", text, join(words, ", ")));
          choose(found - words.begin());
        });
}

std::string Options::not_empty(const std::string& text) {
  if (text.empty()) throw InputError("the value is empty");
  return text;
}

std::int64_t Options::integer_within(const std::string& text, std::int64_t low, std::int64_t high) {
  const std::optional<std::int64_t> value = parse_integer(text);
  if (value && *value >= low && *value <= high) return *value;
  throw InputError(fmt::format("'{}' is not a whole number from {} to {}", text, low, high));
}

double Options::number_within(const std::string& text, double low, double high) {
  const std::optional<double> value = parse_number(text);
  if (value && *value >= low && *value <= high) return *value;
  throw InputError(fmt::format("'{}' is not a number from {:g} to {:g}", text, low, high));
}

int run_command_line(const std::vector<Command>& commands, int count, const char* const* arguments,
                     Console& console) {
  CLI::App app(std::string(about), "cellc");
  app.set_version_flag("--version", "cellc " CELLC_VERSION, "Print the version and exit");
  app.allow_extras()->require_subcommand(0, 1);
  app.get_formatter()->column_width(28);
  app.get_formatter()->label("Subcommands", "Commands");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.footer("'cellc COMMAND --help' gives a command's options, and examples.");

  std::optional<int> threads;
  std::map<const CLI::App*, Action> actions;
  for (const Command& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary)->group("Commands");
    parser->footer("Examples:\n  " + join(command.examples, "\n  "));
    Options options(*parser);
    actions[parser] = command.declare(options);
    options.flag("--json", console.json, "Print one JSON object in place of the text");
    options.integer("--threads", threads, 1, 1024, "The most threads to use (default: one for each core)");
  }

  try {
    app.parse(words_to_parse(count, arguments));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  refuse_unknown_words(app);
  if (app.get_subcommands().empty()) throw InputError("name a command\n\n" + app.help());
  const CLI::App* chosen = app.get_subcommands().front();
  refuse_unknown_words(*chosen);

  std::optional<tbb::global_control> thread_limit;
  if (threads) thread_limit.emplace(tbb::global_control::max_allowed_parallelism, *threads);
  return actions[chosen](console);
}

}  // namespace cellc
