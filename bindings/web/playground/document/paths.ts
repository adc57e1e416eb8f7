// Paths within a project. They have `/` between their parts, and start from the take's folder.

export const fileName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
/** With its final slash, unless it is empty. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
export const stem = (path: string): string => fileName(path).replace(/(\.(take|graph))?\.[^.]*$/i, '');
export const isCooked = (path: string): boolean => /\.sinew$/i.test(path);

/** Without `.`, and with `..` only at the start. */
export function normalize(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === '..' && parts.length && parts.at(-1) !== '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

export function relative(folder: string, path: string): string {
  const [from, to] = [folder, path].map((each) => normalize(each).split('/').filter(Boolean));
  let common = 0;
  while (common < from.length && from[common] === to[common]) common++;
  return [...from.slice(common).map(() => '..'), ...to.slice(common)].join('/');
}

/**
 * The candidate that is the wanted file: the same path, or else the one that agrees with it in most parts, where
 * one is the end of the other. Files picked one by one have lost their folders, but `a/skin.png` is never `b/skin.png`.
 */
export function bestMatch(wanted: string, candidates: string[]): string | undefined {
  if (candidates.includes(wanted)) return wanted;
  const backwards = (path: string) => path.toLowerCase().split('/').reverse();
  const named = (path: string) => backwards(path).filter((part) => part !== '..');
  const want = named(wanted);
  const agreement = candidates
    .map(named)
    .map((parts) => (parts.every((part, i) => part === (want[i] ?? part)) ? Math.min(parts.length, want.length) : 0));
  const most = agreement.reduce((a, b) => Math.max(a, b), 0);
  const best = candidates.filter((_, i) => agreement[i] === most);
  return most && best.length === 1 ? best[0] : undefined;
}
