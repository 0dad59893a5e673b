name: wget
values: [-P|--directory-prefix, -U|--user-agent, -T|--timeout, -t|--tries, -w|--wait, -e|--execute, -l|--level,
         -A|--accept, -R|--reject, --user, --password, --referer, --limit-rate, --header]
url: all
method: --method
sends: --post-data|--body-data
uploads: --post-file|--body-file
reads: -i|--input-file
writes: [-O|--output-document, -o|--output-file]
output: download
rules:
  - {if: --no-check-certificate, unless: "@local", does: weaken-checks disable}
  - {read_only: true}
