import { customType } from 'drizzle-orm/pg-core';

/** Text in byte order, the same on every server, wherever an order is promised. */
export const ordered = customType<{ data: string }>({ dataType: () => 'text COLLATE "C"' });

/** JSON kept as text, because jsonb reorders keys and refuses \u0000, which a probed server may send. */
export const json = customType<{ data: unknown; driverData: string }>({
  dataType: () => 'text',
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (stored) => JSON.parse(stored),
});

/** Also used for times, which are milliseconds since 1970. */
export const NUMBER = { mode: 'number' } as const;
