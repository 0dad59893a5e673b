# Mail, chat and social clients: they speak in the person's name.
name: [mail, mailx, s-nail, mutt, neomutt, sendmail, msmtp, ssmtp]
values: [-s|--subject, -r, -f|--from, -c, -b, -S, -F]
rules:
  - {unless: [1, -t|--read-recipients], read_only: true}
  - {uploads: [=-, -a|-A|--attach], does: outward-message send, place: remote}
---
name: [swaks, sendemail, sendEmail]
where: [-s|--server]
target: [-t|--to]
place: remote
dry_run: [--dump-mail, -q|--quit-after]
rules:
  - {unless: "@local", uploads: --attach|-a, does: outward-message send}
  - {}
---
name: [slack, slack-cli, slackcat, slacktee, discord, discord.sh, telegram-send, telegram-cli, signal-cli, matrix-commander,
       zulip-send, apprise, ntfy, pushover, gotify, toot, twurl, xurl, himalaya, mmctl, m365, gam, gog, gcalcli, resend]
place: remote
dry_run: [--dry-run, --version]
rules:
  - {verb: "** delete|remove|archive|purge|suspend", does: outward-message delete}
  - {verb: "** send|post|publish|pub|reply|forward|upload|sendemail|tweet", does: outward-message send}
  - {verb: "** list|ls|read|get|search|show|info|status|whoami|timeline|agenda|subscribe|sub|receive|history|print|version|help", read_only: true}
  - {verb: login|auth|init|configure|doctor}
  - {does: outward-message send}
---
name: twilio
place: remote
extends: resource-verbs
rules:
  - {verb: "*:messages:create|*:calls:create|email:send", target: --to, does: outward-message send}
  - {verb: "*:fetch", read_only: true}
---
name: [wall, write]
does: outward-message send
---
name: [postsuper, postqueue]
rules:
  - {if: -d, does: infrastructure delete}
  - {if: -f, does: outward-message send}
  - {if: -p|-j, read_only: true}
