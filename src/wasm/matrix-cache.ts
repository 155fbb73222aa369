// Which matrices keep a whole copy in a workspace, so that their passes need no copying.
import type { Address } from "./kernels.js";

/** A matrix, as far as this folder knows it. */
export interface Cacheable {
  /** The number of its values. */
  readonly stored: number;
  /** The time that it takes to read, as a multiple of a plain copy's. Default: 1. */
  readonly readCost?: number;
}

/** The room for one matrix's copy. Its first pass fills it. */
export interface CacheEntry {
  address: Address;
  bytes: number;
  filledRows: number;
}

/** Up to this size, a copy costs no more than the window would. */
const SMALL_BYTES = 1 << 20;

/** The passes that a larger matrix must have had, since many fits need no more. */
const PASSES_BEFORE_COPY = 2;

/** A new page of memory costs as much as this many passes save on it. */
const GROWTH_COST = 24;

/** Memory for a copy up to this size stays for later fits, so they too can repay it. See `WorkerPool.trim`. */
const LASTING_BYTES = 128 << 20;

/** Even a slow matrix leaves three quarters of the address space to the rest. */
const MOST_BYTES = 1 << 30;

/** A stack at the start of a workspace. Each copy is under half the size of the one before, which bounds their sum. */
export class MatrixCache {
  private stack: CacheEntry[] = [];
  /** The bytes that passes have copied for want of memory since it last grew. */
  private bytesCopied = 0;
  /** The furthest address that a copy has ever reached. The memory past that is needed for the passes' own scratch. */
  private highWaterMark = 0;
  private readonly usages = new WeakMap<Cacheable, { passes: number; copy?: CacheEntry }>();

  constructor(
    private readonly start: number,
    private readonly mostBytes: number,
  ) {}

  /** The first address that no copy uses. */
  get end(): number {
    return this.endOf(this.stack);
  }

  of(matrix: Cacheable): CacheEntry | undefined {
    return this.stack.find((entry) => entry === this.usages.get(matrix)?.copy);
  }

  /** Counts a pass over a matrix that has no copy, and makes room for one if that is likely to repay itself. */
  consider(matrix: Cacheable, bytes: number): void {
    const usage = this.usages.get(matrix) ?? { passes: 0 };
    this.usages.set(matrix, usage);
    const { readCost = 1 } = matrix;
    usage.passes += readCost;
    if (
      bytes > Math.min(this.mostBytes * readCost, MOST_BYTES) ||
      (bytes > SMALL_BYTES && usage.passes <= PASSES_BEFORE_COPY)
    )
      return;
    const kept = this.stack.filter((other) => other.bytes > 2 * bytes);
    const address = this.endOf(kept) as Address;
    const cost = GROWTH_COST * (address + bytes - Math.max(this.highWaterMark, this.start + SMALL_BYTES));
    if (cost > 0) {
      if (bytes <= LASTING_BYTES) this.bytesCopied += bytes * readCost;
      if (cost > (bytes <= LASTING_BYTES ? this.bytesCopied : usage.passes * bytes)) return;
      this.bytesCopied = 0;
      this.highWaterMark = address + bytes;
    }
    usage.passes = 0;
    usage.copy = { address, bytes, filledRows: 0 };
    this.stack = [...kept, usage.copy];
  }

  clear(): void {
    this.stack = [];
  }

  private endOf(stack: CacheEntry[]): number {
    const last = stack.at(-1);
    return last ? last.address + last.bytes : this.start;
  }
}
