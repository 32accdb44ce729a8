// Positions for a connected graph, whose distances follow its path lengths: stress minimised by stochastic
// gradient descent (Zheng, Pawar and Goodman, "Graph drawing by stochastic gradient descent", 2018).

const MOST_PIVOTS = 120;
const ROUNDS = 25;

/**
 * @param {number[][]} neighbours
 * @param {number} start
 */
function hopsFrom(neighbours, start) {
  const hops = new Int32Array(neighbours.length).fill(-1);
  hops[start] = 0;
  const queue = [start];
  for (const node of queue) {
    for (const next of neighbours[node]) {
      if (hops[next] >= 0) continue;
      hops[next] = hops[node] + 1;
      queue.push(next);
    }
  }
  return hops;
}

/**
 * The pairs whose distances matter: each node with its neighbours, and with pivots that are spread far apart.
 * In a small graph, every node is a pivot.
 * @param {number[][]} neighbours
 */
function termsOf(neighbours) {
  const count = Math.min(neighbours.length, MOST_PIVOTS, Math.ceil(60000 / neighbours.length));
  const nearest = new Int32Array(neighbours.length).fill(neighbours.length);
  /** @type {{node: number, other: number, hops: number}[]} */
  const terms = neighbours.flatMap((others, node) => others.map((other) => ({ node, other, hops: 1 })));
  for (let chosen = 0, pivot = 0; chosen < count; chosen++) {
    const other = pivot;
    hopsFrom(neighbours, other).forEach((hops, node) => {
      nearest[node] = Math.min(nearest[node], hops);
      if (hops > 1) terms.push({ node, other, hops });
    });
    nearest.forEach((hops, node) => {
      if (hops > nearest[pivot]) pivot = node;
    });
  }
  return terms;
}

/**
 * Turns the points so that they are wider than they are tall.
 * @param {{x: number, y: number}[]} points
 */
function layFlat(points) {
  const mean = { x: 0, y: 0 };
  for (const { x, y } of points) {
    mean.x += x / points.length;
    mean.y += y / points.length;
  }
  const centred = points.map(({ x, y }) => ({ x: x - mean.x, y: y - mean.y }));
  const across = centred.reduce((sum, { x, y }) => sum + 2 * x * y, 0);
  const along = centred.reduce((sum, { x, y }) => sum + x * x - y * y, 0);
  const angle = Math.atan2(across, along) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return centred.map(({ x, y }) => ({ x: x * cos + y * sin, y: y * cos - x * sin }));
}

/**
 * A link is about 1 long. The same graph always gives the same points.
 * @param {number[][]} neighbours
 */
export function stressLayout(neighbours) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const points = neighbours.map(() => ({ x: random(), y: random() }));
  const terms = termsOf(neighbours);
  for (let i = terms.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [terms[i], terms[j]] = [terms[j], terms[i]];
  }
  const longest = terms.reduce((most, term) => Math.max(most, term.hops), 1);
  for (let round = 0; round < ROUNDS; round++) {
    const pace = longest ** 2 * (0.1 / longest ** 2) ** (round / (ROUNDS - 1));
    for (const { node, other, hops } of terms) {
      const [a, b] = [points[node], points[other]];
      const [dx, dy] = [a.x - b.x, a.y - b.y];
      const length = Math.sqrt(dx * dx + dy * dy) || 1e-6;
      const share = (Math.min(pace / hops ** 2, 1) * (length - hops)) / (2 * length);
      a.x -= share * dx;
      a.y -= share * dy;
      b.x += share * dx;
      b.y += share * dy;
    }
  }
  return layFlat(points);
}
