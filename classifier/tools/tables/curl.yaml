name: curl
values: [-A|--user-agent, -e|--referer, -m|--max-time, --connect-timeout, --retry, --retry-delay,
         --retry-max-time, -w|--write-out, -r|--range, -C|--continue-at, --resolve, --connect-to, --limit-rate,
         --max-redirs, --max-filesize, --proto, --proto-redir, --interface, --noproxy, -U|--proxy-user, -z,
         -y, -Y, --ciphers, --capath, --aws-sigv4, --output-dir, --unix-socket, -x|--proxy, --mail-from,
         --mail-rcpt, --abstract-unix-socket, --cert-type, --key-type, --pass, --pinnedpubkey, --crlfile, --dns-servers,
         --doh-url, --etag-compare, --etag-save, --expect100-timeout, --keepalive-time, --local-port, --parallel-max,
         --proto-default, --proxy-cacert, --proxy-header, --preproxy, --socks4, --socks5, --socks5-hostname, --tls-max,
         --speed-limit, --speed-time, --time-cond, --request-target, --url-query, --create-file-mode, -Q|--quote]
url: [all, --url]
method: [-X|--request]
sends: [-d|--data|--data-raw|--data-binary|--data-ascii|--data-urlencode|--json|-F|--form|--form-string]
uploads:
  - -T|--upload-file
  - -d|--data|--data-binary|--data-ascii|--json like @* after @
  - --data-urlencode after @
  - -F|--form after =@
  - -F|--form after =<
  - -H|--header like @* after @
scope: [-H|--header, -u|--user, --oauth2-bearer, -b|--cookie]
reads: [-K|--config, --cacert, -E|--cert, --key, --netrc-file]
writes: [-o|--output, -D|--dump-header, -c|--cookie-jar, --trace, --trace-ascii, --stderr]
output: download
rules:
  - {if: -k|--insecure, unless: "@local", does: weaken-checks disable, safer: "pass the authority with `--cacert`"}
  - {read_only: true}
