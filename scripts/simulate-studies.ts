// Writes the simulated studies of docs/recipes.md: npx tsx scripts/simulate-studies.ts
import { drawsFrom, repeat, write } from "./simulation.js";

const { random, normal, oneOf, event } = drawsFrom(11);
const yesNo = (value: number): string => (value ? "yes" : "no");

/** Risk is U-shaped in BMI, and the drug helps those with diabetes more. The old get it more often. */
function patient(index: number): (string | number)[] {
  const age = Math.round(30 + 58 * random());
  const bmi = 26 * Math.exp(0.17 * normal());
  const [sex, smoking] = [oneOf(["female", "male"]), oneOf(["never", "never", "former", "current"])];
  const diabetes = event(-1 + 0.1 * (bmi - 26));
  const statin = event(0.04 * (age - 60) + 0.6 * diabetes);
  const curve = 7 * Math.log(bmi / 25) ** 2;
  const smoke = { never: 0, former: 0.3, current: 0.8 }[smoking] as number;
  const drug = statin * (diabetes ? -1.3 : -0.1);
  const death = event(-2.1 + 0.05 * (age - 60) + 0.3 * Number(sex === "male") + smoke + curve + 1.3 * diabetes + drug);
  const seen = random() < 0.03 ? "" : bmi.toFixed(1);
  return [index + 1, age, sex, seen, smoking, yesNo(diabetes), yesNo(statin), yesNo(death)];
}

/** One case and two controls, who share a chance of exposure. The odds ratio of the solvent is 2.5. */
function matchedSet(index: number): (string | number)[][] {
  const shared = normal();
  const members = repeat(3, () => ({
    solvent: event(-0.8 + shared),
    smoking: oneOf(["never", "never", "former", "current"]),
  }));
  const risks = members.map(
    ({ solvent, smoking }) => 2.5 ** solvent * ({ never: 1, former: 1.4, current: 2.2 }[smoking] ?? 1),
  );
  const threshold = random() * (risks[0] + risks[1] + risks[2]);
  const ill = Number(threshold >= risks[0]) + Number(threshold >= risks[0] + risks[1]);
  return members.map(({ solvent, smoking }, k) => [index + 1, k === ill ? "case" : "control", yesNo(solvent), smoking]);
}

/** One of the three sampling units of a stratum. Those on a low income are sampled at twice the rate. */
function samplingUnit(index: number): (string | number)[][] {
  const [stratum, shift] = [1 + Math.floor(index / 3), 0.35 * normal()];
  return repeat(25, () => {
    const [age, sex] = [Math.round(12 + 70 * random()), oneOf(["female", "male"])];
    const income = oneOf(["low", "low", "middle", "high"]);
    const poverty = { low: 0.6, middle: 0.25, high: 0 }[income] as number;
    const ill = event(-1.4 + shift + 0.045 * (age - 45) + 0.3 * Number(sex === "male") + poverty);
    const weight = (income === "low" ? 400 : 800) * (1 + stratum / 10) * Math.exp(0.2 * normal());
    return [stratum, 1 + (index % 3), weight.toFixed(1), age, sex, income, yesNo(ill)];
  });
}

/** The hospitals' intercepts have a standard deviation of 0.6. */
function hospital(index: number): (string | number)[][] {
  const [intercept, habit] = [0.6 * normal(), normal()];
  return repeat(15 + Math.floor(30 * random()), () => {
    const [age, keyhole, urgent] = [Math.round(62 + 12 * normal()), event(0.7 * habit), event(-1)];
    const complication = event(-1.4 + intercept + 0.03 * (age - 62) - 0.6 * keyhole + 0.8 * urgent);
    const name = `H${String(index + 1).padStart(2, "0")}`;
    return [name, age, keyhole ? "keyhole" : "open", urgent ? "emergency" : "elective", yesNo(complication)];
  });
}

/** Half the larvae die at a dose of 6. */
function batch(index: number): number[] {
  const dose = 2 ** (index - 1);
  const dead = repeat(40, () => event(1.1 * Math.log2(dose / 6))).filter(Boolean).length;
  return [dose, dead, 40 - dead];
}

write("cohort.csv", [["id", "age", "sex", "bmi", "smoking", "diabetes", "statin", "death"], ...repeat(1500, patient)]);
write("matched.csv", [["set", "status", "solvent", "smoking"], ...repeat(200, matchedSet).flat()]);
write("survey.csv", [
  ["stratum", "psu", "weight", "age", "sex", "income", "hypertension"],
  ...repeat(45, samplingUnit).flat(),
]);
write("hospitals.csv", [["hospital", "age", "surgery", "admission", "complication"], ...repeat(30, hospital).flat()]);
write("doses.csv", [["dose", "dead", "alive"], ...repeat(8, batch)]);
