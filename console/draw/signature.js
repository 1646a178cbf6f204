// Whether a text can be a signature of drand's quicknet, as `seckill draw verify` checks it. This catches a damaged
// signature, but not that of another round or signer.

// G1 of BLS12-381: the points of y² = x³ + 4 over this prime field that have this order.
const PRIME = 0x1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaabn;
const ORDER = 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n;

/** @typedef {[x: bigint, y: bigint, z: bigint]} Point stands for x/z and y/z; at infinity z is 0 */

/** @param {string} hex */
export function couldBeSignature(hex) {
  // The top three bits say "compressed", "not infinity" and which of two points is meant. The rest is x.
  if (!/^[89ab][0-9a-f]{95}$/.test(hex)) return false;
  const x = BigInt.asUintN(381, BigInt(`0x${hex}`));
  const square = reduce(x ** 3n + 4n);
  const y = power(square, (PRIME + 1n) / 4n);
  if (x >= PRIME || reduce(y * y) !== square) return false;

  /** @type {Point} */
  let multiple = [0n, 1n, 0n];
  for (const bit of ORDER.toString(2)) {
    multiple = add(multiple, multiple);
    if (bit === "1") multiple = add(multiple, [x, y, 1n]);
  }
  return multiple[2] === 0n;
}

/** @param {bigint} value */
const reduce = (value) => ((value % PRIME) + PRIME) % PRIME;

/** @type {(base: bigint, exponent: bigint) => bigint} */
function power(base, exponent) {
  let result = 1n;
  for (const bit of exponent.toString(2)) result = (result * result * (bit === "1" ? base : 1n)) % PRIME;
  return result;
}

/**
 * The complete addition law of this curve: it needs no division, and has no special case for doubling or infinity.
 * @type {(left: Point, right: Point) => Point}
 */
function add([x1, y1, z1], [x2, y2, z2]) {
  const [xy, yz, xz] = [x1 * y2 + x2 * y1, y1 * z2 + y2 * z1, x1 * z2 + x2 * z1];
  const [plus, minus, xx] = [y1 * y2 + 12n * z1 * z2, y1 * y2 - 12n * z1 * z2, x1 * x2];
  return [reduce(xy * minus - 12n * yz * xz), reduce(plus * minus + 36n * xx * xz), reduce(yz * plus + 3n * xx * xy)];
}
