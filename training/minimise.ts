/** L-BFGS with a backtracking line search. It has no random step, so the same cases always give the same weights. */

/** Gives the loss at `point`, and adds its gradient to `gradient`, which starts as zeros. */
export type Loss = (point: Float64Array, gradient: Float64Array) => number;

const REMEMBERED_STEPS = 60;
const MOST_ROUNDS = 1000;
const SMALLEST_GAIN = 1e-8;

export function minimise(loss: Loss, start: Float64Array): Float64Array {
  const at = (point: Float64Array) => {
    const gradient = new Float64Array(point.length);
    return { point, gradient, value: loss(point, gradient) };
  };
  /** For each step, how the point moved and how the gradient changed. */
  const steps: { moved: Float64Array; turned: Float64Array }[] = [];
  let here = at(start);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const uphill = curved(here.gradient, steps);
    const slope = dot(uphill, here.gradient);
    let next = here;
    for (let length = 1; length > 1e-10; length /= 2) {
      next = at(added(here.point, uphill, -length));
      if (next.value <= here.value - 1e-4 * length * slope) break;
    }
    if (!(here.value - next.value > SMALLEST_GAIN * Math.abs(here.value))) break;
    const step = { moved: added(next.point, here.point, -1), turned: added(next.gradient, here.gradient, -1) };
    if (dot(step.moved, step.turned) > 0 && steps.unshift(step) > REMEMBERED_STEPS) steps.pop();
    here = next;
  }
  return here.point;
}

/** The gradient, corrected by the curvature that the last steps (newest first) have shown. */
function curved(gradient: Float64Array, steps: readonly { moved: Float64Array; turned: Float64Array }[]): Float64Array {
  let result = gradient;
  const shares = steps.map(({ moved, turned }) => {
    const share = dot(moved, result) / dot(moved, turned);
    result = added(result, turned, -share);
    return share;
  });
  const [last] = steps;
  const scale = last
    ? dot(last.moved, last.turned) / dot(last.turned, last.turned)
    : 1 / Math.sqrt(dot(result, result));
  result = result.map((value) => value * scale);
  for (const [at, { moved, turned }] of [...steps.entries()].reverse())
    result = added(result, moved, shares[at]! - dot(turned, result) / dot(moved, turned));
  return result;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i]! * b[i]!;
  return sum;
}

function added(a: Float64Array, b: Float64Array, times: number): Float64Array {
  const sum = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) sum[i] = a[i]! + times * b[i]!;
  return sum;
}
