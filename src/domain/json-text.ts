// JSON that stays text. Parsing and writing each entry again would be most of the cost of a page.

/** The JSON text of a `Value`. */
export type Json<Value> = string & { readonly of?: Value };

export const toJson = <Value>(value: Value): Json<Value> => JSON.stringify(value);

export const fromJson = <Value>(json: Json<Value>): Value => JSON.parse(json);

/** The members of two objects, neither of which is empty. */
export const merged = <Value>(first: Json<Value>, second: Json<Partial<Value>>): Json<Value> =>
  `${first.slice(0, -1)},${second.slice(1)}`;
