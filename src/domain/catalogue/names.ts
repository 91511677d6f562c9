export const namespaceOf = (name: string): string => name.split('/', 1)[0] ?? '';

/** `com.example` covers `com.example/a` and `com.example.team/a`, never `com.examples/a`. */
export const coversName = (namespace: string, name: string): boolean =>
  name.startsWith(`${namespace}/`) || name.startsWith(`${namespace}.`);
