export const namespaceOf = (name: string): string => name.split('/', 1)[0] ?? '';

/** `com.example` covers `com.example/a` and `com.example.team/a`, never `com.examples/a`. */
export const coversName = (namespace: string, name: string): boolean =>
  name.startsWith(`${namespace}/`) || name.startsWith(`${namespace}.`);

/** Whether the text fits a pattern in which `*` stands for anything. */
export function matchesPattern(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
