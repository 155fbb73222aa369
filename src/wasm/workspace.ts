import { FastlogitError } from "../core/error.js";
import type { Address, Kernels } from "./kernels.js";
import { type Cacheable, type CacheEntry, MatrixCache } from "./matrix-cache.js";
import { instantiate, singleThreadModule } from "./module.js";

export type Floats = Float32Array | Float64Array;
export type Numbers = Floats | Int32Array | Uint8Array;

/** The constructor of a typed array. */
export interface ArrayKind<T extends Numbers> {
  new (length: number): T;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

const PAGE_BYTES = 65536;
/** All 4 GB. The kernels declare this maximum, and refuse a memory without one. */
const MOST_PAGES = 65536;
const CACHE_LINE = 64;

/** The largest matrix that a workspace keeps a copy of. Runtimes without threads may have little memory. */
const CACHE_BYTES = 24 << 20;
const SHARED_CACHE_BYTES = 128 << 20;

const wholeLines = (bytes: number): number => Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;

/** An array in a workspace's memory. */
export class Region<T extends Numbers = Float64Array> {
  private view: T | undefined;

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly kind: ArrayKind<T>,
    readonly address: Address,
    readonly length: number,
  ) {}

  /** A view, not a copy. Growing the memory empties it, so ask again after any allocation. */
  get values(): T {
    if (!this.view?.length) this.view = new this.kind(this.memory.buffer, this.address, this.length);
    return this.view;
  }

  at(index: number): Address {
    return (this.address + index * this.kind.BYTES_PER_ELEMENT) as Address;
  }
}

/** An instance of the kernels with a memory of its own. One job uses it at a time, so fits may overlap. */
export class Workspace {
  readonly memory: WebAssembly.Memory;
  /** Look this up for each call, since `recordCalls` replaces it. */
  kernels: Kernels;
  private readonly cache: MatrixCache;
  private end: number;
  private words: Int32Array;
  private summed: Region[] = [];
  private recorded: number[] = [];
  private recorder: Kernels | undefined;

  /** With a module for shared memory, threads can share the workspace. */
  constructor(shared?: WebAssembly.Module) {
    this.memory = new WebAssembly.Memory({ initial: 4, maximum: MOST_PAGES, shared: !!shared });
    this.kernels = instantiate(shared ?? singleThreadModule(), this.memory);
    this.end = wholeLines(this.kernels.firstFreeAddress());
    this.cache = new MatrixCache(this.end, shared ? SHARED_CACHE_BYTES : CACHE_BYTES);
    this.words = new Int32Array(this.memory.buffer);
  }

  get bytes(): number {
    return this.words.byteLength;
  }

  /** Zeros, with room after them up to the end of a cache line; or what lies at a given address. */
  allocate<T extends Numbers>(
    kind: ArrayKind<T>,
    length: number,
    address = this.reserve(length * kind.BYTES_PER_ELEMENT),
  ): Region<T> {
    return new Region(this.memory, kind, address, length);
  }

  /** The room for a copy of a matrix that outlasts the job, if it has one. It can get one only as a job begins. */
  cacheEntry(matrix: Cacheable, valueBytes: number): CacheEntry | undefined {
    const { cache } = this;
    if (this.end === cache.end && !cache.of(matrix)) {
      cache.consider(matrix, wholeLines(matrix.stored * valueBytes));
      try {
        this.extendTo(cache.end);
      } catch {
        // The copy would only have saved time.
        this.evict();
      }
    }
    return cache.of(matrix);
  }

  doubles(length: number): Region {
    return this.allocate(Float64Array, length);
  }

  /** Doubles that a pass adds to. See `sumBlocks`. */
  sums(length: number): Region {
    const region = this.doubles(length);
    this.summed.push(region);
    return region;
  }

  /** The sums that were allocated since the last call. */
  takeSums(): Region[] {
    return this.summed.splice(0);
  }

  /**
   * Runs `issue`, but writes down its kernel calls in place of making them, in the form that `runSlot` reads. The calls
   * return nothing.
   */
  recordCalls(issue: () => void): number[] {
    const { kernels } = this;
    this.recorder ??= Object.fromEntries(
      Object.keys(kernels).map((name, index) => [
        name,
        (...parameters: number[]): void => {
          this.recorded.push(index, parameters.length, ...parameters);
        },
      ]),
    ) as unknown as Kernels;
    this.recorded = [];
    this.kernels = this.recorder;
    try {
      issue();
    } finally {
      this.kernels = kernels;
    }
    return this.recorded;
  }

  /** A copy of the values, followed by zeros up to `length`. */
  copy(values: ArrayLike<number>, length = values.length): Region {
    const region = this.doubles(length);
    region.values.set(values);
    return region;
  }

  /** An object of one of the kernels' unmanaged classes, from its 32-bit fields in their declared order. */
  struct(fields: readonly number[], address = this.reserve(4 * fields.length)): Address {
    for (let i = 0; i < fields.length; i++) this.words[address / 4 + i] = fields[i];
    return address;
  }

  /** For the end of a job. */
  clear(): void {
    this.end = this.cache.end;
    this.summed = [];
  }

  /** For the end of a fit. */
  evict(): void {
    this.cache.clear();
    this.clear();
  }

  private reserve(bytes: number): Address {
    const address = this.end;
    const end = address + wholeLines(bytes);
    // Pages that are new are zero already, and stay untouched until they are used.
    this.words.fill(0, address / 4, end / 4);
    this.extendTo(end);
    return address as Address;
  }

  private extendTo(end: number): void {
    if (end > this.bytes) {
      try {
        this.memory.grow(Math.ceil((end - this.bytes) / PAGE_BYTES));
      } catch (cause) {
        const message = `The fit needs ${Math.ceil(end / 1e6)} MB, and memory ran out.`;
        throw new FastlogitError("limit", message, { cause, remedies: ["use fewer columns or classes"] });
      }
      this.words = new Int32Array(this.memory.buffer);
    }
    this.end = end;
  }
}
