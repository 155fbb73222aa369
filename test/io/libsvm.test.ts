import { strToU8 } from "fflate";
import { expect, test } from "vitest";
import { isLibsvm, readLibsvm } from "../../src/io/index.js";

test("reads labels, comments, query ids and rows without values", () => {
  const bytes = strToU8("\ufeff# note\r\n0\r\n+1 qid:4 1:0.5\t7:-2e1 # why\r\n\r\n-1 3:1");
  expect(isLibsvm(bytes)).toBe(true);
  expect(readLibsvm(bytes)).toEqual({
    x: {
      data: Float64Array.of(0.5, -20, 1),
      indices: Int32Array.of(0, 6, 2),
      indptr: Int32Array.of(0, 0, 2, 3),
      rows: 3,
      columns: 7,
    },
    y: Float64Array.of(0, 1, -1),
  });
});

test("a row without a label has a missing one", () => {
  expect(readLibsvm(strToU8("1 1:2\n\n2:3\n0")).y).toEqual(Float64Array.of(1, Number.NaN, 0));
});

test("in a file without labels, an empty line is a row of zeros", () => {
  const bytes = strToU8("# new cases\r\n 1:0.5 3:2\r\n \r\nqid:1 2:1\r\n");
  expect(isLibsvm(bytes)).toBe(true);
  const { x, y } = readLibsvm(bytes);
  expect(y).toEqual(new Float64Array(3).fill(Number.NaN));
  expect([x.indptr, x.indices]).toEqual([Int32Array.of(0, 2, 2, 3), Int32Array.of(0, 2, 1)]);
});

test.each([
  "10:30\n11:45",
  "9:15 10:30",
  "10:30 4\n11:45 5",
  "10:30,4",
  "a:b\n1:2",
  "",
  "1 2 3",
  "1\n2",
  "id time\n1 10:30",
  "1,10:30",
  "2024-01-05 10:30,4",
  "2024-01-05 10:30",
])("%j is not LIBSVM", (text) => {
  expect(isLibsvm(strToU8(text))).toBe(false);
});

test.each([
  ["1 1:1\n1 0:1", /"0:1" in line 2.*count from 1/],
  ["1 1:x", /"1:x" in line 1/],
  ["1 1:", /"1:"/],
  ["1 1:inf", /finite/],
  ["1 5", /index:value/],
  ["1,2 1:1", /one number/],
  ["1 9999999999:1", /limit/],
  ["# nothing", /no rows/],
])("refuses %j", (text, message) => {
  expect(() => readLibsvm(strToU8(text))).toThrow(message);
});
