// The commonest built-ins. The build refers to these constants in their place, since a minifier can shorten those.
export const $Math$max = Math.max;
export const $Math$min = Math.min;
export const $Math$abs = Math.abs;
export const $Math$sqrt = Math.sqrt;
export const $Math$floor = Math.floor;
export const $Number$isFinite = Number.isFinite;
export const $Number$isNaN = Number.isNaN;
export const $Number$isInteger = Number.isInteger;
export const $Array$isArray = Array.isArray;
export const $Float64Array = Float64Array;
export const $Int32Array = Int32Array;
