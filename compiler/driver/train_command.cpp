#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "compiler/api/train.hpp"
#include "compiler/api/training_files.hpp"
#include "compiler/driver/output_paths.hpp"
#include "compiler/driver/program_arguments.hpp"
#include "compiler/presentation/template_table.hpp"
#include "compiler/presentation/tnn_text.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/text.hpp"
#include "runtime/tnn/tnn_file.hpp"

namespace cellc {
namespace {

enum class Model { tnn, cnn };

struct TrainArguments {
  std::vector<std::string> files;
  std::optional<std::string> output;
  Model model = Model::tnn;
  int max_radius = TnnOptions().max_radius;
  int effort = 1;
  int margin = 0;
  InputOptions inputs;

  std::optional<Coding> coding;
  bool bias = false;
  std::optional<StepSearch> search;
  std::optional<int> seed;
  std::optional<std::string> polyhedron;

  std::optional<Boundary> boundary;
  std::optional<double> min_robustness;
};

void refuse_misplaced_options(const TrainArguments& arguments) {
  const auto only_for = [&](Model model, bool given, std::string_view option) {
    if (!given || arguments.model == model) return;
    throw InputError(fmt::format("{} is for --model {}", option, model == Model::tnn ? "tnn" : "cnn"));
  };
  only_for(Model::tnn, arguments.coding.has_value(), "--coding");
  only_for(Model::tnn, arguments.bias, "--bias");
  only_for(Model::tnn, arguments.search.has_value(), "--search");
  only_for(Model::tnn, arguments.seed.has_value(), "--seed");
  only_for(Model::tnn, arguments.polyhedron.has_value(), "--polyhedron");
  only_for(Model::cnn, arguments.boundary && *arguments.boundary != Boundary::wrap(),
           "a boundary other than wrap");
  only_for(Model::cnn, arguments.min_robustness.has_value(), "--min-robustness");
  if (arguments.output && arguments.output == arguments.polyhedron) {
    throw InputError("the TNN and its polyhedron need a file each");
  }
  refuse_other_ending(arguments.output, "the network", ".json");
  refuse_other_ending(arguments.polyhedron, "the polyhedron", ".ine");
}

/// By Cover's theorem, n weights fit most labellings of up to 2n cases.
void warn_of_few_cases(std::int64_t cases, std::int64_t weights, const Console& console) {
  if (cases >= 5 * weights) return;
  console.note(fmt::format("warning: {} fitted to {} may not carry over to other images",
                           counted(weights, "weight"), counted(cases, "case")));
}

Json conflict_as_json(const Conflict& conflict) {
  constexpr std::array kinds{"equal windows", "opposite windows", "zero window", "weighted sum"};
  Json pixels = Json::array();
  for (const WeightedPixel& term : conflict.pixels) {
    pixels.push_back({{"pair", term.pixel.pair + 1},
                      {"x", term.pixel.x},
                      {"y", term.pixel.y},
                      {"on", term.on},
                      {"weight", term.weight.get_str()}});
  }
  return {{"radius", conflict.radius}, {"kind", kinds[static_cast<int>(conflict.kind)]}, {"pixels", pixels}};
}

Json tnn_training_as_json(const TnnTraining& training, std::int64_t pixels) {
  Json report{{"model", "tnn"}, {"learned", training.tnn.has_value()}, {"pixels", pixels}};
  if (training.tnn) {
    report.update({{"locality", training.locality()},
                   {"radius", training.tnn->radius()},
                   {"steps", training.tnn->steps},
                   {"tnn", Json::parse(format_tnn(*training.tnn))}});
  }
  report["conflicts"] = report["not_found"] = report["remedies"] = Json::array();
  for (const Conflict& conflict : training.conflicts)
    report["conflicts"].push_back(conflict_as_json(conflict));
  for (const Factorisation& tried : training.not_found) {
    report["not_found"].push_back({{"radius", tried.radius}, {"steps", tried.steps}});
  }
  for (const Remedy& remedy : training.remedies) {
    report["remedies"].push_back(
        {{"options", remedy.options}, {"radius", remedy.radius}, {"sure", remedy.is_sure}});
  }
  return report;
}

std::string radii_ruled_out(const TnnTraining& training, std::size_t pair_count) {
  std::string text;
  for (const Conflict& conflict : training.conflicts) {
    text += fmt::format("not radius {}: {}\n", conflict.radius, describe(conflict, pair_count));
  }
  return text;
}

std::string why_no_tnn(const TnnTraining& training, const TnnOptions& options, std::size_t pair_count) {
  const Conflict& last = training.conflicts.back();
  std::string text =
      fmt::format("cellc: no TNN gives these pairs {}\n{}",
                  last.radius < options.max_radius
                      ? "at any radius: the last window holds the whole torus"
                      : fmt::format("within the radius limit of {} (--max-radius)", last.radius),
                  radii_ruled_out(training, pair_count));
  for (const Remedy& remedy : training.remedies) {
    text += fmt::format("help: {} {}, at radius {}\n", remedy.options, remedy.is_sure ? "works" : "may work",
                        remedy.radius);
  }
  if (training.remedies.empty()) {
    text += last.kind == Conflict::Kind::equal_windows
                ? "help: no coding or --bias tells equal windows apart; check these pixels of the pairs\n"
            : options.bias ? "help: with --bias, the other coding fails alike; --model cnn takes binary "
                             "pairs, or --threshold\n"
                           : "help: neither --bias nor the other coding works; --model cnn takes binary "
                             "pairs, or --threshold\n";
    if (last.radius == options.max_radius && last.radius < max_training_radius)
      text += "help: a larger --max-radius may work\n";
  }
  text.pop_back();
  return text;
}

void print_tnn(const TrainArguments& arguments, const TnnTraining& training,
               const std::vector<TrainingPair>& pairs, const Console& console) {
  console.print(radii_ruled_out(training, pairs.size()));
  console.print(fmt::format("locality {}: exact on {} of {}\n", training.locality(),
                            counted(pixels_inside_margin(pairs, arguments.margin), "pixel"),
                            counted(std::ssize(pairs), "pair")),
                Console::Tone::good);
  for (const Factorisation& tried : training.not_found) {
    console.print(fmt::format("found no template of radius {} in {} steps\n", tried.radius, tried.steps));
  }
  console.print(fmt::format("\nTNN of {}\n", tnn_summary(*training.tnn)), Console::Tone::strong);
  console.print(tnn_table(*training.tnn));
}

int train_toroidal(const TrainArguments& arguments, const std::vector<TrainingPair>& pairs,
                   const Console& console) {
  const TnnOptions options{arguments.max_radius,
                           arguments.coding.value_or(Coding::signed_levels),
                           arguments.bias,
                           {arguments.search.value_or(StepSearch::smooth), arguments.effort,
                            static_cast<std::uint64_t>(arguments.seed.value_or(1))},
                           arguments.margin};
  const TnnTraining training = train_tnn(pairs, options);
  if (training.tnn) {
    std::vector<OutputFile> files;
    if (arguments.output) files.push_back({*arguments.output, format_tnn(*training.tnn)});
    if (arguments.polyhedron)
      files.push_back({*arguments.polyhedron, polyhedron_file(pairs, options, training)});
    write_files(files);
    if (!console.json) print_tnn(arguments, training, pairs, console);
    warn_of_few_cases(pixels_inside_margin(pairs, arguments.margin), training.tnn->size.cells(), console);
  } else {
    console.note(why_no_tnn(training, options, pairs.size()));
  }
  if (console.json)
    console.print_json(tnn_training_as_json(training, pixels_inside_margin(pairs, arguments.margin)));
  return training.tnn ? 0 : 1;
}

std::string share_of_table(const CnnTraining& training) {
  const double share = std::ldexp(static_cast<double>(training.rows_seen), -training.cells);
  const std::string rows =
      training.cells < 32 ? std::to_string(1U << training.cells) : fmt::format("2^{}", training.cells);
  return fmt::format("saw {} of {} rows ({:.4g}%) of the truth table of {}{}", training.rows_seen, rows,
                     100 * share, counted(training.cells, "cell"),
                     share < 1 ? "; the others are don't-cares" : "");
}

int train_cellular(const TrainArguments& arguments, const std::vector<TrainingPair>& pairs,
                   const Console& console) {
  const CnnTraining training =
      train_cnn(pairs, {arguments.max_radius,
                        arguments.boundary,
                        {.effort = arguments.effort, .min_robustness = arguments.min_robustness.value_or(0)},
                        arguments.margin});
  const std::string file = format_network(training.network);
  if (arguments.output) write_file(*arguments.output, file);
  if (std::ldexp(1.0, training.cells) > static_cast<double>(training.rows_seen)) {
    warn_of_few_cases(training.rows_seen, training.cells * std::ssize(training.network.layers), console);
  }
  if (console.json) {
    console.print_json({{"model", "cnn"},
                        {"learned", true},
                        {"pixels", pixels_inside_margin(pairs, arguments.margin)},
                        {"radius", training.radius},
                        {"boundary", to_string(training.boundary)},
                        {"cells", training.cells},
                        {"rows_seen", training.rows_seen},
                        {"layer_count", training.network.layers.size()},
                        {"rule", training.rule},
                        {"network", Json::parse(file)}});
    return 0;
  }
  console.print(
      fmt::format("radius {}, boundary {}: exact on {} of {}, in {}\n", training.radius,
                  to_string(training.boundary),
                  counted(pixels_inside_margin(pairs, arguments.margin), "pixel"),
                  counted(std::ssize(pairs), "pair"), counted(std::ssize(training.network.layers), "layer")),
      Console::Tone::good);
  console.print(fmt::format("{}\n\n{}\n{}", share_of_table(training), training.rule,
                            describe_network(training.network)));
  return 0;
}

int train_model(const TrainArguments& arguments, const Console& console) {
  refuse_misplaced_options(arguments);
  const bool is_tnn = arguments.model == Model::tnn;
  const LoadedPairs loaded = load_pairs({arguments.files.begin(), arguments.files.end()},
                                        is_tnn ? PlaneKind::gray : PlaneKind::binary, arguments.inputs);
  for (const std::string& note : loaded.notes) console.note(note);
  return is_tnn ? train_toroidal(arguments, loaded.pairs, console)
                : train_cellular(arguments, loaded.pairs, console);
}

void declare_tnn_options(Options options, TrainArguments& arguments) {
  options.choice<std::optional<Coding>, Coding>(
      "--coding", arguments.coding,
      {{"signed", Coding::signed_levels}, {"unsigned", Coding::unsigned_levels}},
      "Black and white are +1 and -1 (default), or 1 and 0");
  options.flag("--bias", arguments.bias, "Add a constant term to each step");
  options.choice<std::optional<StepSearch>, StepSearch>(
      "--search", arguments.search,
      {{"smooth", StepSearch::smooth}, {"annealing", StepSearch::annealing}, {"none", StepSearch::none}},
      "How to trade radius for steps (default: smooth)");
  options.integer("--seed", arguments.seed, 0, std::numeric_limits<int>::max(),
                  "The seed of that search (default: 1)");
  options.text("--polyhedron", "FILE.ine", arguments.polyhedron,
               "Write all exact one-step templates, in cdd's format");
}

void declare_cnn_options(Options options, TrainArguments& arguments) {
  options.choice<std::optional<Boundary>, Boundary>(
      "--boundary", arguments.boundary,
      {{"off", Boundary::off()},
       {"on", Boundary::on()},
       {"wrap", Boundary::wrap()},
       {"copy", Boundary::copy()}},
      "What lies beyond the edge (default: what the pairs suggest)");
  options.number("--min-robustness", arguments.min_robustness, 0, 1,
                 "The least robustness of any layer, as in 0.02");
}

Action declare_train(Options& options) {
  const auto arguments = std::make_shared<TrainArguments>();
  options.positionals("FILES", arguments->files, "An input and its output, then any further pairs");
  options.text("-o,--output", "FILE", arguments->output, "Write the TNN or network file");
  options.choice("--model", arguments->model, {{"tnn", Model::tnn}, {"cnn", Model::cnn}},
                 "A toroidal network (default), or layers for any binary rule");
  options.integer("--max-radius", arguments->max_radius, 0, max_training_radius,
                  "The widest window (default: 5)");
  options.integer("--margin", arguments->margin, 0, 1 << 20, "Leave out the pixels this near an edge");
  options.integer("--effort", arguments->effort, 0, 1000,
                  "How long to search for a smaller network (default: 1)");
  declare_tnn_options(options.group("A TNN"), *arguments);
  declare_cnn_options(options.group("A CNN"), *arguments);
  declare_input_options(options, arguments->inputs);
  return [arguments](const Console& console) { return train_model(*arguments, console); };
}

}  // namespace

Command train_command() {
  return {"train",
          "Learn a TNN or a CNN from example pairs, with no wrong pixel",
          {"cellc train photo.png edges.png -o edges.json",
           "cellc train a.pbm a_out.pbm b.pbm b_out.pbm --bias --polyhedron all.ine -o t.json",
           "cellc train soup.pbm next.pbm --model cnn -o life.json"},
          declare_train};
}

}  // namespace cellc
