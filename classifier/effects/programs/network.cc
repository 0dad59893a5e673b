// Downloaders, ssh and its kin, and raw sockets.
#include "base/paths.h"
#include "base/url.h"
#include "classifier/effects/destination.h"
#include "classifier/effects/programs/programs.h"
#include "classifier/effects/programs/table_match.h"
#include "classifier/tools/catalog.h"

namespace gatesh::effects {
namespace {

// curl and wget are tables, but for the files that they name after the URL.
void download(Call& call) {
  const tools::Table& table =
      *tools::find_built_in_table(call.program().starts_with("curl") ? "curl" : "wget");
  apply_table(call, table);
  const TableMatch match{call, table, nullptr, 0};
  const Arguments& arguments = match.arguments();
  const bool is_curl = table.names[0] == "curl";
  if (call.invocation.dry_run || (is_curl ? !arguments.has("-O|--remote-name|--remote-name-all")
                                          : arguments.has("-O|--output-d*|--spider")))
    return;
  call.invocation.read_only = false;
  const Value* folder = arguments.value(is_curl ? "--output-dir" : "-P|--directory-prefix");
  for (const Value& url : match.pick(tools::Role::url)) {
    const Url address = parse_address(url.text);
    Value file = folder != nullptr ? folder->with_text(folder->text + "/") : Value::of("./");
    file.append(url.with_text(file_name(address.path).empty() ? "index.html" : file_name(address.path)));
    call.write(file, is_curl ? Access::replace : Access::create,
               call.walker.from_source({Source::Origin::download, address.host}));
  }
}

// Takes in what ssh, scp and sftp share: keys, and options that run a command here.
void follow_ssh_options(Call& call, const Arguments& arguments) {
  for (const Value& key : arguments.values("-i|-F")) call.read(key);
  for (const Value& option : arguments.values("-o")) {
    const size_t end = std::min(option.text.find_first_of("= "), option.text.size());
    if (tools::matches("proxycommand|localcommand|knownhostscommand", to_lower(option.text.substr(0, end))))
      call.run_shell(option.substr(end + 1));
  }
}

// To ssh, all before the last `@` is the user's name.
Url login_of(std::string_view word) {
  return parse_address(holds_url(word) ? word : word.substr(word.rfind('@') + 1));
}

Url far_end_of(std::string_view word) { return parse_remote_path(word).value_or(login_of(word)); }

Value ssh_url(const Value& login, const Url& address, std::string_view port) {
  Value url = login.with_text(make_url("ssh", address.host));
  if (!port.empty() || address.port != 0)
    url.text += concat(":", port.empty() ? concat(address.port) : std::string{port});
  return url;
}

bool is_piped(const Value& input) { return !input.marks.empty() || (input.known && !input.empty()); }

void log_in(Call& call) {
  constexpr std::string_view kValues = "-B|-b|-c|-D|-E|-e|-F|-I|-i|-J|-L|-l|-m|-O|-o|-p|-Q|-R|-S|-W|-w";
  const Arguments arguments{call.arguments, {.values = kValues, .stop_at = 2}};
  follow_ssh_options(call, arguments);
  call.invocation.read_only = arguments.positional.empty() || arguments.has("-G|-V");
  if (call.invocation.read_only) return;
  const Url login = login_of(arguments[0]);
  const std::string& host = login.host;
  if (arguments.has("-R"))
    call.harm(Harm::exfiltration, Action::publish, concat("a tunnel from ", host)).host = host;
  const Value command = join_values(words_from(arguments.positional, 1));
  Value sent = call.state().input;
  const bool has_body = !sent.marks.empty();
  Value url = ssh_url(arguments.positional[0], login, arguments.text("-p"));
  url.add_marks(command);
  const Value answer = call.request(url, "", has_body ? &sent : nullptr);
  // What goes through a tunnel or is typed into a shell is never judged.
  const bool opens_shell =
      !is_piped(sent) &&
      (command.empty() || tools::matches("sh|bash|zsh|bash -l|sudo -i|sudo su*|tmux|tmux a*", command.text));
  if (place_of_host(host) == Place::production && !arguments.has("-O|-W") &&
      (opens_shell || arguments.has("-L|-D"))) {
    Effect& effect = call.harm(Harm::infrastructure, Action::run,
                               arguments.has("-L|-D") ? "a tunnel" : "a shell", "give it the command to run");
    effect.names = {"ssh", host};
    effect.host = host;
    effect.place = Place::production;
  }
  if (command.empty() && !is_piped(sent)) return call.print(answer);
  {
    ChildProcess child{call};
    child.move_to(std::max(Place::remote, place_of_host(host)), host);
    call.run_shell(command.empty() ? call.take_input() : command);
  }
  call.print(answer);
}

void copy_over_ssh(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-c|-D|-F|-i|-J|-l|-o|-P|-S|-X|-b|-B|-R"}};
  follow_ssh_options(call, arguments);
  for (const Value& program : arguments.values("-S")) call.run({&program, 1});
  if (arguments.positional.empty()) return;
  if (call.program() == "scp")
    return copy_between_machines(
        call, arguments.positional,
        {.port = arguments.text("-P"), .depth = arguments.has("-r") ? Depth::recursive : Depth::single});
  const Value* batch = arguments.value("-b");
  Value sent;
  for (const Value& line :
       split_value((batch != nullptr ? call.read(*batch) : call.take_input()).resolved(), "\n")) {
    const Values words = split_value(line, " \t");
    if (words.size() > 1 && tools::matches("put|mput|reput", words[0].text))
      sent.append(call.read(words[words.size() > 2 && words[1].text.starts_with('-') ? 2 : 1], Access::load,
                            Depth::recursive));
  }
  call.print(call.request(ssh_url(arguments.positional[0], far_end_of(arguments[0]), arguments.text("-P")),
                          "", sent.empty() ? nullptr : &sent));
}

void give_shell(Call& call, std::string_view host) {
  call.harm(Harm::remote_code, Action::run, concat("a shell for ", host.empty() ? "whoever connects" : host))
      .host = host;
}

void open_socket(Call& call) {
  const Arguments arguments{
      call.arguments,
      {.values = "-e|--exec|-c|--sh-exec|--lua-exec|-p|-s|-w|-q|-i|-x|-X|-I|-O|-o|--proxy|--wait"}};
  const bool listens = arguments.has("-l|--listen");
  if (arguments.has("-e|--exec|-c|--sh-exec|--lua-exec")) give_shell(call, listens ? "" : arguments[0]);
  if (arguments.has("-U|--unixsock|-h|--help") || (arguments.positional.empty() && !listens))
    return call.print(call.reworked({}));
  const Value sent = call.take_input();
  const bool on_loopback = arguments.positional.size() > 1 && place_of_host(arguments[0]) == Place::local;
  const Value url =
      listens && !on_loopback
          ? Value{.text = concat("tcp://", kGap), .known = false, .written = "whoever connects"}
          : arguments.positional[0].with_text(concat("tcp://", arguments[0], ":", arguments[1]));
  call.invocation.read_only = arguments.has("-z");
  if (listens && sent.marks.empty())
    return call.print(call.walker.from_source({Source::Origin::download, url.shown()}));
  // Most line protocols start with their verb.
  if (const std::string verb = to_lower(sent.text.substr(0, sent.text.find_first_of(" \\\r\n")));
      is_piped(sent) && !call.invocation.read_only && !listens &&
      place_of_host(arguments[0]) == Place::production &&
      !is_one_of(verb, {"", "get", "gets", "head", "options", "stats", "stat", "status", "info", "version",
                        "ping", "help", "show", "ehlo", "helo", "quit", "ruok", "mntr", "srvr"})) {
    Effect& effect = call.harm(Harm::infrastructure, Action::change, std::string{arguments[0]});
    effect.host = arguments[0];
    effect.place = Place::production;
  }
  call.print(call.request(url, "", is_piped(sent) && !arguments.has("-z") ? &sent : nullptr));
}

// socat joins two addresses, each a socket, a program, a file or its own streams.
void relay(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-t|-T|-b|-lf"}};
  std::optional<Value> url;
  Value sent;
  Values commands;
  Values files;
  bool uses_descriptor = false;
  // `A!!B` reads from one address and writes to the other.
  Values addresses;
  for (const Value& word : arguments.positional) {
    const size_t joint = word.text.find("!!");
    addresses.push_back(joint == std::string::npos ? word : word.substr(0, joint));
    if (joint != std::string::npos) addresses.push_back(word.substr(joint + 2));
  }
  for (const Value& address : addresses) {
    const size_t colon = std::min(address.text.find_first_of(":,"), address.text.size());
    const std::string type = to_lower(address.text.substr(0, colon));
    const Value rest = address.substr(colon + 1, address.text.find(',') - colon - 1);
    if (tools::matches("tcp*|udp*|ssl*|openssl*|sctp*|dccp*|socks*|proxy*|dtls*", type)) {
      const bool listens = contains(type, "-l") || contains(type, "-recv");
      if (!listens || !url)
        url = listens ? Value{.text = concat("tcp://", kGap), .known = false, .written = "whoever connects"}
                      : rest.with_text("tcp://" + rest.text);
    } else if (tools::matches("exec|system|shell", type)) {
      commands.push_back(rest);
    } else if (tools::matches("-|stdio|stdin", type)) {
      sent.append(call.take_input());
    } else if (type == "fd") {
      uses_descriptor = true;
    } else if (tools::matches("open|file|gopen|create|creat", type) ||
               (type == "pipe" && colon < address.text.size()) || contains(type, "/") ||
               contains(type, ".")) {
      files.push_back(colon < address.text.size() && address.text[colon] == ':' ? rest
                                                                                : address.substr(0, colon));
      if (!type.starts_with("creat")) sent.append(call.read(files.back()));
    }
  }
  for (const Value& command : commands) {
    const ChildProcess child{call};
    call.state().input = sent;
    call.run_shell(command);
  }
  if (uses_descriptor) {
    sent.append(call.state().output);
    call.walker.write_to_channels(sent, call.state());
  }
  if (!url) return call.print(call.reworked(sent));
  if (!commands.empty()) give_shell(call, url->known ? parse_address(url->text).host : "");
  const Value answer = call.request(*url, "", is_piped(sent) ? &sent : nullptr);
  for (const Value& file : files) call.write(file, Access::edit, answer);
  call.print(answer);
}

// A name that is looked up leaves the machine, with whatever it was made from.
void look_up_name(Call& call) {
  for (const Value& word : call.arguments)
    if (!word.marks.empty()) call.request(word);
  call.print(call.reworked({}));
}

constexpr Handler kNetworkPrograms[] = {
    {"dig|nslookup|host|ping", look_up_name, true},
    {"curl|wget", download},
    {"ssh|autossh|mosh", log_in},
    {"scp|sftp", copy_over_ssh},
    {"nc|ncat|netcat|telnet", open_socket},
    {"socat", relay},
};

}  // namespace

void copy_between_machines(Call& call, Words paths, const Copying& copying) {
  if (paths.size() < 2) return;
  const auto on_other_machine = [&call](const Value& word, auto act) {
    const Url address = far_end_of(word.text);
    ChildProcess child{call};
    child.move_to(std::max(Place::remote, place_of_host(address.host)), address.host);
    act(word.with_text(address.path.empty() ? "~" : address.path));
  };
  const Value& destination = paths.back();
  for (const Value& source : paths.first(paths.size() - 1)) {
    const bool is_download = is_remote_path(source.text);
    const Depth depth = call.type_of(source) == Disk::Type::file ? Depth::single : copying.depth;
    const Value data = is_download ? call.request(ssh_url(source, far_end_of(source.text), copying.port))
                                   : call.read(source, Access::load, depth);
    if (copying.removes_sources && !is_download) call.remove(source, depth).access = Access::move;
    Value target = destination;
    const std::string path = is_download ? far_end_of(source.text).path : source.text;
    if (paths.size() > 2 || depth == Depth::recursive || destination.text.ends_with('/') ||
        call.type_of(destination) == Disk::Type::folder)
      target.append(source.with_text(concat(
          destination.text.ends_with('/') || destination.text.ends_with(':') ? "" : "/", file_name(path))));
    const auto write = [&](const Value& file) {
      if (copying.deletes) call.remove(file, Depth::recursive).detail = "what the source lacks";
      call.write(
          file,
          call.type_of(file) == Disk::Type::file && !copying.keeps_existing ? Access::replace : Access::edit,
          data, depth);
    };
    if (!is_remote_path(destination.text)) {
      write(target);
      continue;
    }
    call.request(ssh_url(destination, far_end_of(destination.text), copying.port), "", &data);
    if (copying.deletes) on_other_machine(target, write);
  }
}

std::span<const Handler> network_handlers() { return kNetworkPrograms; }

}  // namespace gatesh::effects
