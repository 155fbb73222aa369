// Classifies embeddings, then scores with the small entry alone: node examples/embedding-classifier.js
import { fit } from "fastlogit";
import { loadModel } from "fastlogit/predict";

// In place of an embedding model: each topic is a point in 384 dimensions, and each text lies loosely around its own.
const topics = ["politics", "science", "sport"];
let state = 1;
function noise() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647 - 0.5;
}
const centres = topics.map(() => Float32Array.from({ length: 384 }, noise));
const labels = Array.from({ length: 2500 }, (_, i) => topics[i % 3]);
const embeddings = labels.map((label) => centres[topics.indexOf(label)].map((value) => 0.05 * value + 0.3 * noise()));

const model = await fit({ x: embeddings.slice(0, 2000), y: labels.slice(0, 2000) }, { l2: "auto" });

const scorer = loadModel(JSON.stringify(model));
const right = scorer.predict(embeddings.slice(2000)).filter((label, i) => label === labels[2000 + i]);
console.log(`Accuracy on held-out embeddings: ${(right.length / 500).toFixed(3)}`);
