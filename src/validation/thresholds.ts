// What follows from calling a row an event where its probability is above each of some thresholds.

import { bisectLeft } from "d3-array";
import type { Observed } from "../core/metrics.js";
import { sum } from "../core/vectors.js";
import { cutFor } from "../model/predictions.js";
import type { ThresholdMeasures } from "../results/summary.js";

/** 0.01, 0.02, and so on up to 0.99. */
const PERCENTS = Array.from({ length: 99 }, (_, k) => (k + 1) / 100);

/** The weight of the events and of the other rows between each threshold and the next. */
export class ThresholdCounts {
  private readonly thresholds: number[];
  private readonly events: Float64Array;
  private readonly others: Float64Array;

  constructor(thresholds: readonly number[] = PERCENTS) {
    this.thresholds = [...new Set(thresholds)].sort((a, b) => a - b);
    this.events = new Float64Array(this.thresholds.length + 1);
    this.others = this.events.slice();
  }

  /** `probabilities` has two for each row. */
  add({ outcomes, weights }: Observed, probabilities: Float64Array, event: number): void {
    const cuts = this.thresholds.map(cutFor);
    for (let i = 0; i < outcomes.length; i++) {
      const counts = outcomes[i] === event ? this.events : this.others;
      counts[bisectLeft(cuts, probabilities[2 * i + event])] += weights ? weights[i] : 1;
    }
  }

  /** Net benefit is Vickers and Elkin's (2006): true positives less false ones times the threshold's odds, for each case. */
  measures(): ThresholdMeasures[] {
    const [events, others] = [sum(this.events), sum(this.others)];
    let [hits, falseAlarms] = [0, 0];
    const fromTheTop = [...this.thresholds.entries()].reverse().map(([k, threshold]) => {
      hits += this.events[k + 1];
      falseAlarms += this.others[k + 1];
      const benefitOf = (good: number, bad: number): number =>
        (good - (bad * threshold) / (1 - threshold)) / (events + others);
      return {
        threshold,
        ...(events > 0 && { sensitivity: Math.min(hits / events, 1) }),
        ...(others > 0 && { specificity: Math.max(1 - falseAlarms / others, 0) }),
        ...(hits + falseAlarms > 0 && { precision: hits / (hits + falseAlarms) }),
        netBenefit: benefitOf(hits, falseAlarms),
        netBenefitAll: benefitOf(events, others),
      };
    });
    return fromTheTop.reverse();
  }
}
