#include "runner/frontends/clients/installation.h"

#include <functional>
#include <map>

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "runner/frontends/clients/placement.h"
#include "runner/frontends/clients/receipt.h"

namespace gatesh::clients {
namespace {

bool names_gatesh(const SettingEdit& edit) { return contains(edit.value, "gatesh"); }

// With the receipt lost, what gatesh would have added can still be taken out.
FileEdits assumed_entry(FileEdits entry) {
  std::erase_if(entry.edits, std::not_fn(names_gatesh));
  entry.is_new = entry.format == FileEdits::Format::whole;
  return entry;
}

// Settings files as they are and as they are to be. None is written until all is worked out.
class Drafts {
 public:
  explicit Drafts(const Installation& installation) : installation_{installation} {}

  Status take_back(Receipt receipt) {
    for (FileEdits& entry : receipt) {
      // Whoever put it there, it must not outlast the program that it names.
      for (SettingEdit& edit : entry.edits) edit.is_made |= names_gatesh(edit);
      TRY_ASSIGN(Draft * draft, open(entry.file));
      if (!draft->after) continue;
      TRY_ASSIGN(draft->after, take_back_edits(*draft->after, entry));
      // A link is not left leading nowhere.
      if (entry.is_new && holds_no_settings(*draft->after) && !read_link(entry.file)) draft->after.reset();
    }
    return {};
  }

  Status make(Receipt& edits) {
    for (FileEdits& entry : edits) {
      TRY_ASSIGN(Draft * draft, open(entry.file));
      entry.is_new = !draft->after;
      TRY_ASSIGN(draft->after, make_edits(draft->after.value_or(""), entry));
    }
    return {};
  }

  // Returns the lines that go and come. No other line is shown, since settings may hold keys.
  Result<std::string> save() const {
    std::string shown;
    for (const auto& [file, draft] : drafts_) {
      if (draft.after == draft.before) continue;
      // Through a link, as when settings are kept in a repository of dotfiles.
      const std::string target = real_path(file);
      const auto info = entry_info(target);
      if (draft.after && installation_.is_managed) TRY(make_folders(std::string{parent_path(target)}, 0755));
      TRY(draft.after ? replace_file(target, *draft.after, info ? info->st_mode & 0777 : 0644)
                      : remove_tree(target));
      shown += concat(printable(file),
                      !draft.before ? " (new)"
                      : draft.after ? ""
                                    : " (removed)",
                      '\n', lines_only_in(draft.before, draft.after, '-'),
                      lines_only_in(draft.after, draft.before, '+'));
    }
    return shown;
  }

 private:
  using Text = std::optional<std::string>;  // nothing for no file
  struct Draft {
    Text before;
    Text after;
  };

  static std::string lines_only_in(const Text& text, const Text& other, char sign) {
    const auto gist = [](std::string_view line) {
      return trim(line.substr(0, line.find_last_not_of(",\r") + 1));
    };
    const std::string ours = text.value_or("");
    const std::string theirs = other.value_or("");
    std::map<std::string_view, int> counts;
    for (const std::string_view line : split(theirs, '\n')) ++counts[gist(line)];
    std::string lines;
    for (const std::string_view line : split(ours, '\n'))
      if (counts[gist(line)]-- <= 0)
        lines +=
            concat("  ", sign, std::string(std::min(line.find_first_not_of(" \t"), line.size()) + 1, ' '),
                   printable(mask_secrets(trim(line))), '\n');
    return lines;
  }

  Result<Draft*> open(const std::string& file) {
    for (auto& [name, draft] : drafts_)
      if (real_path(name) == real_path(file)) return &draft;
    if (!installation_.is_managed && !is_within(real_path(file), installation_.places.home))
      return Error{.cause = concat(real_path(file), " is outside the home folder, and is left alone"),
                   .remedy = "use `gatesh launch`, which edits no settings, or --managed"};
    const auto text = read_file(file);
    if (!text && text.error().code != ENOENT) return text.error();
    const Text found = text ? Text{*text} : std::nullopt;
    return &(drafts_[file] = {found, found});
  }

