# The basic programs that data can describe. cat, grep, sed, rm, cp, find and their like are in
# classifier/effects/programs/.
name: [head, tail]
values: [-n|--lines, -c|--bytes, --pid, -s|--sleep-interval]
shows: all
read_only: true
rules:
  - {if: -c|--bytes, output: input}
  - {output: lines}
---
name: sort
values: [-k|--key, -t|--field-separator, -S|--buffer-size, -T|--temporary-directory]
shows: all
writes: -o|--output
shell: --compress-program
output: lines
read_only: true
---
name: uniq
values: [-f|--skip-fields, -s|--skip-chars, -w|--check-chars]
shows: 1
writes: 2
output: lines
read_only: true
---
name: nl
values: [-w, -b, -v, -i, -n, -s]
shows: all
output: verbatim
read_only: true
---
name: [fold, fmt, expand, unexpand, pr]
values: [-w|--width]
shows: all
output: input
read_only: true
---
name: [tac, comm, shuf, strings, less, more, most, zless, look, diff3]
shows: all
output: verbatim
read_only: true
---
name: [rev, paste, join, column, od, hexdump, hd, tsort, sdiff]
shows: all
output: input
read_only: true
---
name: [diff, cmp]
values: [-x|--exclude, -I, -U, -L|--label]
read_only: true
rules:
  - {if: -q|--brief|-s|--silent, lists: all, output: summary}
  - {if: -y|--side-by-side|-l|-b|--print-bytes, shows: all, output: input}
  - {shows: all, output: verbatim}
---
name: [tr, envsubst, col, ts]
output: input
read_only: true
---
name: iconv
values: [-f, -t]
shows: all
writes: -o|--output
output: input
read_only: true
---
name: [base64, base32, basenc]
values: [-w|--wrap]
shows: all
read_only: true
rules:
  - {if: -d|-D|--decode, output: decoded}
  - {output: input}
---
name: xxd
values: [-c, -g, -l, -n, -o, -s]
shows: 1
writes: 2
read_only: true
rules:
  - {if: -r, output: decoded}
  - {output: input}
---
name: openssl
single_dash: true
reads: [-key, -inkey, -CAfile, -cert]
writes: [-out, -keyout]
rules:
  - {verb: s_client, url: -connect, sends: stdin}
  - {verb: base64|enc|aes*, if: -d, shows: -in, output: decoded}
  - {verb: base64|enc|aes*|rsa|ec|pkey|pkcs8|pkcs12, unless: -pubout|-pubin|-noout, shows: -in, output: input}
  - {reads: -in, output: summary}
---
name: [wc, stat, file, du, df, md5sum, sha1sum, sha224sum, sha256sum, sha384sum, sha512sum, shasum, b2sum, cksum, sum]
values: [--format, --printf, --exclude, --max-depth]
lists: all
output: summary
read_only: true
---
name: [sleep, seq, yes, expr, factor, numfmt, id, groups, whoami, logname, users, who, w, uname, arch, nproc, hostid, tty,
       uptime, free, locale, getconf, tput, clear, sync, whereis, which, type]
output: summary
read_only: true
---
name: hostname
rules:
  - {if: 1, does: infrastructure change}
  - {read_only: true, output: summary}
---
name: getent
rules:
  - {verb: shadow|gshadow, does: secrets reveal}
  - {read_only: true, output: summary}
---
name: [ps, top, pstree, ss, netstat]
output: processes
read_only: true
---
name: touch
values: [-d|--date, -t, -r|--reference, --time]
creates: all
---
name: [mkfifo, fallocate]
values: [-m|--mode, -l|--length, -o|--offset]
creates: all
---
name: rmdir
deletes: all
---
name: [split, csplit]
values: [-b|--bytes, -l|--lines, -n|--number, -a|--suffix-length, -C|--line-bytes, -t|--separator, --additional-suffix,
         -f|--prefix]
reads: 1
creates: 2
shell: --filter
---
name: patch
values: [-p|--strip, -F|--fuzz, -r|--reject-file, -B|--prefix, -D|--ifdef, -g|--get, -V, -Y, -z|--suffix]
folder: -d|--directory
dry_run: --dry-run
reads: [-i|--input, 2]
edits: [1, else =.]
writes: -o|--output
---
name: sponge
output: input
rules:
  - {if: -a, appends: 1}
  - {edits: 1}
---
name: [vi, vim, nvim, nano, emacs, ed, ex]
values: [-c, -u, --cmd, -S, -i, -T]
edits: all
---
name: zip
values: [-x|--exclude, -i|--include, -P|--password, -b|--temp-path, -n|--suffixes, -s|--split-size, -t|--from-date, -Z]
recursive: true
output: input
reads: 2..
rules:
  - {if: -m|--move, edits: 1, deletes: 2..}
  - {edits: 1}
---
name: unzip
values: -P
reads: 1
output: input
rules:
  - {if: -l|-t|-v|-Z, read_only: true, output: summary}
  - {if: -p|-c, read_only: true}
  - {creates: [-d, else =.], recursive: true}
---
name: [7z, 7za, 7zr]
recursive: true
rules:
  - {verb: a|u, reads: 2.., edits: 1, output: input}
  - {verb: x|e, reads: 1, creates: =., output: input}
  - {verb: l|t, lists: 1, read_only: true}
