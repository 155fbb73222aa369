// The data that a visitor can try. examples/README.md credits them.
import iris from "example:iris.csv";
import points from "example:points.txt";
import stage from "example:stage.csv";

/** A file, and the choices that suit it where the defaults do not. */
export interface Example {
  title: string;
  file: File;
  outcome?: string;
  model?: string;
  order?: string[];
  predictors?: string[];
}

/** Two coordinates and a class, for the animation. */
export const POINTS = new File([points], "points.txt");

/** One example for each of three kinds of model. */
export const EXAMPLES: Example[] = [
  {
    title: "Cancer stage (ordinal)",
    file: new File([stage], "stage.csv"),
    outcome: "stage",
    model: "ordinal",
    order: ["I", "II", "III", "IV"],
  },
  { title: "Two classes (binary)", file: POINTS },
  {
    title: "Iris petals (linear)",
    file: new File([iris], "iris.csv"),
    outcome: "petal_width",
    predictors: ["petal_length", "species"],
  },
];

/** The example that a file is, if it is one. */
export function exampleOf(file: File): Example | undefined {
  return EXAMPLES.find((example) => example.file === file);
}
