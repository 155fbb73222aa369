import { DurableObject } from "cloudflare:workers";
import { createLearner, FastlogitError } from "fastlogit";
import trained from "./model.txt";
import { refuse } from "./requests.js";

// A stored value holds at most 2 MB, and a learner grows with every new word, so it is saved in pieces.
const PIECE_BYTES = 1_000_000;

/** Holds the learner, and saves it before it answers an update. */
export class Router extends DurableObject {
  #learner;

  constructor(ctx, env) {
    super(ctx, env);
    ctx.storage.sql.exec("CREATE TABLE IF NOT EXISTS pieces (start INTEGER PRIMARY KEY, bytes BLOB)");
  }

  /** Each ticket's likeliest queue, and the probability of every queue. */
  predict(tickets) {
    return this.#answer((learner) => {
      const queues = learner.predict(tickets);
      const scored = learner.predictProba(tickets).map((row, i) => ({
        queue: queues[i],
        probabilities: Object.fromEntries(learner.levels.map((level, k) => [level, row[k]])),
      }));
      return Response.json(scored);
    });
  }

  /** Learns from all of the tickets, or from none. */
  learn(tickets) {
    return this.#answer((learner) => {
      // A learner takes new classes, so a misspelt queue would become one for good.
      const wrong = tickets.findIndex(({ queue }) => !learner.levels.includes(queue));
      if (wrong >= 0) return refuse(400, `Ticket ${wrong + 1} needs a queue: ${learner.levels.join(", ")}.`);
      const counts = learner.update(tickets);
      this.#save(learner);
      return Response.json(counts);
    });
  }

  #answer(respond) {
    this.#learner ??= createLearner(this.#load() || trained);
    try {
      return respond(this.#learner);
    } catch (error) {
      if (error instanceof FastlogitError) return refuse(400, error.message);
      // After a failed save the learner is ahead of the storage, so the next request loads it again.
      this.#learner = undefined;
      throw error;
    }
  }

  #load() {
    const pieces = this.ctx.storage.sql.exec("SELECT bytes FROM pieces ORDER BY start");
    const decoder = new TextDecoder();
    return Array.from(pieces, ({ bytes }) => decoder.decode(bytes, { stream: true })).join("");
  }

  #save(learner) {
    const { storage } = this.ctx;
    const bytes = new TextEncoder().encode(JSON.stringify(learner));
    storage.transactionSync(() => {
      storage.sql.exec("DELETE FROM pieces");
      for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
        storage.sql.exec("INSERT INTO pieces VALUES (?, ?)", start, bytes.slice(start, start + PIECE_BYTES).buffer);
      }
    });
  }
}
