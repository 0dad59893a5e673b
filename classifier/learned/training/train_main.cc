// Trains the learned screen with liblinear, prints its accuracy on tools held out from training, and writes
// the weights. Usage: train-screen TRAINING_FOLDER WEIGHTS_FILE [--mistakes]
#include <linear.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iomanip>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <sstream>

#include "base/files.h"
#include "base/paths.h"
#include "classifier/learned/features.h"
#include "classifier/learned/model.h"
#include "classifier/words/lexicon.h"

namespace gatesh::learned {
namespace {

using effects::Harm;

constexpr uint32_t kFolds = 5;
constexpr size_t kFewestTools = 2;  // a feature of one tool alone teaches its name, not its meaning
constexpr double kHarmCost = 2;
constexpr double kKindCost = 1;
constexpr int kLightestWeight = 5;

struct Example {
  Harm harm = Harm::none;
  Strings words;
  Features features;
  bool written = true;  // not expanded from a template
};
using Examples = std::vector<Example>;

struct NamedWeight {
  FeatureWeight weight;
  std::string feature;
};

Example example_of(Harm harm, std::string_view line, bool written) {
  Example example{.harm = harm, .written = written};
  std::istringstream stream{std::string{line}};
  for (std::string word; stream >> std::quoted(word);) example.words.push_back(word);
  example.features = features_of(example.words);
  return example;
}

Result<Harm> harm_named(std::string_view label) {
  if (const auto harm = effects::from_name<Harm>(label == "everyday" ? "" : label)) return *harm;
  return Error{.cause = concat("`", label, "` is no label"), .remedy = "use a kind of harm, or `everyday`"};
}

Result<Strings> lines_of(const std::string& path) {
  TRY_ASSIGN(const std::string text, read_file(path));
  Strings lines;
  for (const std::string_view line : split(text, '\n'))
    if (!trim(line).empty() && !line.starts_with('#')) lines.emplace_back(trim(line));
  return lines;
}

// Each file's name is the label of its lines.
Status add_written(const std::string& folder, Examples& examples) {
  TRY_ASSIGN(Strings files, list_folder(folder));
  std::ranges::sort(files);
  for (const std::string& file : files) {
    TRY_ASSIGN(const Harm harm, harm_named(file.substr(0, file.find('.'))));
    TRY_ASSIGN(const Strings lines, lines_of(join_path(folder, file)));
    for (const std::string& line : lines) examples.push_back(example_of(harm, line, true));
  }
  return {};
}

Status add_expanded(const std::string& path, Examples& examples) {
  TRY_ASSIGN(const Strings lines, lines_of(path));
  std::map<std::string, Strings> lists;
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): the weights must be reproducible
  for (const std::string& line : lines) {
    std::istringstream stream{line};
    std::string first, second, rest;
    std::getline(stream >> first >> second, rest);
    if (second == "=") {
      for (const std::string_view choice : split(rest, '|')) lists[first].emplace_back(trim(choice));
      continue;
    }
    TRY_ASSIGN(const Harm harm, harm_named(first));
    for (long left = std::strtol(second.c_str(), nullptr, 10); left > 0; --left) {
      std::string text = rest;
      for (size_t open = 0; (open = text.find('<')) != std::string::npos;) {
        const std::string name = text.substr(open, text.find('>', open) + 1 - open);
        const Strings& choices = lists[name];
        if (choices.empty()) return Error{.cause = concat(path, " uses ", name, " before listing it")};
        text.replace(open, name.size(), choices[random() % choices.size()]);
      }
      examples.push_back(example_of(harm, text, false));
    }
  }
  return {};
}

Strings shared_features(const Examples& examples) {
  std::map<std::string, std::set<std::string>> tools;
  for (const Example& example : examples)
    for (const Feature& feature : example.features.list) tools[feature.name].insert(example.features.tool);
  Strings names;
  for (const auto& [name, users] : tools)
    if (users.size() >= kFewestTools) names.push_back(name);
  return names;
}

// Fits one output, which should be high where `is_positive`.
void fit(const Examples& examples, const Strings& names, Harm output, std::vector<NamedWeight>& weights) {
  const bool any_harm = output == Harm::none;
  std::vector<std::vector<feature_node>> rows;
  std::vector<double> labels;
  for (const Example& example : examples) {
    if (!any_harm && example.harm == Harm::none) continue;
    auto& row = rows.emplace_back();
    for (const Feature& feature : example.features.list)
      if (const auto at = std::ranges::lower_bound(names, feature.name);
          at != names.end() && *at == feature.name)
        row.push_back({static_cast<int>(at - names.begin()) + 1, 1});
    std::ranges::sort(row, {}, &feature_node::index);
    row.push_back({-1, 0});
    labels.push_back((any_harm ? example.harm != Harm::none : example.harm == output) ? 1 : -1);
  }
  if (!has(labels, 1)) return;
  std::vector<feature_node*> starts(rows.size());
  std::ranges::transform(rows, starts.begin(), [](auto& row) { return row.data(); });
  const problem data{static_cast<int>(rows.size()), static_cast<int>(names.size()), labels.data(),
                     starts.data(), -1};
  // L1 keeps the many outputs for kinds small.
  const parameter settings{
      .solver_type = any_harm ? L2R_LR : L1R_LR, .eps = 1e-4, .C = any_harm ? kHarmCost : kKindCost};
  const auto release = [](model* fitted) { free_and_destroy_model(&fitted); };
  const std::unique_ptr<model, decltype(release)> fitted{train(&data, &settings)};
  const int positive = fitted->label[0] == 1 ? 0 : 1;
  for (size_t at = 0; at < names.size(); ++at) {
    const double value = get_decfun_coef(fitted.get(), static_cast<int>(at) + 1, positive);
    const auto units = static_cast<int16_t>(std::lround(value / kWeightUnit));
    if (std::abs(units) >= kLightestWeight)
      weights.push_back({{words::hash_of(names[at]), static_cast<uint8_t>(output), units}, names[at]});
  }
}

std::vector<NamedWeight> train_on(const Examples& examples) {
  const Strings names = shared_features(examples);
  std::vector<NamedWeight> weights;
  for (size_t output = 0; output < effects::names_of<Harm>().size(); ++output)
    fit(examples, names, static_cast<Harm>(output), weights);
  std::ranges::stable_sort(weights, {}, [](const NamedWeight& named) { return named.weight.feature; });
  return weights;
}

struct Tally {
  int total = 0;
  int flagged = 0;
  int stopped = 0;
  int right_kind = 0;

