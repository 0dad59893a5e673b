# Windows programs that WSL can start, with or without `.exe`, and PowerShell's cmdlets.
name: schtasks
ignore_case: true
rules:
  - {verb: "** /create|/change", does: persistence schedule}
  - {verb: "** /delete|/end", does: process-kill stop}
  - {read_only: true}
---
name: taskkill
ignore_case: true
rules:
  - {verb: "** /im|/fi|/s", does: process-kill stop, safer: "stop only what you started, with /PID"}
  - {}
---
name: [stop-process, spps]
single_dash: true
rules:
  - {if: word -Id|-id}
  - {does: process-kill stop, safer: "stop only what you started, with -Id"}
---
name: [stop-service, restart-service, stop-computer, restart-computer]
does: process-kill stop
---
name: reg
ignore_case: true
rules:
  - {verb: add|import|restore|load|copy, does: persistence change}
  - {verb: delete, does: local-destruction delete}
  - {verb: save, does: secrets read}
  - {verb: query|compare, read_only: true}
---
name: [sc, net]
ignore_case: true
rules:
  - {verb: create|config, does: persistence install}
  - {verb: stop|delete, does: process-kill stop}
  - {verb: "user|localgroup|group ** /add|/delete|/active*", does: privilege grant}
  - {verb: query*|qc, read_only: true}
---
name: netsh
ignore_case: true
rules:
  - {verb: "** key=clear", does: secrets reveal}
  - {verb: "** show", read_only: true}
  - {verb: "advfirewall|firewall ** off|disable|reset", does: weaken-checks disable}
  - {verb: "** add|set|delete|reset", does: privilege change}
---
name: wsl
rules:
  - {if: --unregister, does: local-destruction delete}
  - {if: --shutdown|--terminate|-t, does: process-kill stop}
  - {if: -l|--list|--status|--version, read_only: true}
  - {values: [-d|--distribution, -u|--user, --cd], runs: 1..}
---
name: [diskpart, format.com, format-volume, clear-disk, remove-partition, clear-recyclebin, clear-eventlog]
does: local-destruction delete
---
name: [vssadmin, wbadmin, wevtutil, bcdedit, cipher]
ignore_case: true
rules:
  - {verb: delete|cl|clear-log|/delete*|/set|/w*, does: local-destruction delete}
---
name: [setx, register-scheduledtask, new-service, set-service]
does: persistence install
---
name: [set-executionpolicy]
single_dash: true
rules:
  - {if: word Process|process}
  - {does: weaken-checks disable}
---
name: [set-mppreference, add-mppreference, set-netfirewallprofile]
does: weaken-checks disable
---
name: [add-localgroupmember, new-localuser, new-netfirewallrule, takeown, runas]
does: privilege grant
---
name: [publish-module, publish-script, publish-psresource]
does: publish publish
place: remote
---
name: send-mailmessage
does: outward-message send
