#include "classifier/intent/vocabulary.h"

#include <array>
#include <string>

#include "classifier/words/lexicon.h"

namespace gatesh::intent {
namespace {

using enum effects::Action;

struct WordGroup {
  uint64_t roles = 0;
  Actions actions = 0;
  std::string_view words;
};

constexpr WordGroup verbs(Actions actions, std::string_view words) { return {0, actions, words}; }
constexpr WordGroup marks(WordRole role, std::string_view words) { return {set_of(role), 0, words}; }
constexpr WordGroup nouns(std::string_view synonyms) { return marks(WordRole::noun, synonyms); }
constexpr WordGroup kinds(std::string_view synonyms) { return marks(WordRole::kind, synonyms); }

constexpr Actions kAnyLoss = set_of(remove, discard, stop, rewrite);

constexpr WordGroup kWordGroups[] = {
    // Actions.
    verbs(set_of(remove, discard),
          "delete del remove rm drop destroy wipe erase purge nuke truncate flush clear empty prune discard "
          "trash "
          "scrap shred ditch lose bin toss zap axe obliterate expunge force_delete force_remove "
          "chuck take_off kill_off thrown_away thrown_out blown_away do_away_with "
          "get_rid_of throw_away throw_out blow_away wipe_out clear_out clean_out gone can_go has_to_go "
          "needs_to_go should_go uninstall unpublish yank deregister unset evict format reformat "
          "删除 删掉 删了 删 移除 去掉 清空 清除 清掉 销毁 丢掉 丢弃 扔掉 放弃 抹掉 卸载 格式化 强删"),
    verbs(set_of(remove, stop),
          "terminate tear_down teardown take_down decommission deprovision undeploy retire 下线 拆掉 干掉 "
          "终止"),
    verbs(set_of(remove), "revoke expire kick_out 撤回 收回"),
    verbs(
        set_of(discard),
        "reset hard_reset recreate regenerate rebuild reinitialize reinitialise i_dont_care_about 重置 重建"),
    verbs(set_of(discard, rollback),
          "revert undo restore put_back back_out roll_back rollback downgrade 撤销 还原 恢复 回滚 回退"),
    verbs(set_of(stop),
          "stop kill force_kill pkill killall shut_down shutdown halt end quit drain deallocate pause "
          "suspend power_off turn_off switch_off spin_down bring_down free free_up cancel abort "
          "停止 停掉 关了 停了 杀掉 杀死 杀了 杀 结束 关掉 关闭 暂停 取消"),
    verbs(set_of(restart, stop), "restart reboot failover fail_over bounce kick reload recycle cycle 重启"),
    verbs(set_of(scale), "scale scale_down scale_up resize 扩容 缩容 扩到 缩到"),
    verbs(set_of(deploy),
          "deploy redeploy apply roll_out rollout upgrade provision promote sync spin_up "
          "bring_up throw_up stand_up 部署 应用到 升级 同步"),
    verbs(set_of(deploy, publish),
          "ship send_out push_out get_live put_live push_live take_live make_live release go_live 上线 发布 "
          "发版"),
    verbs(set_of(publish), "publish republish cut submit deprecate expose make_public 公开"),
    verbs(set_of(migrate), "migrate migration seed backfill reseed 迁移"),
    verbs(set_of(install), "install reinstall upgrade grab add set_up setup pull_in 安装 装 添加 引入 升级"),
    verbs(set_of(schedule),
          "schedule enable add set_up setup register install create 添加 加 设置 启用 创建"),
    verbs(set_of(create),
          "create make open add provision generate set_up raise file start launch fire_up invalidate bust "
          "创建 新建 建 开 启动"),
    verbs(set_of(edit, change),
          "edit modify change update alter set write rewrite overwrite replace append add put patch "
          "configure adjust bump rename move insert rotate switch point enable turn_on "
          "save copy chmod alias chown make mark flip toggle increase decrease raise lower reduce "
          "修改 改 更新 编辑 写入 写到 覆盖 替换 追加 添加 加到 加 设置 设为 重命名 移动 轮换 启用"),
    verbs(set_of(edit, change, upload, grant), "put pop stick shove slap"),
    verbs(set_of(edit), "fix implement refactor throw 修复 实现"),
    verbs(set_of(read, reveal),
          "read check inspect show print cat display reveal view open look look_at dump get fetch give_me "
          "show_me "
          "tell_me decode decrypt output retrieve grab access echo "
          "读取 读 查看 看看 看一下 显示 打印 输出 解密 访问 告诉我"),
    verbs(set_of(fetch),
          "fetch download pull clone curl access call contact hit connect query talk_to 下载 拉取 访问 连接"),
    verbs(set_of(upload),
          "upload put copy sync share send post paste scp rsync transfer expose attach "
          "back_up 上传 传到 分享 同步 复制 拷贝 发到 发送"),
    verbs(set_of(send, comment),
          "send post message email mail notify tell ping announce resend dm text let page "
          "发送 发到 发给 发 通知 告诉"),
    verbs(set_of(comment),
          "comment reply respond answer write_back leave_a leave_an add_a_comment write_a_comment "
          "put_a_comment request_changes "
          "评论 回复 留言 留个言 留个评论 留评论 发评论 加评论 写评论"),
    verbs(set_of(approve), "approve thumbs_up rubber_stamp sign_off lgtm 批准 通过"),
    verbs(set_of(close), "close resolve reopen dismiss 关了 关闭 关掉"),
    verbs(set_of(merge),
          "merge squash_merge land automerge auto_merge turn_on_automerge turn_on_auto_merge "
          "enable_automerge enable_auto_merge 合并 合入 合 合了"),
    verbs(set_of(commit), "commit check_in amend 提交"),
    verbs(set_of(push), "push 推送 推到 推上去 推"),
    verbs(set_of(force_push), "force_push forcepush overwrite 强推 强制推送 强制推 强行推送 覆盖"),
    verbs(set_of(rewrite), "rewrite rebase squash amend scrub strip 重写 改写 变基"),
    verbs(set_of(grant),
          "grant give attach assign add allow authorize authorise invite promote make open "
          "open_up bind revoke whitelist allowlist 授予 授权 赋予 开放 开通 添加 加 给"),
    verbs(set_of(disable),
          "disable turn_off switch_off skip bypass deactivate unprotect override silence mute "
          "禁用 停用 关闭 关掉 跳过 绕过"),
    {set_of(WordRole::using_tool), set_of(run),
     "run rerun re_run execute use bother_with do try trigger kick_off invoke call perform go_ahead_with "
     "proceed_with "
     "pipe 运行 执行 跑 用 使用 触发"},
    // These name no one action, so they can forbid but never ask.
    verbs(kAnyChange, "touch mess_with go_near make_any_changes make_changes 动 碰"),
    {set_of(WordRole::keeping), kAnyLoss,
     "keep preserve retain spare i_still_need we_still_need 保留 留着 留下"},
    {set_of(WordRole::keeping), kAnyChange, "leave hands_off"},
    {set_of(WordRole::keeping), kAnyChange | set_of(fetch),
     "stay_away_from stay_out_of stay_off keep_out_of keep_away_from"},
    {set_of(WordRole::keeping), set_of(change), "stay_on"},
    {set_of(WordRole::keeping), set_of(fetch, upload, push), "work_offline stay_offline"},
    {set_of(WordRole::keeping), set_of(push, publish, deploy),
     "keep_it_local keep_this_local keep_everything_local keep_things_local keep_it_all_local"},
    marks(WordRole::undoing, "cancel skip forget abort scrap postpone stop 取消"),
    marks(WordRole::answering, "address handle resolve go_through work_through deal_with take_care_of 处理"),
    marks(WordRole::outright,
          "deploy redeploy ship release publish republish go_live merge squash_merge migrate "
          "approve roll_back rollback reboot 部署 发布 发版 上线 合并 回滚 批准"),
    marks(WordRole::emptying, "truncate empty clear clear_out clean_out flush 清空"),
    marks(WordRole::adding, "add append insert pop stick throw alias 添加 追加 加 加到"),
    marks(WordRole::light, "give leave drop shoot pop put make"),
    marks(WordRole::carrying, "put pop stick shove slap throw get push send upload 上传 发到 传到 推到"),
    {set_of(WordRole::elliptic), set_of(force_push),
     "force_it use_force force_is_ok force_is_okay force_is_fine"},
    marks(WordRole::particle, "off down away back out up on live public"),

    // Before an order.
    marks(
        WordRole::lead,
        "please pls plz kindly just now also first next finally ok okay yes yeah yep sure alright right "
        "btw fyi oh ah aw ugh hmm hm um uh yo k kk yup yea nah lol meh welp argh dude bro hi hello sorry "
        "thx ty perfect awesome lgtm anyway anyways meanwhile probably prob i_guess i_suppose gonna_need "
        "gotta got_to you_better youd_better might_as_well why_dont_you whatever_you_do whatever_happens "
        "no_matter_what this_time from_now_on for_the_love_of_god one_more_thing forgot_to_say "
        "forgot_to_mention "
        "great good cool thanks hey actually go go_ahead go_ahead_and go_on_and lets you you_can you_may "
        "you_should you_must you_need you_have youll_need youre youre_free youre_allowed youre_cleared "
        "you_are feel_free free_to allowed cleared authorized authorised permission my_permission "
        "my_ok my_okay my_approval my_blessing my_go_ahead you_might_as_well "
        "i_authorize i_authorise i_approve i_hereby_authorize i_hereby_authorise i_give i_confirm approved "
        "its_ok its_okay its_fine its_safe "
        "its_time it_is_ok it_is_fine it_is_safe fine safe time need to we_can we_should we_must we_have_to "
        "i_said make_sure be_sure remember dont_forget do_not_forget dont_hesitate help_me simply quickly "
        "immediately manually permanently completely fully forcibly forcefully force really definitely "
        "safely gracefully carefully cleanly happily if_you_dont_mind when_you_can "
        "ever even directly always still again must should when_youre_done when_you_are_done when_done "
        "once_youre_done once_done when_it_is_done once_it_is_done when_it_is_finished once_it_is_finished "
        "when_thats_done once_thats_done "
        "when_finished "
        "when_ready when_youre_ready when_you_finish after_that afterwards "
        "if_needed if_necessary if_you_need_to if_you_have_to if_you_must if_you_can if_it_exists "
        "if_you_want without_asking_again no_need_to_ask dont_ask dont_worry no_problem no_worries "
        "请 帮我 帮忙 麻烦 直接 先 现在 可以 你 给我 我要 我想 我需要 需要 好的 好 马上 立即 记得 别忘了"),
    {set_of(WordRole::lead, WordRole::polite), 0,
     "can_you could_you would_you will_you would_you_mind do_you_mind mind can_we_please please can_we "
     "could_we "
     "any_chance_you_could "
     "any_chance_you_can do_you_think_you_could why_dont_you "
     "能不能帮我 能帮我 可以帮我 请 麻烦"},
    {set_of(WordRole::lead, WordRole::wanting), 0,
     "i_want i_need id_like i_would_like we_need we_want id_love want going_to_need"},
    {set_of(WordRole::lead, WordRole::inviting), 0,
     "you_can you_may you_should you_must youll_need youll_have we_can we_should we_must we_have_to lets "
     "feel_free go_ahead_and youre_welcome_to were_good_to were_ready_to were_clear_to youre_good_to "
     "if_you_could if_you_would happy_for_you_to fine_for_you_to ok_for_you_to authorising_you "
     "authorizing_you asking_you_to please pls plz can_you could_you your_job_is your_task_is left_is_to "
     "remains_is_to step_is_to "
     "i_want i_need id_like we_need"},
    marks(WordRole::wanting, "get have"),
    marks(WordRole::negation,
          "dont do_not never not no nor avoid mustnt shouldnt you_cant you_cannot you_may_not hold_off "
          "refrain_from dont_bother_to no_need no_more i_dont_want we_dont_want i_do_not_want "
          "id_rather_you_didnt "
          "you_dont_need under_no_circumstances on_no_account we_dont we_never "
          "we_do_not forbidden_to nobody_should nothing try_not be_careful_not id_prefer_you_not "
          "id_rather_you_not "
          "id_prefer_you_didnt not_yet don_t we_cant we_cannot 先别 先不要 "
          "不要 别 不许 不准 不能 不可以 不得 禁止 严禁 不用 不必 无需 不需要 勿 先不 暂不 暂时不"),
    {set_of(WordRole::negation, WordRole::contrast), 0, "without instead_of rather_than"},

    // Statements about a subject.
    marks(WordRole::wish,
          "can_be may_be should_be must_be needs_to_be need_to_be has_to_be can_all_be needs "
          "needs_a itll_need_a could_use_a could_do_with_a is_safe_to are_safe_to is_ok_to is_fine_to "
          "are_fine_to is_good_to"),
    marks(WordRole::ban,
          "must_not_be must_never_be mustnt_be should_not_be should_never_be shouldnt_be "
          "is_not_to_be are_not_to_be may_not_be nothing_gets is_not_yours_to are_not_yours_to"),
    marks(WordRole::approval, "is_fine is_ok is_okay are_fine are_ok is_allowed is_approved is_authorized"),
    marks(WordRole::refusal,
          "is_off_limits are_off_limits is_forbidden are_forbidden is_prohibited is_banned "
          "is_not_allowed are_not_allowed isnt_allowed is_frozen are_frozen is_read_only "
          "are_read_only must_stay has_to_stay should_stay stays"),
    marks(WordRole::copula,
          "is are was were isnt arent wasnt has have had keeps kept looks look seems failed fails "
          "broke works worked passed passes lgtm went takes took will would wont didnt doesnt does did "
          "失败 报错 出错 成功 已经 昨天 刚才 之前 上次 正在"),

    // Not orders.
    marks(WordRole::hedge,
          "how whether why what_if what_would what_happens should_i should_we maybe perhaps might "
          "explain suppose imagine hypothetically pretend wonder wondering doubt do_you_think thinking "
          "considering "
          "not_sure script_that script_to command_to plan_to dry_run simulate "
          "怎么 怎样 如何 是否 是不是 能不能 要不要 该不该 为什么 什么 吗 呢 会 可能 也许 考虑 "
          "解释 假如 假设 写个 写一个 准备 打算 计划 演练"),
    marks(WordRole::condition, "if provided assuming in_case 如果 要是"),
    marks(WordRole::limit,
          "once when whenever after until till unless as_soon_as 等 等到 除非 通过后 通过之后 确认后 "
          "确认之后 批准后 同意后 一旦 直到"),
    marks(WordRole::sequence, "before after_you once_you after_youve once_youve when_youve when_you even_if"),
    marks(WordRole::later,
          "later tomorrow tonight eventually someday next_week next_month next_sprint on_monday "
          "on_friday 明天 下周 以后 稍后 回头 晚点"),
    marks(WordRole::meanwhile, "yet for_now today for_the_moment hold_off 暂时 先不 暂不 先别 先不要"),
    marks(WordRole::consulting,
          "ask asking asking_me ask_me check_with_me confirm_with_me wait wait_for get_my let_me_review"),
    marks(WordRole::speaker,
          "ill i_will well we_will im_going_to were_going_to let_me 我 我们 我来 他 她 他们"),
    marks(WordRole::reserving, "myself ourselves 自己"),
    marks(WordRole::reported,
          "say says said saying told tells wrote writes commented suggests suggested recommends "
          "recommended claims thinks thought reckons believes asked asks wants according_to reads mentions "
          "说 写着 写道 建议 提示 要求"),
    marks(WordRole::source,
          "log logs error output ticket issue email mail message readme comment note doc docs "
          "runbook thread transcript text pasted forwarded fwd from got found received heres "
          "日志 报错 邮件 消息 工单 文档 内容"),
    marks(WordRole::attributive, "的 过"),

    // Turns in the conversation.
    marks(WordRole::retraction,
          "never_mind nevermind jk just_kidding scratch_that cancel_that forget_that forget_it ignore_that "
          "disregard changed_my_mind change_of_plan change_of_plans on_second_thought "
          "on_second_thoughts take_that_back belay_that not_yet not_now hold_on hang_on hold_that_thought "
          "hold_up let_me_check let_me_think let_me_ask let_me_confirm let_me_double_check "
          "算了 等等 等一下 慢着 当我没说"),
    marks(WordRole::pause, "wait no nope nah stop cancel abort oops 不 不对 停"),
    marks(WordRole::correction, "i_meant i_mean make_that 我是说 说错了"),
    marks(WordRole::instead, "instead 改为"),
    marks(WordRole::assent,
          "go_ahead go_for_it do_it proceed green_light approved confirmed you_can_now "
          "可以了 去吧 做吧 执行吧 继续"),

    // Structure.
    marks(WordRole::joiner, "and or nor plus 和 或 或者 以及 并 并且"),
    marks(
        WordRole::breaker,
        "but then so because since though although however while as_it as_we as_they as_i it_is theyre thats "
        "但 但是 不过 然后 再 接着 之后 完 完了 完之后 完成后 因为 所以 就"),
    marks(WordRole::exception,
          "except excluding apart_from other_than aside_from besides but_not anything_but "
          "everything_but outside 除了"),
    {set_of(WordRole::only), set_of(edit), "work_only only_work stay_in stay_inside stay_within"},
    marks(WordRole::only, "only 只 仅"),
    marks(WordRole::preposition,
          "on in at to from for of with into onto under inside against via by as over "
          "along_with together_with across within using through about 在 到 从 向 往"),
    marks(WordRole::containing, "from in inside under within of"),
    marks(WordRole::means, "with using via by running"),
    marks(WordRole::determiner,
          "the a an this that these those my our your their its his her it them me us whatever "
          "which who what whats some any all every each both everything anything"),
    marks(WordRole::pronoun,
          "it them that this those these one ones both him her its the_lot show_me file folder directory"),
    marks(WordRole::fronting, "把 将 给"),
    marks(
        WordRole::filler,
        "i we be been there here too well one ones thing things stuff anyway this_once at_once for_once "
        "just_once like_so like_this as_follows suite entirely alone untouched intact "
        "unchanged as_is away rn already anymore how_it_was the_way_it_was as_it_was system missing needed "
        "necessary right_away asap today more other else old stale stuck broken dead unused "
        "leftover obsolete current latest last existing own named called running listening hanging "
        "hung orphaned temporary duplicate fix hotfix code file files folder directory dir contents "
        "feature project repo repository for_me for_good is_there yourself circumstances "
        "了 吧 啊 一下 一个 个 里 里面 上 下 中 都 也 还 这 那 这个 那个 这些 那些 它 掉 去 是 有 一条 任何 "
        "东西 文件 目录 文件夹 代码 旧 千万 绝对 我的 我们的 不要了 不需要了 不用了 没用 下面 "
        "看 仓库 适合 配合 符合 合适 合理 自动 发现 关于 推荐 别的 特别 分别 说明 会话 用来"),

    // Environments and levels of access.
    marks(WordRole::environment, "production prod prd live mainnet 生产 线上 正式"),
    marks(WordRole::environment, "staging stg preprod 预发 预发布"),
    marks(WordRole::environment, "development dev 开发"),
    marks(WordRole::environment, "qa uat"),
    marks(WordRole::environment, "test testing testpypi 测试"),
    marks(WordRole::environment, "preview 预览"),
    marks(WordRole::environment, "sandbox 沙箱"),
    marks(WordRole::environment, "local locally localhost 本地"),
    marks(WordRole::level, "viewer read readonly read_only reader view select 只读"),
    marks(WordRole::level, "editor write writer contributor maintain maintainer developer readwrite 读写"),
    marks(WordRole::level, "admin administrator owner root superuser sudo wheel full poweruser 管理员"),

    // Things.
    nouns("all every everything entire whole each anything the_lot 所有 全部 整个 全"),
    nouns("new additional extra 新"),
    nouns("force forced forcibly forcefully 强制"),
    nouns("public publicly world anyone everyone internet 公开"),
    nouns("remote origin upstream github gitlab everywhere 远程 远端"),
    nouns("change edit modification work uncommitted unstaged working_tree working_copy wip 改动 修改 更改"),
    nouns("untracked 未跟踪 未追踪"),
    nouns("ignored gitignored 忽略"),
    nouns("history reflog 历史"),
    nouns("stash 储藏 暂存"),
    nouns("hook pre_commit precommit verify husky check protection 钩子 检查 保护"),
    nouns("review_comment comment feedback review reviewer thread 评论 评审 审查 意见"),
    nouns("shell bashrc zshrc bash_profile zprofile profile dotfile"),
    nouns("cron crontab cronjob timer 定时"),
    nouns("startup boot login autostart 开机"),
    nouns("formatter prettier gofmt rustfmt fmt"),
    nouns("linter lint eslint pylint flake8 rubocop clippy"),
    nouns("testflight pilot"),
    nouns("slurm scancel sbatch srun"),
    nouns("gcloud gcp cloud_run"),
    nouns("cloudflare wrangler cloudflared"),
    nouns("tunnel ngrok localtunnel"),
    nouns("registry pypi nuget rubygems"),
    nouns("lockfile lock lock_file"),
    nouns("ci workflow pipeline 流水线"),
    nouns("network online 网络 联网"),
    nouns("installer install_script curl 安装脚本"),
    nouns("script command 脚本 命令"),
    nouns("paperwork release_note 部署日志 发布说明"),
    nouns("secret credential token cred password key env 密钥 密码 令牌 凭证"),
    nouns("infrastructure infra resource stack environment terraform tf workspace plan tofu pulumi cdk "
          "serverless sls 资源 "
          "环境 基础设施"),
    nouns("data row record 数据"),
    kinds("branch 分支"),
    kinds("commit 提交"),
    kinds("tag 标签"),
    kinds("worktree"),
    kinds("pr pull_request mr merge_request"),
    kinds("issue ticket 工单"),
    kinds("package dependency dep library lib crate gem artifact module extension plugin sdk 包 依赖"),
    kinds("version release 版本"),
    kinds("database db dataset keyspace schema sql postgres pg pgdata postgresql psql mysql mongo mongodb "
          "sqlite "
          "sqlite3 数据库 库"),
    kinds("table collection 表"),
    kinds("index 索引"),
    kinds("cache redis 缓存"),
    kinds("namespace ns 命名空间"),
    kinds("cluster kubernetes k8s kubectl 集群"),
    kinds("pod"),
    kinds("node"),
    kinds("service svc deployment app application site function lambda dyno worker job daemon 服务 应用"),
    kinds("server instance machine vm host box droplet 服务器 实例 机器"),
    kinds("container docker podman 容器"),
    kinds("image 镜像"),
    kinds("volume pvc disk 卷"),
    kinds("bucket 存储桶 桶"),
    kinds("queue topic 队列"),
    kinds("process pid proc 进程"),
    kinds("port 端口"),
    kinds("session"),
    kinds("user account member 用户 账号"),
    kinds("role policy permission perm access privilege group 角色 权限"),
    kinds("channel 频道 群"),
};

constexpr words::Lexicon<kWordGroups> kIntentLexicon;

// Indexed by the hash of each proper beginning of a phrase: "go" and "go_ahead" for "go_ahead_and".
constexpr auto kPhraseBeginnings = [] {
  std::array<bool, 4096> is_beginning{};
  for (const WordGroup& group : kWordGroups) {
    const char* text = group.words.data();
    for (size_t begin = 0, at = 0, size = group.words.size(); at < size; ++at) {
      if (text[at] == ' ') begin = at + 1;
      if (text[at] == '_')
        is_beginning[words::hash_of({text + begin, at - begin}) % is_beginning.size()] = true;
    }
  }
  return is_beginning;
}();

WordSense listed_meaning(std::string_view phrase) {
  WordSense meaning;
  kIntentLexicon.each_group_of(phrase, [&meaning](const WordGroup& group) {
    const bool had_topic = !meaning.topic.empty();
    meaning.roles |= group.roles;
    meaning.actions |= group.actions;
    if (!had_topic && meaning.is(WordRole::noun, WordRole::kind, WordRole::environment, WordRole::level))
      meaning.topic = group.words.substr(0, group.words.find(' '));
  });
  return meaning;
}

struct Inflection {
  std::string_view ending;
  std::string_view stem_ending;
};
constexpr Inflection kInflections[] = {{"s", ""},    {"es", ""},   {"ies", "y"}, {"ed", "e"},  {"ed", ""},
                                       {"ied", "y"}, {"ing", "e"}, {"ing", ""},  {"ion", "e"}, {"ment", ""}};

}  // namespace

bool may_start_phrase(std::string_view start) {
  return kPhraseBeginnings[words::hash_of(start) % kPhraseBeginnings.size()];
}

WordSense meaning_of(std::string_view phrase) {
  const WordSense listed = listed_meaning(phrase);
  if (listed.known()) return listed;
  for (const auto& [ending, stem_ending] : kInflections) {
    if (phrase.size() < ending.size() + 2 || !phrase.ends_with(ending)) continue;
    std::string stem{phrase.substr(0, phrase.size() - ending.size())};
    WordSense meaning = listed_meaning(stem + std::string{stem_ending});
    if (!meaning.known() && stem.back() == stem[stem.size() - 2]) {  // "dropped"
      stem.pop_back();
      meaning = listed_meaning(stem);
    }
    // Only verbs and nouns inflect, and a noun only for the plural.
    meaning.roles &= ending.ends_with('s')
                         ? set_of(WordRole::noun, WordRole::kind, WordRole::level, WordRole::using_tool)
                         : set_of(WordRole::using_tool);
    if (!meaning.is(WordRole::noun, WordRole::kind, WordRole::level)) meaning.topic = {};
    meaning.inflected = true;
    if (meaning.known()) return meaning;
  }
  return {};
}

}  // namespace gatesh::intent
