// Each name says why it must stay. Those that may be shortened start with "inner".
interface Result {
  returned: { nested: number }[];
}

class Counter {
  private innerCount = 0;

  publicMethod(): number {
    return this.innerCount++;
  }
}

function keysOf<T extends object>(value: T): string[] {
  return Object.keys(value);
}

type Each = <T>(make: () => T) => Generator<T>;

const once: Each = function* (make) {
  yield make();
};

export async function run(options: { option: string }): Promise<[Result, Counter]> {
  const { option } = options;
  const scratch = { innerSum: 1, quoted: 2 };
  const { innerSum } = scratch;
  const wider = { returned: [{ nested: innerSum }], carriedAlong: 1 };
  const table = { lookedUp: 1 };
  const written = { list: [{ stringified: 1 }] };
  const parsed: { fromJson: number } = JSON.parse(option);
  const listed = { throughGeneric: 1 };
  const merged = { assigned: 1 };
  const limits = { initial: 1 };
  const record: Record<string, number> = { ofRecord: 1 };
  const exported = new WebAssembly.Memory(limits) as unknown as { cast: number };
  Object.assign(wider, merged);
  console.log(JSON.stringify(written), keysOf(listed), table[option as keyof typeof table], "quoted" in scratch);
  console.log(scratch.quoted, wider.carriedAlong, table.lookedUp, written.list[0].stringified, parsed.fromJson);
  console.log(listed.throughGeneric, merged.assigned, limits.initial, record.ofRecord, exported.cast, option.padEnd(1));
  for (const item of once(() => ({ yielded: 1 }))) console.log(JSON.stringify(item), item.yielded);
  const awaited = await (async (): Promise<{ promised: number }> => ({ promised: 1 }))();
  console.log(JSON.stringify(awaited), awaited.promised);
  console.log({ besideAny: { withinAny: 1 }, ...JSON.parse(option) }, { besideRecord: 1, ...record }.besideRecord);
  if (!option) throw { thrown: 1 };
  const counter = new Counter();
  console.log(counter.publicMethod(), wider.returned[0].nested);
  return [wider, counter];
}
