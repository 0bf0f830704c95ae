import type { Size } from '../actions.ts';
import type { Quality } from './sight.ts';

export interface Grey extends Size {
  pixels: Uint8Array;
}

/** What is kept of a screenshot for comparing it. */
export interface Fingerprint {
  /** Fine enough to show one changed digit. */
  grey: Grey;
  /** The strength of edges in each cell of a coarse grid, from 0 to 1. */
  edges: Float32Array;
  brightness: number;
  quality: Exclude<Quality, 'missing'>;
}

const CELL_PX = 4;
const EDGE_CONTRAST = 16;

/** Every picture is stretched to one size, so that scale does not matter. */
export function fingerprintSize({ width, height }: Size): Size {
  return width > height ? { width: 416, height: 192 } : { width: 192, height: 416 };
}

/** The rows between the status bar and the navigation bar. */
export function contentRows({ width, height }: Size): [top: number, bottom: number] {
  return [Math.round(height * (width > height ? 0.08 : 0.055)), Math.round(height * 0.975)];
}

export function fingerprintOf(grey: Grey): Fingerprint {
  const { width, height, pixels } = grey;
  const [top, bottom] = contentRows(grey);
  const columns = width / CELL_PX;
  const edges = new Float32Array(columns * (height / CELL_PX));
  const ink = { header: 0, middle: 0, elsewhere: 0 };
  let sum = 0;
  for (let y = top; y < bottom; y++) {
    for (let x = 0; x < width - 1; x++) {
      const here = pixels[y * width + x] ?? 0;
      sum += here;
      if (Math.abs(here - (pixels[y * width + x + 1] ?? 0)) < EDGE_CONTRAST) continue;
      const cell = Math.floor(y / CELL_PX) * columns + Math.floor(x / CELL_PX);
      edges[cell] = Math.min(1, (edges[cell] ?? 0) + 0.25);
      const central = Math.abs(x / width - 0.5) < 0.09 && Math.abs(y / height - 0.53) < 0.14;
      ink[y < height * 0.26 ? 'header' : central ? 'middle' : 'elsewhere'] += 1;
    }
  }
  const brightness = sum / ((bottom - top) * (width - 1));
  return { grey, edges, brightness, quality: qualityOf(ink, brightness) };
}

function qualityOf(
  { header, middle, elsewhere }: Record<'header' | 'middle' | 'elsewhere', number>,
  brightness: number,
): Fingerprint['quality'] {
  if (header + middle + elsewhere < 4) return brightness < 6 ? 'protected' : 'blank';
  return middle > 0 && elsewhere === 0 ? 'loading' : 'readable';
}
