# wget takes any unambiguous start of a long flag.
name: wget
values: [-P|--directory-prefix, -U|--user-agent, -T|--timeout, -t|--tries, -w|--wait, -e|--execute, -l|--level,
         -A|--accept, -R|--reject, --user, --password, --referer, --limit-rate, --header, -B|--base, -Q|--quota, --progress,
         --dns-timeout, --connect-timeout, --read-timeout, --waitretry, --cut-dirs, --http-user, --http-password,
         --load-cookies, --max-redirect, --retry-on-http-error, --ca-certificate, -D|--domains, -I, -X]
appends: -a|--append-output
url: all
method: --method
sends: --post-d*|--body-d*
uploads: --post-f*|--body-f*
reads: -i|--input-file
writes: [-O|--output-d*, -o|--output-file, --save-cookies]
output: download
rules:
  - {if: --no-check-c*, unless: "@local", does: weaken-checks disable}
  - {read_only: true}
