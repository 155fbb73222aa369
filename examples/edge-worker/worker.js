// Anyone may POST tickets to /predict. Who holds the secret LEARN_TOKEN may POST routed ones to /learn.
import { isAuthorized, readTickets, refuse } from "./requests.js";

export { Router } from "./router.js";

export default {
  async fetch(request, env) {
    const { pathname } = new URL(request.url);
    if (pathname !== "/predict" && pathname !== "/learn") return refuse(404, "Use /predict or /learn.");
    if (request.method !== "POST") return refuse(405, "Use POST.", { Allow: "POST" });
    if (pathname === "/learn" && !(await isAuthorized(request, env.LEARN_TOKEN))) {
      return refuse(401, "Send the header Authorization: Bearer LEARN_TOKEN.", { "WWW-Authenticate": "Bearer" });
    }
    const tickets = await readTickets(request);
    if (tickets instanceof Response) return tickets;

    // One object takes all requests, one at a time, so no update is lost. A new name starts again from model.txt.
    const router = env.ROUTER.get(env.ROUTER.idFromName("tickets-1"));
    return pathname === "/learn" ? router.learn(tickets) : router.predict(tickets);
  },
};