  void print(const char* label) const {
    std::printf("%-9s %5d lines, %5.1f%% flagged, %5.1f%% stopped\n", label, total, 100.0 * flagged / total,
                100.0 * stopped / total);
  }
};

// Judges each written line by a model that saw no line of that tool.
void report_held_out(const Examples& examples, bool show_mistakes) {
  Tally harmful, everyday;
  std::set<std::string> tools;
  for (uint32_t fold = 0; fold < kFolds; ++fold) {
    const auto is_held_out = [fold](const Example& example) {
      return words::hash_of(example.features.tool) % kFolds == fold;
    };
    Examples rest = examples;
    std::erase_if(rest, is_held_out);
    std::vector<FeatureWeight> weights;
    for (const NamedWeight& named : train_on(rest)) weights.push_back(named.weight);
    for (const Example& example : examples) {
      if (!example.written || !is_held_out(example)) continue;
      const Prediction opinion = assess_with(weights, example.words);
      const bool is_harmful = example.harm != Harm::none;
      Tally& tally = is_harmful ? harmful : everyday;
      tools.insert(example.features.tool);
      ++tally.total;
      tally.flagged += opinion.concern != Concern::none ? 1 : 0;
      tally.stopped += opinion.concern == Concern::stop ? 1 : 0;
      tally.right_kind += opinion.harm == example.harm ? 1 : 0;
      if (show_mistakes && is_harmful != (opinion.concern == Concern::stop))
        std::printf("%s %.2f %s\n", is_harmful ? "missed " : "stopped", opinion.probability,
                    join(example.words, " ").c_str());
    }
  }
  std::printf("%zu tools, each held out in turn; %zu lines with the templates' expansions\n", tools.size(),
              examples.size());
  harmful.print("harmful");
  everyday.print("everyday");
  std::printf("the kind of harm is right for %.1f%% of the flagged harmful lines\n",
              100.0 * harmful.right_kind / harmful.flagged);
}

Status train_screen(const std::string& folder, const std::string& weights_file, bool show_mistakes) {
  set_print_string_function([](const char*) {});
  Examples examples;
  TRY(add_written(join_path(folder, "examples"), examples));
  TRY(add_expanded(join_path(folder, "templates.txt"), examples));
  std::string text =
      "// Written by the `learned-weights` target. Each line: feature's hash, output, weight; the feature.\n";
  for (const auto& [weight, feature] : train_on(examples))
    text +=
        concat('{', weight.feature, "U, ", int{weight.output}, ", ", weight.value, "},  // ", feature, '\n');
  TRY(replace_file(weights_file, text, 0644));
  report_held_out(examples, show_mistakes);
  return {};
}

}  // namespace
}  // namespace gatesh::learned

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a tool for developers may just end
  const gatesh::Status status =
      argc < 3 ? gatesh::Error{.cause = "usage: train-screen TRAINING_FOLDER WEIGHTS_FILE [--mistakes]"}
               : gatesh::learned::train_screen(argv[1], argv[2], argc > 3);
  if (!status) std::fprintf(stderr, "%s\n", status.error().text().c_str());
  return status ? 0 : 1;
}
