/** The entries that apply. */
export function present<T>(entries: readonly (T | false | undefined | "" | 0)[]): T[] {
  return entries.filter(Boolean) as T[];
}
