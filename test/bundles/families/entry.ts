// Ways in which one object comes to have several types.
interface Sized {
  rows: number;
  weight?: number;
}

class Block {
  readonly cells: number;

  constructor(readonly rows: number) {
    this.cells = 2 * rows;
  }
}

const weightOf = ({ weight = 0 }: Sized): number => weight;
const rowsOf = <T extends Pick<Sized, "rows">>(sized: T): number => sized.rows;

export function run(isFirst: boolean): { rows: number[] } {
  const weighted = { rows: 1, weight: 2 };
  const narrowed: { rows: number } = weighted;
  const [wide, plain] = [{ first: 4, second: 5 }, { second: 6 }];
  const [long, short] = [{ third: 6, fourth: 7 }, { fourth: 0 }];
  const defaults = { kept: 8, replaced: 0 };
  const merged = { ...defaults, replaced: 9 };
  const block = new Block(3);
  const chosen = [(isFirst ? wide : plain).second, [long, short][0].fourth];
  const found = [block.cells, weightOf(narrowed), rowsOf(block), ...chosen, merged.kept, merged.replaced];
  return { rows: [...found, rowsOf({ rows: 11 })] };
}
