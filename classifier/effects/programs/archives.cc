// tar, zip, the compressors and rsync.
#include "base/url.h"
#include "classifier/effects/destination.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

constexpr std::string_view kTarValues =
    "-f|--file|-C|--directory|-T|--files-from|-X|--exclude-from|--exclude|-I|--use-compress-program|"
    "--to-command|--checkpoint-action|--rsh-command|-F|--info-script|--new-volume-script|--transform|"
    "--xform|--strip-components|--owner|--group|--mode|--mtime|-b|--blocking-factor|-N|--newer|"
    "--after-date|-H|--format|--sort|-V|--label|-g|--listed-incremental|-K|--starting-file|-L|"
    "--tape-length|--pax-option|--warning|--suffix|--index-file|--exclude-tag|--exclude-ignore";

// With TAR_OPTIONS first, and the old style `tar czf out.tgz src` as flags.
Values tar_words(const Call& call) {
  Values words = split_value(call.variable("TAR_OPTIONS"), " \t\n");
  Words rest = call.arguments;
  if (!rest.empty() && rest[0].known && !rest[0].text.starts_with('-')) {
    const std::string letters = std::exchange(rest, rest.subspan(1))[0].text;
    for (const char letter : letters) {
      words.push_back(Value::of(concat("-", letter)));
      if (!rest.empty() && tools::matches(kTarValues, words.back().text))
        words.push_back(std::exchange(rest, rest.subspan(1))[0]);
    }
  }
  words.insert(words.end(), rest.begin(), rest.end());
  return words;
}

void run_tar(Call& call) {
  const Arguments arguments{tar_words(call), {.values = kTarValues, .abbreviations = true}};
  for (const Value& command :
       arguments.values("-I|--use-compress-program|--rsh-command|-F|--info-script|--new-volume-script"))
    call.run_shell(command);
  for (const Value& action : arguments.values("--checkpoint-action"))
    if (action.text.starts_with("exec=")) call.run_shell(action.substr(5));
  const Value* file = arguments.value("-f|--file");
  Value archive = file != nullptr ? *file : call.variable("TAPE");
  if (archive.empty()) archive = Value::of("-");
  const bool is_remote = is_remote_path(archive.text) && !arguments.has("--force-local");
  const Value url = archive.with_text(make_url("ssh", parse_remote_path(archive.text).value_or(Url{}).host));
  const Value* given_folder = arguments.value("-C|--directory");
  const Value folder = given_folder != nullptr ? *given_folder : Value::of(".");

  if (!arguments.has("-c|--create|-r|--append|-u|--update")) {
    const Value data = is_remote ? call.request(url) : call.read(archive);
    call.invocation.read_only = !arguments.has("-x|--extract|--get|--delete");
    if (const Value* command = arguments.value("--to-command")) {
      const ChildProcess child{call};
      call.state().input = data;
      call.run_shell(*command);
    } else if (arguments.has("-O|--to-stdout")) {
      call.print(call.reworked(data));
    } else if (!call.invocation.read_only) {
      call.write(folder, Access::create, call.reworked(data), Depth::recursive);
    }
    return;
  }
  Values members = arguments.positional;
  if (const Value* list = arguments.value("-T|--files-from"))
    std::ranges::move(split_value(call.read(*list).resolved(), std::string_view{"\n\0", 2}),
                      std::back_inserter(members));
  Value data;
  for (const Value& member : members) {
    Value path = member.text.starts_with('/') || given_folder == nullptr
                     ? Value{}
                     : folder.with_text(folder.text + "/");
    path.append(member);
    data.append(call.read(path, Access::load, Depth::recursive));
    if (arguments.has("--remove-files")) call.remove(path, Depth::recursive);
  }
  data = call.reworked(data);
  if (is_remote)
    call.request(url, "", &data);
  else if (archive.is("-"))
    call.print(data);
  else
    call.write(archive, arguments.has("-c|--create") ? Access::replace : Access::append, data);
}

void compress(Call& call) {
  const Arguments arguments{call.arguments,
                            {.values = "-S|--suffix|-T|--threads|-o|-F|--format|-C|--check|-M|--memory"}};
  const std::string& name = call.program();
  const bool expands = contains(name, "un") || name.ends_with("cat") || arguments.has("-d|--decompress");
  call.invocation.read_only = arguments.positional.empty() || name.ends_with("cat") ||
                              arguments.has("-c|--stdout|-t|--test|-l|--list");
  if (call.invocation.read_only) return call.print(call.reworked(call.read_all(arguments.positional)));
  const std::string_view suffix = contains(name, "bz")     ? ".bz2"
                                  : contains(name, "xz")   ? ".xz"
                                  : contains(name, "zstd") ? ".zst"
                                                           : ".gz";
  for (const Value& file : arguments.positional) {
    const Value* chosen = arguments.value("-o");
    const Value result =
        chosen != nullptr
            ? *chosen
            : file.with_text(expands ? file.text.substr(0, file.text.rfind('.')) : concat(file.text, suffix));
    call.write(result, arguments.has("-f|--force") ? Access::replace : Access::create,
               call.reworked(call.read(file)));
    if (arguments.has("-k|--keep") || suffix == ".zst") continue;
    Effect& effect = call.remove(file);
    effect.access = Access::move;
    effect.detail = call.path_of(result).text;
  }
}

void synchronise(Call& call) {
  const Arguments arguments{
      call.arguments,
      {.values =
           "-e|--rsh|--exclude|--include|--exclude-from|--include-from|--files-from|-f|--filter|--rsync-path|"
           "--chmod|--chown|--usermap|--groupmap|--port|--address|--timeout|--contimeout|--bwlimit|"
           "--link-dest|--copy-dest|--compare-dest|--backup-dir|--partial-dir|--suffix|--log-file|"
           "--log-file-format|--out-format|--info|--debug|--max-size|--min-size|--max-delete|--modify-window|"
           "--compress-level|-T|--temp-dir|-B|--block-size|-M|--remote-option|--password-file|--iconv"}};
  if (const Value* shell = arguments.value("-e|--rsh"); shell != nullptr && !shell->text.starts_with("ssh"))
    call.run_shell(*shell);
  call.invocation.dry_run =
      arguments.has("-n|--dry-run|--list-only|--help|--version") || arguments.positional.size() < 2;
  if (!call.invocation.dry_run)
    return copy_between_machines(
        call, arguments.positional,
        {.depth = arguments.has("-a|-r|--archive|--recursive|-d") || arguments.has("--del*")
                      ? Depth::recursive
                      : Depth::single,
         .deletes = arguments.has("--del|--delete*"),
         .removes_sources = arguments.has("--remove-source-files"),
         .keeps_existing = arguments.has("--ignore-existing|-b|--backup")});
  for (const Value& path : arguments.positional) {
    if (is_remote_path(path.text))
      call.request(path.with_text(make_url("ssh", parse_remote_path(path.text).value_or(Url{}).host)));
    else
      call.read(path, Access::list, Depth::recursive);
  }
}

constexpr Handler kArchivers[] = {
    {"tar|gtar|bsdtar", run_tar},
    {"gzip|gunzip|pigz|bzip2|bunzip2|xz|unxz|zstd|unzstd", compress},
    {"zcat|bzcat|xzcat|zstdcat", compress, true},
    {"rsync", synchronise},
};

}  // namespace

std::span<const Handler> archive_handlers() { return kArchivers; }

}  // namespace gatesh::effects
