import { Arguments, type OptionSyntax } from "../git/options.ts";

const CURL_SYNTAX: OptionSyntax = {
  short: "AbcCdDeEFHKmoPQrtTuUwxXyYz",
  long:
    ("data data-raw data-binary data-ascii data-urlencode json form form-string header output " +
      "output-dir request url url-query user user-agent referer cookie cookie-jar max-time " +
      "connect-timeout retry retry-delay retry-max-time write-out upload-file proxy cacert cert key " +
      "config dump-header range resolve limit-rate max-redirs oauth2-bearer proto unix-socket " +
      "noproxy max-filesize").split(" "),
};

/** The arguments of `curl`. Its `--head` is an option of its own, and no short `--header`. */
export function curlArguments(args: string[]): Arguments {
  return new Arguments(args.map((arg) => arg === "--head" ? "-I" : arg), CURL_SYNTAX);
}
