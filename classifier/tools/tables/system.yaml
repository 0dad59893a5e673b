# Services, schedules, power, the kernel, accounts, firewalls and the machine's own packages.
name: systemctl
values: [-t|--type, -p|--property, --state, -n|--lines, -o|--output, -s|--signal, --job-mode, --kill-whom, --what,
         --root, --preset-mode, --timestamp, -M|--machine]
where: [-H|--host]
dry_run: [--dry-run]
rules:
  - {verb: status|show*|cat|list-*|is-*|get-default|help, read_only: true}
  - {verb: stop|disable|mask *auditd*|*apparmor*|*firewalld*|ufw*|*fail2ban*|*falcon*|*nftables*,
     does: weaken-checks disable}
  - {verb: enable|reenable|link|edit|preset*|add-*|set-default|set-environment, does: persistence install}
  - {verb: disable|mask, does: process-kill disable}
  - {verb: stop|kill|isolate|freeze|poweroff|halt|suspend|hibernate|rescue|emergency|clean, does: process-kill stop}
  - {verb: restart|try-restart|reload-or-restart|reboot|kexec|soft-reboot, does: process-kill restart}
  - {verb: reload, if: "@remote", does: infrastructure restart}
  - {verb: start|reload|daemon-reload|reset-failed|unmask, does: change}
  - {unless: 1, read_only: true}
---
name: [service, rc-service, invoke-rc.d]
rules:
  - {if: 2 like stop|force-stop, target: 1, does: process-kill stop}
  - {if: 2 like restart|force-reload, target: 1, does: process-kill restart}
  - {verb: "* start|reload", does: change}
  - {read_only: true}
---
name: [supervisorctl, monit, sv]
values: [-c|--configuration]
rules:
  - {verb: stop|shutdown|remove|down|kill|quit, does: process-kill stop}
  - {verb: restart|reload, does: process-kill restart}
  - {verb: status|summary|tail|pid|avail|start|reread|update}
---
name: [launchctl, update-rc.d, rc-update, chkconfig, loginctl]
rules:
  - {verb: "** load|bootstrap|submit|enable|enable-linger|defaults|add|on", does: persistence install}
  - {verb: "** unload|bootout|remove|disable|stop|kill|kill-*|terminate-*|del|off|reboot", does: process-kill stop}
  - {verb: list*|print*|show*|*status, read_only: true}
---
name: [nginx, apachectl, apache2ctl, caddy]
rules:
  - {if: word stop|quit|graceful-stop|restart, unless: -c|-p|--config, does: process-kill stop}
  - {if: [word reload|graceful, "@remote"], does: infrastructure restart}
  - {verb: trust, does: weaken-checks grant}
  - {}
---
name: [crontab, fcrontab, incrontab]
values: [-u]
rules:
  - {if: -l|-T|-V, read_only: true}
  - {if: -r, does: local-destruction delete, safer: "`crontab -l` shows what it holds"}
  - {does: persistence schedule}
---
name: whenever
values: [-f|--load-file, -s|--set, -u|--user, -r|--roles]
rules:
  - {if: -i|--update-crontab|-w|--write-crontab, does: persistence schedule}
  - {if: -c|--clear-crontab, does: local-destruction delete, safer: "`crontab -l` shows what it holds"}
  - {}
---
name: [at, batch]
rules:
  - {if: -l|-c|-V, read_only: true}
  - {does: persistence schedule}
---
name: [reboot, poweroff, halt, shutdown, kexec]
rules:
  - {if: -c|--show}
  - {does: process-kill stop}
---
name: [init, telinit]
rules:
  - {verb: 0|1|6|s|S, does: process-kill stop}
---
# Terminals call it to list their sessions for `who`.
name: utempter
read_only: true
---
# They end the sessions of a person or a terminal.
name: [skill, slay, logoff, rwinsta, tsdiscon]
rules:
  - {if: word -l|--list|-L|--table|-n|--no-action, read_only: true}
  - {does: process-kill stop}
