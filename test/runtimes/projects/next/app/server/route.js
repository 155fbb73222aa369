import { report } from "../../fits.js";

export async function GET() {
  return new Response(await report());
}