  const Installation& installation_;
  std::map<std::string, Draft> drafts_;
};

// The files in which some of the edits are not, or no longer, in place.
Result<Strings> files_lacking(Receipt edits) {
  Strings files;
  for (FileEdits& entry : edits) {
    TRY(make_edits(read_file(entry.file).value_or(""), entry));
    if (std::ranges::any_of(entry.edits, &SettingEdit::is_made)) files.push_back(entry.file);
  }
  return files;
}

bool are_same_edits(const Receipt& one, const Receipt& other) {
  return std::ranges::equal(one, other, [](const FileEdits& left, const FileEdits& right) {
    return left.file == right.file &&
           std::ranges::equal(left.edits, right.edits, [](const auto& a, const auto& b) {
             return a.keys == b.keys && a.value == b.value;
           });
  });
}

Status expect_permission_to_install(const Installation& installation) {
  if (installation.is_managed && ::geteuid() != 0)
    return Error{.cause = "--managed changes files under /etc", .remedy = "run it as root"};
  // What is made for the whole machine must be readable by all.
  if (installation.is_managed) ::umask(022);
  return {};
}

Strings faults_of(const Client& client, const Installation& installation) {
  const std::string remedy =
      concat("; run `gatesh install ", client.name, installation.is_managed ? " --managed`" : "`");
  Strings faults;
  if (::access(installation.shell.c_str(), X_OK) != 0 ||
      real_path(installation.shell) != real_path(installation.program))
    faults.push_back(concat(installation.shell, " no longer leads to gatesh", remedy));
  const auto edits = client.wire(installation);
  const Result<Strings> lacking = edits ? files_lacking(*edits) : edits.error();
  if (!lacking) faults.push_back(lacking.error().text());
  for (const std::string& file : lacking ? *lacking : Strings{})
    faults.push_back(concat(file, " has lost some of gatesh's settings", remedy));
  if (client.find_overrides)
    std::ranges::move(client.find_overrides(installation), std::back_inserter(faults));
  return faults;
}

// The files of the client's other settings folders stay as they are, and stay on the receipt.
Result<std::string> wire_files(const Client& client, const Installation& installation) {
  TRY_ASSIGN(Receipt receipt, read_receipt(receipt_file(client, installation)));
  TRY_ASSIGN(Receipt edits, client.wire(installation));
  TRY_ASSIGN(const Strings lacking, files_lacking(edits));
  Receipt earlier;
  bool is_recorded = true;
  for (const FileEdits& entry : edits) {
    const auto found = std::ranges::find_if(
        receipt, [&entry](const FileEdits& one) { return real_path(one.file) == real_path(entry.file); });
    is_recorded &= found != receipt.end();
    earlier.push_back(found == receipt.end() ? assumed_entry(entry) : *found);
    if (found != receipt.end()) receipt.erase(found);
  }
  Drafts drafts{installation};
  if (is_recorded && lacking.empty() && are_same_edits(earlier, edits)) {
    edits = earlier;
  } else {
    TRY(drafts.take_back(earlier));
    TRY(drafts.make(edits));
  }
  receipt.insert(receipt.end(), edits.begin(), edits.end());
  TRY(place_program(installation));
  const std::string file = receipt_file(client, installation);
  if (installation.is_managed) TRY(make_folders(std::string{parent_path(file)}, 0755));
  TRY(write_receipt(file, receipt));
  return drafts.save();
}

}  // namespace

Result<Installation> find_installation(const Environment& environment, bool is_managed) {
  Installation installation{.environment = environment, .is_managed = is_managed};
  TRY_ASSIGN(installation.places, find_places(environment, {}));
  const std::string folder = program_folder(installation.places, is_managed);
  installation.program = folder + "/gatesh";
  installation.shell = folder + "/bin/bash";
  return installation;
}

Result<std::string> install(const Client& client, const Installation& installation) {
  TRY(expect_permission_to_install(installation));
  TRY_ASSIGN(const std::string shown, wire_files(client, installation));
  // Putting a changed hook right can move it in its list, and Codex trusts a hook by its position.
  TRY_ASSIGN(const Receipt edits, client.wire(installation));
  TRY_ASSIGN(const Strings lacking, files_lacking(edits));
  TRY_ASSIGN(const std::string more,
             lacking.empty() ? Result<std::string>{std::string{}} : wire_files(client, installation));
  return shown + more;
}

Result<std::string> uninstall(const Client& client, const Installation& installation) {
  TRY(expect_permission_to_install(installation));
  const std::string file = receipt_file(client, installation);
  TRY_ASSIGN(Receipt receipt, read_receipt(file));
  if (receipt.empty()) {
    TRY_ASSIGN(receipt, client.wire(installation));
    for (FileEdits& entry : receipt) entry = assumed_entry(entry);
  }
  Drafts drafts{installation};
  TRY(drafts.take_back(receipt));
  TRY_ASSIGN(std::string shown, drafts.save());
  TRY(remove_tree(file));
  // The last client's receipt has gone.
  if (::rmdir(std::string{parent_path(file)}.c_str()) == 0 || errno == ENOENT) remove_program(installation);
  return shown;
}

Status expect_wired(const Client& client, const Installation& installation) {
  if (!entry_info(receipt_file(client, installation)))
    return Error{.cause = concat(client.title, " is not wired up"),
                 .remedy = concat("run `gatesh install ", client.name, '`')};
  const Strings faults = faults_of(client, installation);
  return faults.empty() ? Status{} : Error{.cause = faults.front()};
}

std::vector<Wiring> check_wiring(const Environment& environment, Scrutiny scrutiny) {
  std::vector<Wiring> found;
  for (const bool is_managed : {false, true}) {
    const auto installation = find_installation(environment, is_managed);
    for (const Client* client : all_clients())
      if (installation && entry_info(receipt_file(*client, *installation))) {
        Wiring& wiring = found.emplace_back(Wiring{client, is_managed, faults_of(*client, *installation)});
        if (scrutiny == Scrutiny::rehearsal && wiring.faults.empty() && client->rehearse)
          wiring.rehearsal = client->rehearse(*installation);
      }
  }
  return found;
}

}  // namespace gatesh::clients
