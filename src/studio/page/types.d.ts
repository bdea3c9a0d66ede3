// What the server sends and takes, and what the page's modules share.

type Point = [x: number, y: number];
type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
type Table = { [key: string]: Json };
type Section = "layer" | "obstacle" | "zone" | "field" | "route" | "pin" | "erase";

interface Status {
  serial: number;
  file: {
    name: string;
    folder: string;
    revision: number;
    isSaved: boolean;
    flags: Record<string, string>;
    undo: string | null;
    redo: string | null;
  };
  scene: Table | null;
  isDraft: boolean;
  asked: number;
  answered: number;
  progress: [layer: string, fraction: number] | null;
  error: string | null;
  shown: number;
  run: Run | null;
  files: number;
}

interface Run {
  width: number;
  height: number;
  periods: [across: Point | null, down: Point | null];
  isPixelArt: boolean;
  hasMap: boolean;
  seed: string;
  isSeedRandom: boolean;
  isOneOfMany: boolean;
  regions: string[];
  report: { ok: boolean; layers: LayerReport[]; faults: { message: string }[]; warnings: string[] };
}

interface LayerReport {
  name: string;
  requested: number;
  required: number;
  placed: number;
  coverage: number;
  suggested_count?: number;
  kept?: number;
  sprites: { name: string; requested: number; placed: number }[];
}

interface Schema {
  type?: string | string[];
  enum?: Json[];
  pattern?: string;
  anyOf?: Schema[];
  items?: Schema;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

interface Setting {
  name: string;
  group: string;
  takes: string;
  help: string;
  default: string;
  schema: Schema;
}

interface Settings {
  tables: Record<Section | "scene", Setting[]>;
  amounts: string[];
}

/** One table of a section, such as a `[[layer]]`, or the scene's own keys. */
interface Entry {
  section: Section | "scene";
  /** Among those of its section, included ones too. */
  position: number;
  /** How many its section had. */
  among: number;
  /** Among those of the file itself; null if it is included or implied. */
  index: number | null;
  name: string;
  table: Table;
}

type Target = { section: string; index: number } | { section: string; name: string };

type Edit =
  | { op: "set"; entry?: Target; key: string; value: Json }
  | { op: "add"; section: Section; table: Table }
  | { op: "remove"; section: string; index: number }
  | { op: "move"; section: string; index: number; to: number };

interface Change {
  edits?: Edit[];
  also?:
    | { do: "approve" }
    | { do: "rename"; layer: string; to: string }
    | { do: "paint"; entry: Target; layer: string; stroke: { points: Point[]; radius: number; density: number } };
}

interface Pose {
  at: Point;
  rotation: number;
  scale: number;
}

interface Sprite extends Pose {
  layer: string;
  name: string;
  sprite: string;
  flipX: boolean;
  flipY: boolean;
  tint: string | null;
  pin: number | null;
  isHeld: boolean;
  pivots: Point[];
  bounds: [Point, Point];
  zones: string[];
}

interface Swatch {
  input: string;
  name: string;
}

interface Listing {
  weight: number;
  chosen: Swatch[];
  siblings: Swatch[];
}

type ShapeKey = "circle" | "rect" | "polygon" | "path";

/** A shape as the scene writes it. `slot` is its place if its key has a list of them. */
interface Shape {
  entry: Entry;
  key: ShapeKey;
  slot: number | null;
  value: Json;
}

interface Handle {
  at: Point;
  /** The shape's value with this handle at another point. */
  dragged(to: Point): Json;
}

interface Pointer {
  /** On the canvas. */
  at: Point;
  isShifted: boolean;
  isAlt: boolean;
}

/** What a tool does between the press of a button and its release. A held key has its repeats for a pointer. */
interface Drag<At = Pointer> {
  move(at: At): void;
  /** `hasMoved` tells a drag from a click. */
  end(at: At, hasMoved: boolean): void;
  cancel(): void;
}

interface Tool {
  cursor: string;
  /** Null leaves the drag to pan the view. */
  press(pointer: Pointer): Drag | null | Promise<Drag | null>;
  hover?(pointer: Pointer | null): void;
  /** Says whether it used the key. */
  key?(event: KeyboardEvent): boolean;
  doubleClick?(pointer: Pointer): void;
  /** Drops what is unfinished. */
  leave?(): void;
  draw(context: CanvasRenderingContext2D): void;
}

type ToolName = "select" | "pan" | ShapeKey | "paint" | "erase";
type Overlay = "outlines" | "colliders" | "regions" | "field" | "routes" | "faults" | "map" | "repeat";

/** Where a control's values go. Null is no value. */
interface Sink {
  /** While it is being dragged. */
  preview(value: Json): void;
  commit(value: Json): void;
}

interface Control {
  element: HTMLElement;
  /** Whether it needs a row to itself. */
  isWide?: boolean;
  show(value: Json): void;
}

/** What a control is for. */
interface Subject {
  name: string;
  label: string;
  takes: string;
  default: string;
  schema: Schema;
}
