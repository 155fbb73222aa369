// Imported ahead of a program, this adds a last line to its output: its peak memory in bytes.
import { isMainThread } from "node:worker_threads";
import { peakBytes } from "./peak-memory.js";

if (isMainThread) process.on("exit", () => console.log(`\n${peakBytes()}`));
