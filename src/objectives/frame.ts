import type { Family, Outcomes, Responses } from "../families/family.js";
import { copyValues } from "../wasm/copy.js";
import { type Address, NONE } from "../wasm/kernels.js";
import type { Region, Workspace } from "../wasm/workspace.js";

/** One block's responses, linear predictors and derivatives in WebAssembly memory. See assembly/losses/frame.ts. */
export class Frame {
  rows = 0;
  readonly stride: number;
  readonly address: Address;
  readonly outcomes: Region;
  readonly weights: Region;
  readonly linearPredictors: Region;
  readonly gradients: Region;
  readonly curvatures: Region;
  readonly scratch: Region;
  private readonly offsets: Region | undefined;
  /** Outcomes that are bytes wait here, and the thread that takes the block widens them. */
  private readonly bytes: Region<Uint8Array> | undefined;

  constructor(
    private readonly workspace: Workspace,
    family: Family,
    private readonly responses: Partial<Responses>,
    blockRows: number,
  ) {
    const stride = (blockRows + 2) & ~1;
    this.stride = stride;
    this.outcomes = workspace.doubles(responses.labelSets ? family.predictors * stride : stride);
    this.bytes = responses.outcomes instanceof Uint8Array ? workspace.allocate(Uint8Array, stride) : undefined;
    this.weights = workspace.doubles(stride);
    this.offsets = responses.offsets && workspace.doubles(stride);
    this.linearPredictors = workspace.doubles(family.predictors * stride);
    this.gradients = workspace.doubles(family.predictors * stride);
    this.curvatures = workspace.doubles(family.predictors * stride);
    this.scratch = workspace.doubles(family.kernel.scratchArrays * stride);
    this.address = workspace.struct([
      family.kernel.id,
      family.link.kernelId ?? 0,
      family.predictors,
      family.intercepts,
      Number(family.hasThresholds),
      stride,
      responses.weights ? 1 : 0,
      this.outcomes.address,
      this.weights.address,
      this.offsets?.address ?? NONE,
      this.linearPredictors.address,
      this.gradients.address,
      this.curvatures.address,
      this.scratch.address,
    ]);
    if (!responses.weights) this.weights.values.fill(1);
  }

  /** Takes in the responses of `count` rows from `first` on, counted along `order` if there is one. */
  load(first: number, count: number, order?: Int32Array): void {
    const { outcomes, weights, offsets, labelSets } = this.responses;
    this.rows = count;
    if (outcomes && labelSets) {
      const indicators = this.outcomes.values.fill(0);
      for (let i = 0; i < count; i++) {
        const labels = labelSets[outcomes[order ? order[first + i] : first + i]];
        for (let k = 0; k < labels.length; k++) indicators[labels[k] * this.stride + i] = 1;
      }
    } else if (outcomes && this.bytes && !order) {
      copyValues(this.bytes.values, outcomes.subarray(first, first + count), 0);
      this.workspace.kernels.widenBytes(this.bytes.address, count, this.outcomes.address);
    } else if (outcomes) copyRows(outcomes, this.outcomes, first, count, order);
    if (weights) copyRows(weights, this.weights, first, count, order);
    if (offsets && this.offsets) copyRows(offsets, this.offsets, first, count, order);
  }
}

function copyRows(source: Outcomes, region: Region, first: number, count: number, order?: Int32Array): void {
  const target = region.values;
  if (order) for (let i = 0; i < count; i++) target[i] = source[order[first + i]];
  else if (source.BYTES_PER_ELEMENT === 8) copyValues(target, source.subarray(first, first + count) as Float64Array, 0);
  else for (let i = 0; i < count; i++) target[i] = source[first + i];
}
