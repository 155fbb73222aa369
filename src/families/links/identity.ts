import type { Link } from "./link.js";

/** μ = η. */
export const identity: Link = {
  name: "identity",
  apply: (mean) => mean,
  inverse: (eta) => eta,
  derivative: () => 1,
};
