import { report } from "./fits.js";

export default {
  async test() {
    console.log(await report());
  },
};
