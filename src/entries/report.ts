// Reaching the whole library from here keeps it in one chunk, which compresses better than two.
import "../index.js";

export * from "../report/index.js";
