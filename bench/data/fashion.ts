import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { debianFolder } from "../paths.js";
import type { Dataset } from "./matrix.js";
import type { Random } from "./random.js";

const imageFile = "train-images-idx3-ubyte.gz";
const labelFile = "train-labels-idx1-ubyte.gz";

/** Fashion-MNIST's training images in a random order, with pixels from 0 to 1. They repeat if more are asked for. */
export function fashionImages(random: Random, rows: number): Dataset {
  const folder = debianFolder("dataset-fashion-mnist", imageFile, "FASTLOGIT_FASHION");
  const pixels = readIdx(join(folder, imageFile));
  const labels = readIdx(join(folder, labelFile));
  const columns = pixels.length / labels.length;
  const order = random.permutation(labels.length);
  const data = new Float32Array(rows * columns);
  const y = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    const image = order[row % order.length];
    y[row] = labels[image];
    for (let j = 0; j < columns; j++) data[row * columns + j] = pixels[image * columns + j] / 255;
  }
  return { x: { data, rows, columns }, y };
}

/** An IDX header is four bytes, the last of which counts the dimensions, and then four bytes for each of those. */
function readIdx(path: string): Uint8Array {
  const bytes = gunzipSync(readFileSync(path));
  return bytes.subarray(4 + 4 * bytes[3]);
}
