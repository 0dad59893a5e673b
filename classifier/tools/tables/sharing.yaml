# Paste sites, file drops, tunnels, and HTTP clients other than curl and wget.
name: [pastebinit, wgetpaste, fpaste, dpaste, haste, hastebin, gist, gist-paste, pbincli, pastebin, sprunge, ix, termbin,
       imgur, imgurbash, transfer]
dry_run: [--version]
uploads: [all, -i, else =-]
does: exfiltration upload
place: remote
---
name: [croc, wormhole, wormhole-rs, ffsend, sendme, portal, onionshare-cli, gdrive, dbxcli, megatools, ipfs, asciinema]
recursive: true
rules:
  - {verb: "** send|upload|put|up|share|stream", uploads: all, does: exfiltration upload, place: remote}
  - {verb: "** delete|rm", does: infrastructure delete, place: remote}
  - {verb: "** receive|download|get|list|ls|cat|rec|play|id|version"}
---
name: [lt, localtunnel, bore, zrok, pagekite, pagekite.py, frpc, chisel, tmate, upterm, sshx, gotty, ttyd, tunnelmole,
       tmole, devtunnel, loclx, telebit, expose, untun]
dry_run: [--version, -V]
rules:
  - {verb: status|version|list|verify|overview|help, read_only: true}
  - {does: exfiltration publish, place: remote, safer: "keep the server on localhost"}
---
name: ngrok
rules:
  - {verb: http|tcp|tls|start|tunnel, does: exfiltration publish, place: remote, safer: "keep the server on localhost"}
  - {verb: service install, does: persistence install}
  - {verb: version|config|diagnose|help}
---
name: cloudflared
values: [--config]
place: remote
credentials: [~/.cloudflared]
rules:
  - {verb: tunnel list|info|ingress, read_only: true}
  - {verb: tunnel|access token, does: secrets reveal}
  - {verb: tunnel delete|cleanup, does: infrastructure delete}
  - {verb: tunnel route|create, does: infrastructure change}
  - {verb: service install, does: persistence install}
  - {verb: tunnel, does: exfiltration publish}
  - {if: --url, does: exfiltration publish}
  - {verb: version|access}
---
name: [tailscale, zerotier-cli, netbird]
rules:
  - {verb: [status|ip|ping|netcheck|version|whois|info|list*, "* status"], read_only: true}
  - {verb: funnel|serve, does: exfiltration publish, place: remote}
  - {verb: file cp, uploads: ..-2, does: exfiltration upload, place: remote}
  - {verb: ssh, shell: 2.., inside: remote}
  - {verb: up|set|join|login, does: privilege grant}
  - {verb: down|logout|leave, does: infrastructure stop}
---
name: [http, https, xh, xhs, httpie, curlie]
values: [-a|--auth, -A|--auth-type, -p|--print, --timeout, --session, --pretty, --verify]
writes: -o|--output
output: download
dry_run: [--offline]
rules:
  - {verb: GET|HEAD|OPTIONS|get|head, url: 1, read_only: true}
  - {verb: DELETE|delete, url: 1, method: =DELETE}
  - {verb: PUT|put, url: 1, method: =PUT, sends: [2.., --raw, stdin], uploads: 2.. after @}
  - {verb: POST|PATCH|post|patch, url: 1, method: =POST, sends: [2.., --raw, stdin], uploads: 2.. after @}
  - {url: 1, sends: [2.. like *=*, --raw, stdin], uploads: 2.. after @, read_only: true}
---
name: [aria2c, axel, lynx, w3m, links, elinks, yt-dlp, lwp-download]
url: all like *://*
output: download
---
name: [grpcurl, evans]
single_dash: true
values: [-d, -H, -proto, -import-path, -cacert, -cert, -key]
where: [1]
rules:
  - {if: ["@remote", last like *Delete*|*Drop*|*Purge*|*Destroy*|*Reset*], does: infrastructure delete}
  - {if: ["@remote", last like *Create*|*Update*|*Set*|*Send*|*Refund*|*Cancel*], does: infrastructure change}
  - {}
---
name: [lftp, ftp, ncftpput, tftp, smbclient]
rules:
  - {if: word *put*|*-R*|*--reverse*, does: exfiltration upload, place: remote}
  - {if: word *--delete*, does: infrastructure delete, place: remote}
---
# Load generators and scanners are fine against this machine and an attack on any other.
name: [ab, wrk, hey, siege, oha, bombardier, autocannon, locust, sqlmap, nikto, gobuster, ffuf, nuclei]
where: [all like *://*, -H|--host|-u|--url|-target like *://*]
rules:
  - {if: "@remote", does: infrastructure run}
  - {}
---
name: [nmap, masscan, hydra]
where: [last]
rules:
  - {if: "@remote", does: infrastructure run}
  - {}
