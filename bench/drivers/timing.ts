import type { Reply, Request } from "./protocol.js";

/** The call to time, and what to report of its value. */
export interface Timed<Value = unknown> {
  call(): Value | Promise<Value>;
  report?(value: Value): unknown;
}

/** Does all that comes before the clock starts. */
export type Task = (request: Request) => Timed | Promise<Timed>;

/** Gives a driver's reply to a request. */
export type Responder = (request: Request) => Promise<Reply<unknown>>;

/** Ties the type of a call's value to its report. */
export function timed<Value>(call: Timed<Value>["call"], report?: Timed<Value>["report"]): Timed<Value> {
  return { call, report };
}

/** Loads a driver's data on first use. A JavaScript driver only ever sees one data set. */
export function loader<Data>(load: (path: string) => Data): (request: Request) => Data {
  let data: Data | undefined;
  return (request) => {
    data ??= load(String(request.data));
    return data;
  };
}

/** Times the task that a request names. A repeated request is prepared only once. */
export function timing(tasks: Record<string, Task>): Responder {
  let last: { key: string; prepared: Timed } | undefined;
  return async (request) => {
    const key = JSON.stringify(request);
    if (last?.key !== key) last = { key, prepared: await tasks[request.task](request) };
    return measure(last.prepared, request.repeatFor);
  };
}

async function measure({ call, report }: Timed, repeatFor: number): Promise<Reply<unknown>> {
  const end = performance.now() + repeatFor;
  let first: number | undefined;
  let best = Infinity;
  let value: unknown;
  do {
    const start = performance.now();
    value = call();
    if (value instanceof Promise) value = await value;
    best = Math.min(best, performance.now() - start);
    first ??= best;
  } while (performance.now() < end);
  return { first, best, result: await report?.(value) };
}
