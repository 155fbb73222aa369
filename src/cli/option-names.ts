// The library's messages name options, and the command's user knows flags.
import { readOptions } from "../io/options.js";
import { fitOptions } from "../problem/options.js";
import { flagOf, oppositeFlagOf } from "../shell/flags.js";
import { scoringOptions } from "./options.js";

const names = Object.keys({ ...fitOptions, ...readOptions, ...scoringOptions }).join("|");
const VALUE = String.raw`"[^"]*"|true|false|-?\d[\d.]*(?:e-?\d+)?(?<!\.)|\[[^\]]*\]`;
// A user's quoted text comes first, so that nothing within it is taken for an option.
const MENTION = new RegExp(String.raw`"[^"]*"|(?<![\w-])(${names})(?:\.(\w+)|: (${VALUE}))?(?![\w-])`, "g");
/** What stands before a name when it is an option's, and not the everyday word. */
const LEAD_IN = new RegExp(
  String.raw`\b(?:set|option|raise|lower|change|use|give more|name it in|list it in) (?:(?:${names}) (?:or|and) )?$`,
  "i",
);

/** Rewrites the options in a library message as flags: `l2: "auto"` becomes `--l2 auto`. */
export function withFlags(message: string): string {
  return message.replace(MENTION, (match, name?: string, member?: string, value?: string, at?: number) => {
    if (name === undefined) return match;
    const flag = flagOf(name);
    if (member !== undefined) return name === "cv" ? `${flag} ${member}=…` : match;
    if (value === undefined) {
      const isBeforeValue = name === "solver" && message.startsWith(`${name} "`, at);
      return /[A-Z\d]/.test(name) || isBeforeValue || LEAD_IN.test(message.slice(0, at)) ? flag : match;
    }
    if (value === "true") return flag;
    if (value === "false") return oppositeFlagOf(name);
    return value.startsWith("[") ? `${flag} '${value}'` : `${flag} ${value.replace(/^"([\w.-]+)"$/, "$1")}`;
  });
}
