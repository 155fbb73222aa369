import { analyse, read, write } from "./analysis.js";
import { ascend, draw } from "./ascent.js";
import { predictCase } from "./case.js";

/** All that the page asks of its worker. The rows stay there. */
export const jobs = { read, analyse, write, predictCase, ascend, draw };

/** The jobs' signatures, for the page's side. */
export type Jobs = typeof jobs;
