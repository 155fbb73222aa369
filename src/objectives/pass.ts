import type { Family } from "../families/family.js";
import type { Frame } from "../families/frame.js";
import type { Window } from "../matrix/window.js";
import type { Workspace } from "../wasm/workspace.js";

/** What a pass over the rows has at hand. */
export interface Pass {
  workspace: Workspace;
  window: Window;
  frame: Frame;
  family: Family;
  /** 0 for a model without any. */
  intercepts: number;
  totalWeight: number;
}

/** Something more to sum in the same pass as the value and the gradient. */
export interface Collector<T> {
  /** Multiplications for each stored value. */
  effort: number;
  /** Called for each block, once its losses are in the frame. */
  add(first: number): void;
  finish(): T;
}
