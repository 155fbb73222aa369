// The commonest built-ins. The build refers to these constants in their place, since a minifier can shorten those.
const max = Math.max;
const min = Math.min;
const abs = Math.abs;
const sqrt = Math.sqrt;
const floor = Math.floor;
const isFiniteNumber = Number.isFinite;
const isNotANumber = Number.isNaN;
const isInteger = Number.isInteger;
const isArray = Array.isArray;
const doubles = Float64Array;
const integers = Int32Array;

export {
  abs as "Math.abs",
  doubles as Float64Array,
  floor as "Math.floor",
  integers as Int32Array,
  isArray as "Array.isArray",
  isFiniteNumber as "Number.isFinite",
  isInteger as "Number.isInteger",
  isNotANumber as "Number.isNaN",
  max as "Math.max",
  min as "Math.min",
  sqrt as "Math.sqrt",
};