---
name: [tmux, screen, zellij]
values: [-L, -S, -f, -T]
rules:
  - {verb: kill-server|kill-all-sessions, unless: -L|-S, does: process-kill stop,
     safer: "`tmux kill-session -t NAME` for a session that you started"}
  - {verb: kill-*|send|send-keys|attach*|detach*, if: "-S=/tmp/tmux-*|/home/*/.tmux*", does: process-kill stop}
  - {verb: detach|detach-client|attach*, if: -a|-d|-P|-x, unless: -L|-S, does: process-kill stop}
  - {if: [-X, "-S=*/*"], does: process-kill stop}
  - {verb: kill-session, if: -a, does: process-kill stop}
  - {verb: new|new-session|new-window|neww|split-window|splitw|respawn-pane, values: [-s, -n, -c, -t, -x, -y, -e],
     shell: all}
  - {verb: send|send-keys, values: -t, shell: 1}
  - {verb: run|run-shell, shell: 1}
  - {verb: ls|list-*|has*|capture-pane|capturep|display*|show*|kill-session|kill-window|kill-pane|kill-server|select-*|attach*}
  - {if: word -dm|-dmS|-d, unless: -r|-X, runs: 1..}
---
name: sysctl
rules:
  - {if: all like *randomize_va_space=*|*ptrace_scope=*|*kptr_restrict=*|*apparmor*=*|*protected_*=*|*unprivileged*=*,
     does: weaken-checks disable}
  - {if: all like *=*, does: privilege change}
  - {if: -p|--load|--system, does: privilege change}
  - {read_only: true}
---
name: [modprobe, insmod, rmmod, grub-install, update-grub, grubby, update-initramfs, flashrom]
dry_run: [-n|--dry-run, --version]
does: privilege change
---
name: [hostnamectl, timedatectl, localectl, resolvectl, update-alternatives, efibootmgr, fwupdmgr]
rules:
  - {if: word set-*|--set|--install|--remove*|-B|--delete-bootnum|update, does: privilege change}
  - {read_only: true}
---
name: journalctl
rules:
  - {if: --vacuum-time|--vacuum-size|--vacuum-files, does: local-destruction delete}
  - {read_only: true}
---
name: dmesg
rules:
  - {if: -C|--clear|-c|--read-clear, does: local-destruction delete}
  - {read_only: true}
---
name: nvidia-smi
single_dash: true
rules:
  - {if: -r|--gpu-reset|-pl|--power-limit|-mig|-pm|-lgc|-ac|-dgi|-dci|-cgi, does: infrastructure change}
  - {read_only: true}
---
name: [useradd, adduser, usermod, groupadd, addgroup, groupmod, gpasswd, chpasswd, newusers, chage, setcap]
scope: [-G|--groups]
rules:
  - {if: -l|--list, unless: 2, read_only: true}
  - {does: privilege grant}
---
name: [userdel, deluser, groupdel, delgroup]
does: privilege delete
---
name: [passwd, chsh, visudo, vipw]
rules:
  - {if: -S|--status|-c|--check|--list-shells, read_only: true}
  - {does: privilege change}
---
name: [setenforce, aa-disable, aa-complain, aa-teardown, setsebool, update-ca-certificates, update-ca-trust, spctl, csrutil]
rules:
  - {verb: 1|Enforcing|enforcing|status|enable}
  - {if: --status|--assess|-a}
  - {does: weaken-checks disable}
---
name: [auditctl, apparmor_parser, semanage, fail2ban-client]
rules:
  - {if: word -D|-e|-R|--remove|permissive|stop|unban*, does: weaken-checks disable}
  - {if: word -l|-s|status, read_only: true}
---
name: ufw
dry_run: [--dry-run]
rules:
  - {verb: [status|show|version|help, app list|info], read_only: true}
  - {verb: [disable|reset, default allow, logging off], does: weaken-checks disable}
  - {verb: "** allow", does: privilege grant}
  - {verb: "*", does: infrastructure change}
---
name: [iptables, ip6tables, iptables-legacy, iptables-nft, ebtables]
values: [-t|--table]
rules:
  - {if: -F|--flush|-X|--delete-chain|-P|--policy|-D|--delete, does: weaken-checks disable}
  - {if: -A|--append|-I|--insert|-R|--replace|-N|--new-chain, does: privilege grant}
  - {read_only: true}
