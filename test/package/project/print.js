import { report } from "./fits.js";

console.log(await report());
