// The data in a page. The Rust types of the same names write it, and explain each field.

export interface Page {
  tables: Table[];
  native: Native | null;
  timeline: Timeline | null;
}

export interface Table {
  title: string;
  columns: Column[];
  rows: string[][];
}

export interface Column {
  heading: string;
  kind: "name" | "group" | "text" | "number" | "position";
}

export interface Native {
  start: string;
  cell_bytes: number;
  cell_count: number;
  before: Footprint;
  after: Footprint;
}

export interface Footprint {
  cells: [cell: number, share: number, row: number][];
  lines: Curve;
  pages: Curve;
}

export interface Curve {
  points: [units: number, share: number][];
  needed: number;
}

export interface Graph {
  blocks: [id: number, size: number, count: number][];
  copied: number[];
  parts: number[][];
  edges: [source: number, target: number, weight: number, falls: number][];
  callers: [row: number, calls: number][];
  callees: [row: number, calls: number][];
}

export interface Timeline {
  table: number;
  is_timed: boolean;
  marks: [place: number, lane: string, ms: number][];
}

/** Shows the details of a table's row. */
export type Open = (row: number) => void;
