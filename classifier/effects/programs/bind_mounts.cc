#include "classifier/effects/programs/bind_mounts.h"

#include "base/paths.h"

namespace gatesh::effects {

BindMounts::BindMounts(Call& call, const Arguments* arguments)
    : walker_{call.walker}, first_effect_{call.walker.effect_count()} {
  if (arguments == nullptr || !call.is_local()) return;
  folder_ = arguments->text("-w|--workdir");
  const auto add = [&](std::string_view source, std::string_view target) {
    // Any other source is the name of a volume.
    if ((source.starts_with('/') || source.starts_with('.')) && target.starts_with('/') &&
        !contains(source, kGap))
      mounts_.push_back({call.path_of(Value::of(source)).text, absolute_path("/", target)});
  };
  for (const Value& volume : arguments->values("-v|--volume"))
    if (const auto parts = split(volume.text, ':');
        parts.size() == 2 || (parts.size() == 3 && !contains(parts[2], "ro")))
      add(parts[0], parts[1]);
  for (const Value& mount : arguments->values("--mount")) {
    std::string_view source;
    std::string_view target;
    for (const std::string_view option : split(mount.text, ',')) {
      if (is_one_of(variable_name(option), {"source", "src"})) source = variable_value(option);
      if (is_one_of(variable_name(option), {"target", "dst", "destination"})) target = variable_value(option);
    }
    if (!contains(mount.text, "readonly")) add(source, target);
  }
}

void BindMounts::bring_effects_home() const {
  for (size_t at = first_effect_; !mounts_.empty() && at < walker_.effect_count(); ++at) {
    Effect& effect = walker_.effect_at(at);
    const bool destroys = effect.kind == Kind::remove || effect.access == Access::replace;
    if (!destroys || effect.place != Place::container || effect.certainty == Certainty::unknown) continue;
    std::string path = absolute_path(folder_.empty() ? "/" : folder_, effect.target);
    const bool takes_all = file_name(path) == "*";
    if (takes_all) path = std::string{parent_path(path)};
    const auto mount =
        std::ranges::find_if(mounts_, [&path](const Mount& one) { return is_within(path, one.inside); });
    if (mount == mounts_.end()) continue;
    effect.target = absolute_path(mount->outside, relative_to(path, mount->inside));
    effect.place = Place::local;
    if (takes_all) effect.certainty = Certainty::within;
  }
}

}  // namespace gatesh::effects
