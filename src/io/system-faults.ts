import { printable } from "../core/wording.js";

const REASONS: Record<string, string> = {
  ENOTDIR: "its folder is a file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it has grown past the largest file that is allowed",
};

/** Why the system refused a file, in plain words. `absence` says what is not there: the file, or its folder. */
export function reasonOf(fault: unknown, absence: string): string {
  const { code = "", message = code } = fault as { code?: string; message?: string };
  return code === "ENOENT" ? absence : (REASONS[code] ?? printable(message));
}