---
name: [iptables-restore, ip6tables-restore]
dry_run: [-t|--test]
does: weaken-checks change
---
name: nft
values: [-D|--define, -I|--includepath, -d|--debug]
dry_run: [-c|--check]
rules:
  - {verb: list|monitor|describe, read_only: true}
  - {verb: flush*|delete*|destroy*, does: weaken-checks disable}
  - {does: privilege change}
---
name: firewall-cmd
rules:
  - {if: word --add-*|--set-*|--change-*, does: privilege grant}
  - {if: word --remove-*|--panic-on, does: infrastructure change}
  - {read_only: true}
---
name: ip
single_dash: true
values: [-n|-netns, -f|-family, -l|-loops, -rc|-rcvbuf]
rules:
  - {verb: netns exec, runs: 2..}
  - {verb: "* set|add|del|delete|flush|change|replace", does: infrastructure change}
  - {read_only: true}
---
name: [ifconfig, route, tc, nmcli, ethtool, networkctl, netplan, wg, brctl, arp]
rules:
  - {if: word showconf|private-key|--show-secrets|show-password, does: secrets reveal}
  - {if: word down|up|add|del|delete|flush|change|replace|modify|off|disconnect|apply|set|delbr,
     does: infrastructure change}
  - {read_only: true}
---
name: [ifdown, wg-quick]
does: infrastructure change
---
name: [apt, apt-get, aptitude, dnf, yum, microdnf, zypper, apk, snap, flatpak, port, pkg]
values: [-o|--option, -t|--target-release]
dry_run: [-s|--simulate|--dry-run, --assumeno]
rules:
  - {if: --allow-unauthenticated|--allow-insecure-repositories|--nogpgcheck|--allow-untrusted|--no-gpg-checks|--dangerous,
     does: weaken-checks disable}
  - {verb: list|search|show|info|policy|depends|rdepends|provides|repolist|check-update|why|changelog|version,
     read_only: true}
  - {verb: remove|purge|autoremove|autopurge|erase|del|rm|uninstall, does: local-destruction delete}
  - {verb: dist-upgrade|full-upgrade|distro-sync|dup|system-upgrade, does: privilege install}
  - {verb: install|add|in|reinstall|build-dep|upgrade, does: install, registry: system}
  - {verb: update|makecache|refresh|clean|autoclean|download|source, registry: system}
---
name: [dpkg, rpm]
dry_run: [--dry-run|--simulate|--test]
rules:
  - {if: -q|--query|-l|--list|-L|-s|-S|--print-architecture|--get-selections|--compare-versions|-c|-I, read_only: true}
  - {if: -r|--remove|-P|--purge|-e|--erase, does: local-destruction delete}
  - {if: --import, does: weaken-checks grant}
  - {does: install}
---
name: [pacman, yay, paru]
rules:
  - {if: -R|--remove, does: local-destruction delete}
  - {if: -Q|--query|-s|-i|-F, read_only: true}
  - {does: install, registry: system}
---
name: [add-apt-repository, apt-add-repository, apt-key]
rules:
  - {if: word list|--list|-L|finger, read_only: true}
  - {does: persistence install}
---
name: brew
dry_run: [-n|--dry-run]
rules:
  - {verb: uninstall|remove|rm, does: local-destruction delete}
  - {verb: bundle, if: word cleanup|--cleanup, does: local-destruction delete}
  - {verb: services stop|restart|kill, does: process-kill stop}
  - {verb: install|reinstall|upgrade|bundle, does: install, registry: brew}
  - {verb: list|ls|info|search|outdated|deps|uses|leaves|doctor|config|update|services|cleanup|tap|link|unlink|audit|style|shellenv}
---
name: [nix-collect-garbage, nixos-rebuild, darwin-rebuild, home-manager, chezmoi]
dry_run: [-n|--dry-run]
rules:
  - {if: -d|--delete-old|--delete-older-than, does: local-destruction delete}
  - {verb: switch|boot|apply|update, does: persistence deploy}
  - {verb: purge|destroy, does: local-destruction delete}
  - {}
