// The settings that a command may leave for the person's git to read. Each is named in full, after
// git-config(1) of git 2.56 and git-lfs-config(5): a wildcard would take on whatever a later git adds.
#include <cctype>

#include "base/git_config.h"
#include "base/text.h"

namespace gatesh {
namespace {

bool is_listed_in(std::string_view word, std::string_view list) { return has(split(list, ' '), word); }

// A second line would be a second entry wherever git writes the value into a list, such as a rebase's steps.
bool is_line(std::string_view value) {
  return std::ranges::none_of(value, [](unsigned char byte) { return std::iscntrl(byte) && byte != '\t'; });
}

// git passes some values to its own helpers, which must not take them for options.
bool is_operand(std::string_view value) {
  return is_line(value) &&
         (!value.starts_with('-') || value.find_first_not_of("0123456789", 1) == std::string_view::npos);
}

bool is_prose(std::string_view /*value*/) { return true; }

// `helper::address` and an unknown scheme both run git-remote-NAME, and `ext::` runs any command.
bool is_remote(std::string_view value) {
  const size_t scheme = value.find("://");
  return is_operand(value) && value.find("::") >= value.find('[') && !contains(value, "://-") &&
         !contains(value, "@-") &&
         (scheme == std::string_view::npos ||
          is_listed_in(value.substr(0, scheme), "https http ssh git file git+ssh ssh+git ftp ftps"));
}

// Only for files whose contents git neither runs nor copies anywhere.
bool is_in_work_tree(std::string_view path) {
  return is_operand(path) && path.find_first_of("/~%:") != 0 && !has(split(path, '/'), "..");
}

// `-s NAME` runs git-merge-NAME, and `-F` reads a file into the message.
bool are_merge_flags(std::string_view value) {
  return std::ranges::all_of(split(value, ' '), [](std::string_view flag) {
    return is_listed_in(flag,
                        "--ff --no-ff --ff-only --commit --no-commit --squash --no-squash --edit --no-edit "
                        "--log --no-log --stat --no-stat --signoff --autostash");
  });
}

bool is_signing_key(std::string_view value) {
  return is_operand(value) && (!has(value, '/') || value.ends_with(".pub") || value.starts_with("ssh-") ||
                               value.starts_with("key::"));
}

// It starts lines of a rebase's steps.
bool is_comment_mark(std::string_view value) {
  return value == "auto" || (value.size() == 1 && std::ispunct(static_cast<unsigned char>(value[0])));
}

// Options can name programs too (`-c core.pager=…`, `rebase -x`), so only these verbs pass, and with no
// option that reads or writes a file.
bool is_plain_alias(std::string_view value) {
  std::string unquoted{value};
  std::erase_if(unquoted, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
  std::ranges::replace(unquoted, '\t', ' ');
  const auto words = split(unquoted, ' ');
  const auto names_file = [&words](std::string_view word) {
    if (!word.starts_with("--"))
      return word.starts_with('-') && is_one_of(words[0], {"commit", "tag"}) &&
             word.find_first_of("Ft") != std::string_view::npos;
    // git takes any unambiguous start of an option for the whole.
    const std::string_view name = word.substr(2, word.find('=') - 2);
    return !name.empty() &&
           std::ranges::any_of(split("output file template contents pathspec-from-file", ' '),
                               [name](std::string_view whole) { return whole.starts_with(name); });
  };
  return is_line(value) && !words.empty() &&
         is_listed_in(
             words[0],
             "status log diff show branch checkout switch commit add restore stash blame shortlog tag "
             "reset") &&
         std::ranges::none_of(words, names_file);
}

struct InertKeys {
  std::string_view section;  // "branch.*" stands for a subsection that the person names
  std::string_view names;
  bool (*accepts)(std::string_view value) = is_operand;
  std::string_view choices;  // if set, the only values, between bars
};

constexpr InertKeys kInertKeys[] = {
    {"add", "ignoreerrors"},
    {"advice",
     "addembeddedrepo addemptypathspec addignoredfile ambiguousfetchrefspec amworkdir "
     "checkoutambiguousremotebranchname commitbeforemerge defaultbranchname detachedhead diverging "
     "fetchremoteheadwarn fetchshowforcedupdates forcedeletebranch graftfiledeprecated ignoredhook "
     "implicitidentity mergeconflict nestedtag objectnamewarning pushalreadyexists pushfetchfirst "
     "pushneedsforce pushnonfastforward pushnonffcurrent pushnonffmatching pushrefneedsupdate "
     "pushrepolookslikeref pushunqualifiedrefname pushupdaterejected rebasetodoerror refsyntax "
     "resetnorefresh "
     "resolveconflict rmhints sequencerinuse setupstreamfailure skippedcherrypicks sparseindexexpanded "
     "statusaheadbehindwarning statushints statusuoption submodulealternateerrorstrategydie "
     "submodulemergeconflict submodulesnotupdated suggestdetachinghead updatesparsepath waitingforeditor "
     "worktreeaddorphan"},
    {"am", "keepcr messageid threeway"},
    {"apply", "ignorewhitespace whitespace"},
    {"author", "email name"},
    {"blame", "blankboundary coloring date markignoredlines markunblamablelines showemail showroot"},
    {"blame", "ignorerevsfile", is_in_work_tree},
    {"branch", "autosetupmerge autosetuprebase"},
    {"branch", "sort", is_line},
    // The last two are gh's and VS Code's.
    {"branch.*", "merge rebase gh-merge-base vscode-merge-base"},
    {"branch.*", "description", is_prose},
    {"branch.*", "mergeoptions", are_merge_flags},
    {"branch.*", "pushremote remote", is_remote},
    {"checkout", "guess thresholdforparallelism workers"},
    {"checkout", "defaultremote", is_remote},
    {"clean", "requireforce"},
    {"color", "advice branch diff grep interactive pager push remote showbranch status transport ui"},
    {"color.branch", "current local plain remote upstream worktree"},
    {"color.diff", "commit context frag func meta new newmoved old oldmoved plain whitespace"},
    {"color.status", "added branch changed header nobranch unmerged untracked updated"},
    {"column", "branch clean status tag ui"},
    {"commit", "cleanup gpgsign status verbose"},
    {"committer", "email name"},
    {"core",
     "abbrev autocrlf bare bigfilethreshold checkstat commitgraph compression eol filemode fsyncmethod "
     "fsyncobjectfiles ignorecase logallrefupdates longpaths multipackindex precomposeunicode preloadindex "
     "quotepath repositoryformatversion safecrlf sharedrepository sparsecheckout sparsecheckoutcone "
     "splitindex symlinks trustctime untrackedcache"},
    {"core", "fsync whitespace", is_line},
    {"core", "commentchar", is_comment_mark},
    {"core", "excludesfile", is_in_work_tree},
    {.section = "core", .names = "editor", .choices = "true|vi|vim|nano"},
    {.section = "core", .names = "fsmonitor", .choices = "true|false"},
    {.section = "core", .names = "pager", .choices = "|cat|less"},
    {"diff",
     "algorithm colormoved colormovedws context ignoresubmodules indentheuristic interhunkcontext "
     "mnemonicprefix noprefix relative renamelimit renames submodule wserrorhighlight"},
    {"extensions", "objectformat relativeworktrees worktreeconfig"},
    {"extensions", "partialclone", is_remote},
    {.section = "extensions", .names = "refstorage", .choices = "files|reftable"},
    {"feature", "experimental manyfiles"},
    {"fetch",
     "all followremotehead fsckobjects negotiationalgorithm output parallel prune prunetags "
     "recursesubmodules showforcedupdates unpacklimit writecommitgraph"},
    // As `git lfs install --local` writes them.
    {.section = "filter.lfs", .names = "clean", .choices = "git-lfs clean -- %f"},
    {.section = "filter.lfs",
     .names = "process",
     .choices = "git-lfs filter-process|git-lfs filter-process --skip"},
    {.section = "filter.lfs",
     .names = "smudge",
     .choices = "git-lfs smudge -- %f|git-lfs smudge --skip -- %f"},
    {"filter.lfs", "required"},
    {"format", "coverletter numbered pretty signoff subjectprefix thread useautobase"},
    {"gc",
     "aggressivedepth aggressivewindow auto autodetach autopacklimit logexpiry pruneexpire reflogexpire "
     "reflogexpireunreachable worktreepruneexpire writecommitgraph"},
    {"gc.*", "reflogexpire reflogexpireunreachable"},
    {"gpg", "format"},
    {"grep", "column extendedregexp fullname linenumber patterntype threads"},
    {"http", "lowspeedlimit lowspeedtime postbuffer version"},
    {"i18n", "commitencoding logoutputencoding"},
    {"index", "recordendofindexentries recordoffsettable skiphash sparse threads version"},
    {"init", "defaultbranch"},
    {"lfs",
     "concurrenttransfers fetchexclude fetchinclude locksverify repositoryformatversion setlockablereadonly "
     "skipdownloaderrors"},
    {"lfs.*", "access locksverify"},
    {"log",
     "abbrevcommit date decorate diffmerges excludedecoration follow graphcolors initialdecorationset "
     "mailmap "
     "showroot showsignature"},
    {"maintenance", "auto autodetach strategy"},
    {"maintenance.*", "auto enabled schedule"},
    {"merge",
     "autostash conflictstyle directoryrenames ff log renamelimit renames renormalize stat verbosity"},
    {"notes", "displayref mergestrategy rewritemode rewriteref"},
    {"notes.rewrite", "amend rebase"},
    {"pack",
     "compression deltacachelimit deltacachesize depth packsizelimit threads usebitmaps usesparse window "
     "windowmemory writereverseindex"},
    {"pull", "autostash ff rebase"},
    {"push", "autosetupremote default followtags gpgsign negotiate recursesubmodules useforceifincludes"},
    {"rebase",
     "abbreviatecommands autosquash autostash backend forkpoint missingcommitscheck rebasemerges "
     "reschedulefailedexec stat updaterefs"},
    {"receive", "denycurrentbranch denydeletecurrent denydeletes denynonfastforwards"},
    {"remote", "pushdefault", is_remote},
    // The last two are gh's and glab's.
    {"remote.*",
     "fetch followremotehead mirror partialclonefilter promisor prune prunetags push skipdefaultupdate "
     "skipfetchall gh-resolved glab-resolved"},
    {"remote.*", "pushurl url", is_remote},
    {.section = "remote.*", .names = "tagopt", .choices = "--tags|--no-tags"},
    {"rerere", "autoupdate enabled"},
    {"stash", "index showincludeuntracked showpatch showstat"},
    {"status",
     "aheadbehind branch displaycommentprefix relativepaths renamelimit renames short showstash "
     "showuntrackedfiles submodulesummary"},
    {"submodule", "active alternateerrorstrategy alternatelocation fetchjobs propagatebranches recurse"},
    {"submodule.*", "active branch fetchrecursesubmodules ignore shallow"},
    {"submodule.*", "url", is_remote},
    {.section = "submodule.*", .names = "update", .choices = "checkout|merge|none|rebase"},
    {"tag", "forcesignannotated gpgsign"},
    {"tag", "sort", is_line},
    {"transfer", "unpacklimit"},
    {"uploadpack",
     "allowanysha1inwant allowfilter allowreachablesha1inwant allowrefinwant allowtipsha1inwant"},
    {"user", "email name useconfigonly"},
    {"user", "signingkey", is_signing_key},
    {"versionsort", "suffix", is_line},
    {"worktree", "guessremote userelativepaths"},
};

}  // namespace

bool runs_code(const GitSetting& setting) {
  const std::string_view key = setting.key;
  if (key.starts_with("alias.")) return !is_plain_alias(setting.value);
  const size_t last = key.rfind('.');
  if (last == std::string_view::npos || !is_line(key)) return true;
  const std::string_view section = key.substr(0, last);
  // A remote with no URL is fetched from its name.
  if (section.starts_with("remote.") && !is_remote(section.substr(section.find('.') + 1))) return true;
  return std::ranges::none_of(kInertKeys, [&](const InertKeys& keys) {
    if (!matches_wildcard(keys.section, section) || !is_listed_in(key.substr(last + 1), keys.names))
      return false;
    return keys.choices.empty() ? keys.accepts(setting.value)
                                : !has(setting.value, '|') && contains(concat('|', keys.choices, '|'),
                                                                       concat('|', setting.value, '|'));
  });
}

}  // namespace gatesh
