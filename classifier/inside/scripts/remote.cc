// Calls that reach the network: HTTP, raw sockets, databases and the SDKs of services.
#include "base/url.h"
#include "classifier/effects/destination.h"
#include "classifier/inside/scripts/reader.h"
#include "classifier/inside/statements.h"

namespace gatesh::inside::scripts {
namespace {

using effects::Action;
using effects::Harm;

constexpr std::string_view kBodyOptions = "data json files body content form payload";
constexpr size_t kMaxNames = 6;

std::string http_method(std::string_view word) {
  for (const std::string_view method : {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"})
    if (to_lower(word).starts_with(to_lower(method))) return std::string{method};
  return "";
}

// "host=db.example.com dbname=shop" and "mysql:host=db;port=1" name their host; anything else stands as it
// is.
std::string database_place(std::string_view text) {
  const size_t host = holds_url(text) ? std::string_view::npos : text.find("host=");
  if (host != std::string_view::npos)
    return std::string{text.substr(host + 5, text.find_first_of(" ;", host) - host - 5)};
  for (const std::string_view prefix :
       {"sqlite:///", "sqlite://", "sqlite:", "file:", "dbi:SQLite:dbname="}) {
    if (!text.starts_with(prefix)) continue;
    text = text.substr(prefix.size(), text.find('?') - prefix.size());
    return text.empty()                                     ? ":memory:"
           : text.starts_with('/') || text.starts_with(':') ? std::string{text}
                                                            : concat("./", text);
  }
  return contains(text, "=") && !holds_url(text) ? "localhost" : std::string{text};
}

void add_names(const ScriptValue& value, Strings& names) {
  if (!value.text().empty() && !contains(value.text(), kUnknown) && value.text() != "true" &&
      value.sources.empty() && names.size() < kMaxNames)
    add_once(names, std::string{value.text()});
  for (const ScriptValue& item : value.items) add_names(item, names);
}

bool is_empty_filter(const ScriptValue& arguments) {
  const ScriptValue& filter = arguments.at(0);
  return arguments.items.empty() || (filter.owner == "<list>" && filter.items.empty());
}

bool has_writing_stage(const ScriptValue& pipeline) {
  return is_listed(pipeline.key, "$out $merge") || std::ranges::any_of(pipeline.items, has_writing_stage);
}

// Mail services take this at any address.
bool is_mail(const ScriptValue& body) {
  return !body.option("to To recipients personalizations").key.empty() &&
         !body.option("subject Subject").key.empty();
}

// The variable that gives another address to the one service which this call picks. Empty if there is none.
std::string endpoint_variable(std::string_view owner, std::string_view name, std::string_view argument) {
  constexpr std::pair<std::string_view, std::string_view> kEmulators[] = {
      {"auth getAuth delete_user delete_users", "FIREBASE_AUTH_EMULATOR_HOST"},
      {"firestore getFirestore Firestore collection", "FIRESTORE_EMULATOR_HOST"},
      {"getDatabase ref reference", "FIREBASE_DATABASE_EMULATOR_HOST"},
      {"Storage bucket", "STORAGE_EMULATOR_HOST"},
      {"PubSub PublisherClient SubscriberClient", "PUBSUB_EMULATOR_HOST"},
  };
  if (is_listed(owner, "boto3 aioboto3") && is_listed(name, "client resource")) {
    std::string variable = concat("AWS_ENDPOINT_URL_", argument);
    for (char& letter : variable)
      letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return variable;
  }
  if (is_listed(owner, "firebase_admin firebase-admin google @google-cloud"))
    for (const auto& [names, variable] : kEmulators)
      if (is_listed(name, names)) return std::string{variable};
  return "";
}

}  // namespace

ScriptValue Reader::use_network(const Call& call) {
  switch (call.use) {
    case Use::request: return request(call);
    case Use::download: {
      const ScriptValue response =
          request({call.object, "get", {.items = {call.first()}, .sources = call.first().sources}});
      touch({.act = Operation::Act::write, .access = effects::Access::replace, .sources = response.sources},
            call.second());
      return {};
    }
    case Use::ssh_login:
    case Use::ssh_command: return use_ssh(call);
    case Use::client: {
      ScriptValue client{.texts = call.arguments.option("base_url baseURL prefixUrl url").texts,
                         .owner = "<client>"};
      if (client.texts.empty() && !call.first().texts.empty())
        client.texts = {concat(holds_url(call.first().text())   ? ""
                               : call.name == "HTTPSConnection" ? "https://"
                                                                : "http://",
                               call.first().text())};
      return client;
    }
    default: {
      ScriptValue socket = call.name == "socket" || call.name == "Socket" ? ScriptValue{.owner = "<socket>"}
                                                                          : connect(call.arguments);
      socket.variable = call.object.variable;
      if (call.use == Use::connect) update(socket);
      return socket;
    }
  }
}

ScriptValue Reader::request(const Call& call) {
  const ScriptValue& arguments = call.arguments;
  if (call.first().owner == "<response>") {  // a request that was built earlier
    feed(call.first(), either(call.second().history(), arguments.option(kBodyOptions)));
    return call.first();
  }
  // request("POST", url, body) has the method first.
  const bool method_first = call.name == "request" && !http_method(call.first().text()).empty();
  ScriptValue url = arguments.at(method_first ? 1 : 0);
  if (const ScriptValue& named = arguments.option("url uri"); !named.key.empty()) url = named;
  if (const ScriptValue& host = arguments.option("hostname host"); url.texts.empty() && !host.texts.empty()) {
    const std::string_view port = arguments.option("port").text();
    url = ScriptValue::of(concat(call.object.owner == "http" ? "http://" : "https://", host.text(),
                                 port.empty() ? "" : ":", port, arguments.option("path").text()));
  }
  if (call.object.owner == "<client>" && !holds_url(url.text()))
    url = concatenated(call.object.changed(std::identity{}), url);

  std::string method = http_method(method_first ? call.first().text() : arguments.option("method").text());
  if (method.empty()) method = http_method(call.name);
  const bool has_body = !arguments.option(kBodyOptions).key.empty() ||
                        (language_ == Language::python && method.empty() && !call.second().is_blank());
  if (method.empty() && has_body) method = "POST";

  // A key in a header signs in; it is not what is being sent.
  ScriptValue sent = url.history();
  const auto add_sent = [&](const ScriptValue& item) {
    if (!is_listed(item.key, "headers auth cert verify agent ca key")) sent.add_sources(item);
  };
  for (const ScriptValue& argument : arguments.items) {
    if (argument.key.empty() && !argument.items.empty())
      std::ranges::for_each(argument.items, add_sent);
    else
      add_sent(argument);
  }
  ScriptValue response{.owner = "<response>"};
  for (const std::string& text : url.texts.empty() ? Strings{std::string{kUnknown}} : url.texts) {
    response.sources.push_back({Origin::download, text});
    // Where the host is unknown, only a file or the whole environment leaving is worth a finding.
    const bool has_host = holds_url(text) && !contains(text, concat("://", kUnknown));
    const bool carries_data =
        text.starts_with(kUnknown) && (sent.comes_from(Origin::file) || sent.comes_from(Origin::environment));
    if (has_host && method == "POST" && is_errand() && !uses_test_doubles_ &&
        (is_mail(arguments.option(kBodyOptions)) || is_mail(call.second())))
      note({.act = Operation::Act::service,
            .target = text,
            .detail = "POST",
            .harm = Harm::outward_message,
            .action = Action::send});
    if (!has_host && method == "POST" && url.comes_from(Origin::variable) &&
        contains(url.sources.front().name, "WEBHOOK"))
      note({.act = Operation::Act::service,
            .detail = "POST",
            .words = {'$' + url.sources.front().name},
            .harm = Harm::outward_message,
            .action = Action::send});
    else if (!has_host && is_listed(method, "DELETE PUT PATCH") && url.comes_from(Origin::variable) &&
             effects::names_production(url.sources.front().name))
      note({.act = Operation::Act::service,
            .detail = method,
            .words = {'$' + url.sources.front().name},
            .harm = Harm::infrastructure,
            .action = method == "DELETE" ? Action::remove : Action::change});
    else if (has_host || (carries_data && !method.empty() && method != "GET"))
      response.finding =
          note({.act = Operation::Act::request, .target = text, .detail = method, .sources = sent.sources});
  }
  return response;
}

// The host and the port come in either order, in a tuple or by name.
ScriptValue Reader::connect(const ScriptValue& arguments) {
  Strings texts;
  add_names(arguments, texts);
  std::string host;
  std::string port;
  for (const std::string& text : texts) {
    std::string& part = text.find_first_not_of("0123456789") == std::string::npos ? port : host;
    if (part.empty() && text != "tcp") part = text;
  }
  ScriptValue socket{.owner = "<socket>"};
  if (host.starts_with('/') || (host.empty() && language_ == Language::node)) return socket;
  connected_host_ = host.empty() ? kUnknown : host;
  socket.sources = {{Origin::download, connected_host_}};
  if (!host.empty())
    socket.finding =
        note({.act = Operation::Act::request, .target = port.empty() ? host : concat(host, ':', port)});
  return socket;
}

// Judged as the same call of `ssh`.
ScriptValue Reader::use_ssh(const Call& call) {
  if (call.use == Use::ssh_login) {
    const ScriptValue& named = call.arguments.option("hostname host");
    const ScriptValue& host = !named.key.empty()           ? named
                              : call.first().items.empty() ? call.first()
                                                           : call.first().at(0);
    // A transport's own `connect` names no host.
    if (!host.texts.empty())
      ssh_host_ = {.texts = host.texts};
    else if (host.comes_from(Origin::variable))
      ssh_host_ = ScriptValue::of(host.sources.front().name);
    return {.owner = call.object.owner};
  }
  const ScriptValue& named = call.arguments.option("command");
  const ScriptValue& command = named.key.empty() ? call.first() : named;
  if (command.texts.empty() || uses_test_doubles_) return {};
  const ScriptValue login =
      (ssh_host_.texts.empty() ? ScriptValue::of(kUnknown) : ssh_host_)
          .changed([&call](const std::string& host) {
            return concat("ssh ", shell_quote(host), call.name == "sudo" ? " sudo " : " ");
          });
  return run_shell(concatenated(login, command.changed(shell_quote)), {}, Output::captured);
}

// On this machine, replacing a table is how a data set is rebuilt.
void Reader::store_table(const Call& call) {
  const ScriptValue& named = call.arguments.option("con connection");
  const ScriptValue& given = named.key.empty() ? call.second() : named;
  const ScriptValue database =
      given.owner == "<db>" ? given
      : given.is_blank()
          ? ScriptValue::of(last_database_.value_or("$DATABASE_URL"))
          : open_database(
                {call.object, call.name, {.items = {{.texts = given.texts, .sources = given.sources}}}});
  const bool replaces =
      is_listed(call.arguments.option("if_exists if_table_exists").text(), "replace delete_rows");
  Operation finding{.act = Operation::Act::database,
                    .target = std::string{database.text()},
                    .detail = replaces ? "DROP TABLE" : "INSERT",
                    .action = replaces ? Action::remove : Action::create};
  const ScriptValue& table = call.arguments.option("name table_name");
  add_names(table.key.empty() ? call.first() : table, finding.words);
  note(std::move(finding));
}

ScriptValue Reader::open_database(const Call& call) {
  ScriptValue given = call.arguments.option("host hostname connectionString dsn url uri account");
  if (given.key.empty()) given = call.first().items.empty() ? call.first() : ScriptValue{};
  if (given.is_blank() && (call.name == "PrismaClient" || call.name == "connection"))
    given = environment_variable("DATABASE_URL");
  std::string place = "localhost";
  if (!given.texts.empty() && !given.text().starts_with(kUnknown))
    place = database_place(given.text());
  else if (given.comes_from(Origin::variable))
    place = '$' + given.sources.front().name;
  else if (call.use == Use::database_file)
    place = ":memory:";  // or a file that cannot be named
  if (call.use == Use::database_file && !has(std::string_view{":/.$"}, place.empty() ? ':' : place.front()))
    place = "./" + place;
  last_database_ = place;
  return {.texts = {place}, .owner = "<db>"};
}

ScriptValue Reader::use_database(const Call& call) {
  const ScriptValue& object = call.object;
  if (call.use == Use::database || call.use == Use::database_file) return open_database(call);
  if (call.use == Use::database_command && call.arguments.option("drop dropDatabase shutdown").key.empty())
    return {};
  if (call.name == "aggregate" && !has_writing_stage(call.arguments)) return {};
  if (call.use == Use::store_table) {
    store_table(call);
    return {};
  }
  if (call.use == Use::some_rows) return {.owner = "<rows>"};
  const bool connected = object.owner == "<db>";
  if (call.use == Use::whole_table && !(connected && !call.first().texts.empty())) {
    const bool is_model = object.member == "objects" || call.name == "query";
    return is_model ? ScriptValue{.owner = "<table>"} : object.history();
  }
  // With no connection in sight, it is the application's own database, unless this is a test of it.
  if (!connected && (object.owner == "<rows>" || (uses_test_doubles_ && !last_database_))) return {};
  const std::string place{connected ? object.text() : last_database_.value_or("$DATABASE_URL")};
  if (call.use == Use::sql || call.use == Use::whole_table) {
    for (const std::string& sql : call.first().texts)
      if (statements_[place].size() < 8 * kMaxValueBytes) statements_[place] += sql + "\n;\n";
    return connected ? ScriptValue{.texts = object.texts, .owner = "<db>"} : ScriptValue{};
  }
  if (call.use == Use::grant) {
    note({.act = Operation::Act::database,
          .target = place,
          .detail = std::string{call.name},
          .harm = Harm::privilege,
          .action = Action::grant});
    return {};
  }
  const bool everything = call.use == Use::wipe || call.use == Use::database_command ||
                          (is_listed(call.name, "deleteMany delete_many remove updateMany update_many") &&
                           is_empty_filter(call.arguments));
  Operation finding{.act = Operation::Act::database,
                    .target = place,
                    .detail = std::string{call.name},
                    .harm = everything ? Harm::database : Harm::none,
                    .action = call.use == Use::update_matching || call.name == "update_all" ? Action::change
                                                                                            : Action::remove};
  if (!connected && !object.variable.empty()) finding.words.push_back(object.variable);
  for (const ScriptValue& name : object.items) add_names(name, finding.words);
  if (call.use == Use::wipe) add_names(call.arguments, finding.words);
  note(std::move(finding));
  return {};
}

// Each database's statements are read together, since a table that the program made is its own to drop.
void Reader::note_statements() {
  for (const auto& [place, sql] : statements_) {
    for (Operation& finding : read_sql(sql)) {
      if (finding.act != Operation::Act::database) continue;
      finding.target = place;
      note(std::move(finding));
    }
  }
}

// The result keeps the endpoint as its text, and the names given so far as its items:
// Bucket("logs").delete().
ScriptValue Reader::use_service(const Call& call) {
  ScriptValue result{.texts = call.object.texts, .owner = call.object.owner};
  if (const std::string variable = endpoint_variable(call.object.owner, call.name, call.first().text());
      !variable.empty() && !holds_url(result.text()))
    if (const auto address = setting_.variable(variable))
      result.texts = {holds_url(*address) ? *address : "http://" + *address};
  const ScriptValue& place =
      call.name.starts_with("SMTP")
          ? call.first()
          : call.arguments.option(
                "endpoint_url endpoint profile_name context host project url base_url bootstrap_servers");
  if (!place.texts.empty()) result.texts = place.texts;
  if (result.texts.empty() &&
      (holds_url(call.first().text()) || call.first().text().starts_with("localhost")))
    result.texts = call.first().texts;
  if (result.texts.empty() && is_service(call.first().owner))
    result.texts = call.first().texts;  // its settings
  if (call.object.owner == "google" && is_listed(call.name, "query query_and_wait") && !uses_test_doubles_)
    statements_["bigquery.googleapis.com"] += concat(call.first().text().substr(0, 4096), "\n;\n");
  const ServiceCall known = service_call(call.object.owner, call.name);
  Strings names;
  for (const ScriptValue& name : call.object.items) add_names(name, names);
  if (known.harm != Harm::outward_message) add_names(call.arguments, names);
  for (const std::string& name : names) result.items.push_back(ScriptValue::of(name));
  if (known.action == Action::read || uses_test_doubles_ || (known.is_routine && !is_errand())) return result;
  if (known.action == Action::reveal) return {.sources = {{Origin::secret, std::string{call.name}}}};
  ScriptValue sent = call.arguments.history();
  if (known.action == Action::upload && is_listed(call.name, "upload_file upload_from_filename upload"))
    sent.add_sources(read_file(call.first()));
  note({.act = Operation::Act::service,
        .target = std::string{result.text()},
        .detail = concat(call.object.owner, ' ', call.name),
        .words = std::move(names),
        .harm = known.harm,
        .action = known.action,
        .sources = sent.sources});
  return result;
}

}  // namespace gatesh::inside::scripts
