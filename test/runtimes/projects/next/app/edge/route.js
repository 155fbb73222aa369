import { report } from "../../fits.js";

export const runtime = "edge";

export async function GET() {
  return new Response(await report());
}
