/**
 * `{ ...base, ...more }`, for the path of every fit. In Node 20, a literal that starts with a spread and then adds keys
 * gets a new hidden class each time. That takes a microsecond for each key, and slows all code that reads the object.
 */
export function extended<Base extends object, More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More {
  return Object.assign({}, base, more);
}
