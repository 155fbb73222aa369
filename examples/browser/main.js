// Fits a classifier in the page, and scores a flower as its measurements are typed.
import { fit } from "fastlogit";
import { readTable } from "fastlogit/io";

const response = await fetch("../iris.csv");
const flowers = await readTable(await response.blob());
const model = await fit("species ~ petal_length + petal_width", flowers, { l2: 0.01 });
document.querySelector("pre").textContent = String(model);

const [length, width] = document.querySelectorAll("input");

function classify() {
  const flower = [{ petal_length: length.valueAsNumber, petal_width: width.valueAsNumber }];
  const [species] = model.predict(flower);
  const probability = Math.max(...model.predictProba(flower)[0]);
  document.querySelector("output").textContent =
    species === null ? "Give both measurements." : `${species}, with probability ${probability.toFixed(2)}`;
}

document.querySelector("form").addEventListener("input", classify);
classify();
