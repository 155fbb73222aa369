// What a request must be before it reaches the learner.
const MOST_BYTES = 1_000_000;
const MOST_TICKETS = 1000;
// In months.
const MOST_AGE = 1200;

/** The answer to a request that is not served. */
export function refuse(status, error, headers) {
  return Response.json({ error }, { status, headers });
}

/** Whether a request bears the token. Without a token set, none does. */
export async function isAuthorized(request, token) {
  if (!token) return false;
  // Digests have one length, so the time taken tells nothing about the token.
  const digest = (text) => crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  const given = await digest(request.headers.get("Authorization") ?? "");
  return crypto.subtle.timingSafeEqual(given, await digest(`Bearer ${token}`));
}

/** The tickets in a request's body, or else the response that refuses it. */
export async function readTickets(request) {
  const chunks = [];
  let bytes = 0;
  // Counted as they come, since a request need not state its length.
  for await (const chunk of request.body ?? []) {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) return refuse(413, `Send at most ${MOST_BYTES} bytes.`);
    chunks.push(chunk);
  }
  const tickets = await new Response(new Blob(chunks)).json().catch(() => undefined);
  if (!Array.isArray(tickets) || tickets.length === 0 || tickets.length > MOST_TICKETS) {
    return refuse(400, `Send a JSON array of 1 to ${MOST_TICKETS} tickets.`);
  }
  const wrong = tickets.findIndex((ticket) => !isTicket(ticket));
  if (wrong >= 0) return refuse(400, `Ticket ${wrong + 1} needs a body, a plan and an age from 0 to ${MOST_AGE}.`);
  return tickets.map(({ body, plan, age, queue }) => ({ body, plan, age, queue }));
}

function isTicket(ticket) {
  const { body, plan, age } = ticket ?? {};
  return typeof body === "string" && typeof plan === "string" && typeof age === "number" && age >= 0 && age <= MOST_AGE;
}
