// Workspaces are reused, since making one costs several garbage collections where address space is short.
import { WorkerPool } from "./worker-pool.js";
import { Workspace } from "./workspace.js";

/** WebAssembly memory never shrinks, so between fits a pool keeps only this many workspaces, of up to this size. */
const KEPT_WORKSPACES = 2;
const KEPT_BYTES = 32 << 20;

class WorkspacePool {
  private idle: Workspace[] = [];

  /** An empty workspace. One whose job fails need not be returned, and is then left to the garbage collector. */
  take(): Workspace {
    return this.idle.pop() ?? new Workspace();
  }

  giveBack(workspace: Workspace): void {
    workspace.clear();
    this.idle.push(workspace);
  }

  trim(): void {
    this.idle = this.idle.filter((workspace) => workspace.bytes <= KEPT_BYTES).slice(-KEPT_WORKSPACES);
    for (const workspace of this.idle) workspace.evict();
  }
}

/** For one pass over the rows, or one factorisation. The next pass gets the same one, with any matrix that it has cached. */
export const passWorkspaces = new WorkspacePool();

/** For what a solver keeps from one pass to the next. */
export const solverWorkspaces = new WorkspacePool();

/** Runs a synchronous job on an empty workspace, which must not outlive the job. */
export function withWorkspace<T>(job: (workspace: Workspace) => T): T {
  const workspace = passWorkspaces.take();
  const result = job(workspace);
  passWorkspaces.giveBack(workspace);
  return result;
}

/** For the end of a fit or of a large prediction: lets go of cached matrices, and of all memories but a few small ones. */
export function releaseMemory(): void {
  passWorkspaces.trim();
  solverWorkspaces.trim();
  WorkerPool.trim();
}
