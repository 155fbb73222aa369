import { readDataset } from "../data/store.js";

const data = readDataset(process.argv[2]);
const start = performance.now();
const fastlogit = await import("fastlogit");
const imported = performance.now();
await fastlogit.fit(data, { model: "binary" });
console.log(JSON.stringify({ importing: imported - start, fitting: performance.now() - imported }));
