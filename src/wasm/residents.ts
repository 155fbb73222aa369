// Which matrices keep a whole copy in a workspace, so that their passes need no copying.
import type { Address } from "./kernels.js";

/** A matrix, as far as this folder knows it. */
export interface Stored {
  readonly stored: number;
  /** How many plain copies a pass is as slow as. Default: 1. */
  readonly slowness?: number;
}

/** The room for one matrix's copy. Its first pass fills it. */
export interface Residence {
  address: Address;
  bytes: number;
  filledRows: number;
}

/** Up to this size, a copy costs no more than the window would. */
const CACHED_BYTES = 1 << 20;

/** The passes that a larger matrix must have had, since many fits need no more. */
const PASSES = 2;

/** A new page of memory costs as much as this many passes save on it. */
const GROWTH_COST = 24;

/** Memory for a copy up to this size stays for later fits, so they too can repay it. See `Crew.trim`. */
const LASTING_BYTES = 128 << 20;

/** Even a slow matrix leaves three quarters of the address space to the rest. */
const MOST_BYTES = 1 << 30;

/** A stack at the start of a workspace. Each copy is under half the size of the one before, which bounds their sum. */
export class Residents {
  private stack: Residence[] = [];
  /** The bytes that passes have copied for want of memory since it last grew. */
  private forgone = 0;
  /** How far copies have ever reached. The memory past that is needed for the passes' own scratch. */
  private reached = 0;
  private readonly known = new WeakMap<Stored, { passes: number; residence?: Residence }>();

  constructor(
    private readonly start: number,
    private readonly mostBytes: number,
  ) {}

  /** The first address that no copy uses. */
  get end(): number {
    return this.endOf(this.stack);
  }

  of(matrix: Stored): Residence | undefined {
    return this.stack.find((residence) => residence === this.known.get(matrix)?.residence);
  }

  /** Counts a pass over a matrix that has no copy, and makes room for one if that is likely to repay itself. */
  consider(matrix: Stored, bytes: number): void {
    const entry = this.known.get(matrix) ?? { passes: 0 };
    this.known.set(matrix, entry);
    const { slowness = 1 } = matrix;
    entry.passes += slowness;
    if (bytes > Math.min(this.mostBytes * slowness, MOST_BYTES) || (bytes > CACHED_BYTES && entry.passes <= PASSES))
      return;
    const kept = this.stack.filter((other) => other.bytes > 2 * bytes);
    const address = this.endOf(kept) as Address;
    const cost = GROWTH_COST * (address + bytes - Math.max(this.reached, this.start + CACHED_BYTES));
    if (cost > 0) {
      if (bytes <= LASTING_BYTES) this.forgone += bytes * slowness;
      if (cost > (bytes <= LASTING_BYTES ? this.forgone : entry.passes * bytes)) return;
      this.forgone = 0;
      this.reached = address + bytes;
    }
    entry.passes = 0;
    entry.residence = { address, bytes, filledRows: 0 };
    this.stack = [...kept, entry.residence];
  }

  clear(): void {
    this.stack = [];
  }

  private endOf(stack: Residence[]): number {
    const last = stack.at(-1);
    return last ? last.address + last.bytes : this.start;
  }
}
