// Seeded files for the three jobs of docs/production.md.
import { draws, times } from "../fit/support.js";

const sigmoid = (eta) => 1 / (1 + Math.exp(-eta));

/** A whole number below `count`, by Zipf's law. */
const zipf = (uniform, count) => Math.floor(Math.exp(uniform() * Math.log(count + 1))) - 1;

export function customers() {
  const { uniform, normal, below } = draws(1);
  return times(6000, () => {
    const [plan, city, spend, tickets] = [below(3), zipf(uniform, 3000), 40 + 10 * normal(), zipf(uniform, 9)];
    const hasSpend = uniform() > 0.15;
    const eta = -2 - 0.5 * plan + 0.5 * Math.sin(city) - (spend - 40) / 15 + 0.45 * tickets + (hasSpend ? 0 : 0.7);
    return {
      joined: new Date(Date.UTC(2024, 0, 1 + below(730))).toISOString().slice(0, 10),
      plan: uniform() < 0.05 ? null : ["basic", "plus", "team"][plan],
      city: `town ${city}`,
      ...(hasSpend && { spend }),
      tickets,
      churned: uniform() < sigmoid(eta),
    };
  });
}

/** Each of 20 queues has words of its own among common ones. A tenth of all words lack a letter. */
export function tickets(count, seed) {
  const spelling = draws(7);
  const words = times(9000, () =>
    times(4 + spelling.below(6), () => String.fromCharCode(97 + spelling.below(26))).join(""),
  );
  const { uniform, below } = draws(seed);
  const typed = (word) => (uniform() < 0.1 ? word.slice(0, 2) + word.slice(3) : word);
  return times(count, () => {
    const queue = below(20);
    const word = () => words[uniform() < 0.25 ? 5000 + 200 * queue + zipf(uniform, 200) : zipf(uniform, 9000)];
    return { body: times(6 + below(10), () => typed(word())).join(" "), queue: `queue ${queue}` };
  });
}

/** Halfway, the odds of a click become four times as high. `rate` is the true probability. */
export function impressions() {
  const { uniform, below } = draws(3);
  return times(40_000, (i) => {
    const [ad, position, topic] = [zipf(uniform, 2000) + Math.floor(i / 10_000), 1 + below(4), below(30)];
    const rate = sigmoid(-2.4 + Math.sin(ad) - 0.3 * position + 0.4 * Math.cos(topic) + (i < 20_000 ? 0 : Math.log(4)));
    const topics = [topic, 30 + below(30)].map((k) => `topic ${k}`);
    return { ad: `ad ${ad}`, site: `site ${zipf(uniform, 300)}`, topics, position, clicked: uniform() < rate, rate };
  });
}
