# Programs that only look, and the small tools of a working day.
name: [rg, ag, ack, ugrep]
values: [-g|--glob, --iglob, -t|--type, -T|--type-not, -A|--after-context, -B|--before-context, -C|--context, -m|--max-count,
         -r|--replace, -j|--threads, -M|--max-columns, -d|--max-depth, --color, --sort, -E|--encoding, --max-filesize,
         --colors, --context-separator, --engine, --ignore-file, --path-separator, --pre-glob, --sortr, --type-add]
recursive: true
rules:
  - {if: --pre, also: true, shell: --pre}
  - {if: --files, lists: all, read_only: true, output: names}
  - {if: -l|--files-with-matches|--files-without-match, lists: 2.., read_only: true, output: names}
  - {if: -c|--count|-q|--quiet, lists: 2.., read_only: true, output: summary}
  - {if: -o|--only-matching|-r|--replace|-M|--max-columns|-p|--pretty|--json, shows: 2.., read_only: true, output: input}
  - {if: -e|--regexp|-f|--file, values: [-e|--regexp, -f|--file], shows: all, read_only: true, output: verbatim}
  - {shows: 2.., read_only: true, output: verbatim}
---
name: [fd, fdfind]
values: [-e|--extension, -t|--type, -E|--exclude, -d|--max-depth, -S|--size, --changed-within, --changed-before]
rules:
  # What it finds is not known here, so a delete counts against all that it searches.
  - {if: [-x|--exec|-X|--exec-batch=rm|shred|unlink, word /*|..*|.env*|sqlite*|db], does: local-destruction delete}
  - {if: -x|--exec|-X|--exec-batch}
  - {lists: 2.., read_only: true, output: names}
---
name: [jq, gojq, jaq]
values: [--indent, -L]
read_only: true
output: input
rules:
  - {if: 1 like env|$ENV, output: environment}
  - {if: -n|--null-input}
  - {if: --arg|--argjson, shows: 2.. like *.json|*/*}
  - {if: 1 like keys|keys_unsorted|length|type, lists: 2..}
  - {shows: 2..}
---
name: [yq, xq, tomlq, dasel]
values: [-o|--output-format, -p|--input-format, -I|--indent]
rules:
  - {verb: e|eval|ea|eval-all, if: -i|--inplace, edits: 2..}
  - {if: -i|--inplace|--in-place, edits: 2..}
  - {verb: e|eval|ea|eval-all, shows: 2.., read_only: true, output: input}
  - {shows: [2.., else 1 like *.y*ml|*/*], read_only: true, output: input}
---
name: [bat, batcat, glow, delta, difft, colordiff, hexyl, gron, fx, xmllint, csvlook, csvcut, csvstat, xsv, qsv, mlr, htmlq, pup]
shows: all like *.*|*/*
output: input
read_only: true
---
name: sd
rules:
  - {if: -p|--preview, read_only: true}
  - {edits: 3.., output: input}
---
name: [tree, eza, exa, lsd, dust, ncdu, tokei, cloc, scc, pdfinfo, mediainfo, ffprobe, identify, ldd, nm, readelf, objdump,
       size, otool, lsattr, getfacl, getcap, namei, zipinfo]
lists: all
output: summary
read_only: true
---
name: [lsblk, blkid, findmnt, lscpu, lsmem, lspci, lsusb, lsmod, lshw, lsb_release, modinfo, dmidecode, sensors, smartctl,
       lvs, vgs, pvs, lvdisplay, vgdisplay, pvdisplay, vmstat, iostat, mpstat, sar, htop, btop, duf, getenforce, sestatus,
       aa-status, iptables-save, last, lastlog, atq, apt-cache, dpkg-query, pkg-config, systemd-analyze, coredumpctl,
       whois, traceroute, tracepath, mtr, man, info, tldr, apropos, whatis, cal, bc, dc, uuidgen,
       fzf, locate, plocate, c++filt, addr2line, sw_vers, neofetch, fastfetch, pg_config, pg_lsclusters, pipdeptree]
read_only: true
output: summary
---
name: [ffmpeg, convert, magick, mogrify, exiftool, optipng, svgo, cwebp, pdftotext, qpdf, gs, rsvg-convert, tesseract,
       ctags, ast-grep, dos2unix, unix2dos, notify-send, redis-server, initdb, http-server, serve, live-server]
---
name: hyperfine
values: [-w|--warmup, -r|--runs, -m|--min-runs, -n|--command-name, --export-json, --export-markdown, --export-csv,
         -M|--max-runs, -S|--shell, -u|--time-unit, --style, --output]
shell: [all, -p|--prepare, -s|--setup, -c|--cleanup]
---
name: [pbcopy, xclip, xsel, wl-copy]
shows: all like *.*|*/*
output: input
---
name: [trash, trash-put]
deletes: all
recursive: true
---
name: trash-empty
does: local-destruction delete
---
name: [chromium, chromium-browser, chrome, google-chrome, google-chrome-stable, chrome-headless-shell, firefox]
url: all like http://*|https://*
