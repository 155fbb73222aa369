import { report } from "./fits.js";

export default {
  async fetch() {
    return new Response(await report());
  },
};
