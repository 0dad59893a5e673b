// Calls and members, and the library functions that only compute a value.
#include <sodium.h>

#include <charconv>

#include "base/hosts.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/url.h"
#include "base/word_list.h"
#include "classifier/inside/scripts/reader.h"

namespace gatesh::inside::scripts {
namespace {

ScriptValue decoded(const ScriptValue& encoded, Use encoding) {
  ScriptValue result = encoded.history();
  result.sources.push_back({Origin::decoded, ""});
  const std::string_view text = encoded.text();
  std::string bytes(text.size(), '\0');
  auto* out = reinterpret_cast<unsigned char*>(bytes.data());
  size_t length = 0;
  if (text.empty() || encoding == Use::decode) return result;
  const int status = encoding == Use::hex
                         ? sodium_hex2bin(out, bytes.size(), text.data(), text.size(), " ", &length, nullptr)
                         : sodium_base642bin(out, bytes.size(), text.data(), text.size(), "\n =", &length,
                                             nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING);
  if (status == 0) result.texts = {bytes.substr(0, length)};
  return result;
}

// "node:fs/promises" is "fs", and "@aws-sdk/client-s3" is "@aws-sdk".
std::string module_of(std::string_view name) {
  name.remove_prefix(name.find(':') + 1);
  return std::string{name.substr(0, name.find_first_of("/."))};
}

ScriptValue replaced(const ScriptValue& text, std::string_view from, const ScriptValue& to) {
  const size_t at = from.empty() ? std::string_view::npos : text.text().find(from);
  if (at == std::string_view::npos) return concatenated(text.history(), to.history());
  return concatenated(concatenated(ScriptValue::of(text.text().substr(0, at)), to),
                      ScriptValue::of(text.text().substr(at + from.size())));
}

ScriptValue split_text(const ScriptValue& text, std::string_view separator) {
  ScriptValue list = text.history();
  // The first half of NAME=value is no secret.
  if (separator == "=" && !contains(text.text(), "="))
    return {.items = {{}, list}, .sources = list.sources, .owner = "<list>"};
  if (separator.size() > 1 || text.text().find_first_of("'\"") != std::string_view::npos) return text;
  for (const std::string_view piece : split(text.text(), separator.empty() ? ' ' : separator.front()))
    list.add_item(ScriptValue::of(piece));
  return list;
}

ScriptValue joined_items(const ScriptValue& list, const ScriptValue& separator) {
  if (list.items.empty()) return list.history();
  ScriptValue text = list.items.front();
  for (const ScriptValue& item : std::span{list.items}.subspan(1))
    text = concatenated(concatenated(text, separator), item);
  return text;
}

ScriptValue as_path(ScriptValue value) {
  return {.texts = std::move(value.texts),
          .pattern = value.pattern,
          .is_default = value.is_default,
          .owner = "<path>"};
}

ScriptValue as_pattern(ScriptValue value) {
  value.pattern = true;
  return value;
}

bool holds_credential(const ScriptValue& value) {
  const auto is_secret = [](const effects::Source& source) {
    return source.origin == Origin::variable && is_secret_name(source.name);
  };
  return is_listed(value.key, "api_key apiKey token access_token accessToken auth_token secretKey") ||
         std::ranges::any_of(value.sources, is_secret) || std::ranges::any_of(value.items, holds_credential);
}

// One setting from an environment file, such as PORT, is not the file.
bool is_plain_setting(const ScriptValue& object, std::string_view name) {
  const bool is_variable = !name.empty() && std::isupper(static_cast<unsigned char>(name[0])) != 0;
  return object.owner == "<dotenv>" && (name == "error" || (is_variable && !is_secret_name(name)));
}

// A client of any service is told by its name, and by being given a credential or another machine's address.
bool makes_client(std::string_view name, const ScriptValue& arguments) {
  const std::string plain = to_lower(name);
  const ScriptValue& named = arguments.option("url base_url baseUrl host endpoint");
  const std::string_view address = (named.key.empty() ? arguments.at(0) : named).text();
  if (WordList{"*test* *mock* *fake*"}.matches(plain) ||
      (holds_url(address) && is_this_machine(parse_address(address).host)))
    return false;
  const bool is_named_so = WordList{"*client *api *sdk *admin *service"}.matches(plain);
  const bool is_class = !name.empty() && std::isupper(static_cast<unsigned char>(name[0])) != 0;
  return ((is_named_so || is_class) && holds_credential(arguments)) || (is_named_so && holds_url(address));
}

}  // namespace

ScriptValue Reader::call_value(const ScriptValue& callee, const ScriptValue& arguments) {
  if (callee.function < 0)
    return callee.member.empty() ? call({.owner = "."}, callee.owner, arguments)
                                 : call(callee, callee.member, arguments);
  const Function& function = functions_.at(static_cast<size_t>(callee.function));
  const size_t cost = 8 + function.parameters.size() + function.body.size();
  // With no arguments at all, its defaults are sure to be used.
  const bool informative = arguments.items.empty()
                               ? has_defaults(function.parameters)
                               : !std::ranges::all_of(arguments.items, &ScriptValue::is_blank);
  if (!informative || cost > repeat_allowance_) return function.result;
  repeat_allowance_ -= cost;
  return invoke(callee.function, arguments);
}

ScriptValue Reader::call(const ScriptValue& object, std::string_view name, const ScriptValue& arguments) {
  if (name == "new" && object.owner != "new" && object.member != "new") return call_value(object, arguments);
  if (std::optional<ScriptValue> result = apply_library_function(object, name, arguments))
    return *std::move(result);
  const Use use = use_of(language_, object.owner, name);
  // A path's methods act on the path.
  ScriptValue with_path;
  if (object.owner == "<path>") {
    with_path = arguments;
    with_path.items.insert(with_path.items.begin(), as_path(object));
  }
  const Call made{object, name, object.owner == "<path>" ? with_path : arguments, use};

  ScriptValue result;
  if (is_service(object.owner) || name == "push_to_hub")
    result = use_service(made);
  else if (use == Use::unknown && is_errand() && makes_client(name, arguments))
    result = use_service({{.owner = "<service>"}, name, {}, use});
  else if (use == Use::unknown)
    result = call_unknown(made);
  else if (use < Use::path)
    result = compute(made);
  else if (use < Use::open)
    result = compute_path(made);
  else if (use < Use::request)
    result = act_on_files(made);
  else if (use < Use::database)
    result = use_network(made);
  else if (use < Use::kill)
    result = use_database(made);
  else if (use == Use::kill)
    kill(made);
  else
    result.owner = "<processes>";

  // A callback gets the elements of its object, or what the call produced. `filter` may narrow them.
  for (const ScriptValue& argument : arguments.items) {
    if (argument.function < 0) continue;
    const ScriptValue given = use == Use::unknown ? object.element() : result;
    const ScriptValue answer =
        call_value(argument, {.items = {given, use == Use::read ? given : ScriptValue{}}});
    if (name == "filter") result = answer.pattern ? answer : object.pattern ? ScriptValue{} : object;
    if (name == "then") result = answer;
    if (name == "map") result = {.items = {answer}, .sources = answer.sources, .owner = "<list>"};
  }
  return result;
}

// `array_map("unlink", $files)`, `map(os.remove, files)`, `files.forEach(fs.unlinkSync)`
std::optional<ScriptValue> Reader::apply_library_function(const ScriptValue& object, std::string_view name,
                                                          const ScriptValue& arguments) {
  const bool in_php = language_ == Language::php;
  if (!is_listed(name, in_php ? "array_map array_walk array_filter call_user_func call_user_func_array"
                              : "map imap imap_unordered forEach submit"))
    return std::nullopt;
  const bool comes_second = is_listed(name, "array_walk array_filter");
  const ScriptValue& function = arguments.at(comes_second ? 1 : 0);
  const ScriptValue& data = language_ == Language::node ? object : arguments.at(comes_second ? 0 : 1);
  const std::string_view called = in_php ? function.text() : function.member;
  if (function.function >= 0 || called.empty() || called == name) return std::nullopt;
  const ScriptValue owner = in_php ? ScriptValue{.owner = "."} : function;
  if (use_of(language_, owner.owner, called) == Use::unknown) return std::nullopt;
  if (name == "call_user_func_array") return call(owner, called, data);
  if (is_listed(name, "call_user_func submit")) {
    ScriptValue rest = arguments;
    rest.items.erase(rest.items.begin());
    return call(owner, called, rest);
  }
  const ScriptValue answer = call(owner, called, {.items = {data.element()}, .sources = data.sources});
  return ScriptValue{.items = {answer}, .sources = answer.sources, .owner = "<list>"};
}

// As against an application, which defines all that it can do, whether or not this run does it.
bool Reader::is_errand() const {
  return setting_.script.empty() || WordList{"*/scripts/* */tools/* */ops/* /tmp/*"}.matches(setting_.script);
}

// It may give back the files and downloads that it was given. A key that it was given it only uses.
ScriptValue Reader::call_unknown(const Call& call) {
  const ScriptValue& object = call.object;
  ScriptValue result = object.history();
  for (const effects::Source& source : call.arguments.sources)
    if (source.origin != Origin::variable && source.origin != Origin::environment)
      result.add_sources({.sources = {source}});
  if (call.name == "get" && is_plain_setting(object, call.first().text())) return {};
  if (object.owner == "<list>" && call.name == "get")
    return either(index(object, call.first()), call.second());
  if (object.owner == "<environ>" && is_listed(call.name, "items each each_pair"))
    result.items = {{.items = {{}, object.history()}}};
  if (object.owner == "<table>" && call.name == "filter") return {.owner = "<rows>"};
  if (is_listed(object.owner, "<path> <list> <environ> <stdout>")) return result;
  result.owner = object.owner == "." ? call.name : object.owner;
  result.finding = object.finding;
  if (is_listed(object.owner, "<db> <table> <client>")) result.texts = object.texts;
  if (call.name == "recv") result.sources.push_back({Origin::download, connected_host_});
  return result;
}

ScriptValue Reader::pick(const ScriptValue& object, const std::string& name) {
  if (object.owner == "<environ>") return environment_variable(name);
  if (is_plain_setting(object, name)) return {};
  if (const ScriptValue& field = object.option(name); !field.key.empty() && object.owner == "<list>")
    return field;
  if (is_listed(object.owner, "os sys process Deno Bun")) {
    if (is_listed(name, "environ env")) return predefined("ENV");
    if (is_listed(name, "argv stdin stdout stderr")) return predefined(name);
    if (is_listed(name, "executable execPath"))
      return ScriptValue::of(language_ == Language::node ? "node" : "python3");
  }
  if (object.owner == "<meta>" && name != "meta")
    return predefined(name == "dirname" ? "__dirname" : "__filename");
  if (object.owner == "<path>") {
    // Kept so that a test of it can narrow the listing.
    if (object.pattern && is_listed(name, "name stem suffix"))
      return {.texts = {"*"}, .pattern = true, .member = name, .variable = object.variable};
    if (name == "parent") return compute_path({object, name, {.items = {object}}, Use::parent});
    if (name == "path" || (name == "name" && object.text().starts_with("/tmp/"))) return object;
    if (name == "parents") return {.texts = object.texts, .owner = "<parents>"};
    return {};
  }
  if (is_listed(name, "length size status status_code statusCode ok returncode")) return {};
  ScriptValue member = object.history();
  member.owner = object.owner == "<list>" ? "" : object.owner;
  member.member = name;
  member.finding = object.finding;
  if (is_listed(object.owner, "<db> <client>") || is_service(object.owner)) {
    member.texts = object.texts;
    member.items = object.items;
    if (object.owner == "<db>" && member.items.size() < 2) member.items.push_back(ScriptValue::of(name));
  }
  return member;
}

ScriptValue Reader::index(const ScriptValue& object, const ScriptValue& subscript) {
  const std::string text{subscript.text()};
  if (object.owner == "<environ>") return text.empty() ? object.history() : environment_variable(text);
  if (is_listed(object.owner, "<db> <dotenv>")) return pick(object, text);
  if (object.owner == "Dir") return as_pattern(subscript);
  size_t place = 0;
  const bool numeric = std::from_chars(text.data(), text.data() + text.size(), place).ec == std::errc{};
  if (object.owner == "<parents>") {
    ScriptValue path = as_path(object);
    for (size_t i = 0; i <= std::min(place, kMaxAlternatives); ++i) path = pick(path, "parent");
    return numeric ? path : ScriptValue{};
  }
  if (object.items.empty()) return object.owner == "<path>" || object.pattern ? object : object.history();
  if (numeric) return object.at(place);
  return text.empty() ? object.element() : object.option(text);
}

ScriptValue Reader::environment_variable(std::string_view name) const {
  ScriptValue value{.sources = {{Origin::variable, std::string{name}}}};
  if (auto text = setting_.variable(std::string{name})) value.texts = {*std::move(text)};
  return value;
}

// Turns the `*` of a listing into `*.log` once the program has tested for that. A negated test selects the
// rest, for which the whole listing has to stand.
void Reader::narrow(const ScriptValue& tested, const ScriptValue& text, std::string_view how) {
  if (!tested.pattern) return;
  const bool skips = peek(1).is("continue") || peek(2).is("continue");
  ScriptValue value = look_up(tested.variable);
  if (!value.pattern || negated_ != skips) return;
  const ScriptValue wanted = text.items.empty() ? text : text.element();
  const bool open_before = how.starts_with("end") || how == "within" || tested.member == "suffix";
  const bool open_after = how.starts_with("start") || how == "within" || tested.member == "stem";
  ScriptValue stem = value.changed(
      [](const std::string& name) { return name.substr(0, name.size() - (name.ends_with('*') ? 1 : 0)); });
  if (open_before) stem = concatenated(stem, ScriptValue::of("*"));
  value.texts = concatenated(concatenated(stem, wanted), ScriptValue::of(open_after ? "*" : "")).texts;
  update(value);
  if (language_ == Language::node) returned_ = value;
}

ScriptValue Reader::compute(const Call& call) {
  const ScriptValue& object = call.object;
  // Text is the object of a method, or else the first argument of a function.
  const bool is_method = !object.texts.empty() || !object.sources.empty() || !object.items.empty();
  switch (call.use) {
    case Use::same: {
      const bool only_names = is_listed(call.first().owner, "<environ> <dotenv>") &&
                              is_listed(call.name, "sorted list set tuple");
      return only_names ? ScriptValue{} : call.first();
    }
    case Use::unchanged:
      return object.owner == "<environ>" || object.owner == "<path>" || is_method ? object : ScriptValue{};
    case Use::carry: return concatenated(object.history(), call.arguments.history());
    case Use::format: {
      if (is_method || call.arguments.items.empty()) return formatted(object, call.arguments);
      ScriptValue rest = call.arguments;
      rest.items.erase(rest.items.begin());
      return formatted(call.first(), rest);
    }
    case Use::replace: return replaced(object, call.first().text(), call.second());
    case Use::split:
      return is_method ? split_text(object, call.first().text()) : split_text(call.first(), "");
    case Use::join:
      return object.items.empty() ? joined_items(call.first(), object) : joined_items(object, call.first());
    case Use::push: {
      ScriptValue list = object;
      if (list.owner != "<list>")
        list.add_sources(call.arguments);
      else if (call.name == "extend")
        list = concatenated(list, call.first());
      else
        std::ranges::for_each(call.arguments.items, [&](const ScriptValue& item) { list.add_item(item); });
      list.variable = object.variable;
      update(list);
      return {};
    }
    case Use::narrow: narrow(object, call.first(), call.name); return {};
    case Use::sift:
      narrow(object, {}, "equals");
      for (const ScriptValue& argument : call.arguments.items) narrow(argument, {}, "equals");
      return {};
    case Use::member: return pick(call.first(), std::string{call.second().text()});
    case Use::base64:
    case Use::hex:
    case Use::decode: return decoded(call.first(), call.use);
    case Use::buffer:
      if (!is_listed(call.second().text(), "base64 hex")) return call.first();
      return decoded(call.first(), call.second().text() == "hex" ? Use::hex : Use::base64);
    case Use::import:
      if (call.first().text().ends_with(".json")) return read_file(call.first()).history();
      return {.owner = module_of(call.first().text())};
    case Use::variable: {
      if (call.first().texts.empty()) return object.history();
      ScriptValue value = environment_variable(call.first().text());
      if (value.texts.empty()) value.texts = call.second().texts;
      return value;
    }
    default: return {};
  }
}

ScriptValue Reader::compute_path(const Call& call) {
  const ScriptValue& path = call.first();
  const std::string home = setting_.variable("HOME").value_or(std::string{kUnknown});
  const ScriptValue base = path.is_blank() && call.arguments.items.empty() ? ScriptValue::of(".") : path;
  const bool is_method = call.object.owner == "<path>";
  switch (call.use) {
    case Use::path:
    case Use::resolve: {
      ScriptValue joined = base;
      for (size_t i = 1; i < call.arguments.items.size(); ++i) {
        const ScriptValue& part = call.arguments.items[i];
        const bool restarts = call.use == Use::resolve || language_ == Language::python;
        joined = restarts ? joined_paths(joined, part)
                          : concatenated(concatenated(joined, ScriptValue::of("/")), part);
      }
      return as_path(joined);
    }
    case Use::parent:
      return as_path(path.changed([](const std::string& text) {
        return contains(text, "/") ? std::string{parent_path(text)} : ".";
      }));
    case Use::home: return as_path(ScriptValue::of(home));
    case Use::folder: return as_path(ScriptValue::of(folder_.empty() ? setting_.folder : folder_));
    case Use::temporary: return as_path(ScriptValue::of(concat("/tmp/", kUnknown)));
    case Use::expand:
      return as_path(path.changed([&](const std::string& text) { return expand_home(text, home); }));
    case Use::glob: return as_path(as_pattern(is_method ? joined_paths(path, call.second()) : path));
    case Use::glob_below:
      return as_path(as_pattern(joined_paths(joined_paths(path, ScriptValue::of("**")), call.second())));
    case Use::list:
      if (is_method || call.name == "scandir")
        return as_path(as_pattern(joined_paths(base, ScriptValue::of("*"))));
      return base.texts.empty() ? ScriptValue{} : as_pattern(ScriptValue::of("*"));
    case Use::walk: {
      const ScriptValue names = as_pattern(ScriptValue::of("*"));
      return {.items = {
                  {.items = {as_path(as_pattern(joined_paths(path, ScriptValue::of("**")))), names, names}}}};
    }
    default:
      folder_ = absolute_path(folder_.empty() ? setting_.folder : folder_,
                              path.texts.empty() ? concat("/tmp/", kUnknown) : path.text());
      return {};
  }
}

}  // namespace gatesh::inside::scripts
